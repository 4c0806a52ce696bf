/* The solids' triangles are rasterised into a list of crossings for each pixel, and a Jones vector is stepped along the
 * straight ray between them. */
#include "render/cpu/polariscope.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "base/matrix.h"
#include "base/schedule.h"
#include "render/optics/birefringence.h"
#include "render/optics/optic_scene.h"
#include "render/optics/volume_grid.h"
#include "render/scene/color.h"

#define BAND_ROWS 8
#define MAX_CROSSINGS 24
#define MAX_STEPS 64.0f /* between two crossings */

/* A further sample of a pixel takes the colour of the first if their paths differ by less than this fraction. */
#define SAME_THICKNESS 0.04f

typedef struct specimen {
    const optic *optic;
    gel_vec3 *pixels; /* for each vertex: x, y and one over its depth; z is 0 behind the eye */
    gel_box on_screen;
    volume_grid stress; /* fringes a metre: the difference of the normal stresses, and twice the shear */
} specimen;

typedef struct crossing {
    float depth;
    int16_t specimen, turn;
} crossing;

typedef struct crossings {
    uint32_t count;
    crossing items[MAX_CROSSINGS]; /* the nearest, in order */
} crossings;

typedef struct job {
    const canvas *canvas;
    const projection *projection;
    specimen *specimens;
    uint32_t count, samples;
    polarimeter polarimeter;
    gel_vec4 background; /* linear, premultiplied */
    atomic_bool failed;
} job;

/* Only stress across the line of sight acts on the light. */
static void gather_stress(specimen *specimen, const projection *projection, float fringe_value)
{
    const drawable *drawable = specimen->optic->drawable;
    const scene_body *body = drawable->body;
    gel_vec3 sight = vec_unit(vec_sub(box_centre(drawable->bounds), projection->eye));
    gel_vec3 right = vec_unit(vec_cross(sight, projection->up)), up = vec_cross(right, sight);
    for (const gel_material_point *point = body->points; point < body->points + body->point_count; point++) {
        gel_vec3 on_right = symmetric_apply(point->stress, right), on_up = symmetric_apply(point->stress, up);
        quad parts = {vec_dot(on_right, right) - vec_dot(on_up, up), 2 * vec_dot(on_right, up), 0, fringe_value};
        volume_grid_splat(&specimen->stress, point->position, parts * point->volume);
    }
    volume_grid_blur(&specimen->stress, specimen->stress.spacing);
    volume_grid_normalise(&specimen->stress);
}

static void prepare(specimen *specimen, geli_arena *arena, const projection *projection, float fringe_value)
{
    const optic *optic = specimen->optic;
    float spacing = material_point_spacing(optic->drawable->body) * optic->drawable->size;
    specimen->stress = volume_grid_make(arena, optic->bounds, spacing);
    specimen->pixels = geli_arena_zeroed(arena, optic->vertex_count, sizeof *specimen->pixels);
    if (arena->failed)
        return;
    gather_stress(specimen, projection, fringe_value);
    specimen->on_screen = box_empty();
    for (uint32_t v = 0; v < optic->vertex_count; v++) {
        float pixel[2], depth = vec_dot(vec_sub(optic->positions[v], projection->eye), projection->forward);
        if (depth > 1e-3f * projection->radius && project_point(projection, optic->positions[v], pixel)) {
            specimen->pixels[v] = vec(pixel[0], pixel[1], 1 / depth);
            specimen->on_screen = box_with(specimen->on_screen, specimen->pixels[v]);
        }
    }
}

static void insert(crossings *list, crossing added)
{
    uint32_t at = list->count;
    for (; at && list->items[at - 1].depth > added.depth; at--)
        if (at < MAX_CROSSINGS)
            list->items[at] = list->items[at - 1];
    if (at < MAX_CROSSINGS)
        list->items[at] = added;
    list->count += list->count < MAX_CROSSINGS;
}

/* Some rows of the picture, sampled at one offset within each pixel. */
typedef struct band {
    crossings *lists;
    int width, top, rows;
    point offset;
} band;

/* The products are exact, so two triangles agree on which side of their edge a sample lies. */
static double edge(gel_vec3 a, gel_vec3 b, float x, float y)
{
    return (double)(a.x - x) * (b.y - y) - (double)(a.y - y) * (b.x - x);
}

/* A sheet, whose `thickness` is not 0, is entered and left at once. */
static void rasterise(const band *band, gel_matrix corners, int16_t specimen, float thickness)
{
    gel_vec3 a = corners.x, b = corners.y, c = corners.z;
    gel_vec3 low = vec_min(a, vec_min(b, c)), high = vec_max(a, vec_max(b, c));
    float first_row = max_f(ceilf(low.y - band->offset.y), (float)band->top);
    float last_row = min_f(high.y - band->offset.y, (float)(band->top + band->rows - 1));
    float first = max_f(ceilf(low.x - band->offset.x), 0),
          last = min_f(high.x - band->offset.x, (float)band->width - 1);
    if (!(first_row <= last_row && first <= last) || low.z == 0)
        return;
    for (int row = (int)first_row; row <= (int)last_row; row++) {
        for (int column = (int)first; column <= (int)last; column++) {
            float x = (float)column + band->offset.x, y = (float)row + band->offset.y;
            double u = edge(b, c, x, y), v = edge(c, a, x, y), w = edge(a, b, x, y);
            if ((u > 0) != (v > 0) || (u > 0) != (w > 0) || u + v + w == 0)
                continue;
            float depth = (float)((u + v + w) / (u * a.z + v * b.z + w * c.z));
            crossings *list = &band->lists[(row - band->top) * band->width + column];
            insert(list, (crossing){depth - thickness / 2, specimen, thickness == 0 && u > 0 ? -1 : 1});
            if (thickness > 0)
                insert(list, (crossing){depth + thickness / 2, specimen, -1});
        }
    }
}

static void fill_band(const job *job, const band *band)
{
    for (int i = 0; i < band->rows * band->width; i++)
        band->lists[i].count = 0;
    float top = (float)band->top, bottom = top + (float)band->rows;
    for (uint32_t s = 0; s < job->count; s++) {
        const specimen *specimen = &job->specimens[s];
        const optic *optic = specimen->optic;
        if (specimen->on_screen.high.y < top || specimen->on_screen.low.y > bottom)
            continue;
        for (uint32_t t = 0; t < optic->triangle_count; t++) {
            const uint32_t *corners = &optic->indices[(size_t)3 * t];
            gel_vec3 a = specimen->pixels[corners[0]], b = specimen->pixels[corners[1]],
                     c = specimen->pixels[corners[2]];
            if (max_f(a.y, max_f(b.y, c.y)) >= top && min_f(a.y, min_f(b.y, c.y)) <= bottom)
                rasterise(band, (gel_matrix){a, b, c}, (int16_t)s,
                          optic_is_thin(optic, t) ? specimen->stress.spacing : 0);
        }
    }
}

/* In depth, which is nearly the length of the path. */
static float thickness_of(const crossings *list)
{
    float thickness = 0;
    int winding = 0;
    for (uint32_t i = 0; i + 1 < list->count; i++) {
        winding += list->items[i].turn;
        thickness += winding ? list->items[i + 1].depth - list->items[i].depth : 0;
    }
    return thickness;
}

static gel_vec3 transmitted_light(const job *job, const crossings *list, float x, float y)
{
    const projection *projection = job->projection;
    gel_vec3 direction = pixel_ray(projection, x, y);
    float stretch = 1 / vec_dot(direction, projection->forward);
    jones_vectors light = jones_start();
    int winding = 0;
    for (const crossing *from = list->items; from + 1 < list->items + list->count; from++) {
        winding += from->turn;
        const volume_grid *stress = &job->specimens[from[from->turn < 0].specimen].stress;
        float length = (from[1].depth - from->depth) * stretch;
        int steps = winding ? (int)min_f(ceilf(length / stress->spacing), MAX_STEPS) : 0;
        for (int i = 0; i < steps; i++) {
            float step = length / (float)steps, distance = from->depth * stretch + ((float)i + 0.5f) * step;
            quad fringes =
                grid_mix(stress->nodes, volume_grid_cell(stress, vec_add_scaled(projection->eye, direction, distance)));
            jones_retard(&light, &job->polarimeter, fringes[0] * step, fringes[1] * step);
        }
    }
    return jones_analyse(&light, &job->polarimeter);
}

typedef struct pixel_sum {
    quad sum, first;
    float thickness; /* of the first sample */
} pixel_sum;

static void shade_band(const job *job, const band *band, pixel_sum *sums, bool first)
{
    for (int i = 0; i < band->rows * band->width; i++) {
        pixel_sum *pixel = &sums[i];
        float thickness = thickness_of(&band->lists[i]);
        int row = band->top + i / band->width;
        quad color = pixel->first;
        if (thickness == 0) {
            color = quad_load(&job->background);
        } else if (first || fabsf(thickness - pixel->thickness) > SAME_THICKNESS * thickness) {
            color = quad_from(transmitted_light(job, &band->lists[i], (float)(i % band->width) + band->offset.x,
                                                (float)row + band->offset.y));
            color[3] = 1;
        }
        if (first)
            *pixel = (pixel_sum){{0}, color, thickness};
        pixel->sum += color;
    }
}

static void draw_band(void *user, uint32_t index)
{
    /* A rotated grid. No offset is a round number, so that samples miss the edges of a symmetric model. */
    static const point offsets[] = {{0.377f, 0.131f}, {0.873f, 0.379f}, {0.623f, 0.871f}, {0.127f, 0.621f}};
    job *job = user;
    const canvas *canvas = job->canvas;
    band band = {.width = canvas->width, .top = (int)index * BAND_ROWS};
    band.rows = (int)chunk_end((uint32_t)canvas->height, BAND_ROWS, index) - band.top;
    size_t count = (size_t)band.rows * (size_t)band.width;
    band.lists = malloc(count * sizeof *band.lists);
    pixel_sum *sums = calloc(count, sizeof *sums);
    for (uint32_t sample = 0; band.lists && sums && sample < job->samples; sample++) {
        band.offset = job->samples > 1 ? offsets[sample] : (point){0.497f, 0.503f};
        fill_band(job, &band);
        shade_band(job, &band, sums, sample == 0);
    }
    uint8_t *pixels = &canvas->pixels[(size_t)4 * (size_t)band.top * (size_t)band.width];
    for (size_t i = 0; band.lists && sums && i < count; i++) {
        quad mean = sums[i].sum / (float)job->samples;
        color_to_bytes(quad_xyz(mean), mean[3], &pixels[4 * i]);
    }
    if (!band.lists || !sums)
        job->failed = true;
    free(band.lists);
    free(sums);
}

static bool is_a_solid(const drawable *drawable)
{
    return drawable->body && drawable->body->point_count;
}

bool polariscope_draw(const canvas *canvas, const scene_description *scene, const picture *picture, bool smooth,
                      const gel_context *context)
{
    const view_settings *view = picture->view;
    geli_arena arena = picture_arena();
    optic_scene optics;
    job job = {canvas, &scene->projection, .samples = smooth ? 4 : 1, .polarimeter = polarimeter_make()};
    if (view->backdrop == BACKDROP_COLOR)
        job.background = vec_widen(srgb_to_linear(view->background));
    job.background.w = scene->environment.transparent ? 0 : 1;
    if (optic_scene_make(&optics, &arena, &scene->drawables, is_a_solid, OPTIC_SHAPES))
        job.specimens = geli_arena_zeroed(&arena, (size_t)optics.count + 1, sizeof *job.specimens);
    float value = fringe_value(picture->scene, view->fringes);
    for (; job.specimens && job.count < optics.count && !arena.failed; job.count++) {
        job.specimens[job.count].optic = &optics.optics[job.count];
        prepare(&job.specimens[job.count], &arena, job.projection, value);
    }
    if (job.specimens && !arena.failed)
        run_tasks(context, draw_band, &job, chunk_count((uint32_t)canvas->height, BAND_ROWS));
    return geli_arena_clear(&arena) && !job.failed;
}
