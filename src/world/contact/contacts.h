/* Collision in the world's step: which bodies may touch, when to detect again, and what touched. It is made of the
 * stages of collision.h. Nothing kept between frames affects a result, so snapshots leave it out. */
#ifndef GELATIN_WORLD_CONTACT_CONTACTS_H
#define GELATIN_WORLD_CONTACT_CONTACTS_H

#include <gelatin/collision.h>
#include <gelatin/core.h>
#include <gelatin/world.h>

typedef struct geli_contacts geli_contacts;

/* A body's simulated skin. */
typedef struct geli_body_input {
    uint32_t id;       /* stable, unique in the world */
    uint32_t revision; /* changes with the topology or the rest shape, and is never reused for another */
    gel_particle *particles;
    uint32_t particle_count;
    const gel_vec3 *rest; /* m */
    const uint32_t *triangles;
    uint32_t triangle_count;
    const uint32_t *edges; /* pairs: sides and segments */
    uint32_t edge_count;
    const gel_rider *riders; /* the drawn vertices, if they are embedded in a coarser skin; else NULL */
    uint32_t rider_count;
    float rider_scale; /* takes their rest points to those of `rest` */
    float spacing;     /* mean edge, m */
    float friction;
    bool solid; /* has an inside; triangles wound outward, though it may be open, many-part or self-intersecting */
    bool floor; /* the world has one, at y = 0 */
    bool self_collision;
    bool asleep; /* not stepped: fixed, and never written to */
} geli_body_input;

typedef struct geli_obstacle_input {
    gel_obstacle_kind kind;
    gel_box bounds;
    const gel_surface *surface; /* of a mesh */
    float friction;
} geli_obstacle_input;

/* Builds a surface in new memory, or gives NULL for an invalid definition. False if memory runs out. */
bool geli_make_surface(const gel_context *context, const gel_surface_def *def, gel_surface **surface);

/* NULL if memory runs out. The context is copied. */
geli_contacts *geli_contacts_create(const gel_context *context);
void geli_contacts_destroy(geli_contacts *contacts);

/* Runs the broad phase and builds the islands: the sets of awake bodies that may touch, directly or through others.
 * `reach` holds each body's bounds swept over this frame. `islands` gets the lowest body index in each awake body's
 * island, and GEL_NONE for a sleeping body. The two arrays of structs are copied; what they point to must stay valid
 * until the frame's last substep. */
gel_status geli_contacts_begin_frame(geli_contacts *contacts, const geli_body_input *bodies, uint32_t body_count,
                                     const geli_obstacle_input *obstacles, uint32_t obstacle_count,
                                     const gel_box *reach, uint32_t *islands);

/* False if nothing can touch the island this frame. */
bool geli_contacts_island_is_busy(const geli_contacts *contacts, uint32_t island);

/* Detects again when needed, then solves. One island's substeps run in order from 0 before the next island's start. */
gel_status geli_contacts_substep(geli_contacts *contacts, uint32_t island, uint32_t substep, uint32_t substeps);

/* After the frame: how many pairs of body indices really touched, sleepers included. An obstacle is GEL_NONE, and comes
 * second. */
uint32_t geli_contacts_touching(const geli_contacts *contacts, const uint32_t **pairs);

/* Writes up to `capacity` points that touched in the frame's last substep, and returns how many there are. */
uint32_t geli_contacts_points(const geli_contacts *contacts, gel_vec3 *points, uint32_t capacity);

/* While profiling, the seconds spent detecting since the frame began are counted. */
void geli_contacts_profile(geli_contacts *contacts, bool on);
double geli_contacts_detect_seconds(const geli_contacts *contacts);

#endif
