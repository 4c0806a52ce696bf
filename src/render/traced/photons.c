#include "render/traced/photons.h"

#include <stdlib.h>

#include "base/schedule.h"
#include "render/optics/spectrum.h"
#include "util/memory.h"

#define MIN_POWER 0.03f
#define MAX_SURFACES 12
#define BANDS 4
#define ROWS_PER_TASK 4

/* A body that has grown or spread gets no more than this many times its share of the photons. */
#define MAX_EXCESS 6.0f

/* A caustic is blurred by this fraction of the lamp's penumbra, since the true amount would wash it out, and by this
 * fraction of the body's size, for light that spreads within what it lands on. */
#define PENUMBRA 0.2f
#define MIN_BLUR 0.009f

/* In sizes of the body. */
#define GLOW_SPACING (1.0f / 18)
#define GLOW_PHOTON_SPACING (1.0f / 44)

/* The part of a lattice, square to the light, that covers one body. */
typedef struct lattice {
    uint32_t optic;
    float spacing;
    gel_vec3 across, up, first; /* `first` lies beyond the scene */
    uint32_t columns, rows;
} lattice;

static lattice lattice_over(const stage *stage, uint32_t index, float spacing, float most)
{
    const optic *optic = &stage->optics.optics[index];
    gel_vec3 toward = stage->sky.key.direction, across = vec_perpendicular(toward), up = vec_cross(toward, across);
    gel_box seen = box_empty();
    for (uint32_t v = 0; v < optic->vertex_count; v++)
        seen = box_with(seen, vec(vec_dot(optic->positions[v], across), vec_dot(optic->positions[v], up), 0));
    float top = -FLT_MAX;
    for (uint32_t corner = 0; corner < 8; corner++)
        top = max_f(top, vec_dot(box_vertex(stage->optics.bounds, corner), toward));
    gel_vec3 extent = box_extent(seen);
    while ((extent.x / spacing + 2) * (extent.y / spacing + 2) > max_f(most, 16))
        spacing *= 2;
    /* An odd offset keeps the lattice off the edges of a symmetric model. */
    gel_vec3 first = vec_scale(across, (floorf(seen.low.x / spacing) + 0.31f) * spacing);
    first = vec_add_scaled(first, up, (floorf(seen.low.y / spacing) + 0.43f) * spacing);
    return (lattice){index,
                     spacing,
                     across,
                     up,
                     vec_add_scaled(first, toward, top + 0.01f * optic->drawable->size),
                     (uint32_t)(extent.x / spacing) + 2,
                     (uint32_t)(extent.y / spacing) + 2};
}

/* Some rows of a lattice. Their photons either land, or light a glow grid. */
typedef struct batch {
    const stage *stage;
    lattice lattice;
    uint32_t first_row, end_row;
    volume_grid *glow;
    float phase; /* 0 to 1, of the photon in flight: picks its bands, and where its glow is left */
    float start; /* m that it had flown when it met the body */
    photon_list landed;
} batch;

static void land(batch *batch, const light_ray *ray, gel_vec3 normal)
{
    const sky *sky = &batch->stage->sky;
    float spacing = batch->lattice.spacing;
    float size = batch->stage->optics.optics[batch->lattice.optic].drawable->size;
    float blur = MIN_BLUR * size + PENUMBRA * sky->key_radius * (ray->length - batch->start);
    photon landed = {ray->origin, normal, vec_scale(vec_multiply(ray->power, sky->key.color), spacing * spacing),
                     .radius = max_f(2 * spacing, blur)};
    photon_list_add(&batch->landed, &landed);
}

/* A track-length estimate of the fluence. */
static void leave_glow(batch *batch, const light_ray *from, const light_ray *to)
{
    volume_grid *glow = batch->glow;
    float length = to->length - from->length, ratio = batch->lattice.spacing / glow->spacing;
    int count = (int)clamp(ceilf(length / glow->spacing), 1, 64);
    gel_vec3 decay = vec_scale(from->inside[from->depth - 1].absorption, -length / (float)count);
    quad factor = {expf(decay.x), expf(decay.y), expf(decay.z), 0};
    quad power = quad_from(from->power) * (ratio * ratio * length / ((float)count * glow->spacing));
    for (int i = 0; i < count; i++, power *= factor)
        volume_grid_splat(glow, vec_mix(from->origin, to->origin, ((float)i + batch->phase) / (float)count), power);
}

static void follow(batch *batch, light_ray ray);

static void cross(batch *batch, const light_ray *ray, const surface_point *point, gel_vec3 color)
{
    if (transport_disperses(ray, point) && !batch->glow) {
        spectral_band bands[BANDS];
        spectrum_split(bands, BANDS, batch->phase);
        for (int i = 0; i < BANDS; i++) {
            light_ray band = light_ray_band(ray, &bands[i]);
            cross(batch, &band, point, color);
        }
        return;
    }
    ray_fork fork;
    transport_cross(&batch->stage->optics, ray, point, color, &fork);
    fork.transmitted.power = vec_multiply(fork.transmitted.power, skin_tint(ray, &fork.transmitted, point));
    follow(batch, fork.transmitted);
    follow(batch, fork.reflected);
}

/* The first translucent surface must be the lattice's own, or the photon is another lattice's to send. */
static void meet(batch *batch, light_ray ray, const surface_point *point)
{
    const stage *stage = batch->stage;
    surface_paint paint = paintwork_at(stage_paintwork(stage, point), point, ray.direction, FLT_MAX);
    if (paint.opacity < 1 && ray.veils < MAX_VEILS)
        follow(batch, light_ray_past(&ray, point, 1 - paint.opacity));
    if (!point->optic->translucent) {
        if (ray.surfaces && !batch->glow && paint.opacity > 0)
            land(batch, &ray, point->face_normal);
        return;
    }
    if (!ray.surfaces && optic_is_thin(point->optic, point->triangle)) { /* gather_key has what lands behind it */
        ray.power = vec_multiply(ray.power, sheet_tint(paint.color));
        follow(batch, light_ray_past(&ray, point, ray.veils < MAX_VEILS ? paint.opacity : 0));
        return;
    }
    if (!ray.surfaces && point->optic != &stage->optics.optics[batch->lattice.optic])
        return;
    batch->start = ray.surfaces ? batch->start : ray.length;
    ray.power = vec_scale(ray.power, paint.opacity * (ray.depth ? 1 : 1 - paint.batch->cloudiness));
    cross(batch, &ray, point, paint.color);
}

static void follow(batch *batch, light_ray ray)
{
    if (light_ray_strength(&ray) < MIN_POWER || ray.surfaces > MAX_SURFACES)
        return;
    light_ray from = ray;
    surface_point point;
    landing landed = transport_fly(&batch->stage->optics, &ray, &point, NULL);
    bool in_own_body =
        ray.depth && ray.inside[ray.depth - 1].optic == &batch->stage->optics.optics[batch->lattice.optic];
    if (batch->glow && in_own_body && landed != LANDING_NONE)
        leave_glow(batch, &from, &ray);
    if (landed == LANDING_SURFACE)
        meet(batch, ray, &point);
    else if (landed == LANDING_FLOOR && ray.surfaces && !batch->glow)
        land(batch, &ray, vec(0, 1, 0));
}

static void send_batch(void *batches, uint32_t index)
{
    batch *batch = (struct batch *)batches + index;
    const lattice *lattice = &batch->lattice;
    for (uint32_t row = batch->first_row; row < batch->end_row; row++) {
        gel_vec3 start = vec_add_scaled(lattice->first, lattice->up, (float)row * lattice->spacing);
        for (uint32_t column = 0; column < lattice->columns; column++) {
            float phase = 0.7548777f * (float)column + 0.5698403f * (float)row; /* the R2 sequence */
            batch->phase = phase - floorf(phase);
            follow(batch, light_ray_make(vec_add_scaled(start, lattice->across, (float)column * lattice->spacing),
                                         vec_scale(batch->stage->sky.key.direction, -1)));
        }
    }
    if (batch->glow)
        volume_grid_blur(batch->glow, batch->glow->spacing);
}

typedef struct batch_list {
    batch *items;
    uint32_t count;
} batch_list;

static void add_batch(batch_list *list, batch added)
{
    list->items = array_grow(list->items, list->count, sizeof added);
    list->items[list->count++] = added;
}

/* One task fills a whole grid, so its sums are always in the same order. */
static void plan_glows(batch_list *list, volume_grid *glows, geli_arena *arena, const stage *stage)
{
    for (uint32_t i = 0; i < stage->optics.count; i++) {
        const optic *optic = &stage->optics.optics[i];
        if (!optic->translucent || optic->drawable->shading->features & FEATURE_GLASS)
            continue;
        glows[i] = volume_grid_make(arena, optic->bounds, GLOW_SPACING * optic->drawable->size);
        lattice lattice = lattice_over(stage, i, GLOW_PHOTON_SPACING * optic->drawable->size,
                                       MAX_EXCESS / (GLOW_PHOTON_SPACING * GLOW_PHOTON_SPACING));
        if (glows[i].nodes)
            add_batch(list, (batch){stage, lattice, 0, lattice.rows, .glow = &glows[i]});
    }
}

/* The spacing goes by the bodies' sizes at rest, so that it holds still as they move. */
static void plan_caustics(batch_list *list, const stage *stage)
{
    float area = 0, ambient = stage->sky.ambient;
    float photons = ambient * (float)stage->effort->photons + (1 - ambient) * (float)stage->effort->spotlit_photons;
    for (const optic *optic = stage->optics.optics; optic < stage->optics.optics + stage->optics.count; optic++)
        area += optic->translucent ? optic->drawable->size * optic->drawable->size : 0;
    for (uint32_t i = 0; i < stage->optics.count; i++) {
        const optic *optic = &stage->optics.optics[i];
        float size = optic->drawable->size;
        if (!optic->translucent)
            continue;
        lattice lattice = lattice_over(stage, i, sqrtf(area / photons), MAX_EXCESS * photons * size * size / area);
        for (uint32_t part = 0; part < chunk_count(lattice.rows, ROWS_PER_TASK); part++)
            add_batch(list, (batch){stage, lattice, part * ROWS_PER_TASK,
                                    .end_row = chunk_end(lattice.rows, ROWS_PER_TASK, part)});
    }
}

bool photons_send(carried_light *light, geli_arena *arena, const stage *stage, const gel_context *context)
{
    *light = (carried_light){.glows = geli_arena_zeroed(arena, (size_t)stage->optics.count + 1, sizeof(volume_grid))};
    batch_list list = {0};
    if (light->glows && !vec_is_zero(stage->sky.key.color)) {
        plan_glows(&list, light->glows, arena, stage);
        plan_caustics(&list, stage);
    }
    run_tasks(context, send_batch, list.items, list.count);
    photon_list *landed = geli_arena_alloc(arena, (size_t)list.count + 1, sizeof *landed);
    for (uint32_t i = 0; landed && i < list.count; i++)
        landed[i] = list.items[i].landed;
    bool built = landed && photon_map_build(&light->caustics, arena, landed, list.count);
    for (uint32_t i = 0; i < list.count; i++)
        free(list.items[i].landed.items);
    free(list.items);
    return built;
}
