/* Draws `view verlet`: from where each particle was, to where inertia takes it, and an arrow to where it is. */
#ifndef GELATIN_RENDER_HUD_VERLET_MARKS_H
#define GELATIN_RENDER_HUD_VERLET_MARKS_H

#include "render/hud/draw_list.h"
#include "render/scene/picture.h"

/* Each stands out from a light backdrop and from a dark one. */
#define COLOR_WAS ((rgba){0.56f, 0.58f, 0.64f, 1})
#define COLOR_INERTIA ((rgba){0.13f, 0.5f, 0.98f, 1})
#define COLOR_CORRECTION ((rgba){1, 0.5f, 0.04f, 1})
#define COLOR_NOW ((rgba){0.9f, 0.08f, 0.2f, 1})

void verlet_marks_draw(draw_list *list, const scene *scene, const projection *projection);

#endif
