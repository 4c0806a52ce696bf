/* File paths, for every layer above the library. A `char *` result is a new string that the caller frees. A function
 * that returns false on failure leaves the reason in errno. */
#ifndef GELATIN_UTIL_PATH_H
#define GELATIN_UTIL_PATH_H

#include "util/text.h"

#define FILE_PATH_SIZE 4096

/* These work on the text alone. */

/* Like snprintf, but fails if the path does not fit. */
bool path_print(char path[FILE_PATH_SIZE], const char *format, ...) PRINTF_LIKE(2);

/* The part after the last slash, inside `path`. */
const char *path_name(const char *path);

/* Up to and including the last slash; 0 if there is none. */
size_t path_folder_length(const char *path);

/* Up to the dot of the extension; the whole length if there is none. */
size_t path_stem_length(const char *path);

/* The part before the last slash, as dirname gives it: "/" for a name in the root, and "." if there is no slash. */
char *path_folder(const char *path);

/* `name` relative to `folder`, which may be NULL for the working folder. A leading ~/ is the user's home. */
char *path_join(const char *folder, const char *name);

/* The path to `to` from the folder that holds the file `from`. Both are absolute; so is the result, if they share only
 * the root. */
char *path_between(const char *from, const char *to);

/* These look at the file system. The file and its folders need not exist. */

/* The absolute path of the folder entry itself: links are followed in the folders, but not in the last name. */
char *path_absolute(const char *path);

/* The absolute path of the file that opening `path` would reach, once its missing folders were made. */
bool path_resolve(const char *path, char resolved[FILE_PATH_SIZE]);

/* path_between, for any two paths: both are resolved first. */
bool path_relative(const char *from, const char *path, char relative[FILE_PATH_SIZE]);

/* Whether two paths lead to one file. */
bool file_same(const char *a, const char *b);

bool path_is_file(const char *path); /* a regular one */

/* Whether the file could be written, once its missing folders were made. */
bool path_can_write(const char *path);
bool path_make_folders(const char *path);

#endif
