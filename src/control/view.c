#include "control/view.h"

#include "base/vector.h"

#define STUDIO_BACKDROP ((gel_vec3){0.835f, 0.845f, 0.875f})
#define STUDIO_FLOOR ((gel_vec3){0.965f, 0.955f, 0.94f})
#define DARK_BACKDROP ((gel_vec3){0.03f, 0.033f, 0.045f})
#define DARK_FLOOR ((gel_vec3){0.29f, 0.29f, 0.31f})
#define STUDIO_REACH 0.25f /* a background nearer than this to the studio's shares its floor */

const char *const draw_mode_names[] = {"quads", "lines", "points", NULL};
const char *const coloring_names[] = {"material", "strain", "speed",       "pins",   "core", "contacts",
                                      "energy",   "stages", "polariscope", "verlet", NULL};
const char *const shading_names[] = {"auto", "smooth", "flat", NULL};
const char *const quality_names[] = {"auto", "low", "medium", "high", "traced", NULL};
const char *const lens_names[] = {"none", "luneburg", "rod", NULL};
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
        .light = {-87.5f, 46.3f},
        .fringes = 1,
    };
}

/* The studio is one sheet that curves up from the floor, so its far part is the ground in shade. */
gel_vec3 view_background(const view_settings *view)
{
    if (view->backdrop == BACKDROP_COLOR)
        return view->background;
    if (view->dark_room)
        return DARK_BACKDROP;
    if (!view->ground_colored)
        return STUDIO_BACKDROP;
    return vec(view->ground.x * STUDIO_BACKDROP.x / STUDIO_FLOOR.x, view->ground.y * STUDIO_BACKDROP.y / STUDIO_FLOOR.y,
               view->ground.z * STUDIO_BACKDROP.z / STUDIO_FLOOR.z);
}

/* It has no jump in it, so the floor does not flash as a span leaves the studio's colour. */
gel_vec3 view_ground(const view_settings *view)
{
    if (view->ground_colored)
        return view->ground;
    if (view->dark_room)
        return DARK_FLOOR;
    gel_vec3 background = view_background(view);
    float departure = min_f(vec_distance(background, STUDIO_BACKDROP) / STUDIO_REACH, 1);
    return vec_mix(STUDIO_FLOOR, vec_mix(background, vec_all(1), 0.14f), departure);
}

gel_vec3 collider_color(const collider_look *look)
{
    return look->colored ? look->color : vec(0.89f, 0.89f, 0.91f);
}

gel_vec3 default_body_color(gel_material material, surface_finish finish, uint32_t body_index)
{
    static const gel_vec3 of_material[GEL_MATERIAL_COUNT] = {
        [GEL_MATERIAL_CLASSIC] = {0.56f, 0.42f, 0.92f}, [GEL_MATERIAL_JELLY] = {0.97f, 0.12f, 0.16f},
        [GEL_MATERIAL_RUBBER] = {0.98f, 0.73f, 0.08f},  [GEL_MATERIAL_CLAY] = {0.78f, 0.43f, 0.3f},
        [GEL_MATERIAL_BALLOON] = {0.04f, 0.62f, 0.93f}, [GEL_MATERIAL_CLOTH] = {0.1f, 0.42f, 0.62f}};
    static const gel_vec3 of_finish[FINISH_COUNT] = {
        [FINISH_JELLY] = {0.97f, 0.12f, 0.16f},   [FINISH_GLASS] = {0.93f, 0.985f, 0.98f},
        [FINISH_RUBBER] = {0.98f, 0.73f, 0.08f},  [FINISH_CLAY] = {0.78f, 0.43f, 0.3f},
        [FINISH_PLASTIC] = {0.56f, 0.42f, 0.92f}, [FINISH_FOIL] = {1, 0.8f, 0.42f},
        [FINISH_SILK] = {0.74f, 0.07f, 0.2f},     [FINISH_COTTON] = {0.42f, 0.6f, 0.76f}};
    static const gel_vec3 palette[] = {{0.45f, 0.85f, 0.12f}, {0.99f, 0.55f, 0.06f}, {0.14f, 0.6f, 0.97f},
                                       {1, 0.77f, 0.04f},     {0.66f, 0.2f, 0.9f},   {0.1f, 0.83f, 0.68f},
                                       {0.98f, 0.3f, 0.56f}};
    uint32_t slot = body_index % (sizeof palette / sizeof *palette + 1);
    return slot ? palette[slot - 1] : finish == FINISH_AUTO ? of_material[material] : of_finish[finish];
}

float refractive_index(const refraction *refraction, surface_finish finish)
{
    if (refraction->index >= 1)
        return refraction->index;
    return finish == FINISH_GLASS ? GLASS_REFRACTIVE_INDEX : JELLY_REFRACTIVE_INDEX;
}

bool view_is_traced(const view_settings *view)
{
    return view->quality == QUALITY_TRACED && view->coloring != COLORING_POLARISCOPE;
}

uint32_t view_parts(const view_settings *view)
{
    return GEL_VIEW_NORMALS | (view->coloring == COLORING_CORE ? GEL_VIEW_CORE : 0);
}
