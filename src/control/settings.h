/* The field that each setting's command sets. Each function is false, and does nothing, for any other command. */
#ifndef GELATIN_CONTROL_SETTINGS_H
#define GELATIN_CONTROL_SETTINGS_H

#include "control/command.h"
#include "control/view.h"

/* What a body is given beyond its gel_body_def. */
typedef struct body_extras {
    const gel_pins_def *pins; /* NULL: the material's */
    float scale;
    bool colored;
    gel_vec3 color;
    const char *texture; /* or NULL */
} body_extras;

bool edit_body_def(gel_body_def *def, const command *command);
bool edit_body_extras(body_extras *extras, const command *command);
bool edit_world_def(gel_world_def *def, const command *command);
bool edit_view(view_settings *view, const command *command);

#endif
