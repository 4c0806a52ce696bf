/* Immediate mode for solids of any build, as the world simulates them. physics.h has the rules for stages.
 *
 * The nodes of a lattice are the control points of a quadratic B-spline, which can bend exactly in any direction. Each
 * cell weighs the strain by the moments of the material in it, after Martin and others, "Unified Simulation of Elastic
 * Rods, Shells, and Solids" (2010). So a rod or a plate far thinner than a cell has its true stiffness.
 *
 *     for each substep:
 *         gel_integrate(...);             on the nodes
 *         gel_apply_elasticity(...);
 *         gel_follow_lattice(...);        puts the skin where the lattice takes it
 *         gel_collide_plane(...);         on the skin, with any other constraints
 *         gel_push_lattice(...);          passes the skin's corrections on to the nodes
 */
#ifndef GELATIN_SPLINE_H
#define GELATIN_SPLINE_H

#include "core.h"

/* A cell, and the material in it. Lengths are in cells. */
typedef struct gel_spline_cell {
    /* Different nodes. Node x + 3y + 9z rests (x - 1, y - 1, z - 1) cells from this cell's centre. */
    uint32_t nodes[27];
    float fill;               /* the fraction of the cell that is solid; above 0 */
    gel_vec3 centroid;        /* of the material, from the cell's centre; each from -0.5 to 0.5 */
    gel_symmetric covariance; /* about the centroid; positive definite, with a diagonal of 1/12 in a full cell */
} gel_spline_cell;

typedef struct gel_spline_lattice {
    const gel_spline_cell *cells; /* cells that are close in space should be close in this array */
    uint32_t cell_count, node_count;
} gel_spline_lattice;

/* Writes the volume, in cells, whose mass each node carries. */
GEL_API void gel_spline_volumes(const gel_spline_lattice *lattice, float *volumes);

/* A cache of the cells, made as batches are. */
typedef struct gel_splines gel_splines;

/* Bytes of workspace, aligned as malloc's are. The builder needs one while it runs, and so does each body. */
GEL_API size_t gel_spline_workspace_size(const gel_spline_lattice *lattice);
GEL_API size_t gel_splines_size(const gel_spline_lattice *lattice);
GEL_API gel_splines *gel_splines_build(const gel_spline_lattice *lattice, void *memory, void *workspace);

/* Sets what each cell's moduli are multiplied by, which starts as 1. The stable substep falls by its square root. */
GEL_API void gel_splines_stiffen(gel_splines *splines, const float *factors);

typedef struct gel_spline_solid {
    float dt;             /* s; past gel_spline_max_dt the solid stays stable, but comes out soft */
    float cell_size;      /* m */
    float young, poisson; /* Pa; 0 to 0.499 */
    float density;        /* kg/m³; no node may be lighter than its volume at this density */

    /* Damps the strain's change since the last call with this workspace, which stops ripples the size of a cell and
     * hardly touches slower waves. It must be false if there was no such call, or if the nodes were moved since. */
    bool damp_ripples;
    const gel_cell_rest *rests; /* one for each cell, or NULL for cubes */
} gel_spline_solid;

/* The longest substep, s, at which the undeformed solid has its full stiffness. */
GEL_API float gel_spline_max_dt(const gel_spline_solid *solid);

/* Adds the elastic forces to the nodes' moves. They are taken at `position`, which makes the substep Störmer-Verlet: it
 * conserves linear and angular momentum. The energy is stable neo-Hookean, as for gel_solve_cells, and hardens where
 * a cell has lost a fifth of its volume, or 1 - 2 `poisson` of it if that is less. */
GEL_API void gel_apply_elasticity(const gel_context *context, const gel_splines *splines, gel_particle *nodes,
                                  const gel_spline_solid *solid, void *workspace);

/* A crushed or stretched solid needs shorter substeps to keep its full stiffness. This says how many times too long the
 * last call's with this workspace was; under 1 there was time to spare. */
GEL_API float gel_spline_substep_excess(const gel_splines *splines, const void *workspace);

/* Returns the elastic energy, J, at the nodes' places. Writes the deformation gradient of the material in each cell,
 * unless `gradients` is NULL. */
GEL_API double gel_measure_splines(const gel_context *context, const gel_splines *splines, const gel_particle *nodes,
                                   const gel_spline_solid *solid, gel_matrix *gradients);

/* The Cauchy stress, Pa, at a point of a cell that has this deformation gradient. `volume_ratio` is the mean of the
 * gradient's determinant over the cell. */
GEL_API gel_symmetric gel_spline_stress(const gel_spline_solid *solid, uint32_t cell, const gel_matrix *gradient,
                                        float volume_ratio);

/* ---- Embedded points ---- */

typedef struct gel_embedded_point {
    gel_vec3 point; /* from its cell's centre, in cells; each from -0.5 to 0.5, or up to 0.25 further */
    uint32_t cell;
} gel_embedded_point;

/* Points of the material, such as those of its skin. */
typedef struct gel_embedding {
    const gel_spline_cell *cells;
    const gel_embedded_point *points;
    uint32_t count;
} gel_embedding;

/* Adds `amounts` of something, such as mass, at the points to the `totals` of the nodes round them. */
GEL_API void gel_spread_to_nodes(const gel_embedding *embedding, const float *amounts, float *totals);

/* A skin particle has no inertia of its own. This writes the mass that it should collide with, which is the most that
 * cannot make the nodes overshoot when all of the skin is pushed at once. `scratch` holds a number for each node. */
GEL_API void gel_find_skin_masses(const gel_embedding *embedding, const gel_particle *nodes, uint32_t node_count,
                                  float *scratch, float *masses);

/* Writes the deformation gradient at each point, at the nodes' places. */
GEL_API void gel_embedded_gradients(const gel_context *context, const gel_embedding *embedding,
                                    const gel_particle *nodes, float cell_size, gel_matrix *gradients);

/* Starts the skin's substep, in place of gel_integrate: each particle moves from its place to its point's, or stays if
 * it has no inverse mass. Writes the moves that reach the points to `goals`. */
GEL_API void gel_follow_lattice(const gel_context *context, const gel_embedding *embedding, const gel_particle *nodes,
                                gel_particle *skin, gel_vec4 *goals);

/* Gives the nodes the impulse of each skin particle's departure from its goal, times its mass. */
GEL_API void gel_push_lattice(const gel_embedding *embedding, const gel_particle *skin, const gel_vec4 *goals,
                              const float *masses, gel_particle *nodes);

#endif
