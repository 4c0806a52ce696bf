#include "world/effects/bending.h"

#include "world/body/regions.h"
#include "world/body/substeps.h"
#include "world/shape/stencils.h"

enum {
    MAX_RINGS = 16,
    MIN_BENDS_PER_FRAME = 4
};

static bool bends(const geli_body *body)
{
    return body->state.shape->plate && body->params.rigidity > 0;
}

bool geli_reserve_bending(geli_body *body, const gel_world_def *world)
{
    if (!bends(body))
        return true;
    float shortfall = body->params.bends_per_frame / (float)geli_usual_substeps(body, world);
    uint32_t rings = shortfall > 1 ? (uint32_t)ceilf(min_f(sqrtf(WIDE_PLATE_COST * shortfall), MAX_RINGS)) : 0;
    if (rings == body->wide_rings)
        return geli_grade_wide_plate(body);
    geli_arena_free(&body->grading.arena, body->grading.wide_plate);
    body->grading.wide_plate = NULL;
    geli_arena_free(&body->scratch, body->wide_plate);
    body->wide_plate = rings ? geli_build_plate(body->state.shape, rings, &body->scratch) : NULL;
    body->wide_rings = body->wide_plate ? rings : 0;
    return body->wide_rings == rings && geli_grade_wide_plate(body);
}

void geli_plan_bending(geli_body *body)
{
    geli_plan *plan = &body->plan;
    if (!bends(body))
        return;
    float held = (float)plan->substeps / max_f(body->params.bends_per_frame, MIN_BENDS_PER_FRAME);
    plan->bending = (geli_bending_plan){.rigidity = body->params.rigidity,
                                        .mass = body->params.mass,
                                        .interval = (uint32_t)max_f(held, 1),
                                        .plate = geli_plate_of(body),
                                        .wide = body->grading.wide_plate ? body->grading.wide_plate : body->wide_plate,
                                        .scratch = body->bend_scratch,
                                        .accelerations = body->bend_accelerations};
}
