/* Refuses a schedule that is sure to ask for too many bodies or beams, without building any of them. */
#ifndef GELATIN_APP_CHECKS_LIMITS_H
#define GELATIN_APP_CHECKS_LIMITS_H

#include "control/script.h"

/* The schedule is sorted, and starts from an empty scene. `last_frame` may be UNTIMED. The error says where the command
 * was written. */
bool limits_check(const script *schedule, int64_t last_frame, gel_error *error);

#endif
