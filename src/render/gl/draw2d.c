#include "render/gl/draw2d.h"

#include <math.h>
#include <stdlib.h>

#include "util/text.h"

#define ELLIPSIS 0x2026

/* Matches the inputs of shaders/sketch.glsl. */
typedef struct corner {
    point place, inner;
    float shape[3];
    ink ink;
} corner;

struct sketch {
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

sketch *sketch_create(const render_host *host, gel_error *error)
{
    size_t size = 0;
    const void *data = host->find(host->user, RENDER_FONT, &size);
    sketch *sketch = calloc(1, sizeof *sketch);
    if (sketch && data)
        sketch->font = font_create(data);
    if (!sketch || !sketch->font) {
        free(sketch);
        set_error(error, GEL_ERROR_FILE, "%s: cannot load the font", RENDER_FONT);
        return NULL;
    }
    sketch->atlas = new_texture(UNIT_PICTURE, GL_TEXTURE_2D);
    glGenVertexArrays(1, &sketch->array);
    glGenBuffers(1, &sketch->buffer);
    glBindVertexArray(sketch->array);
    glBindBuffer(GL_ARRAY_BUFFER, sketch->buffer);
    point_at_field(0, 4, offsetof(corner, place));
    point_at_field(1, 3, offsetof(corner, shape));
    point_at_field(2, 4, offsetof(corner, ink));
    return sketch;
}

void sketch_destroy(sketch *sketch)
{
    if (!sketch)
        return;
    glDeleteVertexArrays(1, &sketch->array);
    glDeleteBuffers(1, &sketch->buffer);
    glDeleteTextures(1, &sketch->atlas);
    font_destroy(sketch->font);
    free(sketch->corners);
    free(sketch);
}

type sketch_type(const sketch *sketch, float size)
{
    int whole = (int)fmaxf(roundf(size), 1);
    return (type){whole, font_advance(sketch->font, whole), roundf(1.4f * (float)whole)};
}

/* A rectangle about `middle`, with one axis along the unit vector `along`. Its right side takes another ink. */
static void add_quad(sketch *sketch, corner middle, point half, point along, ink right)
{
    static const point signs[6] = {{-1, -1}, {1, -1}, {1, 1}, {-1, -1}, {1, 1}, {-1, 1}};
    if (sketch->count + 6 > sketch->room) {
        corner *grown = realloc(sketch->corners, (2 * sketch->room + 1024) * sizeof *grown);
        sketch->starved |= !grown;
        if (!grown)
            return;
        sketch->corners = grown;
        sketch->room = 2 * sketch->room + 1024;
    }
    for (int i = 0; i < 6; i++) {
        corner corner = middle;
        point offset = {signs[i].x * half.x, signs[i].y * half.y};
        corner.place.x += offset.x * along.x - offset.y * along.y;
        corner.place.y += offset.x * along.y + offset.y * along.x;
        corner.inner.x += offset.x;
        corner.inner.y += offset.y;
        corner.ink = signs[i].x > 0 ? right : middle.ink;
        sketch->corners[sketch->count++] = corner;
    }
}

/* Boxes are snapped to whole pixels, so that their straight sides are sharp. */
static void add_box(sketch *sketch, rect box, float radius, ink left, ink right)
{
    point low = {roundf(box.x), roundf(box.y)};
    point half = {fmaxf(roundf(box.x + box.width) - low.x, 1) / 2, fmaxf(roundf(box.y + box.height) - low.y, 1) / 2};
    corner middle = {
        {low.x + half.x, low.y + half.y}, {0, 0}, {half.x, half.y, fminf(radius, fminf(half.x, half.y))}, left};
    add_quad(sketch, middle, half, (point){1, 0}, right);
}

void sketch_box(sketch *sketch, rect box, float radius, ink ink)
{
    add_box(sketch, box, radius, ink, ink);
}

void sketch_ramp(sketch *sketch, rect box, ink left, ink right)
{
    add_box(sketch, box, 0, left, right);
}

void sketch_line(sketch *sketch, point from, point to, float width, ink ink)
{
    float length = hypotf(to.x - from.x, to.y - from.y);
    point along = length > 0 ? (point){(to.x - from.x) / length, (to.y - from.y) / length} : (point){1, 0};
    point half = {(length + width) / 2, width / 2};
    corner middle = {{(from.x + to.x) / 2, (from.y + to.y) / 2}, {0, 0}, {half.x, half.y, half.y}, ink};
    add_quad(sketch, middle, (point){half.x + 1, half.y + 1}, along, ink);
}

float sketch_text(sketch *sketch, type type, point at, ink ink, const char *text, int room)
{
    point pen = {roundf(at.x), roundf(at.y + type.line / 2 + 0.36f * (float)type.size)};
    for (; *text && room > 0; room--) {
        uint32_t character = text_next(&text);
        glyph glyph = font_glyph(sketch->font, room == 1 && *text ? ELLIPSIS : character, type.size);
        point half = {(float)glyph.width / 2, (float)glyph.height / 2};
        corner middle = {{pen.x + (float)glyph.left + half.x, pen.y + (float)glyph.top + half.y},
                         {(float)glyph.x + half.x, (float)glyph.y + half.y},
                         {0, 0, -1},
                         ink};
        if (glyph.width)
            add_quad(sketch, middle, half, (point){1, 0}, ink);
        pen.x += type.advance;
    }
    return pen.x;
}

static bool draw_corners(sketch *sketch, programs *programs, gel_error *error)
{
    if (!programs_use(programs, (variant){SHADER_SKETCH, QUALITY_LOW, 0}, error))
        return false;
    bind_texture(UNIT_PICTURE, GL_TEXTURE_2D, sketch->atlas);
    const uint8_t *atlas = font_take_changes(sketch->font);
    if (atlas)
        glTexImage2D(GL_TEXTURE_2D, 0, GL_R8, FONT_ATLAS_SIDE, FONT_ATLAS_SIDE, 0, GL_RED, GL_UNSIGNED_BYTE, atlas);
    glBindVertexArray(sketch->array);
    glBindBuffer(GL_ARRAY_BUFFER, sketch->buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(sketch->count * sizeof(corner)), sketch->corners, GL_STREAM_DRAW);
    glDisable(GL_DEPTH_TEST);
    glDrawArrays(GL_TRIANGLES, 0, (GLsizei)sketch->count);
    return true;
}

bool sketch_draw(sketch *sketch, programs *programs, gel_error *error)
{
    bool drawn = sketch->starved ? set_out_of_memory(error) : !sketch->count || draw_corners(sketch, programs, error);
    sketch->count = 0;
    sketch->starved = false;
    font_tidy(sketch->font);
    return drawn;
}
