#include "render/traced/gather.h"

#include "base/vector.h"
#include "render/scene/color.h"

/* A shadow's inside and outside are told by the middle of the lamp and this many rays near its rim. */
#define RIM_PROBES 8

/* A wall that lets this much light through, as latex does, throws a tinted shadow. */
#define MIN_TINTING_TRANSMISSION 0.5f

/* Light that is scattered many times in a body, or is trapped for longer than photons are followed, still comes out. It
 * is added to the shadow as this fraction of the key, and less in a dark room, where it would dull the caustics. */
#define JELLY_LEAK 0.55f
#define GLASS_LEAK 0.2f

/* A translucent sheet bends no light, so it needs no photons. It reflects the rest of this. */
#define SHEET_CLARITY 0.88f

/* A pale floor that bounced all its light would leave bodies with no shading. */
#define FLOOR_BOUNCE 0.42f

/* Of the sky's light, what jelly passes on, before its colour. */
#define JELLY_CLARITY 0.8f

/* The fraction of the key light that a face lets straight through, before its colour. */
static float leak_of(const sky *sky, const optic *optic)
{
    const shading_params *shading = optic->drawable->shading;
    if (optic->translucent)
        return (shading->features & FEATURE_GLASS ? GLASS_LEAK : JELLY_LEAK) * sky->ambient;
    return shading->transmission > MIN_TINTING_TRANSMISSION ? shading->transmission : 0;
}

static gel_vec3 transmittance(const stage *stage, gel_vec3 origin, gel_vec3 direction)
{
    const optic_scene *optics = &stage->optics;
    gel_vec3 passed = vec_all(1);
    const optic *last_solid = NULL; /* is counted once, however many of its faces lie in the way */
    ray_hit hit;
    for (int i = 0; i < MAX_VEILS && vec_peak(passed) > 0.01f; i++) {
        if (!optics->cast(optics->caster, origin, direction, FLT_MAX, &hit))
            return passed;
        const optic *optic = &optics->optics[hit.optic];
        const paintwork *paintwork = &stage->paintworks[hit.optic];
        float leak = leak_of(&stage->sky, optic);
        if (!paintwork->see_through && leak == 0)
            break;
        surface_point point = surface_point_at(optics, &hit, direction);
        float opacity = paintwork->see_through ? paintwork_at(paintwork, &point, direction, FLT_MAX).opacity : 1;
        bool sheet = optic_is_thin(optic, hit.triangle);
        gel_vec3 color = paintwork_mean_color(paintwork, &point), tint = sheet ? sheet_tint(color) : vec_roots(color);
        leak = sheet ? SHEET_CLARITY : leak;
        if (sheet || optic != last_solid)
            passed = vec_multiply(passed, vec_add_scaled(vec_all(1 - opacity), tint, opacity * leak));
        last_solid = optic->translucent && !sheet && opacity == 1 ? optic : NULL;
        if (last_solid && optics->count == 1)
            return passed;
        origin = surface_point_off(&point, -1);
    }
    return vec_all(0);
}

gel_vec3 gather_key(const stage *stage, gel_vec3 origin)
{
    const sky *sky = &stage->sky;
    uint32_t count = sky->key_ray_count;
    gel_vec3 middle = transmittance(stage, origin, sky->key_rays[0]), sum = middle;
    bool even = true;
    for (uint32_t i = count - 1; i > 0; i--) {
        if (even && i + RIM_PROBES + 1 == count)
            return middle;
        gel_vec3 passed = transmittance(stage, origin, sky->key_rays[i]);
        even = even && vec_distance_squared(passed, middle) == 0;
        sum = vec_add(sum, passed);
    }
    return vec_scale(sum, 1 / (float)count);
}

/* What a surface sends back along a ray. Its own shadows are not looked for, so it is taken as half lit. */
static gel_vec3 from_surface(const stage *stage, const surface_point *point, const directional_light *ray)
{
    const sky *sky = &stage->sky;
    gel_vec3 color = paintwork_mean_color(stage_paintwork(stage, point), point);
    if (point->optic->translucent)
        return vec_scale(vec_multiply(ray->color, vec_roots(color)), JELLY_CLARITY);
    gel_vec3 lit = vec_add_scaled(vec_all(0.26f * sky->ambient), sky->key.color,
                                  0.4f * max_f(vec_dot(point->normal, sky->key.direction), 0));
    return vec_scale(vec_multiply(color, lit), 4 / (float)sky->ray_count);
}

/* Finds the first face that is mostly opaque. */
static bool find_blocker(const stage *stage, gel_vec3 origin, gel_vec3 direction, surface_point *point)
{
    const optic_scene *optics = &stage->optics;
    ray_hit hit;
    for (int i = 0; i < MAX_VEILS; i++) {
        float reach = optics->floor && direction.y < 0 ? max_f(origin.y, 0) / -direction.y : FLT_MAX;
        if (!optics->cast(optics->caster, origin, direction, reach, &hit))
            return false;
        *point = surface_point_at(optics, &hit, direction);
        const paintwork *paintwork = &stage->paintworks[hit.optic];
        if (!paintwork->see_through || paintwork_at(paintwork, point, direction, FLT_MAX).opacity > 0.5f)
            break;
        origin = surface_point_off(point, -1);
    }
    return true;
}

sky_light gather_sky(const stage *stage, gel_vec3 origin, gel_vec3 normal, floor_lighting_fn *floor, const void *data)
{
    const sky *sky = &stage->sky;
    gel_vec3 bounce = vec_scale(srgb_to_linear(stage->description->environment.floor_color),
                                4 * FLOOR_BOUNCE / (float)sky->ray_count);
    sky_light sum = {0};
    float all = FLT_MIN;
    for (const directional_light *ray = sky->rays; ray < sky->rays + sky->ray_count; ray++) {
        float cosine = vec_dot(ray->direction, normal);
        if (cosine <= 0)
            continue;
        surface_point point;
        gel_vec3 light = ray->color;
        bool blocked = find_blocker(stage, origin, ray->direction, &point);
        if (blocked) {
            light = from_surface(stage, &point, ray);
        } else if (stage->optics.floor && ray->direction.y < 0) {
            float distance = max_f(origin.y, 0) / -ray->direction.y;
            light = vec_multiply(bounce, floor(data, vec_add_scaled(origin, ray->direction, distance), distance));
        }
        sum.irradiance = vec_add_scaled(sum.irradiance, light, cosine);
        sum.openness += blocked ? 0 : cosine;
        all += cosine;
    }
    sum.openness /= all;
    return sum;
}
