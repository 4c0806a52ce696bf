/* Lays out all that is drawn over the scene: the HUD, the caption, the teaching views' charts, and the selection
 * and grab indicators. */
#ifndef GELATIN_RENDER_HUD_OVERLAY_H
#define GELATIN_RENDER_HUD_OVERLAY_H

#include "render/hud/draw_list.h"
#include "render/scene/picture.h"

/* Replaces what the list holds. */
void overlay_build(draw_list *list, const picture *picture, const projection *projection);

#endif
