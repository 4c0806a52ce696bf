/* Reading files, and telling their kind from their names. */
#ifndef GELATIN_UTIL_FILES_H
#define GELATIN_UTIL_FILES_H

#include <stdio.h>

#include <gelatin/base.h>

#define MODEL_EXTENSIONS "obj|gelmesh|stl|ply|gltf|glb|fbx|dae|3mf|svg"

/* Whether a folder's entry has a model's extension and is not hidden. */
bool is_model_name(const char *name);

/* Whether `name` is "-" or another name for standard input. */
bool is_standard_input(const char *name);

/* A hash of the time, size and inode, which changes when the file does; 0 if there is no file. */
uint64_t file_stamp(const char *path);

/* A whole file, or standard input, in a new block. It stops after max_size + 1 bytes, so that the caller can tell a
 * file that is too long. NULL on an error. */
char *file_read(const char *path, size_t max_size, size_t *size, gel_error *error);
char *file_read_stream(FILE *file, size_t max_size, size_t *size); /* leaves the reason in errno */

/* $VARIABLE/gelatin/NAME, with `fallback` under the home folder in place of an unset variable. NULL with no home. */
char *user_file(const char *variable, const char *fallback, const char *name);

#endif
