#include "render/canvas.h"

#include <math.h>
#include <stdlib.h>

#include "render/fault.h"

#define ELLIPSIS 0x2026

/* Matches the inputs of shaders/canvas.glsl. */
typedef struct corner {
    point place, inner;
    float shape[3];
    ink ink;
} corner;

struct canvas {
    font *font;
    corner *corners;
    size_t count, room;
    bool starved; /* memory ran out while collecting */
    GLuint array, buffer, atlas;
};

static void point_at_field(GLuint attribute, GLint floats, size_t offset)
{
    glVertexAttribPointer(attribute, floats, GL_FLOAT, GL_FALSE, sizeof(corner), buffer_offset(offset));
    glEnableVertexAttribArray(attribute);
}

canvas *canvas_create(const render_host *host, gel_error *error)
{
    size_t size = 0;
    const void *data = host->find(host->user, RENDER_FONT, &size);
    canvas *canvas = calloc(1, sizeof *canvas);
    if (canvas && data)
        canvas->font = font_create(data);
    if (!canvas || !canvas->font) {
        free(canvas);
        render_fault(error, GEL_ERROR_FILE, "%s: cannot load the font", RENDER_FONT);
        return NULL;
    }
    canvas->atlas = new_texture(UNIT_PICTURE, GL_TEXTURE_2D);
    glGenVertexArrays(1, &canvas->array);
    glGenBuffers(1, &canvas->buffer);
    glBindVertexArray(canvas->array);
    glBindBuffer(GL_ARRAY_BUFFER, canvas->buffer);
    point_at_field(0, 4, offsetof(corner, place));
    point_at_field(1, 3, offsetof(corner, shape));
    point_at_field(2, 4, offsetof(corner, ink));
    return canvas;
}

void canvas_destroy(canvas *canvas)
{
    if (!canvas)
        return;
    glDeleteVertexArrays(1, &canvas->array);
    glDeleteBuffers(1, &canvas->buffer);
    glDeleteTextures(1, &canvas->atlas);
    font_destroy(canvas->font);
    free(canvas->corners);
    free(canvas);
}

type canvas_type(const canvas *canvas, float size)
{
    int whole = (int)fmaxf(roundf(size), 1);
    return (type){whole, font_advance(canvas->font, whole), roundf(1.4f * (float)whole)};
}

/* A rectangle about `middle`, with one axis along the unit vector `along`. Its right side takes another ink. */
static void add_quad(canvas *canvas, corner middle, point half, point along, ink right)
{
    static const point signs[6] = {{-1, -1}, {1, -1}, {1, 1}, {-1, -1}, {1, 1}, {-1, 1}};
    if (canvas->count + 6 > canvas->room) {
        corner *grown = realloc(canvas->corners, (2 * canvas->room + 1024) * sizeof *grown);
        canvas->starved |= !grown;
        if (!grown)
            return;
        canvas->corners = grown;
        canvas->room = 2 * canvas->room + 1024;
    }
    for (int i = 0; i < 6; i++) {
        corner corner = middle;
        point offset = {signs[i].x * half.x, signs[i].y * half.y};
        corner.place.x += offset.x * along.x - offset.y * along.y;
        corner.place.y += offset.x * along.y + offset.y * along.x;
        corner.inner.x += offset.x;
        corner.inner.y += offset.y;
        corner.ink = signs[i].x > 0 ? right : middle.ink;
        canvas->corners[canvas->count++] = corner;
    }
}

/* Boxes are snapped to whole pixels, so that their straight sides are sharp. */
static void add_box(canvas *canvas, rect box, float radius, ink left, ink right)
{
    point low = {roundf(box.x), roundf(box.y)};
    point half = {fmaxf(roundf(box.x + box.width) - low.x, 1) / 2, fmaxf(roundf(box.y + box.height) - low.y, 1) / 2};
    corner middle = {
        {low.x + half.x, low.y + half.y}, {0, 0}, {half.x, half.y, fminf(radius, fminf(half.x, half.y))}, left};
    add_quad(canvas, middle, half, (point){1, 0}, right);
}

void canvas_box(canvas *canvas, rect box, float radius, ink ink)
{
    add_box(canvas, box, radius, ink, ink);
}

void canvas_ramp(canvas *canvas, rect box, ink left, ink right)
{
    add_box(canvas, box, 0, left, right);
}

void canvas_line(canvas *canvas, point from, point to, float width, ink ink)
{
    float length = hypotf(to.x - from.x, to.y - from.y);
    point along = length > 0 ? (point){(to.x - from.x) / length, (to.y - from.y) / length} : (point){1, 0};
    point half = {(length + width) / 2, width / 2};
    corner middle = {{(from.x + to.x) / 2, (from.y + to.y) / 2}, {0, 0}, {half.x, half.y, half.y}, ink};
    add_quad(canvas, middle, (point){half.x + 1, half.y + 1}, along, ink);
}

float canvas_text(canvas *canvas, type type, point at, ink ink, const char *text, int room)
{
    point pen = {roundf(at.x), roundf(at.y + type.line / 2 + 0.36f * (float)type.size)};
    for (; *text && room > 0; room--, pen.x += type.advance) {
        uint32_t character = text_next(&text);
        glyph glyph = font_glyph(canvas->font, room == 1 && *text ? ELLIPSIS : character, type.size);
        point half = {(float)glyph.width / 2, (float)glyph.height / 2};
        corner middle = {{pen.x + (float)glyph.left + half.x, pen.y + (float)glyph.top + half.y},
                         {(float)glyph.x + half.x, (float)glyph.y + half.y},
                         {0, 0, -1},
                         ink};
        if (glyph.width)
            add_quad(canvas, middle, half, (point){1, 0}, ink);
    }
    return pen.x;
}

static bool draw_corners(canvas *canvas, programs *programs, gel_error *error)
{
    if (!programs_use(programs, (variant){SHADER_CANVAS, QUALITY_LOW, 0}, error))
        return false;
    bind_texture(UNIT_PICTURE, GL_TEXTURE_2D, canvas->atlas);
    const uint8_t *atlas = font_take_changes(canvas->font);
    if (atlas)
        glTexImage2D(GL_TEXTURE_2D, 0, GL_R8, FONT_ATLAS_SIDE, FONT_ATLAS_SIDE, 0, GL_RED, GL_UNSIGNED_BYTE, atlas);
    glBindVertexArray(canvas->array);
    glBindBuffer(GL_ARRAY_BUFFER, canvas->buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(canvas->count * sizeof(corner)), canvas->corners, GL_STREAM_DRAW);
    glDisable(GL_DEPTH_TEST);
    glDrawArrays(GL_TRIANGLES, 0, (GLsizei)canvas->count);
    return true;
}

bool canvas_draw(canvas *canvas, programs *programs, gel_error *error)
{
    bool drawn =
        canvas->starved ? render_out_of_memory(error) : !canvas->count || draw_corners(canvas, programs, error);
    canvas->count = 0;
    canvas->starved = false;
    font_tidy(canvas->font);
    return drawn;
}
