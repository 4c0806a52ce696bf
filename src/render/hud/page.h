/* The layout state that the overlay's parts share, their colours, and helpers for text and cards. */
#ifndef GELATIN_RENDER_HUD_PAGE_H
#define GELATIN_RENDER_HUD_PAGE_H

#include "render/hud/codepoints.h"
#include "render/hud/draw_list.h"
#include "render/hud/panel.h"

/* Light text on dark cards is legible over any background. */
#define COLOR_CARD ((rgba){0.09f, 0.1f, 0.13f, 0.84f})
#define COLOR_TEXT ((rgba){0.96f, 0.96f, 0.97f, 1})
#define COLOR_DIM ((rgba){0.68f, 0.7f, 0.76f, 1})
#define COLOR_FAINT ((rgba){1, 1, 1, 0.16f})
#define COLOR_ACCENT ((rgba){1, 0.45f, 0.5f, 1})
#define COLOR_ERROR ((rgba){1, 0.76f, 0.35f, 1})

#define NUMBER_SIZE 48 /* bytes */

typedef struct page {
    draw_list *list;
    screen screen;
    float width, height;
    float unit;   /* see screen_unit */
    float margin; /* round the edge, and inside a card */
    font_metrics metrics;
    float bottom; /* of the free area: the lower parts stack upward, and each raises it */
} page;

void page_card(const page *page, rect box);

/* How many characters fit in a width. */
int page_columns(const page *page, float width);

float page_text_width(const page *page, const char *text);

/* Adds a line of text, cut off at the page's right edge. Returns the x at which it ends. */
float page_text(const page *page, float x, float y, rgba color, const char *text);

/* The same, aligned with the right side of an area. */
void page_text_right(const page *page, rect area, float y, rgba color, const char *text);

/* Three significant figures, with k or M in place of an exponent. The unit may be NULL. */
void format_quantity(char text[NUMBER_SIZE], double value, const char *unit);

#endif
