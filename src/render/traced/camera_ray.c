#include "render/traced/camera_ray.h"

#include "render/traced/glow.h"
#include "render/traced/opaque.h"
#include "render/traced/tone_map.h"

#define BANDS 4
#define GLOSS_BLUR 0.012f /* radians */

/* Past this reflectance, which is jelly's, highlights grow this much more slowly, or they would burn out. */
#define GLOSS_KNEE 0.022f
#define GLOSS_SLOPE 0.3f

/* The lamps are blurred by this many times turn_across_pixel. */
#define GLOSS_FILTER 1.3f
#define MAX_TURN 0.3f /* radians */

/* Colours multiply, so a pile of jellies would be nearly black. Seen through one body, another is made this much
 * paler, and an opaque thing gets this much more light. */
#define BEHIND_PALENESS 0.12f
#define BEHIND_FILL 0.3f

typedef struct path {
    const lit_stage *lit;
    float phase;
    gel_vec3 radiance;
    bool entered, lost;
} path;

/* A ray, and how it shows the sky. */
typedef struct branch {
    light_ray ray;
    sky_sight sight;
    float blur;
    gel_vec3 gloss; /* the power with which it shows the lamps in full, if it meets nothing */
} branch;

static void add(path *path, gel_vec3 power, gel_vec3 radiance)
{
    path->radiance = vec_add(path->radiance, vec_multiply(power, radiance));
}

static gel_vec3 sky_ahead(const path *path, const branch *branch)
{
    return sky_radiance(&path->lit->stage->sky, branch->ray.direction, branch->sight, branch->blur);
}

/* A ray that is given up inside a body is taken to find the mean of the sky, through half that body's size. */
static void add_remainder(path *path, const branch *branch)
{
    const light_ray *ray = &branch->ray;
    const stage *stage = path->lit->stage;
    if (!ray->depth) {
        add(path, ray->power, sky_ahead(path, branch));
        return;
    }
    const winding *within = &ray->inside[ray->depth - 1];
    gel_vec3 tint = attenuation(within->absorption, within->optic->drawable->size / 2);
    add(path, ray->power, vec_multiply(tint, stage->sky.mean));
}

static void follow(path *path, branch *branch);

/* A white room mirrored in a body would wash its colour out, so only the lamps stay white. */
static gel_vec3 reflection_tint(gel_vec3 color)
{
    return vec_mix(vec_roots(color), vec_all(1), 0.2f);
}

/* The angle through which the normal turns across a pixel. Blurring the lamps by that much filters their edges, which
 * would otherwise take more samples than anything else. */
static float turn_across_pixel(const stage *stage, const light_ray *ray, const surface_point *point)
{
    const gel_vec3 *normals = point->optic->normals, *positions = point->optic->positions;
    float turn = 0, length = FLT_MIN;
    for (uint32_t k = 0; k < 3 && !optic_is_cap(point->optic, point->triangle); k++) {
        uint32_t from = point->corners[k], to = point->corners[(k + 1) % 3];
        turn += vec_distance_squared(normals[from], normals[to]);
        length += vec_distance_squared(positions[from], positions[to]);
    }
    float slant = max_f(fabsf(vec_dot(ray->direction, point->face_normal)), 0.3f);
    return min_f(sqrtf(turn / length) * ray->length * stage->pixel_angle / slant, MAX_TURN);
}

static void cross(path *path, const light_ray *ray, const surface_point *point, gel_vec3 color)
{
    ray_fork fork;
    transport_cross(&path->lit->stage->optics, ray, point, color, &fork);
    gel_vec3 skin = skin_tint(ray, &fork.transmitted, point);
    if (!transport_disperses(ray, point)) {
        fork.transmitted.power = vec_multiply(fork.transmitted.power, skin);
        follow(path, &(branch){fork.transmitted, SIGHT_THROUGH, .blur = GLOSS_BLUR});
    } else {
        spectral_band bands[BANDS];
        spectrum_split(bands, BANDS, path->phase);
        for (int i = 0; i < BANDS; i++) {
            light_ray band = light_ray_band(ray, &bands[i]);
            band.power = vec_multiply(band.power, skin);
            ray_fork own;
            transport_cross(&path->lit->stage->optics, &band, point, color, &own);
            follow(path, &(branch){own.transmitted, SIGHT_THROUGH, .blur = GLOSS_BLUR});
        }
    }
    branch reflected = {fork.reflected, ray->surfaces ? SIGHT_THROUGH : SIGHT_GLOSS, .blur = GLOSS_BLUR};
    if (!ray->surfaces) {
        reflected.blur += GLOSS_FILTER * turn_across_pixel(path->lit->stage, ray, point);
        reflected.gloss =
            vec_mix(vec_min(fork.reflected.power, vec_all(GLOSS_KNEE)), fork.reflected.power, GLOSS_SLOPE);
    }
    if (!ray->depth)
        reflected.ray.power = vec_multiply(reflected.ray.power, reflection_tint(color));
    follow(path, &reflected);
}

static void meet_translucent(path *path, light_ray *ray, const surface_point *point, const surface_paint *paint)
{
    float cloudiness = ray->depth ? 0 : paint->batch->cloudiness;
    path->entered = true;
    if (cloudiness > 0)
        add(path, vec_scale(ray->power, cloudiness), cloudy_shade(&path->lit->cache, point, paint));
    ray->power = vec_scale(ray->power, 1 - cloudiness);
    bool behind = ray->first_body && ray->first_body != point->optic;
    cross(path, ray, point, behind ? vec_mix(vec_roots(paint->color), vec_all(1), BEHIND_PALENESS) : paint->color);
}

static void meet_opaque(path *path, const light_ray *ray, const surface_point *point, const surface_paint *paint,
                        float footprint)
{
    opaque_light light = opaque_shade(&path->lit->cache, point, paint, ray->direction, footprint);
    float fill = ray->first_body ? BEHIND_FILL * path->lit->stage->sky.ambient : 0;
    add(path, ray->power, vec_add_scaled(light.radiance, paint->color, fill));
    const shading_params *shading = &paint->batch->shading;
    sky_sight sight = shading->features & FEATURE_FOIL ? SIGHT_MIRROR : ray->surfaces ? SIGHT_THROUGH : SIGHT_GLOSS;
    branch mirrored = {light_ray_mirrored(ray, point, paint->normal, light.mirror), sight,
                       .blur = max_f(0.25f * shading->roughness, 2 * GLOSS_BLUR)};
    if (sight == SIGHT_GLOSS) {
        mirrored.blur += GLOSS_FILTER * turn_across_pixel(path->lit->stage, ray, point);
        mirrored.gloss = mirrored.ray.power;
        mirrored.ray.power = vec_multiply(mirrored.ray.power, reflection_tint(paint->color));
    }
    follow(path, &mirrored);
}

static float footprint_of(const stage *stage, const light_ray *ray)
{
    return ray->length * stage->pixel_angle * (ray->surfaces ? 3 : 1);
}

/* Gives the fraction of the ray that goes straight on. */
static float meet(path *path, light_ray ray, const surface_point *point)
{
    const stage *stage = path->lit->stage;
    float footprint = footprint_of(stage, &ray);
    surface_paint paint = paintwork_at(stage_paintwork(stage, point), point, ray.direction, footprint);
    ray.power = vec_scale(ray.power, paint.opacity);
    if (paint.opacity > 0 && point->optic->translucent)
        meet_translucent(path, &ray, point, &paint);
    else if (paint.opacity > 0)
        meet_opaque(path, &ray, point, &paint, footprint);
    return ray.veils < MAX_VEILS ? 1 - paint.opacity : 0;
}

static landing fly(path *path, light_ray *ray, surface_point *point)
{
    light_ray from = *ray;
    landing landed = transport_fly(&path->lit->stage->optics, ray, point, NULL);
    path->lost |= ray->lost;
    if (ray->depth)
        path->radiance = vec_add(path->radiance, glow_along(path->lit->stage, path->lit->glows, &from, ray));
    return landed;
}

static void follow(path *path, branch *branch)
{
    const trace_effort *effort = path->lit->stage->effort;
    light_ray *ray = &branch->ray;
    while (vec_peak(ray->power) > 0) {
        if (ray->surfaces > effort->max_surfaces ||
            (ray->surfaces > 1 && light_ray_strength(ray) < effort->min_power)) {
            add_remainder(path, branch);
            return;
        }
        surface_point point;
        landing landed = fly(path, ray, &point);
        if (landed != LANDING_SURFACE) {
            gel_vec3 sky = sky_ahead(path, branch);
            if (landed == LANDING_NONE && !vec_is_zero(branch->gloss))
                add(path, branch->gloss, sky_lamps(&path->lit->stage->sky, ray->direction, branch->blur));
            add(path, ray->power, landed == LANDING_FLOOR ? ground_radiance(&path->lit->ground, ray, sky) : sky);
            return;
        }
        *ray = light_ray_past(ray, &point, meet(path, *ray, &point));
    }
}

/* What is left of the ray once it has passed every see-through face shows the ground, which is not tone mapped. */
ray_sample camera_ray_trace(const lit_stage *lit, gel_vec3 origin, gel_vec3 direction, float phase)
{
    path path = {lit, .phase = phase};
    light_ray ray = lit->at_eye;
    ray.origin = origin;
    ray.direction = direction;
    surface_point point;
    landing landed = LANDING_NONE;
    while (vec_peak(ray.power) > 0 && (landed = fly(&path, &ray, &point)) == LANDING_SURFACE)
        ray = light_ray_past(&ray, &point, meet(&path, ray, &point));
    float left = vec_peak(ray.power);
    gel_vec4 behind = left > 0 ? ground_seen(&lit->ground, &ray, landed == LANDING_FLOOR) : (gel_vec4){0};
    gel_vec3 color = vec_multiply(ray.power, vec_narrow(behind));
    if (left < 1)
        color = vec_add_scaled(color, tone_map(vec_scale(path.radiance, 1 / (1 - left))), 1 - left);
    return (ray_sample){{color.x, color.y, color.z, 1 - left + left * behind.w},
                        ray.veils || lit->at_eye.depth,
                        path.entered,
                        path.lost};
}
