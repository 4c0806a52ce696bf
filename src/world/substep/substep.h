/* One body's substep, as a list of public stages. It is these two calls, with any contacts solved between them. */
#ifndef GELATIN_WORLD_SUBSTEP_SUBSTEP_H
#define GELATIN_WORLD_SUBSTEP_SUBSTEP_H

#include "world/substep/plan.h"
#include "world/substep/stage_timer.h"

/* Integrates, then relaxes each of the body's own constraints once. */
void geli_solve_constraints(const gel_context *context, const geli_plan *plan, uint32_t substep,
                            geli_stage_timer *timer);

typedef struct geli_plane_touch {
    uint32_t particles; /* how many touch a plane, summed over the planes */
    uint32_t planes;    /* a bit for each that is touched */
} geli_plane_touch;

geli_plane_touch geli_collide_planes(const gel_context *context, const geli_plan *plan, uint32_t substep,
                                     geli_stage_timer *timer);

#endif
