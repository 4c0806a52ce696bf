/* Collision in immediate mode: stages over the caller's memory, which allocate nothing. base.h has the common rules.
 *
 *   broad phase    gel_hash_fill, then gel_hash_pairs or gel_hash_query: which boxes overlap
 *   narrow phase   gel_surface_fit, then gel_find_contacts on the pairs (meetings) that the caller picks
 *   solve          gel_solve_contacts, each substep, after the bodies' own constraints
 *
 * Memory for a hash, a surface or contacts is aligned as malloc's is. Its content is opaque and holds no pointers, so
 * it may be moved or copied, but it is not a file format.
 */
#ifndef GELATIN_COLLISION_H
#define GELATIN_COLLISION_H

#include "base.h"
#include "particles.h"

/* ---- Broad phase ---- */

/* A spatial hash of boxes of any sizes. Refill it each frame, or keep one for things that stand still. */
typedef struct gel_hash gel_hash;

/* Bytes for `count` boxes. */
GEL_API size_t gel_hash_size(uint32_t count);

/* Makes a hash in `memory` from a copy of the boxes. One that is empty or not finite overlaps nothing. */
GEL_API gel_hash *gel_hash_fill(void *memory, const gel_box *boxes, uint32_t count);

/* Each returns how many results there are. If that is more than `capacity`, call again with more. A pair is two
 * indices, the lower first, and `capacity` counts pairs. The order depends on the boxes alone. */
GEL_API size_t gel_hash_pairs(const gel_hash *hash, uint32_t *pairs, size_t capacity);
GEL_API size_t gel_hash_query(const gel_hash *hash, gel_box box, uint32_t *indices, size_t capacity);

/* ---- Surfaces ---- */

/* A collision mesh: a body's or an obstacle's faces, edges and points in a bounding volume hierarchy, with the
 * positions of the last fit. */
typedef struct gel_surface gel_surface;

/* Any mesh serves: open, non-manifold, self-intersecting, only segments or only points. */
typedef struct gel_surface_def {
    uint32_t struct_size;
    uint32_t particle_count;
    const gel_vec3 *rest;      /* m. Parts that touch or overlap here do not collide with each other. */
    const uint32_t *triangles; /* 3 particles each */
    uint32_t triangle_count;
    uint32_t edge_count;
    const uint32_t *edges; /* 2 particles each; those that are sides of triangles may be left out */
    bool solid;            /* triangles are wound outward, and what they enclose is pushed out (false) */
    bool rigid;            /* never bends, so its flat edges need no tests (false) */
} gel_surface_def;

static inline gel_surface_def gel_default_surface_def(void)
{
    gel_surface_def def = {sizeof(gel_surface_def), 0, NULL, NULL, 0, 0, NULL, false, false};
    return def;
}

GEL_API void gel_surface_def_init(gel_surface_def *def, size_t size);

/* Bytes that gel_surface_build needs; 0 if there are no particles, or over 2^27 particles, edges and triangles. */
GEL_API size_t gel_surface_size(const gel_surface_def *def);

/* Makes a surface in `memory`, fitted to the rest shape, and copies all that it needs. NULL if the size is 0, an index
 * is out of range or a position is not finite. */
GEL_API gel_surface *gel_surface_build(void *memory, const gel_surface_def *def);

/* For a solid that stands for a finer model: thickens its faces to cover these points of that model, given at rest, by
 * up to about half an edge. Call it before the first fit, as often as needed. */
GEL_API void gel_surface_pad(gel_surface *surface, const gel_vec3 *points, uint32_t count);

/* Refits the hierarchy to the particles' `position`. Returns the bounds of their displacements since the fit before. A
 * surface that has not moved need not be fitted again. */
GEL_API gel_box gel_surface_fit(gel_surface *surface, const gel_particle *particles);

/* The bounds of the displacements from the last fit to the particles' predicted positions. */
GEL_API gel_box gel_surface_drift(const gel_surface *surface, const gel_particle *particles);

/* Of the positions at the last fit, and any padding. */
GEL_API gel_box gel_surface_bounds(const gel_surface *surface);

/* A segment cast with sliding. Returns `to` if the segment from `from` hits no face, else the projection of `to` onto
 * the plane of the first face that it hits. */
GEL_API gel_vec3 gel_surface_stop(const gel_surface *surface, gel_vec3 from, gel_vec3 to);

typedef struct gel_surface_hit {
    uint32_t corners[3]; /* the triangle's particles */
    float u, v;          /* the weights of the second and the third */
    float distance;      /* m */
} gel_surface_hit;

/* A ray cast: finds the first face, from either side, within `reach` along a unit direction. No ray slips between two
 * faces that share an edge. False, with `hit` as it was, if there is none. */
GEL_API bool gel_surface_cast(const gel_surface *surface, gel_vec3 origin, gel_vec3 direction, float reach,
                              gel_surface_hit *hit);

/* ---- Narrow phase ---- */

typedef enum gel_shape {
    GEL_SHAPE_SURFACE,
    GEL_SHAPE_SPHERE,
    GEL_SHAPE_BOX,
    GEL_SHAPE_CYLINDER /* along z */
} gel_shape;

/* Something that can be hit. No force moves any but a surface; kinematic.h turns and moves them. */
typedef struct gel_collider {
    const gel_surface *surface;
    gel_particle *particles; /* the surface's; NULL fixes it where it was last fitted */
    gel_box bounds;          /* a box, or the box round a sphere or a cylinder */
    gel_shape shape;

    /* m; about 0.2% of a body's size suits it. Two colliders rest the sum of their radii apart, or less where that
     * would look large beside the smaller. */
    float radius;
    float friction; /* Coulomb's coefficient; a meeting takes the geometric mean */
} gel_collider;

/* A contact pair: two colliders to test, or one twice for self-collision, and the contacts between them. */
typedef struct gel_meeting {
    uint32_t a, b; /* into the colliders */

    /* m: the speculative distance. Contacts stay valid until the two have moved this far relative to each other; then
     * fit and find again. It must cover the next substep at least, and beyond about half an edge it costs time and
     * rounds off corners. */
    float margin;
    float spare; /* m of the margin still unused at the end of this substep, or 0; lets the solve skip far contacts */

    uint32_t contact_count;  /* out of gel_find_contacts; set it to 0 to have the solve skip this meeting */
    uint32_t touching_count; /* out of gel_solve_contacts: how many contacts pushed */

    void *memory;  /* the caller's, for the contacts */
    size_t room;   /* its capacity in bytes */
    size_t needed; /* out of gel_find_contacts */
} gel_meeting;

/* Finds each meeting's contacts from the surfaces' last fits, a meeting to a task. Returns false if any needs more
 * memory than it has: that one gets no contacts, and should be given `needed` bytes or more and found again. */
GEL_API bool gel_find_contacts(const gel_context *context, const gel_collider *colliders, gel_meeting *meetings,
                               uint32_t count);

/* ---- Solving ---- */

/* Corrects `move` with equal and opposite impulses and friction, as if meeting by meeting in order, so put those with
 * fixed colliders last. Overlap that was there when the contacts were found is undone gently, over `dt` seconds a call;
 * pass 0 when solving the same substep again. No two colliders may share particles. */
GEL_API void gel_solve_contacts(const gel_context *context, const gel_collider *colliders, gel_meeting *meetings,
                                uint32_t count, float dt);

/* Writes where the meeting's contacts pushed in the last solve, up to `capacity` points, and returns how many did. */
GEL_API uint32_t gel_contact_points(const gel_collider *colliders, const gel_meeting *meeting, gel_vec3 *points,
                                    uint32_t capacity);

#endif
