/* Tethers each particle of cloth to the pin that is nearest along the cloth. */
#include "world/body.h"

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

static void push_visit(geli_store *scratch, geli_list *heap, visit added)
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

/* Dijkstra's search from all pins at once. It leaves each path's length in the tether's reach. */
static void search(geli_body *body, geli_store *scratch, uint32_t *sources)
{
    const geli_shape *shape = body->state.shape;
    const geli_pinning *pinning = &body->state.pinning;
    geli_neighbours around = geli_find_neighbours(scratch, shape->edges, shape->edge_count, 2, shape->skin_count);
    geli_list heap = {0};
    for (uint32_t i = 0; i < shape->skin_count; i++)
        body->tethers[i] = (gel_tether){vec_all(0), FLT_MAX};
    for (uint32_t i = 0; i < pinning->hold_count; i++) {
        uint32_t slot = pinning->holds[i].particle;
        body->tethers[slot] = (gel_tether){pinning->holds[i].target, 0};
        sources[slot] = slot;
        push_visit(scratch, &heap, (visit){0, slot});
    }
    while (heap.count > 0 && !scratch->failed) {
        visit here = pop_visit(&heap);
        if (here.distance > body->tethers[here.slot].reach)
            continue;
        for (uint32_t k = around.start[here.slot]; k < around.start[here.slot + 1]; k++) {
            uint32_t next = around.list[k];
            float distance = here.distance + vec_distance(body->skin_rest[here.slot], body->skin_rest[next]);
            if (distance < body->tethers[next].reach) {
                body->tethers[next] = (gel_tether){body->tethers[here.slot].target, distance};
                sources[next] = sources[here.slot];
                push_visit(scratch, &heap, (visit){distance, next});
            }
        }
    }
}

bool geli_make_tethers(geli_body *body)
{
    const geli_shape *shape = body->state.shape;
    geli_store scratch = geli_store_start(&body->work.context);
    uint32_t *sources = geli_take(&scratch, shape->skin_count, sizeof *sources);
    if (sources)
        search(body, &scratch, sources);

    /* Leave room for the stretch that the material really has under its own weight. */
    const gel_body_def *def = &body->physique.def;
    float slack = 1 + 3 * def->density * 9.81f * body->state.size / def->young;
    for (uint32_t i = 0; !scratch.failed && i < shape->skin_count; i++) {
        float *reach = &body->tethers[i].reach;
        if (*reach == FLT_MAX)
            continue;
        float straight = vec_distance(body->skin_rest[i], body->skin_rest[sources[i]]);
        *reach = slack * (shape->mesh->flat && *reach <= STRAIGHT_PATH * straight ? straight : *reach);
    }
    body->tethers_fresh = geli_store_clear(&scratch);
    return body->tethers_fresh;
}
