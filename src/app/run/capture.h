/* Gathers what a recorder needs of a frame: the rendered picture, the bodies and the measures. */
#ifndef GELATIN_APP_RUN_CAPTURE_H
#define GELATIN_APP_RUN_CAPTURE_H

#include "app/run/viewport.h"
#include "record/record.h"

/* Set `viewport` and zero the rest. */
typedef struct capture {
    viewport *viewport;
    buffer views, finishes;

    /* The last picture rendered, which several outputs may share. */
    record_picture picture;
    float picture_fraction;
} capture;

void capture_free(capture *capture);

/* Call when the scene or the view may have changed since the last picture. */
void capture_discard_picture(capture *capture);

/* Fills in the parts of `frame` that the plan needs, which last until the next call. `fraction` is as for
 * viewport_compose. */
bool capture_frame(capture *capture, const record_plan *plan, float fraction, record_frame *frame, gel_error *error);

#endif
