/* The parts of the HUD that list keys: the help that fills the window, and the hint for a first run. */
#ifndef GELATIN_RENDER_HUD_HELP_H
#define GELATIN_RENDER_HUD_HELP_H

#include "render/hud/hud.h"
#include "render/hud/page.h"

void help_draw(const page *page, const hud_row *rows, uint32_t count);
void help_draw_hint(page *page, const hud_row *rows, uint32_t count);

#endif
