/* The uniform block that gives every shader the camera, the environment and the shadow maps' placement. */
#ifndef GELATIN_RENDER_GL_FRAME_UNIFORMS_H
#define GELATIN_RENDER_GL_FRAME_UNIFORMS_H

#include "render/gl/bindings.h"
#include "render/shadows/shadow_plan.h"

/* Fills the buffer, and binds it to the block. */
void frame_uniforms_upload(GLuint buffer, const scene_description *scene, const shadow_plan *shadows);

/* All that a 2D draw list needs. */
void frame_uniforms_upload_flat(GLuint buffer, int width, int height);

#endif
