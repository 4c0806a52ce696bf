/* Draws the paths of beams as glowing lines. */
#ifndef GELATIN_RENDER_HUD_TRAILS_H
#define GELATIN_RENDER_HUD_TRAILS_H

#include "render/hud/draw_list.h"
#include "render/optics/beams.h"
#include "render/scene/description.h"

/* Empties the list, and fills it with what no opaque thing hides. */
void trails_build(draw_list *list, const beam_paths *beams, const scene_description *scene);

#endif
