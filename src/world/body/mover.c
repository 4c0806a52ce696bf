#include "world/body/mover.h"

#include "base/error.h"
#include "base/versioned.h"

#define MAX_POSITION 1e4f /* m */

/* Degrees. A spin's angles start again from 0 at this, before floats get too coarse for them. */
#define MAX_SPUN_ANGLE 720.0f

void geli_read_target(const geli_mover *mover, gel_target *target)
{
    geli_copy_def(target, &(gel_target){sizeof(gel_target), mover->position, mover->angles, mover->spin});
}

gel_status geli_write_target(geli_mover *mover, const gel_target *given, gel_error *error)
{
    gel_target target = gel_default_target();
    if (given)
        geli_copy_def(&target, given);
    if (!vec_within(target.position, MAX_POSITION))
        return geli_fail(error, GEL_ERROR_ARGUMENT, "a target must be within 10 km along each axis");
    if (!vec_within(target.angles, GEL_MAX_ANGLE))
        return geli_fail(error, GEL_ERROR_ARGUMENT, "each angle must be within %d degrees", GEL_MAX_ANGLE);
    if (!vec_within(target.spin, GEL_MAX_SPIN))
        return geli_fail(error, GEL_ERROR_ARGUMENT, "a spin must be within %d degrees a second", GEL_MAX_SPIN);
    mover->position = target.position;
    mover->angles = target.angles;
    mover->spin = target.spin;
    return GEL_OK;
}

gel_transform geli_target_pose(const geli_mover *mover)
{
    return (gel_transform){vec_add(mover->origin, mover->position),
                           vec_is_zero(mover->angles) ? NO_ROTATION : gel_quat_from_angles(mover->angles)};
}

void geli_advance_mover(geli_mover *mover)
{
    if (!vec_is_zero(mover->spin)) {
        gel_quat turn = geli_quat_from_turn(vec_scale(mover->spin, FRAME_SECONDS));
        mover->angles = gel_quat_to_angles(quat_product(turn, gel_quat_from_angles(mover->angles)),
                                           vec_within(mover->angles, MAX_SPUN_ANGLE) ? mover->angles : vec_all(0));
    }
    mover->pose = geli_target_pose(mover);
}

geli_kinematic geli_mover_motion(const geli_mover *mover)
{
    geli_mover next = *mover;
    geli_advance_mover(&next);
    return (geli_kinematic){mover->pose, next.pose};
}

void geli_scale_mover(geli_mover *mover, gel_vec3 pivot, float factor)
{
    gel_vec3 offset = vec_scale(vec_sub(mover->pose.position, mover->origin), factor);
    bool arrived = vec_is_zero(vec_sub(mover->pose.position, vec_add(mover->origin, mover->position)));
    mover->origin = vec_mix(pivot, mover->origin, factor);
    mover->position = vec_scale(mover->position, factor);
    mover->pose.position = vec_add(mover->origin, arrived ? mover->position : offset);
}
