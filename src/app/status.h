/* The state of a run in words. */
#ifndef GELATIN_APP_STATUS_H
#define GELATIN_APP_STATUS_H

#include "app/run.h"

#define STATUS_SIZE 512

/* The status line, with tabs between its fields. */
const char *status_line(run *run, char text[STATUS_SIZE]);

/* The answer to `status`: NAME=VALUE pairs for other programs to read. */
void status_report(run *run, char text[ANSWER_SIZE]);

/* What a command that has just run did, for a message in the window; empty if that is plain to see. */
const char *status_of_command(run *run, const command *done, char text[STATUS_SIZE]);

#endif
