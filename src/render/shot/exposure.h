/* Motion blur and depth of field. An exposure is a set of ordinary pictures, each from its own instant and its own
 * point of the lens, whose mean in linear light is the recorded picture; film.h takes that mean. */
#ifndef GELATIN_RENDER_SHOT_EXPOSURE_H
#define GELATIN_RENDER_SHOT_EXPOSURE_H

#include "render/shot/snapshot.h"

typedef struct exposure {
    const picture *previous; /* as the last step began; NULL holds the present one still */
    const picture *present;
    float time;     /* when the shutter closes: 0 at the previous picture, and 1 at the present one */
    float interval; /* between recorded pictures, in frames; `blur` is a fraction of it */
} exposure;

/* The furthest that anything moves on the screen, in the second picture's pixels. */
float motion_between(const picture *before, const picture *after);

/* As many samples as it takes for their copies of an edge to merge, up to a limit for each quality. 1 if there is no
 * blur to see. */
uint32_t exposure_sample_count(const exposure *exposure);

/* The picture for one of `count` samples, which is either the present one or that of `scratch`. NULL on an error. */
const picture *exposure_sample(const exposure *exposure, uint32_t index, uint32_t count, snapshot *scratch,
                               gel_error *error);

#endif
