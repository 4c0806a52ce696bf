/* The commands that add bodies, and those that act on one. */
#ifndef GELATIN_CONTROL_BODIES_H
#define GELATIN_CONTROL_BODIES_H

#include "control/body_list.h"

/* These three may fail half done. The first runs `add`, and makes the new body the active one. */
bool bodies_add(body_list *bodies, gel_world *world, const command *command, gel_error *error);
bool bodies_remove_all(body_list *bodies, gel_world *world, gel_error *error);

/* Writes the handle that each body had before to `handles`, but for the pieces at the end of the list. */
bool bodies_reload(body_list *bodies, gel_world *world, const model *reloaded, gel_body *handles, gel_error *error);

/* Runs `grab`, `pin` or `attach`. */
bool bodies_hold(body_list *bodies, gel_world *world, const command *command, gel_error *error);

/* Finds the pin set or the region that a body command acts on, making the region if it is new. It gives 0 for other
 * commands, and GEL_NONE where `all` meets a body with no pins. */
bool body_find_part(body_list *bodies, gel_world *world, uint32_t index, const command *command, uint32_t *part,
                    gel_error *error);

/* A body's setting, with the value that is in effect in place of `auto`. */
command body_read(const body_list *bodies, gel_world *world, uint32_t index, uint32_t part, command_id id);

/* Runs a body command at once. */
bool body_apply(body_list *bodies, gel_world *world, uint32_t index, uint32_t part, const command *command,
                gel_error *error);

/* The sRGB colour that the body at this index has where nothing gives it one. */
gel_vec3 body_plain_color(const body_extras *extras, gel_material material, uint32_t index);

#endif
