/* Lists all that is drawn as lines or points: bodies in those modes, segments, pins, the core and contacts. */
#ifndef GELATIN_RENDER_SCENE_STROKES_H
#define GELATIN_RENDER_SCENE_STROKES_H

#include "render/scene/drawable_list.h"
#include "render/scene/environment.h"

typedef enum stroke_kind {
    STROKE_LINES,
    STROKE_POINTS,
    STROKE_MARKERS /* points that stand clear of the surface that they lie on, and show faintly through what hides them
                    */
} stroke_kind;

typedef struct stroke_style {
    gel_vec3 color;     /* sRGB */
    float opacity;      /* for markers, where they are hidden; elsewhere they are opaque */
    float width;        /* pixels */
    bool vertex_colors; /* multiply the colour */
    bool fade_back;     /* fainter where the normal faces away */
} stroke_style;

/* A run of lines or points that are all drawn alike. */
typedef struct stroke_batch {
    stroke_kind kind;
    stroke_style style;
    uint32_t drawable; /* whose mesh's particles and edges these are, or GEL_NONE */
    const gel_vec3 *points;
    uint32_t point_count;
    const uint32_t *lines; /* 2 points a line */
    uint32_t first_line, line_count;
    void *owned; /* freed with the batch */
} stroke_batch;

/* A zeroed one is empty. */
typedef struct stroke_list {
    stroke_batch *batches; /* in drawing order */
    uint32_t count;
} stroke_list;

/* False if memory runs out. */
bool stroke_list_update(stroke_list *list, const picture *picture, const drawable_list *drawables,
                        const projection *projection, const environment *environment);
void stroke_list_free(stroke_list *list);

#endif
