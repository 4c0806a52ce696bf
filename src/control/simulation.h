/* A gel_world that commands act on, with its bodies, its colliders and the spans that are under way. */
#ifndef GELATIN_CONTROL_SIMULATION_H
#define GELATIN_CONTROL_SIMULATION_H

#include "control/bodies.h"
#include "control/colliders.h"
#include "control/span.h"

typedef struct simulation {
    gel_world *world;
    gel_snapshot *empty_world; /* as it was created, for `clear` */
    body_list bodies;
    collider_list colliders;
    span_list spans;
} simulation;

/* NULL on an error. `profile` times the solver's stages. */
simulation *simulation_create(const gel_context *context, bool profile, gel_error *error);
void simulation_destroy(simulation *simulation);

/* Runs a command of a body or a collider, or any simulation command except `rewind`; or begins its span. Its files must
 * be resolved and its values absolute. If it fails, nothing has changed. */
bool simulation_apply(simulation *simulation, const command *command, gel_error *error);

/* Gives each span the value that it has at the end of the coming frame, and steps the world. */
bool simulation_step(simulation *simulation, gel_error *error);

/* The present value of a setting of the world, the active body or the selected collider, with the value that is in
 * effect in place of `auto`. */
command simulation_read(simulation *simulation, command_id id);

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
