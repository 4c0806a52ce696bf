/* One body's part in a frame, in the order that step.c calls it. This is the one list of the effects: each writes the
 * plan before the substeps, and may update its state after them. */
#ifndef GELATIN_WORLD_BODY_FRAME_H
#define GELATIN_WORLD_BODY_FRAME_H

#include "world/body/body.h"
#include "world/contact/contacts.h"

/* Finds how far the body may get, by itself or pushed. */
void geli_begin_frame(geli_body *body, const geli_step_context *step, const geli_obstacle_input *obstacles,
                      uint32_t obstacle_count);

/* Allocates what the effects need, so it must run on the thread that owns the world. False if memory runs out. */
bool geli_reserve_frame(geli_body *body, const gel_world_def *world);

void geli_plan_frame(geli_body *body, const geli_step_context *step, uint32_t substeps);

/* Any contacts are solved between these two. */
void geli_begin_substep(geli_body *body, const geli_step_context *step, uint32_t substep);

/* Keeps a shell out of its planes in the middle of a substep. It does nothing to a solid. */
void geli_support_shell(geli_body *body, const geli_step_context *step, uint32_t substep);

void geli_end_substep(geli_body *body, const geli_step_context *step, uint32_t substep);

/* Damps it, puts it back if it has turned non-finite, and updates its sleep timer. */
void geli_end_frame(geli_body *body, const geli_step_context *step);

#endif
