/* Draws faces, with one call for each batch. */
#ifndef GELATIN_RENDER_GL_FACE_PASS_H
#define GELATIN_RENDER_GL_FACE_PASS_H

#include "render/gl/pass.h"
#include "render/gl/target.h"

/* Draws the textures that jelly reads at medium and high quality: its thickness, and the opaque things behind it. */
bool face_pass_prepare_jelly(pass *pass, target *thickness, target *behind);

/* Jelly counts as opaque, since it works out for itself what shows through it. */
bool face_pass_draw_opaque(const pass *pass);

/* The faces with an opacity under 1, unsorted. */
bool face_pass_draw_blended(const pass *pass);

#endif
