/* Immediate mode: the stages of a substep, over the caller's arrays. core.h adds solids, forces.h what drives a body,
 * and collision.h contacts.
 *
 * No stage allocates, fails or keeps a pointer. Indices must be in range; they are not checked. Each stage gives the
 * same bits on any scheduler and SIMD path, and two may run at once if neither writes what the other uses.
 *
 *     for each substep:
 *         gel_integrate(...);
 *         gel_solve_edges(...);      and any other constraints, your own included
 *         gel_collide_plane(...);
 *         gel_hold_pins(...);
 *
 * Constraints are relaxed once a substep, after Macklin and others, "Small Steps in Physics Simulation" (2019).
 */
#ifndef GELATIN_PHYSICS_H
#define GELATIN_PHYSICS_H

#include "base.h"
#include "particles.h"

/* The most particles that one set of batches may refer to. */
#define GEL_MAX_PARTICLES (1u << 27)

/* ---- Motion ---- */

typedef struct gel_motion {
    float dt;                      /* s */
    gel_vec3 gravity;              /* m/s² */
    float damping;                 /* drag, 1/s */
    const gel_vec3 *accelerations; /* m/s² more for each particle, or NULL */
} gel_motion;

/* Starts a substep; see gel_particle. */
GEL_API void gel_integrate(const gel_context *context, gel_particle *particles, uint32_t count,
                           const gel_motion *motion);

/* Changes velocities: sets move to move * factor + extra on every free particle, and keeps its place. A factor of new
 * dt / old dt keeps velocities when the step changes, 0 stops the particles, and an extra of velocity * dt adds that
 * velocity. */
GEL_API void gel_change_moves(gel_particle *particles, uint32_t count, float factor, gel_vec3 extra);

/* Internal damping: removes the fraction `wobble` of the motion that is not rigid, and the fraction `spin` of the
 * rotation, each from 0 to 1. Linear momentum is kept, and angular momentum too if `spin` is 0. Call it once a
 * frame. */
GEL_API void gel_damp_wobble(gel_particle *particles, uint32_t count, float wobble, float spin);

/* The motion of the free particles as a whole, in one substep. */
typedef struct gel_rigid_motion {
    gel_vec3 move; /* m: the displacement of their centre of mass */
    gel_vec3 spin; /* m²: their angular momentum about it, over their mass, times the substep */
} gel_rigid_motion;

GEL_API gel_rigid_motion gel_find_rigid_motion(const gel_particle *particles, uint32_t count);

/* Restores the angular momentum, `spin`, that gel_find_rigid_motion gave before the constraints were solved.
 * Constraints solved in turn leave a small torque: it slows a spin, and turns a body whose constraints pull hard
 * against each other, as an inflated one's do. */
GEL_API void gel_restore_spin(gel_particle *particles, uint32_t count, gel_vec3 spin);

/* A rigid motion in one substep. */
typedef struct gel_rigid_move {
    gel_vec3 centre; /* m */
    gel_vec3 move;   /* m: of the centre */
    gel_vec3 turn;   /* radians about the centre, as a rotation vector */
} gel_rigid_move;

/* The one that has the free particles' momentum and angular momentum, about their centre of mass. */
GEL_API gel_rigid_move gel_find_rigid_move(const gel_particle *particles, uint32_t count);

/* Adds one to every free particle's velocity, and keeps its place. */
GEL_API void gel_add_rigid_move(gel_particle *particles, uint32_t count, const gel_rigid_move *added);

/* The bounds of some particles' positions and displacements. */
typedef struct gel_survey {
    gel_box bounds; /* of the places */
    gel_box moves;  /* of the moves */
    bool finite;    /* if false, the boxes mean nothing */
} gel_survey;

/* Computes the particles' bounds, and writes their places unless `places` is NULL. */
GEL_API gel_survey gel_survey_particles(const gel_context *context, const gel_particle *particles, uint32_t count,
                                        gel_vec3 *places);

/* ---- Batches ----
 *
 * Constraints are solved in graph-coloured batches, which is stable where mesh order is not and lets SIMD lanes and
 * threads work at once. A set of batches is a cache in the caller's memory: ask for its size, then build it in a block
 * aligned as malloc's are. The builder copies its input and returns the block, which may be moved, shared between
 * bodies, and freed like any other. Particles that are close in space should be close in their array.
 */

/* Bytes of scratch, aligned likewise, that any builder needs while it runs. */
GEL_API size_t gel_scratch_size(uint32_t constraint_count, uint32_t particle_count);

/* Writes an index into the particle array for each point of a grid, given row by row. In that order, edges and bends
 * that repeat across the grid, each with its particles in the same order, are solved about twice as fast. */
GEL_API void gel_order_grid(uint32_t columns, uint32_t rows, uint32_t *indices);

/* A constraint scale: it multiplies the length and compliance that each constraint of a set was built with, so that one
 * set serves any size and stiffness. */
typedef struct gel_tuning {
    float dt; /* s */
    float length, compliance;
    /* Sweep forward and then back, with half the stiffness each way. That costs twice as much, and is stable on any
     * mesh; a single sweep can feed energy into stiff triangles of uneven size. */
    bool symmetric;
} gel_tuning;

/* A distance constraint. */
typedef struct gel_edge {
    uint32_t a, b;    /* different particles */
    float length;     /* m */
    float compliance; /* m/N; 0 is rigid */
} gel_edge;

typedef struct gel_edges gel_edges;

GEL_API size_t gel_edges_size(uint32_t count, uint32_t particle_count);
GEL_API gel_edges *gel_edges_build(const gel_edge *edges, uint32_t count, uint32_t particle_count, void *memory,
                                   void *scratch);
GEL_API void gel_solve_edges(const gel_context *context, const gel_edges *edges, gel_particle *particles,
                             const gel_tuning *tuning);

/* Makes each edge of `copy`, which began as a copy of the bytes of `edges`, stiffer by the geometric mean of its two
 * particles' factors. */
GEL_API void gel_edges_stiffen(gel_edges *copy, const gel_edges *edges, const float *factors);

/* Returns how many edges there are, and writes them unless `list` is NULL. Their order is not the builder's, and the
 * ends of one may be swapped. */
GEL_API uint32_t gel_edges_list(const gel_edges *edges, gel_edge *list);

/* gel_integrate on the particles that the edges were built for, then gel_solve_edges: the same bits, in one pass over
 * memory. */
GEL_API void gel_integrate_edges(const gel_context *context, const gel_edges *edges, gel_particle *particles,
                                 const gel_motion *motion, const gel_tuning *tuning);

/* Three edges that form a triangle. They are solved together, for half of what they would cost in symmetric sweeps. */
typedef struct gel_truss {
    uint32_t corners[3];            /* different particles */
    float length[3], compliance[3]; /* as in gel_edge, from each corner to the next */
} gel_truss;

typedef struct gel_trusses gel_trusses;

/* These three are as for edges. */
GEL_API size_t gel_trusses_size(uint32_t count, uint32_t particle_count);
GEL_API gel_trusses *gel_trusses_build(const gel_truss *trusses, uint32_t count, uint32_t particle_count, void *memory,
                                       void *scratch);
GEL_API void gel_trusses_stiffen(gel_trusses *copy, const gel_trusses *trusses, const float *factors);

/* gel_integrate, unless `motion` is NULL, and then a sweep of the trusses and the other edges. It is symmetric,
 * whatever the tuning says. */
GEL_API void gel_integrate_trusses(const gel_context *context, const gel_trusses *trusses, const gel_edges *edges,
                                   gel_particle *particles, const gel_motion *motion, const gel_tuning *tuning);

/* Solves bonds, which are distance constraints that the caller may break under load: a few edges in order on the
 * calling thread, with no batches. Returns the total force, N, that they put on their `a` ends. */
GEL_API gel_vec3 gel_solve_bonds(const gel_edge *bonds, uint32_t count, gel_particle *particles,
                                 const gel_tuning *tuning);

/* A bending constraint: it keeps `middle` at a set distance from a point on the line from a to b. */
typedef struct gel_bend {
    uint32_t a, middle, b; /* different particles */
    float along;           /* where the point is: 0 at a, 1 at b */
    float length;          /* m; 0 if straight at rest */
    float compliance;      /* m/N */
} gel_bend;

typedef struct gel_bends gel_bends;

GEL_API size_t gel_bends_size(uint32_t count, uint32_t particle_count);
GEL_API gel_bends *gel_bends_build(const gel_bend *bends, uint32_t count, uint32_t particle_count, void *memory,
                                   void *scratch);
GEL_API void gel_solve_bends(const gel_context *context, const gel_bends *bends, gel_particle *particles,
                             const gel_tuning *tuning);

/* ---- Gas ---- */

typedef struct gel_faces gel_faces;

/* `triangles` holds 3 different particles each, wound outward. */
GEL_API size_t gel_faces_size(uint32_t count, uint32_t particle_count);
GEL_API gel_faces *gel_faces_build(const uint32_t *triangles, uint32_t count, uint32_t particle_count, void *memory,
                                   void *scratch);

/* Writes each particle's vertex area vector: a third of the area of its triangles, along their normal, in m². */
GEL_API void gel_find_areas(const gel_context *context, const gel_faces *faces, const gel_particle *particles,
                            gel_vec4 *areas);

/* A boundary edge, directed as in its triangle. Those of one hole are listed together. */
typedef struct gel_rim {
    uint32_t from, to, hole;
} gel_rim;

/* Adds to `areas` a cap over each hole, so that pressure has no net force or torque. */
GEL_API void gel_cap_holes(const gel_rim *rims, uint32_t rim_count, const gel_particle *particles, gel_vec4 *areas);

/* The volume, m³, inside a surface with these capped areas. */
GEL_API float gel_enclosed_volume(const gel_context *context, const gel_particle *particles, const gel_vec4 *areas,
                                  uint32_t count);

/* A volume constraint, which stands for the gas in a surface. */
typedef struct gel_gas {
    float volume;   /* m³ to reach */
    float max_move; /* m: the furthest that it pushes a typical particle in one call */

    /* m², or 0: the minimum area. The push fades where a typical particle's area is smaller, as on a flat surface,
     * whose caps cancel its faces. */
    float least_area;
} gel_gas;

/* Moves particles along their areas toward the volume. Pressure as a plain force blows up on messy meshes. */
GEL_API void gel_solve_gas(const gel_context *context, gel_particle *particles, const gel_vec4 *areas, uint32_t count,
                           const gel_gas *gas);

/* ---- Attachments and planes ---- */

/* Puts pinned particles at their targets, at rest. Give them an inverse mass of 0 too, so that constraints move only
 * their neighbours. */
GEL_API void gel_hold_pins(gel_particle *particles, const gel_pin *pins, uint32_t count);

/* A long-range attachment: it keeps a particle within `reach` of a fixed point. With a tether from each particle to its
 * nearest pin, cloth holds its length however fine it is: Kim and others, "Long Range Attachments" (2012). */
typedef struct gel_tether {
    gel_vec3 target;
    float reach; /* m; FLT_MAX for no tether */
} gel_tether;

/* `tethers` holds `layers` arrays end to end, each with one for every particle. */
GEL_API void gel_solve_tethers(const gel_context *context, gel_particle *particles, const gel_tether *tethers,
                               uint32_t count, uint32_t layers);

/* A soft attachment: it pulls a weighted mean of particles toward a target. */
typedef struct gel_anchor {
    uint32_t particles[4]; /* those with a weight are different */
    float weights[4];      /* they sum to 1 */
    gel_vec3 target;
    float compliance; /* m/N; 0 is rigid */
} gel_anchor;

/* In order, on the calling thread. */
GEL_API void gel_solve_anchors(gel_particle *particles, const gel_anchor *anchors, uint32_t count, float dt);

/* A half-space collider: particles stay where dot(normal, place) >= offset. */
typedef struct gel_plane {
    gel_vec3 normal; /* of unit length */
    float offset;    /* m */
    float friction;  /* Coulomb's coefficient */
    float
        recovery; /* m: the maximum depenetration in one call, for a particle that began the substep behind the plane */
} gel_plane;

/* Returns how many particles touch it. */
GEL_API uint32_t gel_collide_plane(const gel_context *context, gel_particle *particles, uint32_t count,
                                   const gel_plane *plane);

/* ---- Sleep ---- */

/* A body's sleep state. */
typedef struct gel_sleeper {
    uint32_t calm_frames; /* the caller's sleep timer: frames in a row with next to no motion; 0 wakes the island */
    uint32_t island;      /* the lowest index among the bodies that it sleeps with; GEL_NONE while awake */
} gel_sleeper;

/* Joins bodies into islands by the pairs of indices in `touching` and by the islands that they sleep in, then puts to
 * sleep each island whose bodies have all been calm for `frames_to_sleep` frames, and wakes every other. An index of
 * GEL_NONE in a pair is skipped. `scratch` holds `count` numbers. */
GEL_API void gel_update_sleep(gel_sleeper *bodies, uint32_t count, const uint32_t *touching, uint32_t pair_count,
                              uint32_t frames_to_sleep, uint32_t *scratch);

#endif
