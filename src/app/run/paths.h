/* Writes the paths of a picture's beams as CSV, for --paths. */
#ifndef GELATIN_APP_RUN_PATHS_H
#define GELATIN_APP_RUN_PATHS_H

#include "render/scene/picture.h"

bool save_paths(const picture *picture, const char *path, gel_error *error);

#endif
