/* Draws faces, with one call for each batch. */
#ifndef GELATIN_RENDER_GL_FACE_PASS_H
#define GELATIN_RENDER_GL_FACE_PASS_H

#include "render/gl/pass.h"
#include "render/gl/target.h"

/* Draws the textures that jelly reads at medium and high quality: its thickness, and the opaque things behind it. */
bool face_pass_prepare_jelly(pass *pass, target *thickness, target *behind);

/* Makes the program for a batch's opaque parts current, with these further features, and sets its uniforms. */
bool face_pass_use(const pass *pass, uint32_t index, const face_batch *batch, uint32_t features);

/* Draws a batch of that drawable with the current program. */
bool face_pass_draw_batch(const pass *pass, uint32_t index, const face_batch *batch);

/* All but those that are deferred. Jelly counts as opaque, since it works out for itself what shows through it. */
bool face_pass_draw_opaque(const pass *pass);

/* The faces with an opacity under 1, unsorted. */
bool face_pass_draw_blended(const pass *pass);

#endif
