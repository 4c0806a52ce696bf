#include "world/effects/taut_lines.h"

#include "physics/batch/edge_list.h"
#include "world/body/substeps.h"

/* Moves the sides to the front, and returns how many there are. The shape's own have a compliance of 1. */
static uint32_t put_sides_first(gel_edge *edges, const gel_edge *ungraded, uint32_t count, gel_edge *diagonals)
{
    uint32_t sides = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (ungraded[i].compliance == 1)
            edges[sides++] = edges[i];
        else
            diagonals[i - sides] = edges[i];
    }
    return sides;
}

static void build_lines(geli_body *body, geli_arena *scratch)
{
    const geli_shape *shape = body->state.shape;
    uint32_t count = geli_list_edges(shape->edge_batches, NULL), particles = shape->skin_count;
    gel_edge *edges = geli_arena_alloc(scratch, count, sizeof *edges);
    gel_edge *diagonals = geli_arena_alloc(scratch, count, sizeof *diagonals);
    void *for_lines = geli_arena_alloc(scratch, 1, gel_lines_scratch_size(count, particles));
    void *for_edges = geli_arena_alloc(scratch, 1, gel_scratch_size(count, particles));
    if (scratch->failed)
        return;
    geli_list_edges(geli_edges_of(body), edges);
    geli_list_edges(shape->edge_batches, diagonals);
    uint32_t sides = put_sides_first(edges, diagonals, count, diagonals);

    geli_arena *arena = &body->lines_arena;
    void *lines = geli_arena_alloc(arena, 1, gel_lines_plan(edges, sides, shape->rest, particles, for_lines));
    void *batches = geli_arena_alloc(arena, 1, gel_edges_size(count - sides, particles));
    if (arena->failed)
        return;
    body->lines.sides = gel_lines_build(lines, for_lines);
    body->lines.diagonals = gel_edges_build(diagonals, count - sides, particles, batches, for_edges);
    body->lines.workspace = geli_arena_alloc(arena, 1, gel_lines_workspace_size(body->lines.sides));
}

bool geli_reserve_lines(geli_body *body, const gel_world_def *world)
{
    if (body->lines.workspace || geli_line_gain(body, geli_frame_substeps(body, world, false)) == 0)
        return true;
    geli_arena scratch = geli_arena_start(&body->scratch.context);
    build_lines(body, &scratch);
    geli_arena_clear(&scratch);
    if (!body->lines.workspace)
        geli_drop_lines(body);
    return body->lines.workspace != NULL;
}

void geli_plan_lines(geli_body *body)
{
    body->plan.lines = body->lines;
    body->plan.lines.gain = geli_line_gain(body, body->plan.substeps);
}
