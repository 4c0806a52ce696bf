/* Draws the panel of sliders, in the top right corner. */
#ifndef GELATIN_RENDER_HUD_SLIDERS_H
#define GELATIN_RENDER_HUD_SLIDERS_H

#include "render/hud/page.h"

void sliders_draw(const page *page, const panel *panel);

#endif
