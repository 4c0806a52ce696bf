/* Replaces a file atomically, and finds a name that is not in use. */
#ifndef GELATIN_RECORD_FILE_H
#define GELATIN_RECORD_FILE_H

#include <gelatin/base.h>

#include "util/path.h"

/* Makes missing folders, then writes the file whole or leaves the old one as it was. */
gel_status file_replace(const char *path, const void *data, size_t size, gel_error *error);

/* The first of STEM-001.EXTENSION, STEM-002.EXTENSION and so on that does not exist. `extension` has no dot; if it is
 * empty, the name suits a folder. */
gel_status file_fresh_name(const char *stem, const char *extension, char path[FILE_PATH_SIZE], gel_error *error);

#endif
