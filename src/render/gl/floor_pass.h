/* Draws the backdrop, and the floor with its grid and shadows. */
#ifndef GELATIN_RENDER_GL_FLOOR_PASS_H
#define GELATIN_RENDER_GL_FLOOR_PASS_H

#include "render/gl/pass.h"

/* The grid at low quality: lines each way, and segments in each line. */
#define GRID_LINES 13
#define GRID_SEGMENTS 2

/* Comes first in a picture. */
void floor_pass_clear(const pass *pass);

/* Comes after the opaque faces, and fills only the pixels that they have left. */
bool floor_pass_draw(const pass *pass);

#endif
