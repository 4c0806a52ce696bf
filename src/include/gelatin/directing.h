/* Retained mode for directing a shot: obstacles and pins that move, pushes, regions of other stiffness, and what
 * touched. world.h has the world itself. All that these calls set is saved in snapshots and covered by the hash. */
#ifndef GELATIN_DIRECTING_H
#define GELATIN_DIRECTING_H

#include "world.h"

#define GEL_MAX_PIN_SETS 16     /* of a body */
#define GEL_MAX_REGIONS 16      /* likewise */
#define GEL_MAX_STIFFENING 1000 /* a region's factor, or one over it */
#define GEL_MAX_SPIN 3600       /* degrees a second about each axis */

/* ---- Targets ---- */

/* Where something that no force moves is to be when the next step ends. It goes there at an even speed, by the shorter
 * turn. To change one value, get the target into one from gel_default_target, edit it and set it. */
typedef struct gel_target {
    uint32_t struct_size;
    gel_vec3 position; /* m, each within ±10,000 */
    gel_vec3 angles;   /* about its own centre, as in transform.h */
    gel_vec3 spin;     /* degrees a second about the scene's axes; each step adds its turn to `angles` */
} gel_target;

static inline gel_target gel_default_target(void)
{
    gel_target target = {sizeof(gel_target), {0, 0, 0}, {0, 0, 0}, {0, 0, 0}};
    return target;
}

GEL_API void gel_target_init(gel_target *target, size_t size);

/* ---- Obstacles ---- */

/* gel_world_add_obstacle, with a handle for the calls below. `obstacle` may be NULL. */
GEL_API gel_status gel_obstacle_create(gel_world *world, const gel_obstacle_def *def, gel_obstacle *obstacle,
                                       gel_error *error);
GEL_API gel_status gel_obstacle_remove(gel_world *world, gel_obstacle obstacle, gel_error *error);

/* The position is that of gel_obstacle_def. On its way an obstacle pushes, carries and grips what it touches. With
 * `jump` it is there at once, and sweeps nothing. */
GEL_API gel_status gel_obstacle_get_target(const gel_world *world, gel_obstacle obstacle, gel_target *target);
GEL_API gel_status gel_obstacle_set_target(gel_world *world, gel_obstacle obstacle, const gel_target *target, bool jump,
                                           gel_error *error);

/* 0 to 100; it starts at 0.6. A contact takes the geometric mean of this and the body's. */
GEL_API gel_status gel_obstacle_set_friction(gel_world *world, gel_obstacle obstacle, float friction, gel_error *error);

/* Loops one of the clips of a mesh's rig from its beginning, on top of any target; GEL_NONE goes back to the model's
 * own pose. */
GEL_API gel_status gel_obstacle_play(gel_world *world, gel_obstacle obstacle, uint32_t clip, gel_error *error);

/* ---- Pin sets. They count from 0, and gel_body_set_pins leaves one, which may be empty. ---- */

/* Holds a further set where it is now; a particle that was pinned changes sets. If the body's only set is empty, this
 * takes its place. Writes the set's number unless `set` is NULL. A set that selects nothing is refused. */
GEL_API gel_status gel_body_add_pins(gel_world *world, gel_body body, const gel_pins_def *def, uint32_t *set,
                                     gel_error *error);

/* The position is an offset from where the set was pinned. A reset or a rebuild clears the target. An attached set
 * refuses one. */
GEL_API gel_status gel_body_get_pin_target(const gel_world *world, gel_body body, uint32_t set, gel_target *target);
GEL_API gel_status gel_body_set_pin_target(gel_world *world, gel_body body, uint32_t set, const gel_target *target,
                                           gel_error *error);

/* Ties each pin of a set to the nearest surface of another body, at the distance that it has now, so that each body
 * pulls on the other. With 0, or once that body has gone, the pins are held where they then are. */
GEL_API gel_status gel_body_attach(gel_world *world, gel_body body, uint32_t set, gel_body other, gel_error *error);

/* ---- Velocity and forces ---- */

/* Adds a velocity, each component within ±1,000 m/s, and a spin about the centre of mass, in degrees a second. */
GEL_API gel_status gel_body_add_velocity(gel_world *world, gel_body body, gel_vec3 velocity, gel_vec3 spin,
                                         gel_error *error);

/* Of the body as a whole, in the same units. Either may be NULL. */
GEL_API gel_status gel_body_get_velocity(gel_world *world, gel_body body, gel_vec3 *velocity, gel_vec3 *spin);

/* Adds a force, in newtons, that acts all through the next step: on a particle of the view's mesh, or with GEL_NONE on
 * the whole body in proportion to mass. */
GEL_API gel_status gel_body_add_force(gel_world *world, gel_body body, uint32_t particle, gel_vec3 force,
                                      gel_error *error);

/* ---- Regions. They count from 0, are chosen as pin sets are, and multiply where they overlap. ---- */

/* Multiplies the stiffness by 0.001 to 1,000. Writes the region's number unless `region` is NULL. A set that selects
 * nothing is refused. */
GEL_API gel_status gel_body_stiffen(gel_world *world, gel_body body, const gel_pins_def *def, float factor,
                                    uint32_t *region, gel_error *error);
GEL_API gel_status gel_body_set_region(gel_world *world, gel_body body, uint32_t region, float factor,
                                       gel_error *error);
GEL_API gel_status gel_body_clear_regions(gel_world *world, gel_body body, gel_error *error);

/* ---- Contacts ---- */

/* What one body got from one other thing in the last step. If `other` and `obstacle` are both 0, that is the floor or
 * the plate of gel_body_squash. Two bodies have one record between them. */
typedef struct gel_contact {
    gel_body body, other;
    gel_obstacle obstacle;
    gel_vec3 point;   /* the centre of pressure */
    gel_vec3 normal;  /* the mean direction of the push on `body` */
    gel_vec3 impulse; /* N s on `body`, with friction; `other` got the opposite */
} gel_contact;

/* Writes up to `capacity` records, and returns how many there are: none unless gel_world_def.record_contacts was set
 * for that step. A body that sleeps has none. */
GEL_API uint32_t gel_world_contacts(const gel_world *world, gel_contact *contacts, uint32_t capacity);

#endif
