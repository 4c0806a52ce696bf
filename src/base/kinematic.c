#include "base/kinematic.h"

gel_box geli_kinematic_sweep(const geli_kinematic *motion, gel_box own)
{
    gel_box ends = box_union(transform_box(&motion->from, own), transform_box(&motion->to, own));
    gel_vec3 turn = kinematic_turn(motion), furthest = vec_max(own.high, vec_scale(own.low, -1));
    /* An arc stands out from its chord by under an eighth of its radius times its angle squared. */
    return box_widen(ends, vec_length(furthest) * vec_dot(turn, turn) / 8);
}

gel_box geli_kinematic_travel(const geli_kinematic *motion, gel_box region)
{
    gel_vec3 turn = kinematic_turn(motion), shift = vec_sub(motion->to.position, motion->from.position);
    gel_box travel = box_empty();
    for (uint32_t k = 0; k < 16; k++) {
        gel_vec3 arm = vec_sub(box_vertex(region, k), k < 8 ? motion->from.position : motion->to.position);
        travel = box_with(travel, vec_add(shift, vec_cross(turn, arm)));
    }
    return travel;
}
