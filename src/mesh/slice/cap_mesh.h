/* Fills a polygon of the cutting plane with even triangles, so that a cut face can bend. */
#ifndef GELATIN_MESH_SLICE_CAP_MESH_H
#define GELATIN_MESH_SLICE_CAP_MESH_H

#include "mesh/core/job.h"

/* What a cap's point carries. A new point is the same mix of others in all of these, so where a body is evenly
 * strained, its rest position is exact. */
enum {
    CAP_X,
    CAP_Y,
    CAP_REST,
    CAP_COLOR = CAP_REST + 3,
    CAP_VALUES = CAP_COLOR + 4
};

typedef struct geli_cap_point {
    float values[CAP_VALUES];
    uint32_t rim; /* a point of the rim that is not far from it */
} geli_cap_point;

typedef GELI_LIST(geli_cap_point) geli_cap_points;

/* Twice the area; positive if they run counter-clockwise. */
static inline double geli_cap_area(const geli_cap_point *a, const geli_cap_point *b, const geli_cap_point *c)
{
    return ((double)b->values[CAP_X] - a->values[CAP_X]) * ((double)c->values[CAP_Y] - a->values[CAP_Y]) -
           ((double)b->values[CAP_Y] - a->values[CAP_Y]) * ((double)c->values[CAP_X] - a->values[CAP_X]);
}

/* `polygon` is counter-clockwise, and may be a keyhole. It adds points inside about `spacing` apart, and triangles. */
void geli_fill_cap(geli_job *job, geli_cap_points *points, const geli_indices *polygon, double spacing,
                   geli_indices *triangles);

#endif
