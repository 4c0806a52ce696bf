/* What is shown over the picture, as plain data. Text is UTF-8, and whatever is NULL is left out. */
#ifndef GELATIN_RENDER_HUD_HUD_H
#define GELATIN_RENDER_HUD_HUD_H

#include <gelatin/world.h>

#include "render/hud/panel.h"

#define PLOT_FRAMES 360

/* The last few seconds of measurements. A zeroed one is empty. */
typedef struct plots {
    uint32_t count, next;
    float kinetic[PLOT_FRAMES], potential[PLOT_FRAMES], volume[PLOT_FRAMES];
} plots;

void plots_add(plots *plots, const gel_measures *measures);

typedef struct hud_row {
    const char *keys; /* NULL makes the text a heading */
    const char *text;
} hud_row;

typedef struct hud_message {
    const char *text;
    float opacity; /* 0 to 1, for fading out */
    bool error;
} hud_message;

typedef struct hud_console {
    const char *line;
    size_t cursor;              /* a byte offset into the line */
    const hud_message *history; /* earlier lines and their answers, oldest first; the last that fit are shown */
    uint32_t history_count;
    const char *const *completions;
    uint32_t completion_count;
} hud_console;

typedef struct hud {
    float scale;                 /* the screen's density, as in `screen`; 0 counts as 1 */
    bool interactive;            /* this is a window, where the handle of a grab is shown */
    const char *status;          /* along the bottom; tabs separate its fields, which wrap in a narrow window */
    const char *badge;           /* a word or two at the top, such as "paused" */
    bool recording;              /* a red dot beside the badge */
    const hud_message *messages; /* oldest first */
    uint32_t message_count;
    const hud_row *hint; /* the keys to try on a first run */
    uint32_t hint_count;
    const hud_row *help; /* fills the window, in as many columns as it takes */
    uint32_t help_count;
    const hud_console *console;
    const panel *panel;
    const point *knife;          /* the two ends of a stroke that will cut, or NULL */
    const plots *plots;          /* drawn for COLORING_ENERGY */
    const double *stage_seconds; /* GEL_STAGE_COUNT of them, drawn for COLORING_STAGES */
} hud;

#endif
