/* Outputs: pictures, videos, geometry and logs, written a frame at a time from plain data.
 *
 *     record_check for each path, before the run
 *     record_open, record_write for each frame, record_finish
 *
 * No file is touched before the first frame, and after a failure what was written stays usable. */
#ifndef GELATIN_RECORD_RECORD_H
#define GELATIN_RECORD_RECORD_H

#include "record/types.h"

#define RECORD_MAX_FPS 240

/* "png", "obj" and so on. */
const char *record_extension(record_format format);

/* `fps` is the rate asked of videos, or 0 for the format's own. Touches nothing. GEL_ERROR_ARGUMENT is a wrong call
 * (extension, pattern, rate); GEL_ERROR_FILE a run that is bound to fail (no encoder, an unwritable folder). */
gel_status record_check(const char *path, uint32_t fps, record_plan *plan, gel_error *error);

/* Whether the output, or any frame of its sequence, is the file at `path`, however that is spelt or linked. */
bool record_would_write(const record_plan *plan, const char *path);

typedef struct recorder recorder;

/* `settings` is copied, and may be NULL. */
gel_status record_open(const record_plan *plan, const record_settings *settings, recorder **output, gel_error *error);

/* False for a frame that the output would skip, which then need not be drawn. */
bool record_wants(const recorder *output, uint64_t number);

/* Pictures are encoded while the caller goes on; it waits when the encoder falls behind. After an error, the only call
 * left is record_finish. A .pc2, .npy or .glb whose mesh changes gives GEL_ERROR_LIMIT, and keeps the frames so far. */
gel_status record_write(recorder *output, const record_frame *frame, gel_error *error);

/* Completes the file and frees the recorder, which may be NULL. A failure that record_write has already reported is
 * not reported again. */
gel_status record_finish(recorder *output, gel_error *error);

#endif
