/* Photoelasticity: the solids between crossed circular polarisers, in white light. */
#ifndef GELATIN_RENDER_CPU_POLARISCOPE_H
#define GELATIN_RENDER_CPU_POLARISCOPE_H

#include "render/cpu/canvas.h"
#include "render/scene/description.h"

/* With `smooth`, outlines are antialiased. False if memory runs out. */
bool polariscope_draw(const canvas *canvas, const scene_description *scene, const picture *picture, bool smooth,
                      const gel_context *context);

#endif
