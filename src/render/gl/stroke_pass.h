/* Draws lines, points and markers, over the faces. */
#ifndef GELATIN_RENDER_GL_STROKE_PASS_H
#define GELATIN_RENDER_GL_STROKE_PASS_H

#include "render/gl/pass.h"

bool stroke_pass_draw(const pass *pass);

#endif
