/* The reflectances are those of shaders/faces.glsl and finishes.glsl, under light that has been traced. */
#include "render/traced/opaque.h"

#include "base/matrix.h"
#include "render/scene/color.h"

/* A surface under its lights. */
typedef struct lit_point {
    const stage *stage;
    const shading_params *shading;
    gel_vec3 color, normal, direction;
    float grazing;    /* 1 less the cosine between the ray and the normal */
    gel_vec3 key;     /* the key's colour, less its shadow */
    gel_vec3 diffuse; /* all irradiance */
    float openness;
} lit_point;

static lit_point light_point(const light_cache *cache, const surface_point *point, const surface_paint *paint,
                             gel_vec3 direction, float footprint)
{
    const sky *sky = &cache->stage->sky;
    key_light key = light_cache_key(cache, point, 1, footprint);
    sky_light ambient = light_cache_sky(cache, point, footprint);
    lit_point lit = {cache->stage,
                     &paint->batch->shading,
                     paint->color,
                     paint->normal,
                     direction,
                     1 - saturate(fabsf(vec_dot(paint->normal, direction))),
                     vec_multiply(key.visibility, sky->key.color),
                     .openness = ambient.openness};
    lit.diffuse = vec_add_scaled(vec_add(ambient.irradiance, key.caustic), lit.key,
                                 saturate(vec_dot(paint->normal, sky->key.direction)));
    return lit;
}

/* Schlick's approximation, with a weaker rise at grazing angles. */
static float fresnel(float grazing)
{
    return 0.03f + 0.55f * grazing * grazing * grazing * grazing * grazing;
}

/* A GGX distribution, not normalised, times the cosine to the light. */
static float highlight(const lit_point *lit, gel_vec3 light)
{
    float aligned = saturate(vec_dot(lit->normal, vec_unit(vec_sub(light, lit->direction))));
    float square = lit->shading->roughness * lit->shading->roughness, width = aligned * aligned * (square - 1) + 1;
    return square / (width * width) * saturate(vec_dot(lit->normal, light));
}

static gel_vec3 rig_light(const stage *stage, gel_vec3 direction)
{
    return rig_to_world(direction, stage->description->projection.right);
}

/* A sheet is lit through from behind, with the shadows that fall there. A closed wall is given a glow instead. */
static gel_vec3 backlight(const light_cache *cache, const surface_point *point, const lit_point *lit, float footprint)
{
    const sky *sky = &cache->stage->sky;
    float toward_key = vec_dot(lit->normal, sky->key.direction), transmission = lit->shading->transmission;
    gel_vec3 glow = vec_scale(sky->key.color, 0.6f * transmission * saturate(0.45f - 0.55f * toward_key));
    if (point->optic->drawable->mesh->source->closed || transmission == 0)
        return vec_scale(glow, 0.3f + 0.7f * lit->openness);
    glow = vec_scale(glow, 0.4f * lit->openness);
    if (toward_key >= 0)
        return glow;
    gel_vec3 behind = vec_multiply(light_cache_key(cache, point, -1, footprint).visibility, sky->key.color);
    return vec_add_scaled(glow, behind, -1.4f * transmission * toward_key);
}

static opaque_light plain(const lit_point *lit, gel_vec3 from_behind)
{
    const shading_params *shading = lit->shading;
    const stage *stage = lit->stage;
    const light_rig *rig = &stage->description->lights;
    /* A thin wall is paler where it is seen square on, and deeper along its edge. */
    gel_vec3 color = lit->color, thinned = vec_mix(vec_add_scaled(vec_all(0.025f), color, 1.08f),
                                                   vec_scale(vec_multiply(color, color), 0.7f), lit->grazing);
    color = vec_mix(color, thinned, 1.6f * shading->transmission * shading->transmission);
    gel_vec3 radiance = vec_multiply(color, vec_add(lit->diffuse, vec_multiply(color, from_behind)));
    radiance =
        vec_add_scaled(radiance, lit->key, 0.024f * shading->specular * highlight(lit, stage->sky.key.direction));
    float open = lit->openness * stage->sky.ambient;
    float others = highlight(lit, rig_light(stage, rig->rim.direction)) +
                   0.5f * highlight(lit, rig_light(stage, rig->fill.direction));
    radiance = vec_add(radiance, vec_all(0.008f * shading->specular * others * open));
    radiance = vec_add_scaled(radiance, vec_add(color, vec_all(0.3f)),
                              shading->sheen * lit->grazing * lit->grazing * lit->grazing * lit->grazing * open);
    return (opaque_light){
        radiance, vec_all(shading->features & FEATURE_CLEARCOAT ? shading->clearcoat * fresnel(lit->grazing) : 0)};
}

/* An anisotropic GGX distribution that peaks at 1. `frame` is the thread, the way across it, and the normal. */
static float lustre(const lit_point *lit, gel_matrix frame, gel_vec3 light)
{
    gel_vec3 halfway = vec_unit(vec_sub(light, lit->direction));
    float roughness = lit->shading->roughness;
    halfway = vec(vec_dot(halfway, frame.x) / roughness, vec_dot(halfway, frame.y) / (SILK_ANISOTROPY * roughness),
                  vec_dot(halfway, frame.z));
    float spread = max_f(vec_dot(halfway, halfway), 0.1f);
    return saturate(0.25f + 1.5f * vec_dot(frame.z, light)) / (spread * spread);
}

static opaque_light silk(const lit_point *lit, gel_vec3 tangent, gel_vec3 from_behind)
{
    const stage *stage = lit->stage;
    const light_rig *rig = &stage->description->lights;
    gel_vec3 across = vec_cross(lit->normal, tangent), dye = lit->color;
    float ordered = ease(2 * vec_length(across)), open = lit->openness * stage->sky.ambient;
    across = vec_is_zero(across) ? vec_perpendicular(lit->normal) : vec_unit(across);
    gel_matrix frame = {vec_cross(across, lit->normal), across, lit->normal};
    float shine = 0.8f * lustre(lit, frame, rig_light(stage, rig->main_softbox.direction)) +
                  0.55f * lustre(lit, frame, rig_light(stage, vec(0.83f, 0.46f, 0.31f))) +
                  0.45f * lustre(lit, frame, rig_light(stage, rig->rim.direction));
    shine = shine * open + 1.25f * lustre(lit, frame, stage->sky.key.direction) * color_luma(lit->key);
    shine *= lit->shading->specular * (1 + ordered) / 2;
    gel_vec3 deep = vec_multiply(dye, vec_mix(vec_all(1), vec_scale(dye, 1 / (vec_peak(dye) + 1e-4f)), 0.4f));
    gel_vec3 glow = vec_mix(dye, vec_roots(dye), 0.4f);
    gel_vec3 radiance = vec_scale(vec_multiply(deep, vec_add(lit->diffuse, from_behind)), 0.58f);
    radiance =
        vec_add_scaled(radiance, glow, shine + lit->shading->sheen * lit->grazing * lit->grazing * lit->grazing * open);
    return (opaque_light){
        .radiance = vec_add_scaled(vec_all(0.11f * shine * shine), radiance, 1 / (1 + 0.55f * color_luma(dye)))};
}

static opaque_light foil(const lit_point *lit)
{
    return (opaque_light){vec_scale(vec_multiply(lit->color, lit->diffuse), 0.1f),
                          vec_scale(vec_mix(lit->color, vec_all(1), 0.015f + 0.35f * fresnel(lit->grazing)), 0.9f)};
}

opaque_light opaque_shade(const light_cache *cache, const surface_point *point, const surface_paint *paint,
                          gel_vec3 direction, float footprint)
{
    lit_point lit = light_point(cache, point, paint, direction, footprint);
    if (lit.shading->features & FEATURE_FOIL)
        return foil(&lit);
    gel_vec3 from_behind = backlight(cache, point, &lit, footprint);
    return lit.shading->features & FEATURE_SILK ? silk(&lit, paint->tangent, from_behind) : plain(&lit, from_behind);
}

/* Light spreads under the surface of jelly, so its shadows are not looked for. */
gel_vec3 cloudy_shade(const light_cache *cache, const surface_point *point, const surface_paint *paint)
{
    const sky *sky = &cache->stage->sky;
    float wrapped = saturate(0.45f + 0.55f * vec_dot(point->normal, sky->key.direction));
    gel_vec3 light =
        vec_add_scaled(vec_all((0.52f + 0.08f * point->normal.y) * sky->ambient), sky->key.color, 0.62f * wrapped);
    return vec_multiply(paint->color, light);
}
