/* How many substeps a body takes in a frame. Its material sets the usual number. A solid takes more while it is about
 * to hit something hard, and while it is crushed; cloth, while a load stretches it. */
#ifndef GELATIN_WORLD_BODY_SUBSTEPS_H
#define GELATIN_WORLD_BODY_SUBSTEPS_H

#include "world/body/body.h"

static inline uint32_t geli_usual_substeps(const geli_body *body, const gel_world_def *world)
{
    return world->substeps == GEL_AUTO ? body->params.substeps : (uint32_t)world->substeps;
}

/* For a body that has begun its frame. */
uint32_t geli_frame_substeps(const geli_body *body, const gel_world_def *world, bool may_hit);

/* How much stiffer its lines must be than this many sweeps, as in gel_solve_lines; 0 if sweeps will do. */
float geli_line_gain(const geli_body *body, uint32_t substeps);

/* After the last substep: notes how many the strain there needs. */
void geli_review_substeps(geli_body *body, const gel_world_def *world);

#endif
