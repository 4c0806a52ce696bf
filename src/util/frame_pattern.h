/* Paths with a frame number in them, such as frames/%04d.png. */
#ifndef GELATIN_UTIL_FRAME_PATTERN_H
#define GELATIN_UTIL_FRAME_PATTERN_H

#include "util/path.h"

/* The first %d, with or without a width, in a path. Any other % is plain text. */
typedef struct frame_pattern {
    size_t start, end;
    unsigned long width;
} frame_pattern;

bool pattern_find(const char *path, frame_pattern *found);

/* The path of one frame. A path without a pattern is copied. False, with errno set, if it is too long. */
bool pattern_expand(const char *path, uint64_t frame, char expanded[FILE_PATH_SIZE]);

/* Whether `path`, or any frame of it if it has a pattern, is the file `other`. */
bool pattern_covers(const char *path, const char *other);

#endif
