/* Reading files, and knowing them by name. */
#ifndef GELATIN_UTIL_FILES_H
#define GELATIN_UTIL_FILES_H

#include <gelatin/base.h>

/* Whether a folder's entry is named as a model is. */
bool is_model_name(const char *name);

/* Whether `name` is "-" or another name for standard input. */
bool is_standard_input(const char *name);

/* Changes when the file does; 0 if there is none. */
uint64_t file_stamp(const char *path);

/* A whole file, or standard input, in a new block; of a longer one than `most`, a byte more than that. */
char *file_read(const char *path, size_t most, size_t *size, gel_error *error);

/* $VARIABLE/gelatin/NAME, with `fallback` under the home folder in place of an unset variable. NULL with no home. */
char *user_file(const char *variable, const char *fallback, const char *name);

#endif
