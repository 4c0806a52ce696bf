/* Reads times and spans, and says what may be given in a span. */
#ifndef GELATIN_CONTROL_TIMING_H
#define GELATIN_CONTROL_TIMING_H

#include "control/command.h"

/* Takes a number of frames, or of seconds as in "1.5s", which is rounded to the nearest frame. It ends at a blank, a
 * colon or two dots. */
bool scan_frames(const char **at, double *frames);

/* The same for a whole frame from 0 to MAX_FRAME. */
bool scan_time(const char **at, int64_t *frame);

/* Takes what follows an @, which is "A" or "A..B[:EASING]", into the command's frame, duration and easing. */
bool timing_parse(const char **at, command *command, gel_error *error);

/* Refuses a span whose command or value cannot ease. */
bool timing_check_span(const command *command, gel_error *error);

#endif
