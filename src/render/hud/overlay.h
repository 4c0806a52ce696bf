/* Lays out all that is written over the picture: the HUD, the teaching views' charts, and marks on bodies. */
#ifndef GELATIN_RENDER_HUD_OVERLAY_H
#define GELATIN_RENDER_HUD_OVERLAY_H

#include "render/gl/draw2d.h"

void overlay_write(sketch *sketch, const picture *picture, const lens *lens);

/* The rest is shared by the overlay's own files. Light text on dark cards reads over any background. */

#define INK_CARD ((struct ink){0.09f, 0.1f, 0.13f, 0.84f})
#define INK_TEXT ((struct ink){0.96f, 0.96f, 0.97f, 1})
#define INK_DIM ((struct ink){0.68f, 0.7f, 0.76f, 1})
#define INK_FAINT ((struct ink){1, 1, 1, 0.16f})
#define INK_ACCENT ((struct ink){1, 0.45f, 0.5f, 1})
#define INK_ERROR ((struct ink){1, 0.76f, 0.35f, 1})

typedef struct page {
    sketch *sketch;
    screen screen;
    float width, height;
    float unit;   /* see screen_unit */
    float margin; /* round the edge, and inside a card */
    type type;
    float bottom; /* of the room that is left: the lower parts stack upward */
} page;

static inline void page_card(const page *page, rect box)
{
    sketch_box(page->sketch, box, 7 * page->unit, INK_CARD);
}

/* How many characters fit in a width. */
static inline int page_room(const page *page, float width)
{
    return (int)(width / page->type.advance);
}

static inline float page_text(const page *page, float x, float y, ink ink, const char *text)
{
    return sketch_text(page->sketch, page->type, (point){x, y}, ink, text, page_room(page, page->width - x));
}

static inline float page_text_width(const page *page, const char *text)
{
    return (float)text_count(text, SIZE_MAX) * page->type.advance;
}

/* charts.c */
void write_charts(const page *page, const picture *picture);
void write_panel(const page *page, const panel *panel);

/* help.c */
void write_help(const page *page, const hud_row *rows, uint32_t count);
void write_hint(page *page, const hud_row *rows, uint32_t count);

/* notices.c */
void write_status(page *page, const char *status);
void write_console(page *page, const hud_console *console);
void write_messages(page *page, const hud_message *messages, uint32_t count);

#endif
