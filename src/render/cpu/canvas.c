#include "render/cpu/canvas.h"

#include "base/vector.h"

/* As in shaders/sketch.glsl. */
static float coverage(const vertex2d *shape, point local, const uint8_t *atlas)
{
    if (shape->corner_radius < 0)
        return (float)atlas[(int)clamp(local.y, 0, FONT_ATLAS_SIDE - 1) * FONT_ATLAS_SIDE +
                            (int)clamp(local.x, 0, FONT_ATLAS_SIDE - 1)] /
               255;
    float x = fabsf(local.x) - shape->half_size.x + shape->corner_radius;
    float y = fabsf(local.y) - shape->half_size.y + shape->corner_radius;
    float outside = vec_length(vec(max_f(x, 0), max_f(y, 0), 0)) + min_f(max_f(x, y), 0) - shape->corner_radius;
    return clamp(0.5f - outside, 0, 1);
}

static void blend(uint8_t *pixel, rgba left, rgba right, float across, float cover)
{
    gel_vec3 color = vec_mix(vec(left.red, left.green, left.blue), vec(right.red, right.green, right.blue), across);
    float alpha = cover * (left.alpha + (right.alpha - left.alpha) * across);
    const float source[4] = {color.x, color.y, color.z, 1};
    for (int c = 0; c < 4; c++)
        pixel[c] = (uint8_t)min_f(255 * source[c] * alpha + (float)pixel[c] * (1 - alpha) + 0.5f, 255);
}

/* One of a rectangle's two coordinates, which runs from 0 to 1 across it. */
typedef struct axis {
    point origin, rate;
} axis;

static axis axis_between(point from, point to)
{
    point side = {to.x - from.x, to.y - from.y};
    float square = max_f(side.x * side.x + side.y * side.y, FLT_MIN);
    return (axis){from, {side.x / square, side.y / square}};
}

static float axis_at(axis axis, float x, float y)
{
    return (x - axis.origin.x) * axis.rate.x + (y - axis.origin.y) * axis.rate.y;
}

/* Narrows a row's span of x to about where the coordinate is in range. */
static void narrow(axis axis, float y, float span[2])
{
    if (axis.rate.x == 0)
        return;
    float zero = -axis_at(axis, 0, y) / axis.rate.x, one = zero + 1 / axis.rate.x;
    span[0] = clamp(min_f(zero, one) - 1, span[0], span[1]);
    span[1] = clamp(max_f(zero, one) + 1, span[0], span[1]);
}

/* Every pair of the list's triangles is a rectangle, with its top left corner first and its bottom left last. */
static void draw_rectangle(const canvas *canvas, const vertex2d corners[6], const uint8_t *atlas)
{
    const vertex2d *first = &corners[0], *opposite = &corners[2];
    axis along = axis_between(first->position, corners[1].position);
    axis down = axis_between(first->position, corners[5].position);
    gel_box bounds = box_empty();
    for (int i = 0; i < 6; i++)
        bounds = box_with(bounds, vec(corners[i].position.x, corners[i].position.y, 0));
    bounds =
        box_intersection(box_widen(bounds, 1), (gel_box){vec_all(0), {(float)canvas->width, (float)canvas->height, 0}});
    if (!(bounds.low.x < bounds.high.x && bounds.low.y < bounds.high.y))
        return;
    for (int row = (int)bounds.low.y; row < (int)bounds.high.y; row++) {
        float y = (float)row + 0.5f, span[2] = {bounds.low.x, bounds.high.x};
        narrow(along, y, span);
        narrow(down, y, span);
        for (int column = (int)span[0]; column < (int)span[1]; column++) {
            float u = axis_at(along, (float)column + 0.5f, y), v = axis_at(down, (float)column + 0.5f, y);
            point local = {first->local.x + (opposite->local.x - first->local.x) * u,
                           first->local.y + (opposite->local.y - first->local.y) * v};
            if (u > 0 && u <= 1 && v > 0 && v <= 1)
                blend(&canvas->pixels[4 * ((size_t)row * (size_t)canvas->width + (size_t)column)], first->color,
                      opposite->color, u, coverage(first, local, atlas));
        }
    }
}

bool canvas_draw(const canvas *canvas, const draw_list *list)
{
    for (size_t i = 0; i < list->count; i += 6)
        draw_rectangle(canvas, &list->vertices[i], font_atlas(list->font));
    return !list->out_of_memory;
}
