#include "render/traced/ground.h"

#include "base/matrix.h"
#include "render/scene/color.h"
#include "render/traced/tone_map.h"

/* A coloured shadow glows more the stronger its colour is, up to this strength. */
#define SHADOW_GLOW 0.4f

/* A caustic that is too bright to show keeps its hue, and is half way to white at this much too bright. */
#define WHITE_CAUSTIC 9.0f

/* A ray that has been bent finds the floor this many times more coarsely lit, and its lines this much bolder. */
#define INDIRECT_FOOTPRINT 1.5f
#define INDIRECT_LINE_WIDTH 1.5f
#define MAX_INDIRECT_EXCESS 3.0f /* and its caustics level off at this many times the open floor */

/* A weaker ray than this finds it more coarsely lit still, in proportion. */
#define FULL_DETAIL_STRENGTH 0.3f
#define MAX_COARSENESS 16.0f

/* Jelly lightens a darker floor than this, by up to this factor, so that it keeps its colour on one. */
#define MIN_FLOOR_IN_JELLY 0.35f
#define MAX_JELLY_GAIN 5.0f

ground ground_make(const light_cache *cache, const view_settings *view)
{
    const stage *stage = cache->stage;
    const environment *environment = &stage->description->environment;
    ground made = {cache, srgb_to_linear(environment->backdrop_color), srgb_to_linear(environment->floor_color),
                   srgb_to_linear(environment->grid_color),
                   stage->sky.surroundings && view->backdrop != BACKDROP_COLOR};
    if (made.shows_panorama) {
        made.pool = vec_multiply(made.pool, vec_scale(stage->sky.on_floor, 0.8f));
        made.grid = vec_multiply(made.grid, vec_scale(stage->sky.on_floor, 0.8f));
    }
    return made;
}

/* How much of the floor shows at a point: it fades to nothing a few radii out. */
static float presence(const projection *projection, gel_vec3 point)
{
    gel_vec3 offset = vec_scale(vec_sub(point, projection->target), 1 / (FLOOR_FADE_RADII * projection->radius));
    float near = max_f(1 - offset.x * offset.x - offset.z * offset.z, 0);
    return near * near * near * near;
}

/* Box-filtered, with all lengths in squares. */
static float line_cover(float place, float footprint, float half_width)
{
    float away = fabsf(place - floorf(place + 0.5f)), soft = max_f(footprint, 1e-4f);
    float cover = max_f(min_f(away + soft / 2, half_width) - max_f(away - soft / 2, -half_width), 0) / soft;
    return cover + (2 * half_width - cover) * clamp(3 * soft - 1, 0, 1);
}

static float grid_lines(const environment *environment, const light_ray *ray, float footprint)
{
    gel_vec3 heading = vec_unit(vec(fabsf(ray->direction.x), 0, fabsf(ray->direction.z)));
    float frequency = environment->grid_frequency, stretch = 1 / max_f(-ray->direction.y, 1e-3f);
    float half_width = GRID_LINE_HALF_WIDTH * (ray->surfaces ? INDIRECT_LINE_WIDTH : 1);
    footprint *= frequency;
    return max_f(
        line_cover(ray->origin.x * frequency, footprint * max_f(heading.z + heading.x * stretch, 1), half_width),
        line_cover(ray->origin.z * frequency, footprint * max_f(heading.x + heading.z * stretch, 1), half_width));
}

/* As in shaders/floor.glsl. A panorama is not shaded, so shadows fade out with the floor. */
static gel_vec3 floor_color(const ground *ground, const light_ray *ray, gel_vec3 beyond, float footprint)
{
    const scene_description *scene = ground->cache->stage->description;
    const environment *environment = &scene->environment;
    const projection *projection = &scene->projection;
    float fade = presence(projection, ray->origin), shaded = ground->shows_panorama ? min_f(8 * fade, 1) : 1;
    gel_vec3 albedo = vec_mix(beyond, ground->pool, ground->shows_panorama ? ease(2 * fade) : fade);
    if (environment->spread > 0) {
        gel_vec3 back = vec_cross(projection->right, vec(0, 1, 0));
        float behind = vec_dot(vec_sub(projection->target, ray->origin), back) / projection->radius;
        float before_horizon = 1 - ease((behind - 1.5f) / 2.1f);
        gel_vec3 root =
            vec_mix(vec_roots(beyond), vec_roots(vec_scale(ground->pool, 0.85f + 0.15f * fade)), before_horizon);
        albedo = vec_mix(albedo, vec_multiply(root, root), environment->spread);
        shaded -= environment->spread * (1 - before_horizon);
    }
    if (environment->has_grid && !environment->transparent && fade > 0)
        albedo = vec_mix(albedo, ground->grid, grid_lines(environment, ray, footprint) * fade * fade);
    gel_vec3 lighting = vec_mix(vec_all(1), light_cache_floor(ground->cache, ray->origin, footprint), shaded);
    if (ray->surfaces) /* a lens would magnify the caustic under it into a glare */
        lighting = vec_scale(lighting, 1 / (1 + max_f(vec_peak(lighting) - 1, 0) / MAX_INDIRECT_EXCESS));
    /* A dark floor would hide a jelly's coloured light, and a white one would leave it dull, so it is made to glow. */
    gel_vec3 colored = vec_sub(lighting, vec_all(min_f(lighting.x, min_f(lighting.y, lighting.z))));
    float pool = vec_peak(ground->pool), on_white = ray->surfaces ? 0 : pool * min_f(vec_peak(colored), SHADOW_GLOW);
    return vec_add_scaled(vec_multiply(albedo, lighting), colored, max_f(0.2f - 0.5f * pool, 2 * on_white));
}

/* So that over white, shadows look as they do on the floor. */
static gel_vec4 shadow_only(gel_vec3 lighting)
{
    gel_vec3 shown = linear_to_srgb(vec_min(lighting, vec_all(1)));
    float darkest = min_f(shown.x, min_f(shown.y, shown.z)), alpha = max_f(1 - darkest, 1e-6f);
    gel_vec3 color = vec_scale(srgb_to_linear(vec_scale(vec_sub(shown, vec_all(darkest)), 1 / alpha)), alpha);
    return (gel_vec4){color.x, color.y, color.z, alpha};
}

gel_vec4 ground_seen(const ground *ground, const light_ray *ray, bool on_floor)
{
    const stage *stage = ground->cache->stage;
    float footprint = ray->length * stage->pixel_angle;
    if (stage->description->environment.transparent)
        return on_floor ? shadow_only(light_cache_floor(ground->cache, ray->origin, footprint)) : (gel_vec4){0};
    gel_vec3 color =
        ground->shows_panorama ? tone_map(sky_radiance(&stage->sky, ray->direction, SIGHT_GLOSS, 0)) : ground->backdrop;
    if (on_floor)
        color = floor_color(ground, ray, color, footprint);
    float peak = vec_peak(color);
    if (peak > 1)
        color = vec_mix(vec_scale(color, 1 / peak), vec_all(1), (peak - 1) / (peak - 1 + WHITE_CAUSTIC));
    return (gel_vec4){color.x, color.y, color.z, 1};
}

gel_vec3 ground_radiance(const ground *ground, const light_ray *ray, gel_vec3 beyond)
{
    const stage *stage = ground->cache->stage;
    float flagging = sky_flagging(&stage->sky, ray->direction);
    float coarseness = clamp(FULL_DETAIL_STRENGTH / (flagging * light_ray_strength(ray)), 1, MAX_COARSENESS);
    gel_vec3 color =
        floor_color(ground, ray, beyond, coarseness * INDIRECT_FOOTPRINT * ray->length * stage->pixel_angle);
    bool in_jelly = ray->first_body && !(ray->first_body->drawable->shading->features & FEATURE_GLASS);
    float gain = in_jelly ? clamp(MIN_FLOOR_IN_JELLY / vec_peak(ground->pool), 1, MAX_JELLY_GAIN) : 1;
    return vec_scale(color, flagging * gain);
}
