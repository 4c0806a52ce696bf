/* Collision in the world's step: which bodies may touch, when to detect again, and what touched. It is made of the
 * stages of collision.h. Nothing kept between frames affects a result, so snapshots leave it out. */
#ifndef GELATIN_WORLD_CONTACT_CONTACTS_H
#define GELATIN_WORLD_CONTACT_CONTACTS_H

#include <gelatin/collision.h>

#include "world/body/body.h"

typedef struct geli_contacts geli_contacts;

/* A world's own copy of a mesh obstacle's surface. */
typedef struct geli_moved_surface {
    gel_surface *surface;    /* NULL until the obstacle has moved */
    gel_transform pose;      /* that it is fitted to */
    gel_particle *particles; /* of one that bends, in a substep; NULL until it has */
} geli_moved_surface;

/* An obstacle in one frame. */
typedef struct geli_obstacle_input {
    gel_obstacle handle;
    gel_obstacle_kind kind;
    gel_box bounds;             /* where it was added */
    gel_vec3 centre;            /* likewise */
    const gel_surface *surface; /* of a mesh, likewise */
    geli_moved_surface *moved;  /* of a mesh that is elsewhere, else NULL */
    float friction;

    geli_kinematic motion;
    gel_box reach; /* all that it passes through */
    bool moves;

    /* Of a mesh that bends, else NULL: where each particle starts the frame, and its move in it, the motion included.
     */
    const gel_particle *ways;
    uint32_t particle_count;
    gel_box travel; /* of those moves */
} geli_obstacle_input;

/* Bounds what an obstacle passes through in a motion. */
static inline gel_box geli_obstacle_sweep(const geli_obstacle_input *obstacle, const geli_kinematic *motion)
{
    return geli_kinematic_sweep(motion, box_shift(obstacle->bounds, vec_scale(obstacle->centre, -1)));
}

/* Builds a surface in new memory, or gives NULL for an invalid definition. False if memory runs out. */
bool geli_make_surface(const gel_context *context, const gel_surface_def *def, gel_surface **surface);

/* NULL if memory runs out. The context is copied. */
geli_contacts *geli_contacts_create(const gel_context *context);
void geli_contacts_destroy(geli_contacts *contacts);

/* What a frame's collision is about. The bodies must stay until the frame ends. */
typedef struct geli_contact_scene {
    const gel_world_def *world;
    geli_body *const *bodies; /* each that is awake has begun its frame */
    uint32_t body_count;
    const geli_obstacle_input *obstacles;
    uint32_t obstacle_count;
    const uint32_t *links; /* pairs of body indices that share an island; they sleep and wake together */
    uint32_t link_count;
    bool continues; /* from the frame before, with no body replaced or removed by a restore or a command */
} geli_contact_scene;

/* Runs the broad phase and builds the islands: the sets of awake bodies that may touch, directly or through others.
 * `islands` gets the lowest body index in each awake body's island, and GEL_NONE for a sleeping body. */
gel_status geli_contacts_begin_frame(geli_contacts *contacts, const geli_contact_scene *scene, uint32_t *islands);

/* A solid's self-collision, in every substep whether or not its island is busy: the first before its constraints, and
 * the second after them. They allocate nothing, and different bodies may be on different threads. */
void geli_contacts_find_self(geli_contacts *contacts, uint32_t body, uint32_t substep);
void geli_contacts_solve_self(geli_contacts *contacts, uint32_t body);

/* Whether an island has shells that may touch themselves or each other. If so, they are begun once its bodies are
 * planned, and ended after the last substep; sheet_collision.h has the steps between. One island goes at a time. */
bool geli_contacts_has_sheets(const geli_contacts *contacts, uint32_t island);
gel_status geli_contacts_begin_sheets(geli_contacts *contacts, uint32_t island, uint32_t substeps, bool floor);
bool geli_contacts_sheets_may_touch(const geli_contacts *contacts);
float geli_contacts_solve_sheets(geli_contacts *contacts);
void geli_contacts_review_sheets(geli_contacts *contacts);
gel_status geli_contacts_end_sheets(geli_contacts *contacts, uint64_t clock);

/* False if nothing but such sheets can touch the island this frame. */
bool geli_contacts_island_is_busy(const geli_contacts *contacts, uint32_t island);

/* Whether it has bodies that are linked. */
bool geli_contacts_island_is_linked(const geli_contacts *contacts, uint32_t island);

/* Detects again when needed, then solves. One island's substeps run in order from 0 before the next island's start. */
gel_status geli_contacts_substep(geli_contacts *contacts, uint32_t island, uint32_t substep, uint32_t substeps);

/* Solves this substep's contacts with fixed things once more. */
void geli_contacts_solve_fixed(geli_contacts *contacts, uint32_t island);

/* After every body's last substep. */
gel_status geli_contacts_end_frame(geli_contacts *contacts);

/* After the frame: how many pairs of body indices really touched, sleepers included. An obstacle is GEL_NONE, and comes
 * second. The scene's links are listed first, since they too make bodies sleep together. */
uint32_t geli_contacts_touching(const geli_contacts *contacts, const uint32_t **pairs);

/* Writes up to `capacity` points that touched in the frame's last substep, and returns how many there are. */
uint32_t geli_contacts_points(const geli_contacts *contacts, gel_vec3 *points, uint32_t capacity);

/* As gel_world_contacts. Each step forgets them first. */
uint32_t geli_contacts_records(const geli_contacts *contacts, gel_contact *records, uint32_t capacity);
void geli_contacts_forget_records(geli_contacts *contacts);

/* While profiling, the seconds spent detecting since the frame began are counted. */
void geli_contacts_profile(geli_contacts *contacts, bool on);
double geli_contacts_detect_seconds(const geli_contacts *contacts);

#endif
