/* The bodies of a scene, with the model, pin sets, regions and colours of each, and the commands that act on one. */
#ifndef GELATIN_CONTROL_BODIES_H
#define GELATIN_CONTROL_BODIES_H

#include "control/command.h"
#include "control/homes.h"

/* In place of a body's index: the settings that a new body starts with. */
#define NEW_BODIES GEL_MAX_BODIES

typedef struct body_entry {
    gel_body body;
    const model *model;
    body_extras extras;
} body_entry;

typedef struct body_list {
    uint32_t count, active;
    gel_body_def default_def;
    body_extras default_extras;
    body_entry entries[GEL_MAX_BODIES];
} body_list;

/* Makes the list empty, with every default. It leaves the world to the caller. */
void bodies_init(body_list *bodies);

/* These four may fail half done. The first runs `add`, and makes the new body the active one. */
bool bodies_add(body_list *bodies, gel_world *world, const command *command, gel_error *error);
bool bodies_remove(body_list *bodies, gel_world *world, uint32_t index, gel_error *error);
bool bodies_remove_all(body_list *bodies, gel_world *world, gel_error *error);
bool bodies_reload(body_list *bodies, gel_world *world, const model *reloaded, gel_error *error);

/* The index of a handle, or GEL_NONE. The handle 0 gives NEW_BODIES, and the other way round. */
uint32_t bodies_find(const body_list *bodies, gel_body body);
gel_body body_handle(const body_list *bodies, uint32_t index);

/* The active body, or NEW_BODIES if there is none. */
uint32_t bodies_active(const body_list *bodies);

/* Runs `grab`, `pin` or `attach`. */
bool bodies_hold(body_list *bodies, gel_world *world, const command *command, gel_error *error);

gel_body_def body_def_of(const body_list *bodies, const gel_world *world, uint32_t index, bool resolved);

/* Finds the pin set or the region that a body command acts on, making the region if it is new. It gives 0 for other
 * commands, and GEL_NONE where `all` meets a body with no pins. */
bool body_find_part(body_list *bodies, gel_world *world, uint32_t index, const command *command, uint32_t *part,
                    gel_error *error);

/* A body's setting, with the value that is in effect in place of `auto`. */
command body_read(const body_list *bodies, gel_world *world, uint32_t index, uint32_t part, command_id id);

/* Runs a body command at once. */
bool body_apply(body_list *bodies, gel_world *world, uint32_t index, uint32_t part, const command *command,
                gel_error *error);

#endif
