#include "world/effects/taut_lines.h"

#include "world/body/substeps.h"

static void build_lines(geli_body *body, geli_arena *scratch)
{
    const geli_shape *shape = body->state.shape;
    uint32_t count = gel_edges_list(geli_edges_of(body), NULL);
    gel_edge *edges = geli_arena_alloc(scratch, count, sizeof *edges);
    void *plan = geli_arena_alloc(scratch, 1, gel_lines_scratch_size(count, shape->skin_count));
    if (scratch->failed)
        return;
    gel_edges_list(geli_edges_of(body), edges);
    void *memory =
        geli_arena_alloc(&body->lines_arena, 1, gel_lines_plan(edges, count, shape->rest, shape->skin_count, plan));
    if (!memory)
        return;
    body->lines.cache = gel_lines_build(memory, plan);
    body->lines.workspace = geli_arena_alloc(&body->lines_arena, 1, gel_lines_workspace_size(body->lines.cache));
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
