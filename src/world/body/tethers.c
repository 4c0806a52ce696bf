/* Tethers each particle of cloth to the nearest pin, along the cloth, in each half of the pins. With one tether, the
 * middle of a sheet that hangs by two corners would be pulled apart. */
#include "world/body/body.h"

/* On a flat sheet a path along edges is up to 1.42 times the straight line. One longer than this goes round a gap. */
#define STRAIGHT_PATH 1.5f

typedef struct visit {
    float distance;
    uint32_t slot;
} visit;

static bool is_before(visit a, visit b)
{
    return a.distance < b.distance || (a.distance == b.distance && a.slot < b.slot);
}

static void push_visit(geli_arena *scratch, geli_list *heap, visit added)
{
    if (!geli_append(scratch, heap, &added, sizeof added))
        return;
    visit *visits = heap->items;
    uint32_t at = heap->count - 1;
    for (; at > 0 && is_before(added, visits[(at - 1) / 2]); at = (at - 1) / 2)
        visits[at] = visits[(at - 1) / 2];
    visits[at] = added;
}

static visit pop_visit(geli_list *heap)
{
    visit *visits = heap->items, first = visits[0], last = visits[--heap->count];
    uint32_t at = 0;
    for (uint32_t child = 1; child < heap->count; at = child, child = 2 * at + 1) {
        child += child + 1 < heap->count && is_before(visits[child + 1], visits[child]);
        if (!is_before(visits[child], last))
            break;
        visits[at] = visits[child];
    }
    visits[at] = last;
    return first;
}

typedef struct search {
    geli_arena *scratch;
    geli_neighbours around;
    float *distances;
    uint32_t *holds; /* the nearest to each slot */
    geli_list heap;
} search;

static void reach(search *work, uint32_t slot, float distance, uint32_t hold)
{
    if (!(distance < work->distances[slot]))
        return;
    work->distances[slot] = distance;
    work->holds[slot] = hold;
    push_visit(work->scratch, &work->heap, (visit){distance, slot});
}

/* The pins are cut in two across their longest side. */
static void start_from_half(const geli_body *body, search *work, bool upper)
{
    const geli_pinning *pinning = &body->state.pinning;
    gel_box bounds = box_empty();
    for (uint32_t i = 0; i < pinning->hold_count; i++)
        bounds = box_with(bounds, body->skin_rest[pinning->holds[i].particle]);
    uint32_t axis = 0;
    while (axis < 2 && vec_axis(box_extent(bounds), axis) < box_longest(bounds))
        axis++;
    for (uint32_t i = 0; i < body->state.shape->skin_count; i++)
        work->distances[i] = FLT_MAX;
    for (uint32_t i = 0; i < pinning->hold_count; i++) {
        uint32_t slot = pinning->holds[i].particle;
        if ((vec_axis(body->skin_rest[slot], axis) > vec_axis(box_centre(bounds), axis)) == upper)
            reach(work, slot, 0, i);
    }
}

/* Dijkstra's search. */
static void spread(const geli_body *body, search *work)
{
    while (work->heap.count > 0 && !work->scratch->failed) {
        visit here = pop_visit(&work->heap);
        if (here.distance > work->distances[here.slot])
            continue;
        for (uint32_t k = work->around.start[here.slot]; k < work->around.start[here.slot + 1]; k++) {
            uint32_t next = work->around.list[k];
            reach(work, next, here.distance + vec_distance(body->skin_rest[here.slot], body->skin_rest[next]),
                  work->holds[here.slot]);
        }
    }
}

static gel_tether tether_of(const geli_body *body, const search *work, uint32_t slot)
{
    float path = work->distances[slot];
    if (path == FLT_MAX)
        return (gel_tether){vec_all(0), FLT_MAX};
    const gel_pin *hold = &body->state.pinning.holds[work->holds[slot]];
    float straight = vec_distance(body->skin_rest[slot], body->skin_rest[hold->particle]);

    /* Leave room for the stretch that the material really has under its own weight. */
    const gel_body_def *def = &body->params.def;
    float slack = 1 + 3 * def->density * 9.81f * body->state.size / def->young;
    bool is_straight = body->state.shape->mesh->flat && path <= STRAIGHT_PATH * straight;
    return (gel_tether){hold->target, slack * (is_straight ? straight : path)};
}

bool geli_make_tethers(geli_body *body)
{
    const geli_shape *shape = body->state.shape;
    geli_arena scratch = geli_arena_start(&body->work.context);
    search work = {.scratch = &scratch};
    work.around = geli_find_neighbours(&scratch, shape->edges, shape->edge_count, 2, shape->skin_count);
    work.distances = geli_arena_alloc(&scratch, shape->skin_count, sizeof *work.distances);
    work.holds = geli_arena_alloc(&scratch, shape->skin_count, sizeof *work.holds);
    for (uint32_t half = 0; half < TETHERS_EACH && !scratch.failed; half++) {
        start_from_half(body, &work, half);
        spread(body, &work);
        for (uint32_t i = 0; i < shape->skin_count; i++)
            body->tethers[(size_t)half * shape->skin_count + i] = tether_of(body, &work, i);
    }
    body->tethers_fresh = geli_arena_clear(&scratch);
    return body->tethers_fresh;
}
