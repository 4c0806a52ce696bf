/* The plain data that outputs are given: a plan, settings, and a frame at a time. */
#ifndef GELATIN_RECORD_TYPES_H
#define GELATIN_RECORD_TYPES_H

#include <gelatin/world.h>

#include "util/hard_edges.h"
#include "util/texture_source.h"

typedef enum record_format {
    RECORD_PNG,
    RECORD_OBJ,
    RECORD_PC2,
    RECORD_NPY,
    RECORD_GLB,
    RECORD_CSV,
    RECORD_MP4,
    RECORD_WEBM,
    RECORD_MOV,
    RECORD_GIF,
    RECORD_SCRIPT, /* .gel and .gelmesh have no recorder: write them with file_replace */
    RECORD_MESH,
    RECORD_FORMAT_COUNT
} record_format;

/* What an output needs from the run. */
typedef struct record_plan {
    const char *path; /* borrowed until record_finish */
    record_format format;
    bool sequence;  /* a file a frame */
    bool last_only; /* one .png or .obj: give it the last frame alone */
    bool clip;      /* an animation in one file, which can be trimmed and looped */
    bool needs_bodies, needs_measures, needs_picture;

    /* Not 0 for a video, which takes this many pictures for each second that it plays, whatever the frame numbers.
     * Every other output takes each simulated frame once. */
    uint32_t video_rate;
    const struct codec *codec; /* a video's, else NULL */
} record_plan;

typedef struct record_settings {
    uint64_t first, last; /* sequences skip frames outside these; 0 and UINT64_MAX for all */
    bool loop;            /* the first frame follows the last */
    bool compact;         /* a .glb holds a few shared morph targets, not one a frame */

    /* The paths of the run's inputs and outputs, borrowed until record_finish. Companion files (a rest .obj, an .mtl)
     * never take one of them. */
    const char *const *reserved_paths;
    size_t reserved_count;

    /* Receives notices for the user, such as that a long .glb has fewer keys. May be NULL. */
    void (*notify)(void *listener, const char *message);
    void *listener;
} record_settings;

typedef struct record_picture {
    const uint8_t *pixels; /* sRGB RGBA, not premultiplied, top row first and rows packed */
    uint32_t width, height;
    bool transparent; /* the alpha counts: a .png or .mov keeps it, and other videos lay the picture on white */
} record_picture;

/* Only the parts that the plan needs are read, and nothing is used after the call. */
typedef struct record_frame {
    uint64_t number;
    const gel_body_view *bodies; /* copies of the views, in the order the bodies were added; normals are not needed */
    uint32_t body_count;
    const gel_finish
        *finish_overrides; /* NULL, or one a body: where its name is not NULL, it replaces the body's own finishes */
    const cutout *cutouts; /* NULL, or one a body */
    shading shading;
    const gel_vec3 *plain_colors; /* NULL for grey, or one a body: the sRGB of faces that have no colour */
    const gel_measures *measures;
    record_picture picture; /* a video fits pictures of another size to that of its first */
} record_frame;

#endif
