/* Arithmetic on file names. Results are new strings that the caller frees. */
#ifndef GELATIN_UTIL_PATH_H
#define GELATIN_UTIL_PATH_H

#include <stdbool.h>

/* The part after the last slash, inside `path`. */
const char *path_name(const char *path);

char *path_folder(const char *path);

/* `name` as seen from `folder`, which may be NULL for the working one. A leading ~/ is the user's home. */
char *path_join(const char *folder, const char *name);

/* From the root, with the folders' links followed as far as they exist. The last name stays as it is. */
char *path_absolute(const char *path);

/* How a file at `from` names the one at `to`. Both are absolute; so is the result, if they share only the root. */
char *path_between(const char *from, const char *to);

bool path_is_file(const char *path); /* a regular one */

#endif
