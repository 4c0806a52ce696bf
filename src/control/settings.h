/* The field that each setting's command sets. Each function is false, and does nothing, for any other command. */
#ifndef GELATIN_CONTROL_SETTINGS_H
#define GELATIN_CONTROL_SETTINGS_H

#include "control/simulation.h"
#include "control/view.h"

bool edit_body_def(gel_body_def *def, const command *command);
bool edit_outfit(outfit *outfit, const command *command);
bool edit_world_def(gel_world_def *def, const command *command);
bool edit_view(view_settings *view, const command *command);

#endif
