#include "control/model/first_pin_step.h"

#include <math.h>
#include <string.h>

#include "base/containers.h"
#include "util/memory.h"

enum {
    WANTED_PINS = 160, /* about a tenth of the model's size apart */
    DENSE_STEP = 50,   /* with wider gaps, a dense shell creases under its own weight */
    MAX_TRIES = 8
};

typedef struct spread_search {
    uint32_t count;
    geli_neighbours neighbours;
    uint32_t *hops, *queue;
} spread_search;

/* The sum of the squared hops from each particle to a pin, by breadth-first search, over the step. Evenly spread pins
 * score about the same at any step. A part with no pin counts as twice as far as the furthest particle. */
static double unevenness(const spread_search *search, uint32_t step)
{
    uint32_t reached = 0;
    double sum = 0, hops = 0;
    memset(search->hops, 0xFF, search->count * sizeof *search->hops);
    for (uint32_t i = step; i < search->count; i += step) {
        search->hops[i] = 0;
        search->queue[reached++] = i;
    }
    for (uint32_t next = 0; next < reached; next++) {
        uint32_t here = search->queue[next];
        hops = search->hops[here];
        sum += hops * hops;
        for (uint32_t k = search->neighbours.start[here]; k < search->neighbours.start[here + 1]; k++) {
            uint32_t other = search->neighbours.list[k];
            if (search->hops[other] == GEL_NONE) {
                search->hops[other] = search->hops[here] + 1;
                search->queue[reached++] = other;
            }
        }
    }
    return (sum + 4 * (hops + 1) * (hops + 1) * (search->count - reached)) / step;
}

/* A step can fall in with the order of the vertices: it pins a grid in lines, or one half of a mirrored model. So a few
 * are tried. */
uint32_t first_pin_step(const gel_mesh *mesh)
{
    if (!mesh)
        return DENSE_STEP;
    uint32_t count = mesh->particle_count, least = count / WANTED_PINS;
    least = least < 2 ? 2 : least < DENSE_STEP ? least : DENSE_STEP;
    if (count <= least + 1)
        return count > 2 ? 2 : 1;
    geli_arena scratch = geli_arena_start(&(gel_context){0});
    spread_search search = {.count = count};
    search.neighbours = geli_find_neighbours(&scratch, mesh->edges, mesh->edge_count + mesh->segment_count, 2, count);
    search.hops = or_exit(geli_arena_alloc(&scratch, count, sizeof *search.hops)); /* fails if that did */
    search.queue = or_exit(geli_arena_alloc(&scratch, count, sizeof *search.queue));
    uint32_t tries = 2 + least / 4 < MAX_TRIES ? 2 + least / 4 : MAX_TRIES, best = least;
    double best_score = INFINITY;
    for (uint32_t step = least; step < least + tries; step++) {
        double score = unevenness(&search, step);
        if (score < best_score) {
            best_score = score;
            best = step;
        }
    }
    geli_arena_clear(&scratch);
    return best;
}
