/* A gel_world that commands act on, with the model, pins and colours of each of its bodies. */
#ifndef GELATIN_CONTROL_SIMULATION_H
#define GELATIN_CONTROL_SIMULATION_H

#include "control/settings.h"

typedef struct body_entry {
    gel_body body;
    const model *model;
    body_extras extras;
} body_entry;

typedef struct body_list {
    uint32_t count, active;
    body_entry entries[GEL_MAX_BODIES];
} body_list;

/* The settings that a new body starts with. */
typedef struct body_defaults {
    gel_body_def def;
    body_extras extras;
} body_defaults;

typedef struct simulation {
    gel_world *world;
    gel_snapshot *empty_world; /* as it was created, for `clear` */
    body_list bodies;
    body_defaults defaults;
    collider_look collider_looks[GEL_MAX_OBSTACLES]; /* in the order of gel_obstacle_look */
    uint32_t selected_collider;
} simulation;

/* NULL on an error. `profile` times the solver's stages. */
simulation *simulation_create(const gel_context *context, bool profile, gel_error *error);
void simulation_destroy(simulation *simulation);

/* Runs a body command, or any simulation command except `rewind`. Its files must be resolved and its values absolute.
 * If it fails, nothing has changed. */
bool simulation_apply(simulation *simulation, const command *command, gel_error *error);

/* The active body, or NULL if there is none. */
const gel_body_view *simulation_active_view(simulation *simulation);

/* The active body's model, or NULL if there is none. */
const model *simulation_active_model(const simulation *simulation);

/* The active body's settings with the material's values filled in, or else those that the next body gets. */
gel_body_def simulation_body_def(const simulation *simulation);
gel_world_def simulation_world_def(const simulation *simulation);

/* A saved state of the whole simulation. */
typedef struct checkpoint checkpoint;

checkpoint *simulation_save(const simulation *simulation, gel_error *error);
bool simulation_restore(simulation *simulation, const checkpoint *checkpoint, gel_error *error);
size_t checkpoint_size(const checkpoint *checkpoint);
void checkpoint_destroy(checkpoint *checkpoint);

#endif
