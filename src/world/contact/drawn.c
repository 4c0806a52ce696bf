#include "world/contact/drawn.h"

#include "world/body/surface.h"

/* A denser mesh is thinned to about this many vertices, and padded to cover the rest. */
enum {
    MAX_DRAWN_POINTS = 5000,
    PADDING_SAMPLES_PER_POINT = 3,
    GRID_BITS = 10
};

/* The mesh's particles that collide, and for each particle the one of those that stands for it. */
typedef struct drawn_sample {
    geli_list chosen;
    uint32_t *part_of, *index_of; /* of each chosen one */
    uint32_t *stand_in;           /* of each particle, into `chosen` */
} drawn_sample;

static uint32_t grid_key(gel_vec3 point, float step)
{
    uint32_t key = 0;
    for (uint32_t axis = 0; axis < 3; axis++)
        key = key << GRID_BITS | (uint32_t)clamp((vec_axis(point, axis) + 0.5f) / step, 0, (1 << GRID_BITS) - 1);
    return key;
}

/* Vertex clustering: the first vertex in each cube of a grid stands for the others of its part there. */
static void choose_points(drawn_sample *sample, const body_parts *parts, const geli_shape *shape, geli_arena *scratch)
{
    uint32_t count = shape->mesh->particle_count;
    uint32_t wanted = 2 * shape->skin_count > MAX_DRAWN_POINTS ? 2 * shape->skin_count : MAX_DRAWN_POINTS;
    float step = max_f(sqrtf(1.4f * shape->area / (float)wanted), 1.0f / (1 << GRID_BITS));
    geli_table cubes = {0};
    sample->stand_in = geli_arena_alloc(scratch, count, sizeof *sample->stand_in);
    for (uint32_t i = 0; !scratch->failed && i < count; i++) {
        const gel_rider *rider = &shape->core.riders[i];
        const uint32_t *first = count <= wanted
                                    ? &sample->chosen.count
                                    : geli_table_at(scratch, &cubes, geli_part_at(parts, rider->frames[0]),
                                                    grid_key(geli_rest_point(shape, i), step), sample->chosen.count);
        if (first && (sample->stand_in[i] = *first) == sample->chosen.count)
            geli_append(scratch, &sample->chosen, &i, sizeof i);
    }
}

static void share_points(drawn_sample *sample, body_parts *parts, const geli_shape *shape, geli_arena *scratch)
{
    const uint32_t *chosen = sample->chosen.items;
    sample->part_of = geli_arena_alloc(scratch, sample->chosen.count, sizeof(uint32_t));
    sample->index_of = geli_arena_alloc(scratch, sample->chosen.count, sizeof(uint32_t));
    if (scratch->failed)
        return;
    for (uint32_t i = 0; i < sample->chosen.count; i++) {
        sample->part_of[i] = geli_part_at(parts, shape->core.riders[chosen[i]].frames[0]);
        sample->index_of[i] = parts->parts[sample->part_of[i]].drawn.count++;
    }
    for (contact_part *part = parts->parts; part < parts->parts + parts->count; part++) {
        part->drawn.riders = geli_arena_alloc(&parts->arena, part->drawn.count, sizeof(gel_rider));
        part->drawn.bindings = geli_arena_alloc(&parts->arena, part->drawn.count, sizeof(gel_binding));
        part->drawn.positions = geli_arena_alloc(&parts->arena, part->drawn.count, sizeof(gel_vec3));
    }
}

static void bind_points(const drawn_sample *sample, const body_parts *parts, const geli_body *body)
{
    const uint32_t *chosen = sample->chosen.items;
    for (uint32_t i = 0; i < sample->chosen.count; i++) {
        const drawn_part *drawn = &parts->parts[sample->part_of[i]].drawn;
        const gel_rider *rider = &body->state.shape->core.riders[chosen[i]];
        uint32_t index = sample->index_of[i], particles[4];
        /* A push must stay within the part, which another thread's pair may not touch. */
        for (uint32_t k = 0; k < 4; k++)
            particles[k] = rider->frames[geli_part_at(parts, rider->frames[k]) == sample->part_of[i] ? k : 0];
        drawn->riders[index] = *rider;
        drawn->positions[index] = vec_scale(geli_rest_point(body->state.shape, chosen[i]), body->state.contact_size);
        drawn->bindings[index] = gel_bind_point(drawn->positions[index], particles, body->contact_rest);
    }
}

/* Triangles whose corners have merged are left out. */
static part_elements split_triangles(const drawn_sample *sample, const body_parts *parts, const gel_mesh *mesh,
                                     geli_arena *scratch)
{
    geli_list kept = {0};
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        const uint32_t *corners = &mesh->triangle_particles[3 * i];
        uint32_t merged[3] = {sample->stand_in[corners[0]], sample->stand_in[corners[1]], sample->stand_in[corners[2]]};
        if (merged[0] != merged[1] && merged[1] != merged[2] && merged[2] != merged[0])
            geli_append(scratch, &kept, merged, sizeof merged);
    }
    point_split split = {parts->count, sample->part_of, sample->index_of};
    return geli_split_elements(scratch, &split, kept.items, kept.count, 3);
}

static void pad_samples(const drawn_sample *sample, const body_parts *parts, const geli_state *state)
{
    uint32_t count = state->shape->mesh->particle_count;
    uint32_t stride = count / (PADDING_SAMPLES_PER_POINT * sample->chosen.count + 1) + 1;
    for (uint32_t i = 0; sample->chosen.count < count && i < count; i += stride) {
        gel_surface *surface = parts->parts[sample->part_of[sample->stand_in[i]]].drawn.surface;
        gel_vec3 point = vec_scale(geli_rest_point(state->shape, i), state->contact_size);
        if (surface)
            gel_surface_pad(surface, &point, 1);
    }
}

static void build_surfaces(body_parts *parts, const geli_body *body, geli_arena *scratch)
{
    const geli_shape *shape = body->state.shape;
    drawn_sample sample = {0};
    choose_points(&sample, parts, shape, scratch);
    share_points(&sample, parts, shape, scratch);
    if (scratch->failed || parts->arena.failed)
        return;
    bind_points(&sample, parts, body);
    part_elements triangles = split_triangles(&sample, parts, shape->mesh, scratch);
    if (scratch->failed)
        return;
    for (uint32_t i = 0; i < parts->count; i++) {
        drawn_part *drawn = &parts->parts[i].drawn;
        gel_surface_def def = gel_default_surface_def();
        def.particle_count = drawn->count;
        def.rest = drawn->positions;
        def.triangles = &triangles.points[3 * (size_t)triangles.start[i]];
        def.triangle_count = triangles.start[i + 1] - triangles.start[i];
        def.solid = true;
        drawn->surface = def.triangle_count ? geli_build_surface_in(&parts->arena, &def) : NULL;
    }
    pad_samples(&sample, parts, &body->state);
}

bool geli_build_drawn(body_parts *parts, const geli_body *body)
{
    if (parts->has_drawn)
        return true;
    geli_arena scratch = geli_arena_start(&parts->arena.context);
    build_surfaces(parts, body, &scratch);
    return parts->has_drawn = geli_arena_clear(&scratch) && !parts->arena.failed;
}

void geli_find_drawn_frames(geli_body *body)
{
    geli_find_skin_frames(body, NULL);
    for (uint32_t i = 0; i < body->state.shape->skin_count; i++)
        body->frames[i].origin = vec_widen(vec_sub(vec_narrow(body->frames[i].origin), body->state.particles[i].move));
}

void geli_fit_drawn(const drawn_part *drawn, const geli_body *body)
{
    gel_carry(NULL, drawn->riders, drawn->count, body->frames, drawn->positions, NULL);
    gel_surface_fit_points(drawn->surface, drawn->positions);
}
