/* The colliders of a scene, which are the world's obstacles, and the commands that act on them. */
#ifndef GELATIN_CONTROL_COLLIDERS_H
#define GELATIN_CONTROL_COLLIDERS_H

#include "control/command.h"
#include "control/homes.h"

/* What a mesh takes from the settings for new bodies. */
typedef struct collider_defaults {
    bool z_up;
    model_style style;
} collider_defaults;

/* In the order of gel_obstacle_look. */
typedef struct collider_list {
    uint32_t count, selected;
    collider_look looks[GEL_MAX_OBSTACLES];
} collider_list;

/* Runs a command that adds, selects or removes. */
bool colliders_apply(collider_list *colliders, gel_world *world, const command *command, collider_defaults defaults,
                     gel_error *error);
void colliders_clear(collider_list *colliders, gel_world *world);

/* Whether there is a selected one. */
bool colliders_check_selected(const collider_list *colliders, gel_error *error);

/* The index of a handle, or GEL_NONE. */
uint32_t colliders_find(const collider_list *colliders, const gel_world *world, gel_obstacle obstacle);

/* Its settings, with the colour that is shown. */
collider_settings collider_read(const collider_list *colliders, const gel_world *world, uint32_t index);

/* Gives it one setting. It sweeps to a new place if the command is a step of a span, and otherwise jumps. */
bool collider_write(collider_list *colliders, gel_world *world, uint32_t index, const command *command,
                    gel_error *error);

#endif
