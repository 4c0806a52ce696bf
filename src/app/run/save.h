/* The two outputs that are written in one go: a replay script, and a model as .gelmesh. */
#ifndef GELATIN_APP_RUN_SAVE_H
#define GELATIN_APP_RUN_SAVE_H

#include "control/player.h"

/* A model that came from a pipe is saved beside the script, which could not find it otherwise. */
bool save_replay(player *player, const char *path, gel_error *error);

bool save_mesh(const gel_mesh *mesh, const char *path, gel_error *error);

#endif
