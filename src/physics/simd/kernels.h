/* The kernels that are compiled once for each SIMD width, and the data that they read. */
#ifndef GELATIN_PHYSICS_SIMD_KERNELS_H
#define GELATIN_PHYSICS_SIMD_KERNELS_H

#include <gelatin/core.h>

#include "physics/batch/batches.h"

/* A block has its record's fields as columns, in the same order. */
typedef struct edge_block {
    uint32_t a[BLOCK], b[BLOCK];
    float length[BLOCK], compliance[BLOCK];
} edge_block;

typedef struct bend_block {
    uint32_t a[BLOCK], middle[BLOCK], b[BLOCK];
    float along[BLOCK], length[BLOCK], compliance[BLOCK];
} bend_block;

typedef struct edge_bundle {
    uint32_t a, b;
    float length[BLOCK], compliance[BLOCK];
} edge_bundle;

typedef struct bend_bundle {
    uint32_t a, middle, b;
    float along[BLOCK], length[BLOCK], compliance[BLOCK];
} bend_bundle;

typedef struct face_block {
    uint32_t corners[3][BLOCK];
} face_block;

typedef struct cell_block {
    uint32_t nodes[8][BLOCK];
    float fill[BLOCK];
    uint32_t first_tie[BLOCK], tie_count[BLOCK];
    uint32_t rest[BLOCK];    /* byte offset of the cell's gel_cell_rest */
    float mass_split[BLOCK]; /* the largest sum of the weights of the cell's ties on one node */
} cell_block;

#define COLUMNS_OF(block) ((uint32_t)(sizeof(block) / (BLOCK * sizeof(uint32_t))))
#define FIELDS_OF(record) ((uint32_t)(sizeof(record) / sizeof(uint32_t)))

typedef struct integrate_job {
    gel_particle *particles;
    const gel_motion *motion;
} integrate_job;

/* For edges and bends. */
typedef struct spring_job {
    const void *blocks, *bundles;
    gel_particle *particles;
    float length, compliance; /* scale factors; the second is already divided by dt² */
    uint32_t first_uncached;  /* from this slot on, particles are unlikely to be in a cache */
} spring_job;

typedef struct area_job {
    const face_block *blocks;
    const gel_particle *particles;
    gel_vec4 *areas;
} area_job;

typedef struct tether_job {
    gel_particle *particles;
    const gel_tether *tethers;
    uint32_t count, layers;
} tether_job;

typedef struct plane_job {
    gel_particle *particles;
    gel_plane plane;
    uint32_t *touching; /* a count, which the kernel adds to */
} plane_job;

typedef struct cell_job {
    const cell_block *blocks;
    gel_particle *particles;
    const gel_tie *ties;
    const gel_cell_rest *rests;
    float cell_size;
    float shear, bulk; /* μ and λ + μ, each times cell_size * dt², in kg */
} cell_job;

typedef struct skinning_job {
    const gel_rider *riders;
    const gel_frame *frames;
    gel_vec3 *positions, *normals;
} skinning_job;

typedef struct geli_kernels {
    geli_kernel *integrate, *edges, *bends, *areas, *tethers, *plane, *cells, *skinning;
    geli_kernel *transpose, *edge_bundles, *bend_bundles;
} geli_kernels;

extern const geli_kernels geli_kernels_scalar, geli_kernels_sse2, geli_kernels_avx2, geli_kernels_neon;

const geli_kernels *geli_kernels_for(const gel_context *context);

/* A sweep of the named kernel on the context's SIMD path. */
#define SWEEP_OF(context, name, cache, data)                                                                           \
    ((geli_sweep){.batches = (const geli_batches *)(cache),                                                            \
                  .kernel = geli_kernels_for(context)->name,                                                           \
                  .serial_kernel = geli_kernels_scalar.name,                                                           \
                  .job = (data)})

#endif
