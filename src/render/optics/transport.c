#include "render/optics/transport.h"

#include <string.h>

#include "base/vector.h"
#include "render/scene/color.h"

#define SHEET_DEPTH 0.35f /* a sheet absorbs as much as this many colour depths */
#define DARKEST_COLOR 0.004f

/* Jelly is wet, so a gap of less than this fraction of its size holds no air, which would mirror the light back. */
#define WET_GAP 0.008f

/* The least cosine between a ray and the face that it leaves, or the normal that it meets. */
#define MIN_COSINE 0.01f

/* One cast serves for several Verlet steps, until they stray from their chord by this fraction of a step. */
#define MAX_SAG 0.02f
#define MAX_CHORD_STEPS 8
#define MAX_CHORDS 2000
#define OBSERVED_STEP 0.01f /* in sizes of the body */

/* Compression turns a ray by a few degrees at most, which cannot be seen in one that has met more surfaces than this.
 */
#define MAX_BENT_SURFACES 2

#define MAX_START_CROSSINGS 256

surface_point surface_point_at(const optic_scene *scene, const ray_hit *hit, gel_vec3 direction)
{
    const optic *optic = &scene->optics[hit->optic];
    const uint32_t *corners = &optic->indices[(size_t)3 * hit->triangle];
    gel_vec3 a = optic->positions[corners[0]];
    gel_vec3 ab = vec_sub(optic->positions[corners[1]], a), ac = vec_sub(optic->positions[corners[2]], a);
    gel_vec3 face = vec_unit(vec_cross(ab, ac)), smooth = vec_scale(optic->normals[corners[0]], 1 - hit->u - hit->v);
    smooth =
        vec_add_scaled(vec_add_scaled(smooth, optic->normals[corners[1]], hit->u), optic->normals[corners[2]], hit->v);
    if (vec_is_zero(face))
        face = vec_scale(direction, -1);
    smooth = optic_is_cap(optic, hit->triangle) || !(vec_dot(smooth, face) > MIN_COSINE) ? face : vec_unit(smooth);
    float side = vec_dot(face, direction) < 0 ? 1 : -1;
    return (surface_point){optic,
                           hit->triangle,
                           corners,
                           vec(1 - hit->u - hit->v, hit->u, hit->v),
                           vec_add(a, vec_add_scaled(vec_scale(ab, hit->u), ac, hit->v)),
                           vec_scale(face, side),
                           vec_scale(smooth, side),
                           side > 0};
}

gel_vec3 surface_point_off(const surface_point *point, float side)
{
    return vec_add_scaled(point->position, point->face_normal, side * point->optic->clearance);
}

float light_ray_strength(const light_ray *ray)
{
    return vec_peak(ray->power) / (ray->share > 0 ? ray->share : 1);
}

light_ray light_ray_band(const light_ray *ray, const spectral_band *band)
{
    light_ray part = *ray;
    part.power = vec_multiply(ray->power, band->color);
    part.shift = band->shift;
    part.share = vec_peak(band->color);
    return part;
}

light_ray light_ray_past(const light_ray *ray, const surface_point *point, float fraction)
{
    light_ray part = *ray;
    part.origin = surface_point_off(point, -1);
    part.power = vec_scale(ray->power, fraction);
    part.veils++;
    return part;
}

/* ---- What a ray is inside ---- */

/* In e-foldings for each colour depth. */
static gel_vec3 absorbance_of(gel_vec3 color)
{
    color = vec_max(color, vec_all(DARKEST_COLOR));
    return vec(-logf(color.x), -logf(color.y), -logf(color.z));
}

gel_vec3 attenuation(gel_vec3 absorption, float distance)
{
    return vec(expf(-absorption.x * distance), expf(-absorption.y * distance), expf(-absorption.z * distance));
}

gel_vec3 sheet_tint(gel_vec3 color)
{
    return attenuation(absorbance_of(color), SHEET_DEPTH);
}

static void wind(light_ray *ray, const optic *optic, int turn, gel_vec3 color)
{
    uint32_t at = 0;
    while (at < ray->depth && ray->inside[at].optic != optic)
        at++;
    if (at < ray->depth) {
        ray->inside[at].count += turn;
        if (ray->inside[at].count == 0)
            memmove(&ray->inside[at], &ray->inside[at + 1], (--ray->depth - at) * sizeof *ray->inside);
        return;
    }
    const drawable *drawable = optic->drawable;
    float depth =
        (drawable->shading->features & FEATURE_GLASS ? GLASS_COLOR_DEPTH : JELLY_COLOR_DEPTH) * drawable->size;
    ray->depth += ray->depth < MAX_NESTED_BODIES;
    ray->inside[ray->depth - 1] = (winding){optic, turn, vec_scale(absorbance_of(color), 1 / depth)};
}

static const optic *surrounding(const light_ray *ray)
{
    return ray->depth ? ray->inside[ray->depth - 1].optic : NULL;
}

/* Each face on the way out undoes a crossing. */
void transport_start(const optic_scene *scene, light_ray *ray)
{
    gel_vec3 origin = ray->origin;
    ray_hit hit;
    for (int i = 0; i < MAX_START_CROSSINGS && box_holds(scene->bounds, ray->origin) &&
                    scene->cast(scene->caster, origin, ray->direction, FLT_MAX, &hit);
         i++) {
        surface_point point = surface_point_at(scene, &hit, ray->direction);
        const optic *optic = point.optic;
        if (optic->translucent && !optic_is_thin(optic, hit.triangle) && box_holds(optic->bounds, ray->origin))
            wind(ray, optic, point.front ? -1 : 1, srgb_to_linear(optic->drawable->mean_color));
        origin = surface_point_off(&point, -1);
    }
}

/* ---- Flight ---- */

static void advance(light_ray *ray, gel_vec3 to, float distance)
{
    if (ray->depth)
        ray->power = vec_multiply(ray->power, attenuation(ray->inside[ray->depth - 1].absorption, distance));
    ray->origin = to;
    ray->length += distance;
}

/* Looks along a straight line, and gives how far it is to the landing. */
static landing look(const optic_scene *scene, const light_ray *ray, gel_vec3 direction, float *reach,
                    surface_point *point)
{
    landing found = LANDING_NONE;
    /* A body can press a little into the floor. */
    if (scene->floor && direction.y < 0 && (ray->origin.y > 0 || ray->surfaces) &&
        ray->origin.y < *reach * -direction.y) {
        *reach = max_f(ray->origin.y, 0) / -direction.y;
        point->position = vec_add_scaled(ray->origin, direction, *reach);
        point->position.y = 0;
        found = LANDING_FLOOR;
    }
    ray_hit hit;
    if (!scene->cast(scene->caster, ray->origin, direction, *reach, &hit))
        return found;
    *reach = hit.distance;
    *point = surface_point_at(scene, &hit, direction);
    return LANDING_SURFACE;
}

/* Takes Verlet steps for as long as they keep near one chord. Gives their count, and the velocity after each. */
static uint32_t step_chord(const gel_medium *medium, gel_light_particle *particle, float step, uint32_t most,
                           gel_box bounds, gel_vec3 velocities[MAX_CHORD_STEPS + 1])
{
    uint32_t count = 0;
    velocities[0] = particle->velocity;
    do {
        gel_step_light(medium, particle, 1, step);
        velocities[++count] = particle->velocity;
    } while (count < most && box_holds(bounds, particle->position) &&
             vec_distance(particle->velocity, velocities[0]) * (float)(count + 1) < 8 * MAX_SAG);
    return count;
}

static landing fly_curved(const optic_scene *scene, const optic *optic, light_ray *ray, surface_point *point,
                          const step_observer *observer)
{
    tuned_medium tuned = {&optic->medium, ray->shift};
    gel_medium medium = {medium_sample, &tuned};
    gel_light_particle particle = gel_launch_light(&medium, ray->origin, ray->direction);
    float step = observer ? OBSERVED_STEP * optic->drawable->size : optic->medium.step;
    gel_box bounds = box_widen(optic->bounds, step);
    for (int i = 0; i < MAX_CHORDS && box_holds(bounds, ray->origin); i++) {
        gel_vec3 velocities[MAX_CHORD_STEPS + 1];
        uint32_t count =
            step_chord(&medium, &particle, step, observer ? 1 : MAX_CHORD_STEPS, optic->bounds, velocities);
        gel_vec3 chord = vec_sub(particle.position, ray->origin);
        float length = vec_length(chord), reach = length + optic->clearance; /* so that chords leave no gap */
        if (!(length > 0))
            break;
        chord = vec_scale(chord, 1 / length);
        landing landed = look(scene, ray, chord, &reach, point);
        if (landed != LANDING_NONE) {
            float steps = min_f(reach / length, 0.9999f) * (float)count;
            const gel_vec3 *pair = &velocities[(uint32_t)steps];
            ray->direction = vec_unit(vec_mix(pair[0], pair[1], steps - floorf(steps)));
            advance(ray, point->position, reach);
            return landed;
        }
        ray->direction = vec_unit(particle.velocity);
        advance(ray, particle.position, length);
        if (observer)
            observer->stepped(observer->user, ray);
    }
    return LANDING_NONE;
}

static landing fly_straight(const optic_scene *scene, const optic *within, light_ray *ray, surface_point *point)
{
    float reach = within ? 2 * box_longest(within->bounds) : FLT_MAX;
    landing landed = look(scene, ray, ray->direction, &reach, point);
    if (landed == LANDING_NONE)
        return landed;
    if (within && !box_holds(box_widen(within->bounds, WET_GAP * within->drawable->size), point->position))
        return LANDING_NONE;
    if (landed == LANDING_SURFACE && reach > 8 * WET_GAP * point->optic->drawable->size)
        ray->film = 0;
    advance(ray, point->position, reach);
    return landed;
}

landing transport_fly(const optic_scene *scene, light_ray *ray, surface_point *point, const step_observer *observer)
{
    for (;; ray->depth--, ray->lost = true) {
        const optic *within = surrounding(ray);
        bool curves = within && within->medium.grid.nodes &&
                      (observer || within->medium.graded || ray->surfaces <= MAX_BENT_SURFACES);
        landing landed =
            curves ? fly_curved(scene, within, ray, point, observer) : fly_straight(scene, within, ray, point);
        if (landed != LANDING_NONE || !within)
            return landed;
    }
}

/* ---- Crossing a surface ---- */

static float index_of(const optic *optic, float shift, gel_vec3 point)
{
    return optic ? sqrtf(medium_sample(&(tuned_medium){&optic->medium, shift}, point).square) : 1;
}

/* Smooth normals can send a ray to the wrong side of the true face, and then it is pushed back across. */
static gel_vec3 keep_above(gel_vec3 direction, gel_vec3 normal)
{
    float cosine = vec_dot(direction, normal);
    return cosine >= MIN_COSINE ? direction : vec_unit(vec_add_scaled(direction, normal, MIN_COSINE - cosine));
}

light_ray light_ray_mirrored(const light_ray *ray, const surface_point *point, gel_vec3 normal, gel_vec3 reflectance)
{
    light_ray part = *ray;
    part.origin = surface_point_off(point, 1);
    part.direction =
        keep_above(vec_add_scaled(ray->direction, normal, -2 * vec_dot(ray->direction, normal)), point->face_normal);
    part.power = vec_multiply(ray->power, reflectance);
    part.film = 0;
    part.surfaces++;
    return part;
}

static bool is_wetted(const optic_scene *scene, const surface_point *leaving)
{
    float gap = WET_GAP * leaving->optic->drawable->size;
    gel_vec3 outward = vec_scale(leaving->face_normal, -1);
    if (scene->floor && leaving->position.y < gap * -outward.y)
        return true;
    ray_hit hit;
    return scene->count > 1 && scene->cast(scene->caster, surface_point_off(leaving, -1), outward, gap, &hit) &&
           &scene->optics[hit.optic] != leaving->optic;
}

/* Light goes straight through a sheet, and both its faces reflect. */
static gel_interface cross_sheet(const light_ray *ray, const surface_point *point, gel_vec3 normal)
{
    gel_interface crossed = gel_cross_interface(ray->direction, normal, 1, point->optic->drawable->refraction.index);
    crossed.reflectance = ray->depth ? 0 : 2 * crossed.reflectance / (1 + crossed.reflectance);
    crossed.refracted = ray->direction;
    return crossed;
}

void transport_cross(const optic_scene *scene, const light_ray *ray, const surface_point *point, gel_vec3 color,
                     ray_fork *fork)
{
    light_ray *transmitted = &fork->transmitted;
    *transmitted = *ray;
    transmitted->film = 0;
    gel_vec3 normal = keep_above(point->normal, vec_scale(ray->direction, -1));
    gel_interface crossed = {ray->direction, ray->direction, 0};
    if (optic_is_thin(point->optic, point->triangle)) {
        crossed = cross_sheet(ray, point, normal);
        transmitted->power = vec_multiply(ray->power, sheet_tint(color));
    } else {
        wind(transmitted, point->optic, point->front ? 1 : -1, color);
        const optic *before = surrounding(ray), *after = surrounding(transmitted);
        transmitted->first_body = ray->first_body ? ray->first_body : after;
        float from = ray->film > 0 ? ray->film : index_of(before, ray->shift, point->position);
        if (!after && is_wetted(scene, point))
            transmitted->film = from;
        else if (before != after)
            crossed = gel_cross_interface(ray->direction, normal, from, index_of(after, ray->shift, point->position));
    }
    fork->reflected = light_ray_mirrored(ray, point, normal, vec_all(crossed.reflectance));
    transmitted->origin = surface_point_off(point, -1);
    transmitted->direction = keep_above(crossed.refracted, vec_scale(point->face_normal, -1));
    transmitted->power = vec_scale(transmitted->power, 1 - crossed.reflectance);
    transmitted->surfaces++;
}
