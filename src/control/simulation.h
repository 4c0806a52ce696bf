/* A world, and what commands know of its bodies beyond their physics. */
#ifndef GELATIN_CONTROL_SIMULATION_H
#define GELATIN_CONTROL_SIMULATION_H

#include "control/command.h"

/* What a body is given beyond its gel_body_def. */
typedef struct outfit {
    const gel_pins_def *pins; /* NULL: the material's */
    float scale;
    bool colored;
    gel_vec3 color;
    const char *texture; /* or NULL */
} outfit;

typedef struct member {
    gel_body body;
    const model *model;
    outfit outfit;
} member;

/* The part of a simulation's state that is not in its world. */
typedef struct cast {
    uint32_t count, active;
    gel_body_def def; /* this and `outfit` are what the next body gets */
    outfit outfit;
} cast;

typedef struct simulation {
    gel_world *world;
    gel_snapshot *blank; /* the world as it was made */
    cast cast;
    member members[GEL_MAX_BODIES];
} simulation;

/* NULL on an error. `profile` times the solver's stages. */
simulation *simulation_create(const gel_context *context, bool profile, gel_error *error);
void simulation_destroy(simulation *simulation);

/* Runs a body command or a simulation row but for `rewind`, with its files found and no relative word left in it. If it
 * fails, nothing has changed. */
bool simulation_apply(simulation *simulation, const command *command, gel_error *error);

/* The active body, or NULL if there is none. */
const gel_body_view *simulation_look(simulation *simulation);

/* The active body's model, or NULL if there is none. */
const model *simulation_model(const simulation *simulation);

/* The active body's settings with the material's values filled in, or else those that the next body gets. */
gel_body_def simulation_body_def(const simulation *simulation);
gel_world_def simulation_world_def(const simulation *simulation);

typedef struct checkpoint checkpoint;

checkpoint *simulation_save(const simulation *simulation, gel_error *error);
bool simulation_restore(simulation *simulation, const checkpoint *checkpoint, gel_error *error);
size_t checkpoint_size(const checkpoint *checkpoint);
void checkpoint_destroy(checkpoint *checkpoint);

#endif
