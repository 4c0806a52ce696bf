/* Runs commands, from whatever source. Simulation and view commands go to the player; app commands are run here. */
#ifndef GELATIN_APP_RUN_DISPATCH_H
#define GELATIN_APP_RUN_DISPATCH_H

#include "app/run/run.h"

/* Runs a command at once. Some leave an answer for the user; the others leave it empty. */
bool dispatch_command(run *run, command *command, char answer[ANSWER_SIZE], gel_error *error);

/* The same for a command of a script. It shows the answer, and an error says where the command was written. */
bool dispatch_timed_command(run *run, timed_command *timed, gel_error *error);

/* Runs the scheduled commands whose frame has come. */
void dispatch_due_commands(run *run);

/* Fails if the command asks for traced pictures that this build cannot draw. */
bool dispatch_check_tracing(const run *run, const command *command, gel_error *error);

#endif
