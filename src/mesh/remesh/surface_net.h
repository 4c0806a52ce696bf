/* The mesher that remeshing and extruding share: a closed net of quads round the inside samples of a grid, relaxed on
 * to a distance field. After Gibson, "Constrained Elastic Surface Nets" (1998). */
#ifndef GELATIN_MESH_REMESH_SURFACE_NET_H
#define GELATIN_MESH_REMESH_SURFACE_NET_H

#include "base/vector.h"
#include "mesh/process/raw_mesh.h"

enum {
    GELI_GRID_MARGIN = 2 /* samples on each side of a grid that stay outside */
};

typedef enum geli_sample {
    SAMPLE_OUTSIDE,
    SAMPLE_INSIDE,
    SAMPLE_THIN /* it stands for something too thin to hold a sample, and counts as inside */
} geli_sample;

typedef struct geli_grid {
    uint32_t size[3];
    gel_vec3 low; /* the first sample */
    float spacing;
    uint8_t *samples; /* a geli_sample each; x runs fastest */
} geli_grid;

/* All outside, and centred on the box, with a sample at its centre or, along an axis, two on either side of that. */
geli_grid geli_make_grid(geli_job *job, gel_box box, float spacing);

static inline size_t geli_grid_index(const geli_grid *grid, const uint32_t at[3])
{
    return at[0] + grid->size[0] * (at[1] + (size_t)grid->size[1] * at[2]);
}

static inline gel_vec3 geli_grid_point(const geli_grid *grid, const uint32_t at[3])
{
    return vec_add_scaled(grid->low, vec((float)at[0], (float)at[1], (float)at[2]), grid->spacing);
}

/* Makes the sample nearest to a point of the box thin, if it is outside. */
void geli_mark_thin(const geli_grid *grid, gel_vec3 point);

/* All in scratch memory. */
typedef struct geli_net {
    GELI_LIST(gel_vec3) points;
    GELI_LIST(bool) thin; /* the samples beside the point are */
    geli_indices quads;   /* 4 points each, wound outward */
    float spacing;
} geli_net;

/* Every edge of the net has two faces. Hollows of fewer samples than `min_hollow` are filled. It frees the samples. */
geli_net geli_make_net(geli_job *job, const geli_grid *grid, size_t min_hollow);
void geli_free_net(geli_job *job, const geli_net *net);

/* How far a point of the net should move along its normal to lie on the surface. */
typedef float geli_offset_fn(const void *field, gel_vec3 point, gel_vec3 normal, bool is_thin);

void geli_relax_net(geli_job *job, const geli_net *net, geli_offset_fn *offset, const void *field);

/* The net's faces. The caller adds the points, in their order. */
geli_raw_mesh geli_raw_net(geli_job *job, const geli_net *net);

#endif
