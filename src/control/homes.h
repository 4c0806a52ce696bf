/* The structs that settings live in, where the library and view.h have none. */
#ifndef GELATIN_CONTROL_HOMES_H
#define GELATIN_CONTROL_HOMES_H

#include <gelatin/directing.h>

#include "control/model/model.h"
#include "control/view.h"

typedef struct body_region {
    const gel_pins_def *set;
    float factor;
} body_region;

/* What a body needs, beside its gel_body_def, to be drawn or to be made again. */
typedef struct body_extras {
    const gel_pins_def *pins; /* NULL: the material's */
    const gel_pins_def *added_pins[GEL_MAX_PIN_SETS];
    gel_body attached[GEL_MAX_PIN_SETS]; /* what each pin set follows, or 0 */
    body_region regions[GEL_MAX_REGIONS];
    uint32_t added_pin_count, region_count;
    uint32_t selected_pins; /* any number past the last set stands for the last */
    float scale;
    model_style style;
    const char *clip; /* as it was named, or NULL */
    bool placed;      /* its start height was given */
    uint32_t palette; /* a piece has the default colour of the body with this number; else 0 */
    bool colored;
    gel_vec3 color;
    const char *texture; /* or NULL */
    cutout cutout;
    surface_finish finish;
    refraction refraction;
} body_extras;

typedef struct collider_settings {
    gel_target target;
    float friction;
    collider_look look;
} collider_settings;

#endif
