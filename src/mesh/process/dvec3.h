/* Vectors in double precision, in which products of a mesh's floats lose next to nothing. */
#ifndef GELATIN_MESH_PROCESS_DVEC3_H
#define GELATIN_MESH_PROCESS_DVEC3_H

#include <gelatin/base.h>

#include <math.h>

typedef struct geli_dvec3 {
    double x, y, z;
} geli_dvec3;

static inline geli_dvec3 geli_dvec3_of(gel_vec3 v)
{
    return (geli_dvec3){v.x, v.y, v.z};
}

/* a + scale * b */
static inline geli_dvec3 geli_dvec3_add_scaled(geli_dvec3 a, double scale, geli_dvec3 b)
{
    return (geli_dvec3){a.x + scale * b.x, a.y + scale * b.y, a.z + scale * b.z};
}

static inline geli_dvec3 geli_dvec3_sub(geli_dvec3 a, geli_dvec3 b)
{
    return (geli_dvec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline double geli_dvec3_dot(geli_dvec3 a, geli_dvec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline double geli_dvec3_length(geli_dvec3 v)
{
    return sqrt(geli_dvec3_dot(v, v));
}

/* A triangle's normal, as long as twice its area. */
static inline geli_dvec3 geli_dvec3_normal(geli_dvec3 a, geli_dvec3 b, geli_dvec3 c)
{
    geli_dvec3 u = geli_dvec3_sub(b, a), v = geli_dvec3_sub(c, a);
    return (geli_dvec3){u.y * v.z - u.z * v.y, u.z * v.x - u.x * v.z, u.x * v.y - u.y * v.x};
}

#endif
