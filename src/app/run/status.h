/* The state of the simulation as text. */
#ifndef GELATIN_APP_RUN_STATUS_H
#define GELATIN_APP_RUN_STATUS_H

#include "control/player.h"

#define STATUS_SIZE 512

/* The status line, with tabs between its fields. A frame rate of 0 is left out. */
const char *status_line(const player *player, double frame_rate, char text[STATUS_SIZE]);

/* The answer to `status`: NAME=VALUE pairs for other programs to read. */
void status_report(const player *player, bool paused, char text[ANSWER_SIZE]);

/* What a command that has just run did, for a message in the window; empty for an app command. */
const char *status_of_command(const player *player, const command *done, char text[STATUS_SIZE]);

#endif
