#include "control/view.h"

#include <gelatin/world.h>

const char *const draw_mode_names[] = {"quads", "lines", "points", NULL};
const char *const coloring_names[] = {"material", "strain", "speed",  "pins", "core",
                                      "contacts", "energy", "stages", NULL};
const char *const shading_names[] = {"auto", "smooth", "flat", NULL};
const char *const quality_names[] = {"auto", "low", "medium", "high", NULL};
const char *const finish_names[] = {"auto",    "jelly", "glass", "rubber", "clay",
                                    "plastic", "foil",  "silk",  "cotton", NULL};

view_settings view_defaults(void)
{
    return (view_settings){
        .background = {1, 1, 1},
        .camera = {.yaw = 28, .pitch = 20, .zoom = 1, .fov = 30, .follow = true},
        .mark_pins = true,
        .hud = true,
        .grid = true,
    };
}

uint32_t view_parts(const view_settings *view)
{
    return GEL_VIEW_NORMALS | (view->coloring == COLORING_CORE ? GEL_VIEW_CORE : 0);
}
