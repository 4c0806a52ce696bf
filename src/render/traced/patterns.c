#include "render/traced/patterns.h"

#include "base/matrix.h"

static const gel_matrix odd_turn = {{0, 0.8f, 0.6f}, {-0.8f, 0.36f, -0.48f}, {-0.6f, -0.48f, 0.64f}};

static float smoothstep(float from, float to, float value)
{
    return ease((value - from) / (to - from));
}

static float fraction(float value)
{
    return value - floorf(value);
}

static gel_vec3 yzx(gel_vec3 a)
{
    return vec(a.y, a.z, a.x);
}

static gel_vec3 zxy(gel_vec3 a)
{
    return vec(a.z, a.x, a.y);
}

static gel_vec3 sines(gel_vec3 a)
{
    a = vec_scale(a, (float)(1 / (2 * M_PI)));
    return vec(wave(a.x), wave(a.y), wave(a.z));
}

/* Smooth, irregular waves from -1 to 1. */
static gel_vec3 swell(gel_vec3 p)
{
    return sines(vec_add_scaled(matrix_apply(odd_turn, p), sines(vec_add_scaled(vec_all(0.9f), yzx(p), 0.71f)), 1.1f));
}

static gel_vec3 ripples(gel_vec3 p)
{
    return sines(vec_add_scaled(matrix_apply(odd_turn, p), sines(vec_add_scaled(vec_all(1.7f), zxy(p), 0.83f)), 1.4f));
}

/* ---- Colours ---- */

static gel_vec3 sectored(gel_vec3 rest, gel_vec3 paint)
{
    float x = 2 * rest.x - 1, y = 2 * rest.y - 1;
    bool marked = y * (5 * x * x * (x * x - 2 * y * y) + y * y * y * y) > 0 && x * x + y * y > 0.24f * 0.24f;
    return marked ? vec_scale(paint, 0.9f) : vec_add(paint, vec_all(0.1f * (1 - smoothstep(0, 0.6f, vec_peak(paint)))));
}

static float yarn(const pattern_point *point, float count, uint32_t axis)
{
    static const float offsets[3] = {0, 311, 719};
    gel_vec3 threads = vec_scale(point->position, count);
    float thread = vec_axis(threads, axis), across = fraction(thread);
    float seed = fraction((floorf(thread) + offsets[axis]) * 0.1031f);
    seed *= seed + 33.33f;
    seed = 40 * fraction(2 * seed * seed);
    float along = 0.11f * (threads.x + threads.y + threads.z - thread);
    float slub = sinf(seed + along) + 0.7f * sinf(2.7f * seed + 2.3f * along);
    return slub * 4 * across * (1 - across) * saturate(1.7f - 2 * count * point->footprint);
}

static gel_vec3 threaded(const pattern_point *point, gel_vec3 dye)
{
    float relief = 0;
    for (uint32_t axis = 0; axis < 3; axis++) {
        float facing = vec_axis(point->face_normal, axis);
        relief += (yarn(point, 310, axis) + 0.55f * yarn(point, 130, axis)) * (1 - facing * facing);
    }
    return vec_max(vec_add_scaled(dye, vec_add_scaled(vec_all(0.014f), dye, 0.016f), relief), vec_all(0));
}

static gel_vec3 woven(const pattern_point *point, gel_vec3 dye, float check)
{
    float dyed = 0, runs = 0;
    for (uint32_t axis = 0; axis < 3; axis++) {
        float facing = vec_axis(point->face_normal, axis), run = saturate(2 - 3 * facing * facing);
        float stripe = fabsf(fraction(7.5f * vec_axis(point->position, axis) + 0.5f) - 0.5f) - 0.25f;
        dyed += run * saturate(stripe / (4 * point->footprint + 1e-4f) + 0.5f);
        runs += run;
    }
    dyed /= runs;
    gel_vec3 face = vec_mix(dye, vec(0.95f, 0.94f, 0.91f), check * (1 - dyed * (1.3f - 0.3f * dyed)));
    return point->front ? face : vec_mix(face, vec_add_scaled(vec_all(0.45f), dye, 0.5f), 0.2f + 0.3f * check);
}

gel_vec3 pattern_color(const drawable *drawable, const pattern_point *point, gel_vec3 color)
{
    uint32_t features = drawable->shading->features;
    if (features & FEATURE_SECTORS)
        return sectored(point->position, color);
    return features & FEATURE_THREADS ? threaded(point, color) : woven(point, color, drawable->default_color ? 1 : 0);
}

/* ---- Bumps ---- */

static gel_vec3 grain(const pattern_point *point)
{
    gel_vec3 rest = point->position, broad = ripples(vec_scale(rest, 19));
    gel_vec3 slope = vec_add_scaled(vec_scale(broad, 0.11f), ripples(vec_add_scaled(broad, yzx(rest), 53)), 0.075f);
    return vec_add_scaled(slope, ripples(vec_scale(zxy(rest), 310)), 0.06f * saturate(1.6f - 400 * point->footprint));
}

static float crease(float phase, float warp, float width)
{
    return clamp(sinf(phase + 8.8f * fabsf(fraction(warp) - 0.5f)) / (0.04f + 1.5f * width), -1, 1) *
           saturate(1.5f - 1.5f * width);
}

/* Three sets of creases, with flat facets between them. `width` is a pixel's, in the units of `p`. */
static gel_vec3 creases(gel_vec3 p, float width)
{
    gel_vec3 phase = matrix_apply(odd_turn, p), warp = vec_add_scaled(vec_scale(yzx(p), 0.13f), zxy(p), 0.21f);
    gel_vec3 sides =
        vec(crease(phase.x, warp.x, width), crease(phase.y, warp.y, width), crease(phase.z, warp.z, width));
    return vec(vec_dot(sides, odd_turn.x), vec_dot(sides, odd_turn.y), vec_dot(sides, odd_turn.z));
}

static gel_vec3 pleats(const pattern_point *point, gel_vec3 axis, float from_seam)
{
    gel_vec3 stretched = vec_add_scaled(point->position, axis, -0.93f * vec_dot(point->position, axis));
    gel_vec3 broad = swell(vec_scale(stretched, 47)), fine = swell(vec_scale(yzx(stretched), 121));
    float fold = broad.x + broad.y + 0.8f * (fine.x + fine.z), width = 120 * point->footprint;
    from_seam = max_f(0.8f * from_seam, fabsf(vec_dot(point->normal, axis)));
    float depth = 1 - smoothstep(0.1f, 0.62f + 0.2f * broad.z + 0.1f * fine.y, from_seam);
    return vec_scale(vec_cross(point->normal, axis),
                     depth * fold / (fabsf(fold) + 0.7f + width) * saturate(1.6f - 0.8f * width));
}

static gel_vec3 crinkles(const drawable *drawable, const pattern_point *point)
{
    gel_box bounds = drawable->mesh->pattern_bounds;
    gel_vec3 rest = point->position, axis = drawable_seam_normal(drawable), broad = swell(vec_scale(rest, 7));
    float seam = vec_dot(axis, box_extent(bounds)) / (2 * box_longest(bounds));
    float from_seam = fabsf(vec_dot(rest, axis) - seam) / (seam + 1e-3f);
    float crumpled =
        smoothstep(-0.2f, 1.1f, broad.x * broad.y + 0.5f * broad.z) + 1 - smoothstep(0.1f, 0.8f, from_seam);
    gel_vec3 slope = vec_add_scaled(vec_scale(broad, 0.014f), pleats(point, axis, from_seam), 0.55f);
    slope = vec_add_scaled(slope, creases(vec_add_scaled(broad, rest, 19), 25 * point->footprint),
                           0.016f + 0.02f * crumpled);
    return vec_add_scaled(slope, yzx(creases(vec_add_scaled(broad, zxy(rest), 53), 70 * point->footprint)),
                          0.005f + 0.035f * crumpled);
}

gel_vec3 pattern_slope(const drawable *drawable, const pattern_point *point)
{
    uint32_t features = drawable->shading->features;
    if (features & FEATURE_FOIL)
        return crinkles(drawable, point);
    return features & FEATURE_GRAIN ? grain(point) : vec_scale(swell(vec_scale(point->position, 11)), 0.05f);
}
