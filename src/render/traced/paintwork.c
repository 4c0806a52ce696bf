#include "render/traced/paintwork.h"

#include "base/matrix.h"
#include "base/quad.h"
#include "render/scene/color.h"
#include "render/traced/patterns.h"

#define SKIN_DEPTH 0.11f /* sizes of the body */

static void *written(geli_arena *arena, const draw_mesh *mesh, size_t size, void (*write)(const draw_mesh *, void *))
{
    void *values = geli_arena_zeroed(arena, mesh->layout.vertex_count, size);
    if (values)
        write(mesh, values);
    return values;
}

static gel_vec3 mean_color_of(const drawable *drawable, const face_paint *paint)
{
    gel_vec3 color = paint->texture.loaded ? vec_multiply(paint->color, paint->texture.mean_color) : paint->color;
    return srgb_to_linear(paint->vertex_colors && drawable->body ? drawable->mean_color : color);
}

paintwork paintwork_make(geli_arena *arena, const optic *optic)
{
    const drawable *drawable = optic->drawable;
    const draw_mesh *mesh = drawable->mesh;
    paintwork made = {.batch_colors = geli_arena_alloc(arena, drawable->batch_count, sizeof(gel_vec3))};
    for (uint32_t i = 0; made.batch_colors && i < drawable->batch_count; i++) {
        const face_paint *paint = &drawable->batches[i].paint;
        made.batch_colors[i] = mean_color_of(drawable, paint);
        made.see_through |= paint->opacity < 1 || texture_is_see_through(&paint->texture);
        if (paint->texture.loaded && !made.uvs)
            made.uvs = written(arena, mesh, sizeof(float[2]), draw_mesh_write_uvs);
        if (paint->vertex_colors && !made.colors)
            made.colors = written(arena, mesh, 4, draw_mesh_write_colors);
    }
    if (drawable->shading->features & (PATTERN_FEATURES | BUMP_FEATURES))
        made.rest = written(arena, mesh, sizeof(gel_vec3), draw_mesh_write_rest_positions);
    if (drawable->shading->features & FEATURE_SILK)
        made.tangents = written(arena, mesh, sizeof(gel_vec3), draw_mesh_write_tangents);
    return made;
}

/* A cap is painted as the last batch. */
static uint32_t batch_index(const surface_point *point)
{
    const drawable *drawable = point->optic->drawable;
    uint32_t low = 0, high = drawable->batch_count;
    while (high - low > 1) {
        uint32_t middle = (low + high) / 2;
        *(drawable->batches[middle].first_triangle <= point->triangle ? &low : &high) = middle;
    }
    return low;
}

gel_vec3 paintwork_mean_color(const paintwork *paintwork, const surface_point *point)
{
    return paintwork->batch_colors[batch_index(point)];
}

static quad color_of_bytes(const uint8_t *bytes)
{
    return (quad){bytes[0], bytes[1], bytes[2], bytes[3]} * (1.0f / 255);
}

/* The two texels on either side of a coordinate, and the weight of the second. */
static float texel_pair(float coordinate, uint32_t size, bool clamped, size_t pair[2])
{
    coordinate = clamp(clamped ? coordinate : coordinate - floorf(coordinate), 0, 1);
    float place = coordinate * (float)size - 0.5f;
    place = clamped ? clamp(place, 0, (float)size - 1) : place + (float)size;
    pair[0] = (size_t)place % size;
    pair[1] = (pair[0] + 1) % size;
    return place - floorf(place);
}

static quad texture_at(const face_paint *paint, const float *uvs, const surface_point *point)
{
    const gel_finish *finish = paint->placement;
    const image *image = &paint->texture.image;
    float uv[2] = {0, 0};
    for (size_t i = 0; i < 2; i++) {
        for (uint32_t k = 0; k < 3; k++)
            uv[i] += vec_axis(point->weights, k) * uvs[2 * (size_t)point->corners[k] + i];
        uv[i] = finish ? uv[i] * finish->texture_scale[i] + finish->texture_offset[i] : uv[i];
    }
    size_t columns[2], rows[2];
    bool clamped = finish && finish->texture_clamp;
    float across = texel_pair(uv[0], image->width, clamped, columns);
    float down = texel_pair(1 - uv[1], image->height, clamped, rows);
    quad sum = {0};
    for (int i = 0; i < 4; i++)
        sum += color_of_bytes(&image->pixels[4 * (rows[i / 2] * image->width + columns[i % 2])]) *
               ((i % 2 ? across : 1 - across) * (i / 2 ? down : 1 - down));
    return sum;
}

static gel_matrix corner_values(const gel_vec3 *values, const surface_point *point)
{
    return (gel_matrix){values[point->corners[0]], values[point->corners[1]], values[point->corners[2]]};
}

/* Axes that turn with a triangle. */
static gel_matrix triangle_frame(gel_matrix corners)
{
    gel_vec3 along = vec_unit(vec_sub(corners.y, corners.x));
    gel_vec3 normal = vec_unit(triangle_normal(corners.x, corners.y, corners.z));
    return (gel_matrix){along, vec_cross(normal, along), normal};
}

static gel_vec3 carried(gel_matrix from, gel_matrix to, gel_vec3 direction)
{
    return matrix_apply(to, vec(vec_dot(direction, from.x), vec_dot(direction, from.y), vec_dot(direction, from.z)));
}

/* `color` is in sRGB. */
static void add_patterns(const paintwork *paintwork, const surface_point *point, float footprint, gel_vec3 *color,
                         gel_vec3 *normal)
{
    const drawable *drawable = point->optic->drawable;
    gel_box bounds = drawable->mesh->pattern_bounds;
    gel_matrix rest = corner_values(paintwork->rest, point), at_rest = triangle_frame(rest);
    gel_matrix now = triangle_frame(corner_values(point->optic->positions, point));
    pattern_point pattern = {
        vec_scale(vec_sub(matrix_apply(rest, point->weights), bounds.low), 1 / box_longest(bounds)), at_rest.z,
        carried(now, at_rest, *normal), footprint / drawable->size, point->front};
    if (drawable->shading->features & PATTERN_FEATURES) {
        *color = pattern_color(drawable, &pattern, *color);
        return;
    }
    gel_vec3 slope = carried(at_rest, now, pattern_slope(drawable, &pattern));
    *normal = vec_unit(vec_add_scaled(slope, *normal, 1 - vec_dot(slope, *normal)));
}

surface_paint paintwork_at(const paintwork *paintwork, const surface_point *point, gel_vec3 direction, float footprint)
{
    uint32_t index = batch_index(point);
    const face_batch *batch = &point->optic->drawable->batches[index];
    const face_paint *paint = &batch->paint;
    surface_paint found = {batch, paintwork->batch_colors[index], paint->opacity, .normal = point->normal};
    if (batch->shading.features & FEATURE_GHOST) {
        float grazing = 1 - fabsf(vec_dot(direction, point->normal));
        found.opacity = batch->cull_back_faces && !point->front
                            ? 0
                            : min_f(found.opacity * (0.45f + 1.6f * grazing * grazing), 0.9f);
    }
    if (optic_is_cap(point->optic, point->triangle) ||
        !(paint->texture.loaded || paint->vertex_colors || paintwork->rest))
        return found;

    quad texel = paint->texture.loaded ? texture_at(paint, paintwork->uvs, point) : (quad){1, 1, 1, 1};
    found.opacity *= paint->texture.alpha_mode == GEL_ALPHA_MASK    ? (float)(texel[3] >= 0.5f)
                     : paint->texture.alpha_mode == GEL_ALPHA_BLEND ? texel[3]
                                                                    : 1;
    if (paint->vertex_colors) {
        quad mixed = {0};
        for (uint32_t k = 0; k < 3; k++)
            mixed += color_of_bytes(&paintwork->colors[(size_t)4 * point->corners[k]]) * vec_axis(point->weights, k);
        texel *= mixed;
    }
    gel_vec3 color = vec_multiply(paint->color, quad_xyz(texel));
    if (paintwork->rest)
        add_patterns(paintwork, point, footprint, &color, &found.normal);
    if (paintwork->tangents)
        found.tangent = matrix_apply(corner_values(paintwork->tangents, point), point->weights);
    found.color = srgb_to_linear(color);
    return found;
}

gel_vec3 skin_tint(const light_ray *before, const light_ray *after, const surface_point *point)
{
    if (after->depth <= before->depth)
        return vec_all(1);
    return attenuation(after->inside[after->depth - 1].absorption, SKIN_DEPTH * point->optic->drawable->size);
}
