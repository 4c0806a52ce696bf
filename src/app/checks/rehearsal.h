/* Finds the commands of a script that would fail, before any frame is spent on it. */
#ifndef GELATIN_APP_CHECKS_REHEARSAL_H
#define GELATIN_APP_CHECKS_REHEARSAL_H

#include "control/player.h"

/* Runs the scheduled commands that choose a body, collider, pin set or vertex, and those that they depend on, without
 * the frames between them. It then puts the scene back. The error says where the command was written. */
bool rehearse(player *player, gel_error *error);

#endif
