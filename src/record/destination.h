/* Where an output goes: the paths of its frames, the files beside it, and messages about it. */
#ifndef GELATIN_RECORD_DESTINATION_H
#define GELATIN_RECORD_DESTINATION_H

#include "record/types.h"
#include "util/path.h"

typedef struct destination {
    record_plan plan;
    record_settings settings;
    const char *extension; /* of its format, without the dot */
} destination;

/* The file of one frame of a .png or .obj output. */
gel_status destination_frame_path(const destination *to, uint64_t frame, char path[FILE_PATH_SIZE], gel_error *error);

/* Whether a companion file (an .mtl, a rest shape) may be written at `path`. It must be none of the run's files, and
 * either new or written by Gelatin for the same purpose, as its first line shows. */
bool destination_may_write_beside(const destination *to, const char *path, const char *first_line);

/* Sends the user a message, prefixed with the output's name. */
void destination_notify(const destination *to, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif
