/* Picks the best quality at which a window holds its frame rate. */
#ifndef GELATIN_RENDER_GL_AUTO_QUALITY_H
#define GELATIN_RENDER_GL_AUTO_QUALITY_H

#include "control/view.h"

typedef struct auto_quality {
    quality quality;     /* to draw the next frame with; never QUALITY_AUTO */
    quality ceiling;     /* the best that has not proved too slow for this load */
    uint32_t frames;     /* since the last change */
    uint32_t slow, fast; /* frames in a row */
} auto_quality;

/* Starts low, which is also the quickest way to a first frame. Start again when the window's size or the model changes.
 */
auto_quality auto_quality_start(void);

/* Reports what a picture cost, as a draw_timer gives it. */
void auto_quality_report(auto_quality *auto_quality, double seconds);

#endif
