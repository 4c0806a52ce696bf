/* The kernels that are compiled once for each SIMD width, and the data that they read. */
#ifndef GELATIN_PHYSICS_SIMD_KERNELS_H
#define GELATIN_PHYSICS_SIMD_KERNELS_H

#include <math.h>

#include <gelatin/shell.h>
#include <gelatin/spline.h>

#include "physics/batch/batches.h"

/* A block has its record's fields as columns, in the same order. */
typedef struct edge_block {
    uint32_t a[BLOCK], b[BLOCK];
    float length[BLOCK], compliance[BLOCK];
} edge_block;

typedef struct truss_block {
    uint32_t corners[3][BLOCK];
    float length[3][BLOCK], compliance[3][BLOCK];
} truss_block;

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

/* One step along eight lines: a particle, and the edge that leads to it. */
typedef struct line_block {
    uint32_t particle[BLOCK];
    float length[BLOCK], compliance[BLOCK];
} line_block;

enum {
    CURVATURES = 3,
    SLOPES = 2
};

/* Particles are byte offsets into an array of gel_vec4. */
typedef struct stencil_block {
    uint32_t centre[BLOCK], around[GEL_STENCIL_POINTS][BLOCK];
    float area[BLOCK];
    float allowance[BLOCK], finer_allowance[BLOCK]; /* the stiffness at which ω² may reach 1, for a mass of 1 */
    float weights[CURVATURES + SLOPES][GEL_STENCIL_POINTS][BLOCK];
    float rest[CURVATURES][BLOCK];
} stencil_block;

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

typedef struct spline_block {
    uint32_t nodes[27][BLOCK];
    float fill[BLOCK], centroid[3][BLOCK], covariance[6][BLOCK];
    float mobility[3][BLOCK];      /* bounds ω² for a stretch along each axis, in units of modulus / (density h²) */
    float curve_inertia[3][BLOCK]; /* of the second difference along each axis, as a fraction of the cell's mass */
    float ripple[BLOCK];           /* the stiffness of the ripples, in shear moduli */
    float stiffening[BLOCK];       /* multiplies the moduli */
} spline_block;

/* A block's strains in the last substep. */
typedef struct spline_history {
    float volume[BLOCK], crush[BLOCK], stretches[6][BLOCK], bends[3][6][BLOCK];
    float demand[BLOCK]; /* bounds the (ω dt)² that the cell would have had at its full stiffness */
} spline_history;

/* As `mobility`: the bounds for all that μ resists, and for what λ resists in bends. */
#define SHEAR_MOBILITY 8.0f
#define BENDING_MOBILITY 3.0f

/* The most of λ that bends see, in shear moduli. This is a Poisson's ratio of 0.4. */
#define MAX_BENDING_LAME 4.0f

/* The neo-Hookean pressure is bounded, so a hard enough blow would turn a cell inside out. So a crushed cell hardens:
 * its bulk modulus rises by this many λ for each further whole volume lost. */
#define HARDENING 80.0f

/* The compliance of an edge between two particles that are stiffened by these factors. */
static inline float stiffened(float compliance, const float *factors, size_t a, size_t b)
{
    return compliance / sqrtf(factors[a] * factors[b]);
}

#define COLUMNS_OF(block) ((uint32_t)(sizeof(block) / (BLOCK * sizeof(uint32_t))))
#define FIELDS_OF(record) ((uint32_t)(sizeof(record) / sizeof(uint32_t)))

typedef struct integrate_job {
    gel_particle *particles;
    const gel_motion *motion;
} integrate_job;

/* For edges, trusses and bends. */
typedef struct spring_job {
    const void *blocks, *bundles;
    gel_particle *particles;
    float length, compliance; /* scale factors; the second is already divided by dt² */
    uint32_t first_uncached;  /* from this slot on, particles are unlikely to be in a cache */
    bool buckles;
    gel_buckling buckling; /* times dt² */
} spring_job;

enum {
    LINE_STEP_BYTES = 8 * BLOCK * sizeof(float)
};

typedef struct line_job {
    const line_block *blocks;
    const uint32_t *groups; /* the first block of each */
    gel_particle *particles;
    void *steps;              /* scratch: LINE_STEP_BYTES for each block of a group, aligned to a cache line */
    float length, compliance; /* as above */
    float softness;           /* the least compliance, over the sum of an edge's inverse masses */
} line_job;

/* A stiffness is the rigidity over the squared unit of length. */
typedef struct bending_job {
    const stencil_block *blocks;
    const gel_vec4 *points;
    gel_vec4 *forces;
    float stiffness, max_stiffness; /* the second is for an allowance of 1 */
    float length;
    bool curved;
    double *energy; /* NULL, or a sum that the scalar kernel adds to */
} bending_job;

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
    gel_plane plane;    /* where it was when the substep began */
    gel_vec3 move;      /* its own, since then */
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

/* For forces, the moduli are in units of density h² / dt². For energy they are in Pa. */
typedef struct spline_job {
    const spline_block *blocks;
    const gel_particle *nodes;
    const gel_cell_rest *rests;
    float per_length; /* 1 / h, where h is the cell's size */
    float shear, lame;
    float hardening_volume;

    gel_particle *sums; /* the nodes again: the forces are added to their moves */
    spline_history *histories;
    float max_stiffness; /* the stable limit of (ω dt)² */
    float damping;       /* in substeps */

    double *energy;
    gel_matrix *gradients;
} spline_job;

typedef struct follow_job {
    gel_embedding embedding;
    const gel_particle *nodes;
    gel_particle *skin;
    gel_vec4 *goals;
} follow_job;

typedef struct skinning_job {
    const gel_rider *riders;
    const gel_frame *frames;
    gel_vec3 *positions, *normals;
} skinning_job;

enum {
    FRAME_COUNT = 16
};

/* For each of some triangles, three linear functions of a point's x, y, z and 1: its height over the triangle, and the
 * barycentric weights of the second and third corners. */
typedef struct facet_frames {
    float height[4][FRAME_COUNT], u[4][FRAME_COUNT], v[4][FRAME_COUNT];
} facet_frames;

/* Which sides of a prism round each triangle a point lies beyond, as FRAME_COUNT bits for each: over and under it, and
 * outside each of its edges. */
typedef struct outcode {
    uint64_t beyond; /* the first four */
    uint32_t last;
    uint32_t outside; /* the triangle itself, seen along its normal */
} outcode;

typedef struct outcode_job {
    const facet_frames *frames;
    const void *points;  /* gel_vec4 */
    uint32_t wanted;     /* the points, as bits */
    float height, width; /* of the prisms past the triangles: in m, and as a barycentric weight */
    outcode *codes;      /* of each point */
} outcode_job;

typedef struct geli_kernels {
    geli_kernel *integrate, *edges, *bends, *areas, *tethers, *plane, *cells, *skinning;
    geli_kernel *transpose, *edge_bundles, *bend_bundles;
    geli_kernel *spline_forces, *spline_energy, *follow, *bending, *lines, *trusses;
    void (*outcodes)(const outcode_job *job);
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
