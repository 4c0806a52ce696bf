/* Shape matching: Müller and others, "Meshless Deformations Based on Shape Matching" (2005). */
#include "base/matrix.h"

enum {
    ROTATION_ITERATIONS = 64
};

/* Rotates a column by the rotation whose Gibbs vector, the axis times tan(angle / 2), is given. */
static gel_vec3 rotate_by(gel_vec3 column, gel_vec3 gibbs)
{
    gel_vec3 once = vec_cross(gibbs, column);
    return vec_add_scaled(column, vec_add(once, vec_cross(gibbs, once)), 2 / (1 + vec_dot(gibbs, gibbs)));
}

/* An iterative polar decomposition: follows the torque that pulls a rotation's columns toward the matrix's. It needs no
 * inverse, so a flattened or mirrored pose still gives a rotation. */
static gel_matrix nearest_rotation(gel_matrix m)
{
    gel_matrix r = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    float size = vec_length(m.x) + vec_length(m.y) + vec_length(m.z);
    for (int step = 0; size > 0 && step < ROTATION_ITERATIONS; step++) {
        gel_vec3 torque = vec_add(vec_add(vec_cross(r.x, m.x), vec_cross(r.y, m.y)), vec_cross(r.z, m.z));
        gel_vec3 gibbs = vec_scale(torque, 0.75f / size);
        r = (gel_matrix){rotate_by(r.x, gibbs), rotate_by(r.y, gibbs), rotate_by(r.z, gibbs)};
    }
    return r;
}

gel_frame gel_fit_rigid_frame(const gel_particle *particles, const gel_vec3 *rest, uint32_t count, float scale)
{
    gel_vec3 start = count ? gel_particle_place(particles) : vec_all(0), centre = vec_all(0), rest_centre = vec_all(0);
    for (uint32_t i = 0; i < count; i++) {
        centre = vec_add_scaled(centre, vec_sub(gel_particle_place(&particles[i]), start), 1 / (float)count);
        rest_centre = vec_add_scaled(rest_centre, rest[i], 1 / (float)count);
    }
    centre = vec_add(centre, start);
    gel_matrix covariance = {0};
    for (uint32_t i = 0; i < count; i++) {
        gel_vec3 offset = vec_sub(gel_particle_place(&particles[i]), centre),
                 rest_offset = vec_sub(rest[i], rest_centre);
        covariance = (gel_matrix){vec_add_scaled(covariance.x, offset, rest_offset.x),
                                  vec_add_scaled(covariance.y, offset, rest_offset.y),
                                  vec_add_scaled(covariance.z, offset, rest_offset.z)};
    }
    gel_matrix rotation = nearest_rotation(covariance);
    rotation = (gel_matrix){vec_scale(rotation.x, scale), vec_scale(rotation.y, scale), vec_scale(rotation.z, scale)};
    return frame_through(rotation, rest_centre, centre);
}

void gel_draw_toward_frame(gel_particle *particles, const gel_vec3 *rest, uint32_t count, const gel_frame *frame,
                           float fraction)
{
    for (uint32_t i = 0; i < count; i++)
        if (particles[i].inverse_mass > 0)
            particles[i].position =
                vec_add_scaled(particles[i].position,
                               vec_sub(frame_apply(frame, rest[i]), gel_particle_place(&particles[i])), fraction);
}
