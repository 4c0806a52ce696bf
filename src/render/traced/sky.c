#include "render/traced/sky.h"

#include "base/matrix.h"
#include "base/rotation.h"
#include "render/scene/color.h"

#define GOLDEN_ANGLE 2.39996323f
#define MEAN_DIRECTIONS 256
#define LAMPS 3 /* the first panels; the rest are cards */

#define LOWEST_PANEL (-0.6f) /* the sine of an elevation */
#define FLAGGED 0.16f
#define LAMP_GAIN 1.4f
#define THROUGH_BLUR 0.08f
#define MAX_SKY_RADIANCE 3.0f /* what is brighter in a panorama counts as a lamp */

typedef struct room {
    float key_gain, key_radius; /* radians */
    float sky_irradiance;       /* on an open floor */
    float ambient;
} room;

static const room studio = {0.92f, 0.085f, 0.5f, 1}, dark_room = {1.9f, 0.02f, 0.1f, 0.25f};

/* Those that shaders/finishes.glsl mirrors. */
static const softbox cards[SKY_PANELS - LAMPS] = {{{0.45f, 0.36f, 0.8f}, {1.9f, 1.9f, 1.9f}, 0.33f, 0.36f, 1},
                                                  {{-0.22f, 0.2f, 0.95f}, {1, 1, 1}, 0.13f, 0.26f, 1},
                                                  {{-0.2f, 0.85f, 0.45f}, {1.5f, 1.5f, 1.5f}, 0.5f, 0.17f, 1},
                                                  {{-0.7f, 0.45f, -0.55f}, {1.3f, 1.3f, 1.3f}, 0.16f, 0.45f, 1},
                                                  {{0.7f, 0.4f, -0.5f}, {1.1f, 1.1f, 1.1f}, 0.14f, 0.4f, 1}};

static gel_vec3 to_rig(const sky *sky, gel_vec3 direction)
{
    return vec(vec_dot(direction, sky->right), direction.y, sky->right.x * direction.z - sky->right.z * direction.x);
}

static sky_panel panel_make(softbox box)
{
    box.direction = vec_unit(box.direction);
    gel_vec3 across = vec_perpendicular(box.direction);
    return (sky_panel){box, across, vec_cross(box.direction, across)};
}

/* As softbox() in shaders/studio.glsl. */
static float panel_brightness(const sky_panel *panel, gel_vec3 direction, float blur)
{
    const softbox *box = &panel->box;
    if (vec_dot(direction, box->direction) < 0.3f)
        return 0;
    blur *= box->softness;
    float height = vec_dot(direction, panel->up), corner = 0.7f * min_f(box->half_width, box->half_height);
    float x = max_f(fabsf(vec_dot(direction, panel->across)) - box->half_width + corner, 0);
    float y = max_f(fabsf(height) - box->half_height + corner, 0);
    float lit = saturate(0.5f - (sqrtf(x * x + y * y) - corner) / (2 * blur));
    return lit * lit * max_f(0.62f + 0.5f * height / box->half_height, 0.1f) * box->half_width /
           (box->half_width + blur);
}

static gel_vec3 panels_radiance(const sky *sky, uint32_t first, uint32_t end, gel_vec3 direction, float blur)
{
    gel_vec3 sum = vec_all(0);
    if (direction.y < LOWEST_PANEL)
        return sum;
    for (const sky_panel *panel = sky->panels + first; panel < sky->panels + end; panel++)
        sum = vec_add_scaled(sum, panel->box.radiance, panel_brightness(panel, direction, blur));
    return sum;
}

/* The backdrop ahead, the floor below, and a darker room behind the camera. */
static gel_vec3 room_radiance(const sky *sky, gel_vec3 direction, float behind)
{
    float brightness = max_f(saturate(0.45f - 0.9f * direction.z), saturate(-3 * direction.y));
    return vec_scale(sky->walls, behind + (1 - behind) * brightness * brightness);
}

static gel_vec3 mirrored_room(const sky *sky, gel_vec3 d, float blur)
{
    float uneven = 0.5f + 0.5f * sinf(8 * d.x + 3.5f * d.z + 4);
    float paper = ease((-d.z - 0.3f) / 0.7f) * (1 - ease(d.y / 0.95f)) * (0.55f + 0.55f * uneven);
    float ceiling = 0.02f + (0.1f + 0.55f * d.y * d.y + 0.25f * d.x * d.x) * uneven * uneven;
    gel_vec3 walls = vec_add_scaled(vec_all(ceiling * sky->ambient), sky->walls, 1.2f * max_f(paper, -0.6f * d.y));
    return vec_add_scaled(vec_add(walls, panels_radiance(sky, LAMPS, SKY_PANELS, d, blur)),
                          panels_radiance(sky, 0, LAMPS, d, blur), 0.08f);
}

static gel_vec3 limited(gel_vec3 radiance)
{
    return vec_scale(radiance, MAX_SKY_RADIANCE / max_f(vec_peak(radiance), MAX_SKY_RADIANCE));
}

gel_vec3 sky_radiance(const sky *sky, gel_vec3 direction, sky_sight sight, float blur)
{
    direction = to_rig(sky, direction);
    if (sky->surroundings)
        return limited(panorama_radiance(&sky->surroundings->sharp, direction));
    if (sight == SIGHT_MIRROR)
        return mirrored_room(sky, direction, blur);
    if (sight == SIGHT_GLOSS)
        return room_radiance(sky, direction, 0.08f);
    blur = max_f(blur, THROUGH_BLUR);
    gel_vec3 cards = panels_radiance(sky, LAMPS, SKY_PANELS, direction, blur);
    return vec_add_scaled(vec_add_scaled(room_radiance(sky, direction, 0.07f), cards, 1.1f),
                          panels_radiance(sky, 0, LAMPS, direction, blur), 0.16f);
}

float sky_flagging(const sky *sky, gel_vec3 direction)
{
    float unbent = ease((vec_dot(direction, sky->forward) - 0.88f) / 0.09f);
    direction = to_rig(sky, direction);
    float ahead = max_f(unbent, max_f(ease((-direction.z - 0.15f) / 0.6f), ease((-direction.y - 0.72f) / 0.26f)));
    return sky->surroundings ? 1 : FLAGGED + (1 - FLAGGED) * ahead;
}

gel_vec3 sky_lamps(const sky *sky, gel_vec3 direction, float blur)
{
    direction = to_rig(sky, direction);
    if (!sky->surroundings)
        return vec_scale(panels_radiance(sky, 0, LAMPS, direction, blur), LAMP_GAIN);
    gel_vec3 radiance = panorama_radiance(&sky->surroundings->sharp, direction);
    return vec_sub(radiance, limited(radiance));
}

/* The rig's fill and rim lights, spread out over the sky. In rig space. */
static gel_vec3 diffuse_radiance(const sky *sky, const light_rig *lights, gel_vec3 direction)
{
    if (sky->surroundings)
        return panorama_radiance(&sky->surroundings->diffuse, direction);
    float fill = saturate(vec_dot(direction, lights->fill.direction));
    float rim = saturate(vec_dot(direction, lights->rim.direction));
    rim *= rim * rim;
    return vec_add_scaled(vec_scale(lights->fill.color, 0.6f + 0.3f * direction.y + 2.6f * fill * fill),
                          lights->rim.color, 4 * rim * rim);
}

/* A Fibonacci lattice. */
static gel_vec3 on_sphere(uint32_t index, uint32_t count)
{
    float y = 1 - (2 * (float)index + 1) / (float)count, level = sqrtf(1 - y * y);
    return vec(level * cosf(GOLDEN_ANGLE * (float)index), y, level * sinf(GOLDEN_ANGLE * (float)index));
}

/* Every point of the scene uses the same directions, which leaves no noise. */
static void spread_rays(sky *sky, const light_rig *lights)
{
    sky->on_floor = vec_all(0);
    for (uint32_t i = 0; i < sky->ray_count; i++) {
        gel_vec3 direction = on_sphere(i, sky->ray_count);
        sky->rays[i] = (directional_light){
            direction, vec_scale(diffuse_radiance(sky, lights, to_rig(sky, direction)), 4 / (float)sky->ray_count)};
        sky->on_floor = vec_add_scaled(sky->on_floor, sky->rays[i].color, max_f(direction.y, 0));
    }
}

/* Vogel's spiral, from the middle outward. */
static void spread_key_rays(sky *sky)
{
    gel_vec3 across = vec_perpendicular(sky->key.direction), up = vec_cross(sky->key.direction, across);
    for (uint32_t i = 0; i < sky->key_ray_count; i++) {
        float radius = sky->key_radius * sqrtf(((float)i + 0.5f) / (float)sky->key_ray_count);
        gel_vec3 direction = vec_add_scaled(sky->key.direction, across, radius * cosf(GOLDEN_ANGLE * (float)i));
        sky->key_rays[i] = vec_unit(vec_add_scaled(direction, up, radius * sinf(GOLDEN_ANGLE * (float)i)));
    }
}

static void make_room(sky *sky, const scene_description *scene, const room *room)
{
    const light_rig *lights = &scene->lights;
    sky->right = scene->projection.right;
    sky->forward = scene->projection.forward;
    sky->ambient = room->ambient;
    sky->walls = vec_add_scaled(vec_all(0.2f * room->ambient), srgb_to_linear(scene->environment.backdrop_color), 0.8f);
    const softbox lamps[LAMPS] = {lights->main_softbox, lights->side_softbox, lights->top_softbox};
    for (uint32_t i = 0; i < SKY_PANELS; i++)
        sky->panels[i] = panel_make(i < LAMPS ? lamps[i] : cards[i - LAMPS]);
    sky->key = (directional_light){vec_unit(rig_to_world(lights->key.direction, sky->right)),
                                   vec_scale(lights->key.color, room->key_gain)};
    sky->key_radius = room->key_radius;
    spread_rays(sky, lights);
    float gain = room->sky_irradiance / color_luma(sky->on_floor);
    sky->on_floor = vec_scale(sky->on_floor, gain);
    for (uint32_t i = 0; i < sky->ray_count; i++)
        sky->rays[i].color = vec_scale(sky->rays[i].color, gain);
}

/* It stays put as the camera goes round, and turns as the yaw of `light` does. */
static void make_outdoors(sky *sky, const scene_description *scene, const view_settings *view)
{
    const surroundings *surroundings = sky->surroundings;
    float turn = (view->light[0] - view_defaults().light[0]) * RADIANS_PER_DEGREE;
    sky->right = vec(cosf(turn), 0, -sinf(turn));
    sky->key = (directional_light){rig_to_world(surroundings->sun.direction, sky->right), surroundings->sun.color};
    sky->key_radius = surroundings->sun_radius;
    spread_rays(sky, &scene->lights);
    sky->ambient = min_f(color_luma(sky->on_floor) / studio.sky_irradiance, 1);
}

void sky_make(sky *sky, const scene_description *scene, const view_settings *view, const surroundings *surroundings,
              const trace_effort *effort)
{
    sky->surroundings = surroundings;
    sky->ray_count = effort->sky_rays;
    sky->key_ray_count = effort->key_rays;
    if (surroundings)
        make_outdoors(sky, scene, view);
    else
        make_room(sky, scene, view->dark_room ? &dark_room : &studio);
    spread_key_rays(sky);
    sky->mean = vec_all(0);
    for (uint32_t i = 0; i < MEAN_DIRECTIONS; i++)
        sky->mean = vec_add_scaled(sky->mean, sky_radiance(sky, on_sphere(i, MEAN_DIRECTIONS), SIGHT_THROUGH, 0),
                                   1.0f / MEAN_DIRECTIONS);
    sky->on_floor = vec_add_scaled(sky->on_floor, sky->key.color, sky->key.direction.y);
}
