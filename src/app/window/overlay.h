/* Fills in the window's HUD: the status line, toasts, console, panel and help. */
#ifndef GELATIN_APP_WINDOW_OVERLAY_H
#define GELATIN_APP_WINDOW_OVERLAY_H

#include "app/run/status.h"
#include "app/window/console.h"

#define MAX_TOASTS 4

/* Set the first three and zero the rest, which is storage for what the HUD points to. */
typedef struct overlay {
    run *run;
    const console *console;
    panel *panel;
    bool hint;               /* show a first-time user which keys to try */
    double real_time_factor; /* under 1 when the machine cannot keep up */
    uint64_t first_toast;    /* earlier log entries are no longer shown */

    char status[STATUS_SIZE], badge[COMMAND_TEXT_SIZE];
    hud_message toasts[MAX_TOASTS], lines[LOG_CAPACITY];
    hud_console prompt;
    hud_row *help;
    arena arena;
} overlay;

void overlay_fill(overlay *overlay, hud *hud, double now);
void overlay_free(overlay *overlay);

/* How many messages are showing. A paused window is drawn again when that changes. */
uint32_t overlay_toast_count(const overlay *overlay, double now);

#endif
