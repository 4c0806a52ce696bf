/* A 2D draw list: text and flat shapes as triangles, in pixels from the top left corner, for any renderer to draw. */
#ifndef GELATIN_RENDER_HUD_DRAW_LIST_H
#define GELATIN_RENDER_HUD_DRAW_LIST_H

#include "render/hud/font.h"
#include "render/hud/rect.h"
#include "render/scene/host.h"

/* sRGB and opacity, 0 to 1. */
typedef struct rgba {
    float red, green, blue, alpha;
} rgba;

static inline rgba rgba_of(gel_vec3 color, float alpha)
{
    return (rgba){color.x, color.y, color.z, alpha};
}

/* Light that is added to the picture: a colour so bright, and so nearly clear, that it hides nothing. */
static inline rgba rgba_added(float red, float green, float blue)
{
    return (rgba){red * 1024, green * 1024, blue * 1024, 1.0f / 1024};
}

/* In pixels. */
typedef struct font_metrics {
    int size;
    float advance, line_height;
} font_metrics;

#define DRAW_LIST_GLYPH (-1.0f) /* as a corner radius, marks a glyph */

/* A pixel's opacity is the colour's times its coverage. A glyph's coverage is the atlas's byte at `local`; a shape's is
 * that of a rounded box centred where `local` is zero. */
typedef struct vertex2d {
    point position, local;
    point half_size;
    float corner_radius;
    rgba color;
} vertex2d;

typedef struct draw_list {
    font *font;         /* holds the atlas */
    vertex2d *vertices; /* 3 a triangle, back to front */
    size_t count, capacity;
    bool out_of_memory; /* some triangles are missing */
} draw_list;

/* Asks the host for the fonts. Free the list even if this fails. */
bool draw_list_init(draw_list *list, const render_host *host, gel_error *error);
void draw_list_free(draw_list *list);

/* Empties the list for the next picture. */
void draw_list_clear(draw_list *list);

/* The size is rounded to whole pixels. */
font_metrics draw_list_metrics(const draw_list *list, float size);

void draw_list_box(draw_list *list, rect box, float radius, rgba color);
void draw_list_gradient(draw_list *list, rect box, rgba left, rgba right);

/* The ends are round, so a line of no length is a dot. */
void draw_list_line(draw_list *list, point from, point to, float width, rgba color);

/* A line whose ends are cut square, so that the parts of a curve do not overlap. */
void draw_list_band(draw_list *list, const point ends[2], float width, rgba color);

/* `at` is the character's left side, at the middle of its line. */
void draw_list_character(draw_list *list, typeface typeface, int size, point at, rgba color, uint32_t character);

/* Adds one line of text from its top left corner, ending in an ellipsis if it is longer than max_characters. Returns
 * the x at which it ends. */
float draw_list_text(draw_list *list, font_metrics metrics, point at, rgba color, const char *text, int max_characters);

#endif
