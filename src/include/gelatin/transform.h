/* Rigid transforms. They use no trigonometry of the C library, so they give the same bits on every system. */
#ifndef GELATIN_TRANSFORM_H
#define GELATIN_TRANSFORM_H

#include "base.h"

#define GEL_MAX_ANGLE 1000000 /* degrees, of each Euler angle that the world takes */

/* A rotation, as a quaternion of unit length. No turn is (0, 0, 0, 1). */
typedef struct gel_quat {
    float x, y, z, w;
} gel_quat;

/* A rotation about the origin, and then a translation. */
typedef struct gel_transform {
    gel_vec3 position; /* m */
    gel_quat rotation;
} gel_transform;

/* Euler angles are in degrees, right-handed, about the scene's x, then y, then z. */
GEL_API gel_quat gel_quat_from_angles(gel_vec3 angles);

/* Of the many angles that give a rotation, those nearest to `near`. */
GEL_API gel_vec3 gel_quat_to_angles(gel_quat rotation, gel_vec3 near);

GEL_API gel_vec3 gel_transform_point(const gel_transform *transform, gel_vec3 point);

/* The way from one to the other at an even speed, turning by the shorter way. Exact where `fraction` is 0 or 1. */
GEL_API gel_transform gel_transform_mix(const gel_transform *from, const gel_transform *to, float fraction);

#endif
