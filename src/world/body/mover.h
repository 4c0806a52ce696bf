/* A mover: the target and the pose of an obstacle or a pin set. */
#ifndef GELATIN_WORLD_BODY_MOVER_H
#define GELATIN_WORLD_BODY_MOVER_H

#include <gelatin/directing.h>

#include "base/kinematic.h"

#define FRAME_SECONDS (1.0f / GEL_FRAME_RATE)

/* It is hashed as 32-bit words. */
typedef struct geli_mover {
    gel_vec3 position, angles, spin; /* as in gel_target */
    gel_vec3 origin;                 /* m: where its centre is when `position` is zero */
    gel_transform pose;              /* where its centre is now, and how it is turned */
} geli_mover;

static inline geli_mover geli_mover_at(gel_vec3 origin, gel_vec3 position)
{
    return (geli_mover){.position = position, .origin = origin, .pose = {vec_add(origin, position), NO_ROTATION}};
}

void geli_read_target(const geli_mover *mover, gel_target *target);

/* After an error nothing has changed. */
gel_status geli_write_target(geli_mover *mover, const gel_target *given, gel_error *error);

/* The pose that the target names, with no spin added. */
gel_transform geli_target_pose(const geli_mover *mover);

/* Its motion in the coming frame, and the same to end that frame. */
geli_kinematic geli_mover_motion(const geli_mover *mover);
void geli_advance_mover(geli_mover *mover);

void geli_scale_mover(geli_mover *mover, gel_vec3 pivot, float factor);

#endif
