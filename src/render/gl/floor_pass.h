/* Draws the backdrop, and the floor with its grid and shadows. */
#ifndef GELATIN_RENDER_GL_FLOOR_PASS_H
#define GELATIN_RENDER_GL_FLOOR_PASS_H

#include "render/gl/pass.h"

/* Comes first in a picture. */
void floor_pass_clear(const pass *pass);

/* Comes after the opaque faces, and fills only the pixels that they have left. */
bool floor_pass_draw(const pass *pass);

/* Takes the place of both: lays the floor under a finished picture of all else, whose alpha is premultiplied. The
 * environment must not be flat. */
bool floor_pass_draw_under(const pass *pass);

#endif
