#include "render/scene/environment.h"

#include "base/vector.h"
#include "render/scene/color.h"

/* For `background studio`. */
#define STUDIO_BACKDROP ((gel_vec3){0.835f, 0.845f, 0.875f})
#define STUDIO_FLOOR ((gel_vec3){0.965f, 0.955f, 0.94f})
#define STUDIO_FLAT ((gel_vec3){0.935f, 0.935f, 0.945f})

#define MAX_DARK_LUMA 0.4f

environment environment_make(const environment_def *def)
{
    const view_settings *view = def->view;
    environment made = {
        .backdrop_color = def->flat ? STUDIO_FLAT : STUDIO_BACKDROP,
        .floor_color = STUDIO_FLOOR,
        /* Squares are 25 cm for a body of about a metre, and scale with it in powers of four. */
        .grid_frequency = 4 / powf(4, roundf(log2f(def->body_size) / 2 + 0.1f)),
        .has_floor = def->has_floor,
        .transparent = def->has_alpha && view->backdrop == BACKDROP_TRANSPARENT,
    };
    if (view->backdrop == BACKDROP_COLOR) {
        made.backdrop_color = view->background;
        made.floor_color = vec_mix(view->background, vec_all(1), 0.14f);
        made.dark = color_luma(view->background) < MAX_DARK_LUMA;
    }
    if (def->flat)
        made.floor_color = made.backdrop_color;
    made.grid_color = made.dark ? vec_mix(made.floor_color, vec_all(1), 0.12f) : vec_scale(made.floor_color, 0.89f);
    return made;
}
