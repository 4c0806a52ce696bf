/* The interface that each format's writer implements. */
#ifndef GELATIN_RECORD_WRITER_H
#define GELATIN_RECORD_WRITER_H

#include "record/destination.h"

/* A writer's state starts as `state_size` zeros. A writer of pictures gets its frames on another thread.
 * `finish` is called once, even after a failure or no frames at all, and frees what the state holds. */
typedef struct writer {
    size_t state_size;
    gel_status (*write)(void *state, const destination *to, const record_frame *frame, gel_error *error);
    gel_status (*finish)(void *state, const destination *to, gel_error *error);
} writer;

extern const writer png_writer, obj_writer, pc2_writer, npy_writer, glb_writer, compact_glb_writer, csv_writer,
    video_writer;

#endif
