/* Paths and frame-number patterns. Each function that returns false on failure leaves the reason in errno. */
#ifndef GELATIN_RECORD_PATH_H
#define GELATIN_RECORD_PATH_H

#include "record/file.h"

bool path_print(char path[FILE_PATH_SIZE], const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Up to and including the last slash; 0 if there is none. */
size_t path_folder_length(const char *path);

/* Up to the dot of the extension; the whole length if there is none. */
size_t path_stem_length(const char *path);

/* The absolute path with links followed. The file and its folders need not exist. */
bool path_resolve(const char *path, char resolved[FILE_PATH_SIZE]);

/* The way to `path` from the folder that holds the file `from`. */
bool path_relative(const char *from, const char *path, char relative[FILE_PATH_SIZE]);

/* Whether the file could be written, once its missing folders were made. */
bool path_can_write(const char *path);
bool path_make_folders(const char *path);

/* The first %d, with or without a width, in a path. Any other % is plain text. */
typedef struct pattern {
    size_t start, end;
    unsigned long width;
} pattern;

bool pattern_find(const char *path, pattern *found);

/* The path of one frame. A path without a pattern is copied. */
bool pattern_expand(const char *path, uint64_t frame, char expanded[FILE_PATH_SIZE]);

/* Whether `path`, or any frame of it if it has a pattern, is the file `other`. */
bool pattern_covers(const char *path, const char *other);

#endif
