/* Commands that arrive during an interactive run: from keys, the mouse, the console and standard input. */
#ifndef GELATIN_APP_LIVE_INTERACTIVE_H
#define GELATIN_APP_LIVE_INTERACTIVE_H

#include "app/run/run.h"

/* Runs a command, and shows what it did or why it could not. */
void interactive_command(run *run, command command);

/* The same for something that the mouse does, which is shown only if it fails. */
bool interactive_silent_command(run *run, command command);

/* Runs a typed line, or queues it if its frame is yet to come. */
bool interactive_line(run *run, const char *line, const command_origin *origin, char answer[ANSWER_SIZE],
                      gel_error *error);

#endif
