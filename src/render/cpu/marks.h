/* Draws a description's lines and points over a traced picture. */
#ifndef GELATIN_RENDER_CPU_MARKS_H
#define GELATIN_RENDER_CPU_MARKS_H

#include "render/cpu/canvas.h"
#include "render/optics/optic_scene.h"
#include "render/scene/description.h"

/* `optics` hide what lies behind them. The list is scratch. False if memory runs out. */
bool marks_draw(const canvas *canvas, draw_list *list, const scene_description *scene, const optic_scene *optics);

#endif
