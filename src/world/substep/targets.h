/* Particles that are sprung to moving targets, and whose own constraints are solved relative to them. Each target
 * carries a frame, and within it the particle is as far from its rest position as it is from the target. So however the
 * targets bend the body, they strain nothing, and only the lag does. */
#ifndef GELATIN_WORLD_SUBSTEP_TARGETS_H
#define GELATIN_WORLD_SUBSTEP_TARGETS_H

#include "world/substep/plan.h"

/* After the slots that have inertia have started a substep. It returns copies of all slots, of which those are set in
 * their targets' frames at this fraction of the frame. */
gel_particle *geli_enter_targets(const geli_plan *plan, float progress);

/* Takes the copies' moves back, and pulls the particles toward where their targets are at the end of the substep. */
void geli_leave_targets(const geli_plan *plan, uint32_t substep);

#endif
