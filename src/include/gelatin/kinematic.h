/* Immediate mode for kinematic things: colliders, planes and pins that no force moves, but that do move. collision.h
 * and physics.h have the rules. For a collider that goes from one transform to another in a substep:
 *
 *     pose it at the first;                   its `bounds` and rotation, or gel_surface_fit_rigid
 *     gel_search_colliders(...);              when the margin is used up, which its own motion counts toward
 *     gel_carry_contacts(...);
 *     gel_solve_contacts(...);
 */
#ifndef GELATIN_KINEMATIC_H
#define GELATIN_KINEMATIC_H

#include "physics.h"
#include "solid_collision.h"
#include "transform.h"

/* ---- Colliders ---- */

/* All that the narrow phase knows of the colliders. Unlike gel_collider it may grow, so start from the default. */
typedef struct gel_collider_set {
    uint32_t struct_size;
    const gel_collider *colliders;
    const gel_drawn_surface *drawn; /* one for each collider, or NULL */
    const gel_quat *rotations;      /* likewise; each turns a box or a cylinder about the centre of its bounds */
} gel_collider_set;

static inline gel_collider_set gel_default_collider_set(const gel_collider *colliders)
{
    gel_collider_set set = {sizeof(gel_collider_set), colliders, NULL, NULL};
    return set;
}

GEL_API void gel_collider_set_init(gel_collider_set *set, size_t size, const gel_collider *colliders);

/* The successor of gel_find_contacts. */
GEL_API bool gel_search_colliders(const gel_context *context, const gel_collider_set *set, gel_meeting *meetings,
                                  uint32_t count);

/* gel_surface_fit for a rigid surface: its rest shape, less `centre`, goes through the transform. */
GEL_API void gel_surface_fit_rigid(gel_surface *surface, gel_vec3 centre, const gel_transform *transform);

/* Moves a meeting's contacts with the one collider of it that has no particles, so that the solve pushes, carries and
 * grips. Call it once in each substep before the solve, and again if the contacts are found again in that substep. */
GEL_API void gel_carry_contacts(gel_meeting *meeting, const gel_transform *from, const gel_transform *to);

/* Sums over the contacts that have pushed in this substep. Impulses are on the first collider, in kg m: divide them by
 * the substep for N s. */
typedef struct gel_contact_sums {
    gel_vec3 impulse;        /* with friction */
    gel_vec3 normal_impulse; /* without */
    float load;              /* the sum of the lengths of the normal impulses */
    gel_vec3 moment;         /* the centre of pressure, times the load */
} gel_contact_sums;

/* All zero for a surface's collision with itself. */
GEL_API gel_contact_sums gel_sum_contacts(const gel_collider *colliders, const gel_meeting *meeting);

/* ---- Planes and pins ---- */

/* gel_collide_plane for a plane that has gone `move` metres in this substep, to where `plane` says. */
GEL_API uint32_t gel_collide_moving_plane(const gel_context *context, gel_particle *particles, uint32_t count,
                                          const gel_plane *plane, gel_vec3 move);

/* Sends pinned particles to their targets within this substep, so that constraints and contacts see them move. Call it
 * after gel_integrate, or after gel_follow_lattice, in place of gel_hold_pins. */
GEL_API void gel_move_pins(gel_particle *particles, const gel_pin *pins, uint32_t count);

/* ---- Ties ---- */

/* Holds a point of one body to a mix of four particles of another, its corners. Both bodies feel it. */
typedef struct gel_surface_tie {
    uint32_t particles[4]; /* of the first body, as in gel_anchor */
    float weights[4];
    uint32_t corners[4]; /* of the second; those that are not needed repeat the first */
    float shares[4];     /* they sum to 1, and may be negative */
    gel_vec3 offset;     /* m more, in the scene's axes: what corners in one plane or line cannot reach */
} gel_surface_tie;

/* Fills in the shares and the offset, so that the corners hold a point where it is now. They serve best if they are
 * about as far apart as the point is from them. */
GEL_API void gel_fit_surface_tie(gel_surface_tie *tie, gel_vec3 point, const gel_particle *host);

/* It keeps momentum, and angular momentum as far as the offset is 0. Solve a list of them forward and then back: one
 * sweep alone can feed energy into ties that share corners. */
GEL_API void gel_solve_surface_tie(const gel_surface_tie *tie, gel_particle *first, gel_particle *second);

/* Keeps the points that two ties hold within `reach` metres of each other. It moves only their corners, which are of
 * these two arrays. */
GEL_API void gel_tether_surface_ties(const gel_surface_tie *const ties[2], gel_particle *const hosts[2], float reach);

#endif
