/* The teaching views' legends and charts, in the top left corner. */
#ifndef GELATIN_RENDER_HUD_CHARTS_H
#define GELATIN_RENDER_HUD_CHARTS_H

#include "render/hud/page.h"
#include "render/scene/picture.h"

void charts_draw(const page *page, const picture *picture);

#endif
