/* Reads and writes a setting at the place that its row of the table gives. `home` is the struct that the row names. */
#ifndef GELATIN_CONTROL_SETTINGS_H
#define GELATIN_CONTROL_SETTINGS_H

#include "control/command.h"
#include "control/view.h"

/* The values must be absolute; see relative.h. */
void setting_write(void *home, const command *command);

/* The command that would give the setting its present value. Text and paths are left out. */
command setting_read(const void *home, command_id id);

/* Whether the command is one for the calls below, which take the speed of playing as part of the view. */
bool is_view_command(const command *command);

/* False past a limit, and then the command must not be written. */
bool view_can_take(const view_settings *view, const command *command, gel_error *error);

void view_write(view_settings *view, double *speed, const command *command);
command view_read(const view_settings *view, double speed, command_id id);

/* view_read, with the colour that is shown in place of a word. */
command view_read_resolved(const view_settings *view, double speed, command_id id);

#endif
