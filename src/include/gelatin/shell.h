/* Immediate mode for cloth and membranes: edges that buckle, bending, pressure and stitches. sheet_collision.h keeps
 * them from crossing, and physics.h has the rules for stages.
 *
 *     for each substep:
 *         gel_find_bending(...);          or every few substeps
 *         gel_integrate_threads(...);     with those accelerations
 *         gel_solve_stitches(...);
 */
#ifndef GELATIN_SHELL_H
#define GELATIN_SHELL_H

#include "physics.h"

/* ---- Threads ---- */

/* How an edge gives way under compression. It stands for wrinkles finer than the mesh, without which triangles could
 * hardly bend: Choi and Ko, "Stable but Responsive Cloth" (2002). */
typedef struct gel_buckling {
    float force;     /* N that an edge bears at its full stiffness */
    float stiffness; /* N/m past that */
    float slack;     /* the fraction of its length past which it is fully stiff again */
} gel_buckling;

/* gel_integrate_edges, for edges that buckle. With a `motion` of NULL it is gel_solve_edges. */
GEL_API void gel_integrate_threads(const gel_context *context, const gel_edges *edges, gel_particle *particles,
                                   const gel_motion *motion, const gel_tuning *tuning, gel_buckling buckling);

/* ---- Lines ----
 *
 * One sweep makes an edge no stiffer than its particles' mass over the squared substep, so a heavy load takes many
 * substeps. Edges that run on from each other can instead be solved together, a line at a time, after Bender and Bayer,
 * "Parallel Simulation of Inextensible Cloth" (2008). That costs about two sweeps.
 */

/* A cache in the caller's memory, like a set of batches. */
typedef struct gel_lines gel_lines;

GEL_API size_t gel_lines_scratch_size(uint32_t edge_count, uint32_t particle_count);

/* Strings edges that are nearly straight on at `rest` into lines, and returns the bytes that they need. The builder
 * then takes them from the scratch, which like `edges` must stay as it is until then. */
GEL_API size_t gel_lines_plan(const gel_edge *edges, uint32_t edge_count, const gel_vec3 *rest, uint32_t particle_count,
                              void *scratch);
GEL_API gel_lines *gel_lines_build(void *memory, const void *scratch);

GEL_API size_t gel_lines_workspace_size(const gel_lines *lines);

/* In place of gel_solve_edges, and never symmetric. An edge is at most `gain` times as stiff as a sweep could make it,
 * from 1 to 1,000. Lines that cross are solved in turn, the stiffest last, so where a load passes from one to another
 * the edges stretch as they would in a sweep. */
GEL_API void gel_solve_lines(const gel_context *context, const gel_lines *lines, gel_particle *particles,
                             const gel_tuning *tuning, float gain, void *workspace);

/* ---- Bending ---- */

#define GEL_STENCIL_POINTS 8

/* The neighbours that measure the curvature at a particle, by a least-squares fit. Five that surround it are enough,
 * and fewer measure what they can. Unused places repeat the particle itself. */
typedef struct gel_stencil {
    uint32_t around[GEL_STENCIL_POINTS];
} gel_stencil;

/* A Kirchhoff plate: its energy for each area is half the rigidity times the squared change in curvature. It is a cache
 * in the caller's memory, like a set of batches. */
typedef struct gel_plate gel_plate;

/* Each array has an item for each particle. Lengths are in any one unit. */
typedef struct gel_plate_def {
    uint32_t particle_count;
    const gel_vec3 *rest;
    const gel_stencil *stencils;
    const float *areas;     /* that each stencil stands for */
    const float *masses;    /* as fractions of the whole; none is 0 */
    const gel_plate *finer; /* NULL, or a plate with closer stencils, whose shortfall this one makes up */
} gel_plate_def;

GEL_API size_t gel_plate_size(uint32_t particle_count);

/* `scratch` holds a number for each particle. */
GEL_API gel_plate *gel_plate_build(const gel_plate_def *def, void *memory, float *scratch);

/* Makes `copy`, which began as a copy of the bytes of `plate`, stiffer by a factor at each particle. */
GEL_API void gel_plate_stiffen(gel_plate *copy, const gel_plate *plate, const float *factors);

typedef struct gel_bending {
    float rigidity;    /* N m */
    float mass;        /* kg, of the whole */
    float length;      /* m in a unit of the plate's lengths */
    float dt;          /* s */
    uint32_t substeps; /* that the accelerations will act for */
} gel_bending;

/* The longest time, s, that accelerations may act if nine tenths of the plate is to keep its rigidity. Stencils twice
 * as wide allow four times as long. It reads the first three fields of `bending`. */
GEL_API float gel_bending_max_time(const gel_plate *plate, const gel_bending *bending);

/* Adds the accelerations, m/s², of bending, on the calling thread. It is stable for any time, since a stencil that is
 * too small for that is softened; `wide`, unless NULL, then supplies the rest. `scratch` holds two vectors for each
 * particle. */
GEL_API void gel_find_bending(const gel_context *context, const gel_plate *plate, const gel_plate *wide,
                              const gel_particle *particles, const gel_bending *bending, gel_vec4 *scratch,
                              gel_vec3 *accelerations);

/* The plate's energy, J, at its full rigidity. `scratch` is as above. */
GEL_API double gel_bending_energy(const gel_plate *plate, const gel_particle *particles, const gel_bending *bending,
                                  gel_vec4 *scratch);

/* ---- Pressure ---- */

typedef struct gel_pressure {
    float pascals;
    float max_volume; /* m³. The pressure falls to nothing as the volume nears this, so no skin swells for ever. */
    float dt;         /* s */
} gel_pressure;

/* Pushes particles along their areas, which are from gel_find_areas and gel_cap_holes. */
GEL_API void gel_apply_pressure(const gel_context *context, gel_particle *particles, const gel_vec4 *areas,
                                uint32_t count, const gel_pressure *pressure);

/* ---- Stitches ---- */

/* Keeps a particle within a distance of a point on a triangle. */
typedef struct gel_stitch {
    uint32_t particle, corners[3];
    float weights[3]; /* they sum to 1 */
    float length;
} gel_stitch;

/* In order, on the calling thread. `scale` multiplies the lengths to give metres. */
GEL_API void gel_solve_stitches(gel_particle *particles, const gel_stitch *stitches, uint32_t count, float scale);

#endif
