/* The `caption` command's text: centred on a card near the foot of the picture, at a size that scales with it. */
#ifndef GELATIN_RENDER_HUD_CAPTION_H
#define GELATIN_RENDER_HUD_CAPTION_H

#include "render/hud/page.h"

/* Long text is wrapped, then shrunk, and at last cut short. The card stays above the page's `bottom`, and raises it. */
void caption_draw(page *page, const char *text);

#endif
