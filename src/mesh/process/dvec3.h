/* Vectors in double precision, in which products of a mesh's floats lose next to nothing. */
#ifndef GELATIN_MESH_PROCESS_DVEC3_H
#define GELATIN_MESH_PROCESS_DVEC3_H

#include <gelatin/base.h>

#include <math.h>

typedef struct geli_wide {
    double x, y, z;
} geli_wide;

static inline geli_wide geli_widen(gel_vec3 v)
{
    return (geli_wide){v.x, v.y, v.z};
}

/* a + scale * b */
static inline geli_wide geli_wide_add(geli_wide a, double scale, geli_wide b)
{
    return (geli_wide){a.x + scale * b.x, a.y + scale * b.y, a.z + scale * b.z};
}

static inline geli_wide geli_wide_minus(geli_wide a, geli_wide b)
{
    return (geli_wide){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline double geli_wide_dot(geli_wide a, geli_wide b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline double geli_wide_length(geli_wide v)
{
    return sqrt(geli_wide_dot(v, v));
}

/* A triangle's normal, as long as twice its area. */
static inline geli_wide geli_wide_normal(geli_wide a, geli_wide b, geli_wide c)
{
    geli_wide u = geli_wide_minus(b, a), v = geli_wide_minus(c, a);
    return (geli_wide){u.y * v.z - u.z * v.y, u.z * v.x - u.x * v.z, u.x * v.y - u.y * v.x};
}

#endif
