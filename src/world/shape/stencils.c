#include "world/shape/stencils.h"

enum {
    MIN_POINTS = 6,      /* a stencil with fewer in its own ring takes some from the next */
    VISITS_PER_RING = 64 /* times the rings: bounds the search round a vertex with countless edges */
};

/* A breadth-first search from one particle. */
typedef struct ring_search {
    const geli_shape *shape;
    uint32_t *seen_from; /* one more than the last centre whose search met each particle */
    uint32_t *found;     /* ring by ring */
    float *clearances;   /* squared, of those found, from the points chosen so far */
    uint32_t centre, count, capacity;
    gel_stencil stencil;
    uint32_t chosen;
} ring_search;

/* Adds the neighbours of those found from `first` on, and returns where the new ring starts. */
static uint32_t add_ring(ring_search *search, uint32_t first)
{
    geli_neighbours neighbours = search->shape->neighbours;
    uint32_t end = search->count;
    for (const uint32_t *from = search->found + first; from < search->found + end; from++) {
        for (uint32_t k = neighbours.start[*from]; k < neighbours.start[*from + 1] && search->count < search->capacity;
             k++) {
            uint32_t next = neighbours.list[k];
            if (search->seen_from[next] != search->centre + 1)
                search->found[search->count++] = next;
            search->seen_from[next] = search->centre + 1;
        }
    }
    return end;
}

/* Farthest-point sampling, among those found from `first` to `end`. */
static void choose_spread(ring_search *search, uint32_t first, uint32_t end)
{
    const gel_vec3 *rest = search->shape->rest;
    for (uint32_t i = first; i < end; i++)
        search->clearances[i] = vec_distance_squared(rest[search->found[i]], rest[search->centre]);
    for (uint32_t counted = 0; search->chosen < GEL_STENCIL_POINTS;) {
        for (; counted < search->chosen; counted++)
            for (uint32_t i = first; i < end; i++)
                search->clearances[i] =
                    min_f(vec_distance_squared(rest[search->found[i]], rest[search->stencil.around[counted]]),
                          search->clearances[i]);
        uint32_t best = first;
        for (uint32_t i = first; i < end; i++)
            best = search->clearances[i] > search->clearances[best] ? i : best;
        if (first == end || !(search->clearances[best] > 0))
            return;
        search->stencil.around[search->chosen++] = search->found[best];
    }
}

static void choose_nearest(ring_search *search, uint32_t first, uint32_t end)
{
    const gel_vec3 *rest = search->shape->rest;
    for (uint32_t i = first; i < end; i++)
        search->clearances[i] = vec_distance_squared(rest[search->found[i]], rest[search->centre]);
    for (uint32_t left = end - first; left > 0 && search->chosen < GEL_STENCIL_POINTS; left--) {
        uint32_t best = first;
        for (uint32_t i = first; i < end; i++)
            best = search->clearances[i] < search->clearances[best] ? i : best;
        search->stencil.around[search->chosen++] = search->found[best];
        search->clearances[best] = FLT_MAX;
    }
}

static gel_stencil choose_stencil(ring_search *search, uint32_t centre, uint32_t rings)
{
    search->centre = search->found[0] = centre;
    search->seen_from[centre] = centre + 1;
    search->count = 1;
    search->chosen = 0;
    for (uint32_t j = 0; j < GEL_STENCIL_POINTS; j++)
        search->stencil.around[j] = centre;
    uint32_t outer = 0;
    for (uint32_t ring = 0; ring < rings; ring++)
        outer = add_ring(search, outer);
    if (rings > 1) {
        choose_spread(search, outer, search->count);
        choose_spread(search, 1, outer);
        return search->stencil;
    }
    choose_spread(search, outer, search->count);
    if (search->chosen < MIN_POINTS) {
        outer = add_ring(search, outer);
        choose_nearest(search, outer, search->count);
    }
    return search->stencil;
}

/* A third of each triangle. A model with no faces counts as a ribbon, as it does for its mass. */
static void find_stencil_areas(const geli_shape *shape, float *areas)
{
    for (const uint32_t *corners = shape->skin.triangles;
         corners < shape->skin.triangles + 3 * (size_t)shape->skin.triangle_count; corners += 3) {
        float area =
            vec_length(triangle_normal(shape->rest[corners[0]], shape->rest[corners[1]], shape->rest[corners[2]]));
        for (uint32_t k = 0; k < 3; k++)
            areas[corners[k]] += area / 6;
    }
    for (uint32_t i = 0; i < shape->skin_count; i++)
        if (areas[i] == 0 && shape->neighbours.start[i + 1] - shape->neighbours.start[i] == 2)
            areas[i] = shape->mass_fractions[i] * geli_shell_area(shape);
}

gel_plate *geli_build_plate(const geli_shape *shape, uint32_t rings, geli_arena *arena)
{
    uint32_t count = shape->skin_count;
    geli_arena scratch = geli_arena_start(&arena->context);
    ring_search search = {.shape = shape, .capacity = VISITS_PER_RING * rings * rings};
    search.seen_from = geli_arena_zeroed(&scratch, count, sizeof *search.seen_from);
    search.found = geli_arena_alloc(&scratch, search.capacity, sizeof *search.found);
    search.clearances = geli_arena_alloc(&scratch, search.capacity, sizeof *search.clearances);
    gel_stencil *stencils = geli_arena_alloc(&scratch, count, sizeof *stencils);
    float *areas = geli_arena_zeroed(&scratch, count, 2 * sizeof *areas);
    gel_plate *plate = scratch.failed ? NULL : geli_arena_alloc(arena, 1, gel_plate_size(count));
    if (plate) {
        for (uint32_t i = 0; i < count; i++)
            stencils[i] = choose_stencil(&search, i, rings);
        find_stencil_areas(shape, areas);
        gel_plate_def def = {count, shape->rest,           stencils,
                             areas, shape->mass_fractions, rings > 1 ? shape->plate : NULL};
        plate = gel_plate_build(&def, plate, areas + count);
    }
    geli_arena_clear(&scratch);
    return plate;
}
