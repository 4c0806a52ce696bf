/* Searches among a model's pieces: for those that lie near each other, inside each other, or nearest to one. */
#ifndef GELATIN_WORLD_SHAPE_PART_SEARCH_H
#define GELATIN_WORLD_SHAPE_PART_SEARCH_H

#include "world/shape/triangle_pairs.h"

typedef struct geli_part_search {
    geli_triangle_tree tree;
    uint32_t *triangle_pieces; /* in the tree's order */
    uint32_t *sets;            /* of the pieces that have been joined */
    float *values;             /* the caller's, for each piece */
    float *node_values;        /* the greatest under each node */
    uint32_t *node_pieces;     /* a piece that all under the node are joined to, or GEL_NONE */
    int64_t steps_left;        /* so that countless slivers through each other take linear time */
} geli_part_search;

/* Joins two pieces if their gap is within the reach of both, or else of either. The values are the reaches, and may be
 * negative. If the steps run out, the model is too tangled to tell apart, and all its pieces are joined. */
void geli_join_near(geli_part_search *search, bool both);

/* Call this after changing the values, and before the searches below. They pass over pieces of less than some value. */
void geli_gather_values(geli_part_search *search);

/* Casts a ray along -x, +x, -y and so on. Returns the sign of the winding number at its start, and gives the piece that
 * it meets first, or GEL_NONE. */
int geli_cast_ray(geli_part_search *search, float least_value, gel_vec3 start, uint32_t side, uint32_t *first_met);

typedef struct geli_nearest_piece {
    float least_value;
    float gap;         /* start it at the greatest that matters */
    uint32_t triangle; /* start it at GEL_NONE */
    geli_joint joint;
} geli_nearest_piece;

/* Improves `nearest` with the faces of other pieces that are near to one triangle, to within a tenth. */
void geli_find_nearest(geli_part_search *search, uint32_t triangle, geli_nearest_piece *nearest);

#endif
