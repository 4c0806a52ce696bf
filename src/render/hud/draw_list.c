#include "render/hud/draw_list.h"

#include <math.h>
#include <stdlib.h>

#include "render/hud/codepoints.h"
#include "util/text.h"

/* Larger glyphs start on whole pixels, which saves room in the atlas. */
#define MAX_PHASED_SIZE 48

bool draw_list_init(draw_list *list, const render_host *host, gel_error *error)
{
    size_t size = 0;
    const void *const files[TYPEFACE_COUNT] = {[TYPEFACE_MONO] = host->find(host->user, RENDER_FONT, &size),
                                               [TYPEFACE_SANS] = host->find(host->user, RENDER_CAPTION_FONT, &size)};
    *list = (draw_list){.font = font_create(files)};
    return list->font ||
           set_error(error, GEL_ERROR_FILE, "cannot load the fonts %s and %s", RENDER_FONT, RENDER_CAPTION_FONT);
}

void draw_list_free(draw_list *list)
{
    font_destroy(list->font);
    free(list->vertices);
    *list = (draw_list){0};
}

void draw_list_clear(draw_list *list)
{
    list->count = 0;
    list->out_of_memory = false;
    font_evict(list->font);
}

font_metrics draw_list_metrics(const draw_list *list, float size)
{
    int pixels = (int)fmaxf(roundf(size), 1);
    return (font_metrics){pixels, font_advance(list->font, pixels), roundf(1.4f * (float)pixels)};
}

/* A rectangle about `centre`, with one axis along the unit vector `along`. Its right side takes another colour. */
static void add_quad(draw_list *list, vertex2d centre, point half, point along, rgba right)
{
    static const point signs[6] = {{-1, -1}, {1, -1}, {1, 1}, {-1, -1}, {1, 1}, {-1, 1}};
    if (list->count + 6 > list->capacity) {
        vertex2d *grown = realloc(list->vertices, (2 * list->capacity + 1024) * sizeof *grown);
        list->out_of_memory |= !grown;
        if (!grown)
            return;
        list->vertices = grown;
        list->capacity = 2 * list->capacity + 1024;
    }
    for (int i = 0; i < 6; i++) {
        vertex2d vertex = centre;
        point offset = {signs[i].x * half.x, signs[i].y * half.y};
        vertex.position.x += offset.x * along.x - offset.y * along.y;
        vertex.position.y += offset.x * along.y + offset.y * along.x;
        vertex.local.x += offset.x;
        vertex.local.y += offset.y;
        vertex.color = signs[i].x > 0 ? right : centre.color;
        list->vertices[list->count++] = vertex;
    }
}

/* Boxes are snapped to whole pixels, so that their straight sides are sharp. */
static void add_box(draw_list *list, rect box, float radius, rgba left, rgba right)
{
    point low = {roundf(box.x), roundf(box.y)};
    point half = {fmaxf(roundf(box.x + box.width) - low.x, 1) / 2, fmaxf(roundf(box.y + box.height) - low.y, 1) / 2};
    vertex2d centre = {{low.x + half.x, low.y + half.y}, {0, 0}, half, fminf(radius, fminf(half.x, half.y)), left};
    add_quad(list, centre, half, (point){1, 0}, right);
}

void draw_list_box(draw_list *list, rect box, float radius, rgba color)
{
    add_box(list, box, radius, color, color);
}

void draw_list_gradient(draw_list *list, rect box, rgba left, rgba right)
{
    add_box(list, box, 0, left, right);
}

void draw_list_line(draw_list *list, point from, point to, float width, rgba color)
{
    float length = hypotf(to.x - from.x, to.y - from.y);
    point along = length > 0 ? (point){(to.x - from.x) / length, (to.y - from.y) / length} : (point){1, 0};
    point half = {(length + width) / 2, width / 2};
    vertex2d centre = {{(from.x + to.x) / 2, (from.y + to.y) / 2}, {0, 0}, half, half.y, color};
    add_quad(list, centre, (point){half.x + 1, half.y + 1}, along, color);
}

void draw_list_band(draw_list *list, const point ends[2], float width, rgba color)
{
    point side = {ends[1].x - ends[0].x, ends[1].y - ends[0].y};
    float length = hypotf(side.x, side.y);
    vertex2d centre = {
        {ends[0].x + side.x / 2, ends[0].y + side.y / 2}, {0, 0}, {length + width + 1, width / 2}, 0, color};
    if (length > 0)
        add_quad(list, centre, (point){length / 2, width / 2 + 1}, (point){side.x / length, side.y / length}, color);
}

void draw_list_character(draw_list *list, typeface typeface, int size, point at, rgba color, uint32_t character)
{
    float x = size > MAX_PHASED_SIZE ? roundf(at.x) : roundf(at.x * FONT_PHASES) / FONT_PHASES;
    point pen = {floorf(x), roundf(at.y + 0.36f * (float)size)};
    glyph glyph = font_glyph(list->font, (glyph_key){character, size, typeface, (int)((x - pen.x) * FONT_PHASES)});
    point half = {(float)glyph.width / 2, (float)glyph.height / 2};
    vertex2d centre = {{pen.x + (float)glyph.left + half.x, pen.y + (float)glyph.top + half.y},
                       {(float)glyph.x + half.x, (float)glyph.y + half.y},
                       {0, 0},
                       DRAW_LIST_GLYPH,
                       color};
    if (glyph.width)
        add_quad(list, centre, half, (point){1, 0}, color);
}

float draw_list_text(draw_list *list, font_metrics metrics, point at, rgba color, const char *text, int max_characters)
{
    point pen = {roundf(at.x), at.y + metrics.line_height / 2};
    for (; *text && max_characters > 0; max_characters--) {
        uint32_t character = codepoint_next(&text);
        draw_list_character(list, TYPEFACE_MONO, metrics.size, pen, color,
                            max_characters == 1 && *text ? ELLIPSIS : character);
        pen.x += metrics.advance;
    }
    return pen.x;
}
