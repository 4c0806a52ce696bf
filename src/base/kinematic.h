/* The motion of a kinematic thing: an obstacle, a plane or a pin set. It is data, and the step knows nothing else of
 * what moves it. */
#ifndef GELATIN_BASE_KINEMATIC_H
#define GELATIN_BASE_KINEMATIC_H

#include "base/rotation.h"

/* Its transforms at the two ends of a frame, or of a part of one. */
typedef struct geli_kinematic {
    gel_transform from, to;
} geli_kinematic;

static inline geli_kinematic kinematic_line(gel_vec3 from, gel_vec3 to)
{
    return (geli_kinematic){{from, NO_ROTATION}, {to, NO_ROTATION}};
}

static inline bool kinematic_moves(const geli_kinematic *motion)
{
    return !transform_equal(&motion->from, &motion->to);
}

/* Where it is after `step` of `steps` equal ones. */
static inline gel_transform kinematic_after(const geli_kinematic *motion, uint32_t step, uint32_t steps)
{
    return gel_transform_mix(&motion->from, &motion->to, (float)step / (float)steps);
}

static inline geli_kinematic kinematic_during(const geli_kinematic *motion, uint32_t step, uint32_t steps)
{
    return (geli_kinematic){kinematic_after(motion, step, steps), kinematic_after(motion, step + 1, steps)};
}

/* Radians, as a rotation vector. */
static inline gel_vec3 kinematic_turn(const geli_kinematic *motion)
{
    return vec_scale(geli_turn_between(motion->from.rotation, motion->to.rotation), RADIANS_PER_DEGREE);
}

/* Bounds all that a box in the thing's own frame passes through. */
gel_box geli_kinematic_sweep(const geli_kinematic *motion, gel_box own);

/* Bounds its velocities within a region of the scene, times the motion's duration. */
gel_box geli_kinematic_travel(const geli_kinematic *motion, gel_box region);

#endif
