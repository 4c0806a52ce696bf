/* The parts of the HUD that stack up from the bottom: the status line, the console and messages. */
#ifndef GELATIN_RENDER_HUD_NOTICES_H
#define GELATIN_RENDER_HUD_NOTICES_H

#include "render/hud/hud.h"
#include "render/hud/page.h"

void notices_draw_status(page *page, const char *status);
void notices_draw_console(page *page, const hud_console *console);
void notices_draw_messages(page *page, const hud_message *messages, uint32_t count);

#endif
