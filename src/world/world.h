/* The world's own data, shared by the files that implement gelatin/world.h. */
#ifndef GELATIN_WORLD_WORLD_H
#define GELATIN_WORLD_WORLD_H

#include "base/alloc.h"
#include "base/error.h"
#include "world/body/body.h"
#include "world/contact/contacts.h"

/* An obstacle. It never changes, and snapshots share it. */
typedef struct geli_obstacle {
    atomic_uint ref_count;
    gel_context context;
    gel_obstacle_view view;
    gel_surface *surface; /* of a mesh */
    gel_vec3 positions[];
} geli_obstacle;

struct gel_world {
    gel_context context;
    gel_context serial; /* the same with no scheduler, for work that is already in a task */
    gel_world_def def;
    uint64_t clock;
    uint32_t last_number; /* handles and revisions count up from it, and it is never restored, so none comes twice */

    uint32_t body_count, obstacle_count;
    geli_body *bodies[GEL_MAX_BODIES];
    geli_obstacle *obstacles[GEL_MAX_OBSTACLES];

    geli_contacts *contacts;
    bool contacts_fresh; /* what it reports is about the present bodies */
    gel_world_view view;
    gel_measures measures;
    double stage_seconds[GEL_STAGE_COUNT];

    /* For one step. */
    geli_body_input colliders[GEL_MAX_BODIES];
    geli_obstacle_input fixed[GEL_MAX_OBSTACLES];
    gel_box reach[GEL_MAX_BODIES];
    gel_sleeper sleepers[GEL_MAX_BODIES];
    uint32_t groups[GEL_MAX_BODIES], scratch[GEL_MAX_BODIES];
    geli_body *listed[GEL_MAX_BODIES];
};

static inline geli_step_context geli_step_context_of(const gel_world *world)
{
    return (geli_step_context){&world->context, &world->def, world->clock};
}

/* GEL_NONE for a bad handle. */
uint32_t geli_index_of(const gel_world *world, gel_body body);
gel_status geli_no_such_body(gel_error *error);

/* To replace all bodies or none, make the new ones in `listed`, then adopt them, or abandon them for want of memory. */
void geli_adopt_listed(gel_world *world, uint32_t count);
gel_status geli_abandon_listed(gel_world *world, uint32_t count, gel_error *error);

void geli_wake_all(gel_world *world);

/* Wakes each island that has a body whose calm was broken. */
void geli_wake_islands(gel_world *world);

/* The same, and puts to sleep the islands of touching bodies that have been calm long enough. */
void geli_update_islands(gel_world *world, const uint32_t *touching, uint32_t pair_count);

void geli_obstacle_release(geli_obstacle *obstacle);

/* Mends a body's newly filled view where its points dip into obstacles. */
void geli_clip_view(const gel_world *world, geli_body *body);

/* Each reads the caller's struct, which may be from an older and shorter header, into a whole one, and checks it. */
gel_status geli_read_world_def(const gel_world_def *given, gel_world_def *def, gel_error *error);
gel_status geli_read_body_def(const gel_body_def *given, gel_body_def *def, gel_error *error);

/* Copies all but the first field, struct_size, as far as both structs reach. */
void geli_copy_def(void *to, const void *from);

/* Fails unless low <= value <= high. */
gel_status geli_check_range(const char *name, float value, float low, float high, gel_error *error);

/* Where a body of this extent can start clear of the obstacles and of every body but `self`. */
gel_vec3 geli_find_clear_place(const gel_world *world, gel_vec3 base, gel_vec3 extent, gel_body self);

/* A new body in its start pose, with the settings of `state` and the pins of `from`, which may be NULL. */
geli_body *geli_body_at_start(const gel_context *context, const geli_state *state, geli_shape *shape,
                              const geli_body *from);

#endif
