#include "util/nearest_rotation.h"

#define FIT_ITERATIONS 64

gel_quat nearest_rotation(gel_matrix m, gel_quat rotation)
{
    float scale = vec_length(m.x) + vec_length(m.y) + vec_length(m.z);
    /* A lone point gives a matrix of zeros, which leaves every axis open. */
    for (int i = 0; i < FIT_ITERATIONS && isnormal(scale * RADIANS_PER_DEGREE); i++) {
        gel_vec3 torque = vec_add(vec_add(vec_cross(quat_rotate(rotation, vec(1, 0, 0)), m.x),
                                          vec_cross(quat_rotate(rotation, vec(0, 1, 0)), m.y)),
                                  vec_cross(quat_rotate(rotation, vec(0, 0, 1)), m.z));
        rotation = quat_product(geli_quat_from_turn(vec_scale(torque, 1 / (scale * RADIANS_PER_DEGREE))), rotation);
    }
    return geli_quat_from_turn(geli_turn_between(NO_ROTATION, rotation));
}
