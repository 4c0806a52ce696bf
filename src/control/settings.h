/* Applies the commands that set a field of a settings struct. Each function returns false, and does nothing, for a
 * command that is not one of its own. */
#ifndef GELATIN_CONTROL_SETTINGS_H
#define GELATIN_CONTROL_SETTINGS_H

#include "control/command.h"
#include "control/view.h"

/* The settings of a body that are not in its gel_body_def. */
typedef struct body_extras {
    const gel_pins_def *pins; /* NULL: the material's */
    float scale;
    bool colored;
    gel_vec3 color;
    const char *texture; /* or NULL */
    surface_finish finish;
} body_extras;

bool edit_body_def(gel_body_def *def, const command *command);
bool edit_body_extras(body_extras *extras, const command *command);
bool edit_world_def(gel_world_def *def, const command *command);
bool edit_view(view_settings *view, const command *command);

#endif
