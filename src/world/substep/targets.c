#include "world/substep/targets.h"

#include "base/matrix.h"

static gel_vec3 lag_of(const geli_plan *plan, uint32_t slot, float progress)
{
    const gel_particle *target = &plan->follow.targets[slot];
    return vec_add_scaled(vec_sub(plan->particles[slot].position, target->position), target->move, -progress);
}

gel_particle *geli_enter_targets(const geli_plan *plan, float progress)
{
    const geli_follow_plan *follow = &plan->follow;
    for (uint32_t i = geli_first_inertial_slot(plan->shape); i < plan->shape->slot_count; i++) {
        gel_matrix back = matrix_transpose(follow->rotations[i]);
        follow->copies[i] = (gel_particle){
            vec_add_scaled(matrix_apply(back, lag_of(plan, i, progress)), plan->shape->rest[i], plan->size),
            plan->particles[i].inverse_mass, matrix_apply(back, plan->particles[i].move), 0};
    }
    return follow->copies;
}

void geli_leave_targets(const geli_plan *plan, uint32_t substep)
{
    const geli_follow_plan *follow = &plan->follow;
    float step = 1 / (float)plan->substeps;
    for (uint32_t i = geli_first_inertial_slot(plan->shape); i < plan->shape->slot_count; i++) {
        if (plan->particles[i].inverse_mass == 0)
            continue;
        gel_vec3 kept = vec_scale(matrix_apply(follow->rotations[i], follow->copies[i].move), follow->keep);
        plan->particles[i].move = vec_add_scaled(vec_add_scaled(kept, follow->targets[i].move, follow->carry * step),
                                                 lag_of(plan, i, (float)substep * step), -follow->pull);
    }
}
