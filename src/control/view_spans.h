/* The spans of the view. A rewind leaves the view as it is, except for what spans did to it, so these are kept apart
 * from the scene's, and kept after they end. Time is in ticks: frames stepped, less those undone. */
#ifndef GELATIN_CONTROL_VIEW_SPANS_H
#define GELATIN_CONTROL_VIEW_SPANS_H

#include "control/settings.h"
#include "control/span.h"

typedef struct view_span {
    span span;
    command before;      /* sets the value that it began from, which may be a word */
    int64_t start, stop; /* it stops early if another command sets its value */
} view_span;

/* A zeroed one has none. */
typedef struct view_spans {
    view_span *items;
    size_t count;
    size_t first_live; /* those before it have stopped */
    int64_t tick;
} view_spans;

void view_spans_free(view_spans *spans);

/* Runs a view command, at once or as a span. */
void view_spans_run(view_spans *spans, const command *command, view_settings *view, double *speed);

/* Stops those that the command overrides. */
void view_spans_stop(view_spans *spans, command_id id);

void view_spans_advance(view_spans *spans, view_settings *view, double *speed);
void view_spans_rewind(view_spans *spans, int64_t frames, view_settings *view, double *speed);

#endif
