/* Gathers what a recorder needs of a frame: the rendered picture, the bodies and the measures. */
#ifndef GELATIN_APP_RUN_CAPTURE_H
#define GELATIN_APP_RUN_CAPTURE_H

#include "app/run/viewport.h"
#include "record/record.h"
#include "render/shot/film.h"
#include "render/shot/loop.h"

/* When an output takes a picture. */
typedef struct capture_time {
    float time, interval; /* as for an exposure */
    const loop *loop;     /* NULL unless the frame comes from a loop's blend */
} capture_time;

/* Set `viewport` and zero the rest. */
typedef struct capture {
    viewport *viewport;
    buffer views, finishes, cutouts, colors;
    film film;

    /* The last picture rendered, which several outputs may share. */
    record_picture picture;
    capture_time picture_time;
    bool picture_is_current;

    /* What that picture shows, if nothing in it moved. It is used again for as long as nothing changes. */
    snapshot still;
    bool has_still;
    uint32_t still_revision; /* of the graphics */
} capture;

void capture_free(capture *capture);

/* Call when the scene or the view may have changed since the last picture. */
void capture_discard_picture(capture *capture);

/* Fills in the parts of `frame` that the plan needs, which last until the next call. */
bool capture_frame(capture *capture, const record_plan *plan, capture_time when, record_frame *frame, gel_error *error);

#endif
