/* What each format's writer provides, and what it may ask of its recorder. */
#ifndef GELATIN_RECORD_WRITER_H
#define GELATIN_RECORD_WRITER_H

#include "record/file.h"
#include "record/record.h"

typedef struct destination {
    record_plan plan;
    record_settings settings;
} destination;

/* A writer's state starts as `state_size` zeros. A writer of pictures gets its frames on another thread.
 * `finish` is called once, even after a failure or no frames at all, and frees what the state holds. */
typedef struct writer {
    size_t state_size;
    gel_status (*write)(void *state, const destination *to, const record_frame *frame, gel_error *error);
    gel_status (*finish)(void *state, const destination *to, gel_error *error);
} writer;

extern const writer png_writer, obj_writer, pc2_writer, glb_writer, csv_writer, video_writer;

/* The file of one frame of a .png or .obj output. */
gel_status destination_frame_path(const destination *to, uint64_t frame, char path[FILE_PATH_SIZE], gel_error *error);

/* Whether a file may be written beside the output: it is none of the run's files, and it is either new or one that was
 * written for the same purpose before, as its first line shows. */
bool destination_may_add(const destination *to, const char *path, const char *first_line);

/* Tells the user, after the output's name. */
void destination_notify(const destination *to, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif
