/* The world's own data, shared by the files that implement gelatin/world.h. */
#ifndef GELATIN_WORLD_WORLD_DATA_H
#define GELATIN_WORLD_WORLD_DATA_H

#include "world/body/body.h"
#include "world/contact/contacts.h"
#include "world/obstacle_shape.h"

typedef struct geli_obstacle {
    geli_obstacle_shape *shape;
    geli_mover mover;
    gel_obstacle_view view;          /* it holds the handle and the friction too */
    struct geli_obstacle_pose *pose; /* while it plays a clip, else NULL */

    /* These are not state, and copies go without them. */
    geli_moved_surface moved;
    struct geli_obstacle_pose *next_pose;
} geli_obstacle;

struct gel_world {
    gel_context context;
    gel_context serial; /* the same with no scheduler, for work that is already in a task */
    gel_world_def def;
    uint64_t clock;
    uint32_t last_id; /* handles and revisions count up from it, and it is never restored, so none comes twice */

    uint32_t body_count, obstacle_count;
    geli_body *bodies[GEL_MAX_BODIES];
    geli_obstacle obstacles[GEL_MAX_OBSTACLES];

    geli_contacts *contacts;
    bool contacts_valid; /* what `contacts` reports is about the present bodies */
    gel_world_view view;
    gel_measures measures;
    geli_stage_timer timer; /* totals for the last frame */

    /* For one step. */
    geli_arena arena;
    geli_list links; /* pairs of body indices: the first has pins attached to the second */
    geli_obstacle_input obstacle_inputs[GEL_MAX_OBSTACLES];
    gel_sleeper sleepers[GEL_MAX_BODIES];
    uint32_t islands[GEL_MAX_BODIES], scratch[GEL_MAX_BODIES];
    geli_body *work_list[GEL_MAX_BODIES];  /* the bodies that are being stepped, or made */
    uint32_t work_indices[GEL_MAX_BODIES]; /* in the substeps, where each of those is in `bodies` */
};

static inline geli_step_context geli_step_context_of(const gel_world *world)
{
    return (geli_step_context){&world->context, &world->def, world->clock};
}

#endif
