/* Outputs: pictures, videos, geometry and logs, written a frame at a time from plain data.
 *
 *     record_check for each path, before the run
 *     record_open, record_write for each frame, record_finish
 *
 * No file is touched before the first frame, and after a failure what was written stays usable. */
#ifndef GELATIN_RECORD_RECORD_H
#define GELATIN_RECORD_RECORD_H

#include <gelatin/world.h>

#define RECORD_MAX_FPS 240

typedef enum record_format {
    RECORD_PNG,
    RECORD_OBJ,
    RECORD_PC2,
    RECORD_GLB,
    RECORD_CSV,
    RECORD_MP4,
    RECORD_WEBM,
    RECORD_GIF,
    RECORD_SCRIPT, /* .gel and .gelmesh have no recorder: write them with file_replace */
    RECORD_MESH,
    RECORD_FORMAT_COUNT
} record_format;

/* What an output needs of the run. */
typedef struct record_plan {
    const char *path; /* borrowed until record_finish */
    record_format format;
    bool sequence;  /* a file a frame */
    bool last_only; /* one .png or .obj: give it the last frame alone */
    bool needs_bodies, needs_measures, needs_picture;

    /* Not 0 for a video, which takes this many pictures for each second that it plays, whatever the frame numbers.
     * Every other output takes each simulated frame once. */
    uint32_t video_rate;
} record_plan;

/* "png", "obj" and so on; NULL past the last. */
const char *record_extension(record_format format);

/* `fps` is the rate asked of videos, or 0 for the format's own. Touches nothing. GEL_ERROR_ARGUMENT is a wrong call
 * (extension, pattern, rate); GEL_ERROR_FILE a run that is bound to fail (no ffmpeg, an unwritable folder). */
gel_status record_check(const char *path, uint32_t fps, record_plan *plan, gel_error *error);

/* Whether the output, or any frame of its sequence, is the file at `path`, however that is spelt or linked. */
bool record_would_write(const record_plan *plan, const char *path);

typedef struct record_settings {
    uint64_t first, last; /* sequences skip frames outside these; 0 and UINT64_MAX for all */

    /* The run's inputs and outputs, borrowed until record_finish. Files that go beside an output (a rest .obj, an .mtl)
     * keep clear of them. */
    const char *const *taken;
    size_t taken_count;

    /* Is told what the user should know, such as that a long .glb has fewer keys. May be NULL. */
    void (*notify)(void *listener, const char *message);
    void *listener;
} record_settings;

typedef struct record_picture {
    const uint8_t *pixels; /* sRGB RGBA, not premultiplied, top row first and rows packed */
    uint32_t width, height;
    bool transparent; /* the alpha counts: a .png keeps it, and a video lays the picture on white */
} record_picture;

/* Only the parts that the plan needs are read, and nothing is used after the call. */
typedef struct record_frame {
    uint64_t number;
    const gel_body_view *bodies; /* copies of the views, in the order the bodies were added; normals are not needed */
    uint32_t body_count;
    const gel_finish *coats; /* NULL, or one a body: where its name is not NULL, it replaces the body's own finishes */
    const gel_measures *measures;
    record_picture picture; /* a video fits pictures of another size to that of its first */
} record_frame;

typedef struct recorder recorder;

/* `settings` is copied, and may be NULL. */
gel_status record_open(const record_plan *plan, const record_settings *settings, recorder **output, gel_error *error);

/* False for a frame that the output would skip, which then need not be drawn. */
bool record_wants(const recorder *output, uint64_t number);

/* Pictures are encoded while the caller goes on; it waits when the encoder falls behind. After an error, the only call
 * left is record_finish. A .pc2 or .glb whose mesh changes gives GEL_ERROR_LIMIT, and keeps the frames so far. */
gel_status record_write(recorder *output, const record_frame *frame, gel_error *error);

/* Completes the file and frees the recorder, which may be NULL. A failure that record_write has already reported is
 * not reported again. */
gel_status record_finish(recorder *output, gel_error *error);

#endif
