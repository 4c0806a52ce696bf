/* What accelerates a body besides gravity and wind: attraction, turbulence and the caller's forces. */
#ifndef GELATIN_WORLD_EFFECTS_FIELDS_H
#define GELATIN_WORLD_EFFECTS_FIELDS_H

#include "world/body/body.h"

/* m/s²: about the most that they give the body as a whole. */
float geli_field_strength(const geli_body *body, const gel_world_def *world);

void geli_reserve_fields(geli_body *body, const gel_world_def *world);
void geli_plan_fields(geli_body *body, const geli_step_context *step);

/* The caller's forces last for one frame. This frees memory, so it runs on the thread that owns the world. */
void geli_clear_forces(geli_state *state);

#endif
