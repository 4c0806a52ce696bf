#include "render/scene/environment.h"

#include "base/vector.h"
#include "render/scene/color.h"

/* The studio, where floor and backdrop are one colour. */
#define STUDIO_FLAT ((gel_vec3){0.935f, 0.935f, 0.945f})

#define MAX_DARK_LUMA 0.4f
#define FULL_SPREAD_CONTRAST 0.15f

/* A floor that is unlike the background would be a stain on it. The change is gradual, for a colour that is easing. */
static float spread_of(const view_settings *view)
{
    view_settings automatic = {
        .backdrop = view->backdrop, .background = view->background, .dark_room = view->dark_room};
    float contrast = vec_distance(view_ground(view), view_ground(&automatic));
    return view->backdrop == BACKDROP_COLOR ? min_f(contrast / FULL_SPREAD_CONTRAST, 1) : 0;
}

environment environment_make(const environment_def *def)
{
    const view_settings *view = def->view;
    environment made = {
        .backdrop_color = view_background(view),
        .floor_color = view_ground(view),
        /* Squares are 25 cm for a body of about a metre, and scale with it in powers of four. */
        .grid_frequency = 4 / powf(4, roundf(log2f(def->body_size) / 2 + 0.1f)),
        .has_floor = def->has_floor,
        .has_grid = view->grid,
        .transparent = def->has_alpha && view->backdrop == BACKDROP_TRANSPARENT,
    };
    made.spread = spread_of(view);
    made.dark = color_luma(view->ground_colored && def->has_floor ? view->ground : made.backdrop_color) < MAX_DARK_LUMA;
    made.dark |= view->coloring == COLORING_POLARISCOPE && view->backdrop != BACKDROP_COLOR;
    made.flat = def->quick && !view->ground_colored && !view->dark_room;
    if (made.flat)
        made.floor_color = made.backdrop_color = view->backdrop == BACKDROP_COLOR ? view->background : STUDIO_FLAT;
    made.grid_color = made.dark ? vec_mix(made.floor_color, vec_all(1), 0.12f) : vec_scale(made.floor_color, 0.89f);
    return made;
}
