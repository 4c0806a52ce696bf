#include "render/optics/beams.h"

#include "base/containers.h"
#include "base/vector.h"
#include "render/optics/spectrum.h"
#include "render/scene/color.h"
#include "util/text.h"

#define WIDE_BEAM_RAYS 21
#define NARROW_BEAM_BANDS 48
#define WIDE_BEAM_BANDS 12

#define MAX_SURFACES 64
#define MIN_POWER 1e-4f
#define MIN_BRANCH_POWER 0.015f
#define MAX_BRANCHES 12 /* waiting at once */

/* A ray that leaves the scene ends this many of its diagonals beyond it. */
#define REACH 4.0f

/* A branch that has yet to be followed. */
typedef struct branch {
    light_ray ray;
    gel_vec3 tint; /* of its band; white light is drawn by the first band alone */
} branch;

typedef struct recorder {
    beam_paths *beams;
    geli_list points, paths;
    uint32_t siblings;
    gel_vec3 band_color, tint;
    bool dispersed; /* a white ray has met a body that spreads colours */
    branch waiting[MAX_BRANCHES];
    uint32_t waiting_count;
} recorder;

static float mean_of(gel_vec3 color)
{
    return (color.x + color.y + color.z) / 3;
}

static void add_point(recorder *recorder, gel_vec3 position, gel_vec3 arriving, const light_ray *leaving)
{
    path_point point = {position, mean_of(arriving), vec_multiply(leaving->power, recorder->tint),
                        leaving->depth && !recorder->dispersed};
    geli_append(&recorder->beams->arena, &recorder->points, &point, sizeof point);
}

static void add_step(void *user, const light_ray *ray)
{
    add_point(user, ray->origin, ray->power, ray);
}

static gel_vec3 far_end(const optic_scene *scene, const light_ray *ray)
{
    gel_box bounds = scene->count ? scene->bounds : (gel_box){vec_all(0), vec_all(1)};
    float reach = vec_distance(ray->origin, box_centre(bounds)) + REACH * vec_length(box_extent(bounds));
    return vec_add_scaled(ray->origin, ray->direction, reach);
}

/* Goes on along the brighter way, and leaves the other for later. */
static void cross(recorder *recorder, light_ray *ray, const surface_point *point)
{
    ray_fork fork;
    transport_cross(&recorder->beams->scene, ray, point, srgb_to_linear(point->optic->drawable->mean_color), &fork);
    bool disperses = transport_disperses(ray, point);
    recorder->dispersed |= disperses;
    branch brighter = {fork.transmitted, disperses ? recorder->band_color : recorder->tint};
    branch weaker = {fork.reflected, recorder->tint};
    if (mean_of(weaker.ray.power) > mean_of(brighter.ray.power)) {
        branch swapped = weaker;
        weaker = brighter;
        brighter = swapped;
    }
    if (vec_peak(weaker.ray.power) > MIN_BRANCH_POWER && recorder->waiting_count < MAX_BRANCHES)
        recorder->waiting[recorder->waiting_count++] = weaker;
    recorder->tint = brighter.tint;
    add_point(recorder, point->position, ray->power, &brighter.ray);
    *ray = brighter.ray;
}

static void follow(recorder *recorder, branch branch, bool brightest)
{
    beam_paths *beams = recorder->beams;
    light_ray *ray = &branch.ray;
    uint32_t first = recorder->points.count;
    recorder->tint = branch.tint;
    add_step(recorder, ray);
    while (ray->surfaces < MAX_SURFACES && vec_peak(ray->power) > (brightest ? MIN_POWER : MIN_BRANCH_POWER / 2)) {
        surface_point point;
        landing landed = transport_fly(&beams->scene, ray, &point, &(step_observer){add_step, recorder});
        if (landed != LANDING_SURFACE || !point.optic->translucent) {
            add_point(recorder, landed == LANDING_NONE ? far_end(&beams->scene, ray) : ray->origin, ray->power, ray);
            break;
        }
        cross(recorder, ray, &point);
    }
    beam_path path = {first, recorder->points.count - first, brightest, recorder->siblings};
    geli_append(&beams->arena, &recorder->paths, &path, sizeof path);
}

static void follow_branches(recorder *recorder, branch start)
{
    follow(recorder, start, true);
    while (recorder->waiting_count)
        follow(recorder, recorder->waiting[--recorder->waiting_count], false);
}

/* A ray that proves to be dispersed is sent again, once for each band. */
static void send_ray(recorder *recorder, light_ray ray)
{
    beam_paths *beams = recorder->beams;
    uint32_t points = recorder->points.count, paths = recorder->paths.count;
    transport_start(&beams->scene, &ray);
    recorder->band_color = vec_all(1);
    recorder->dispersed = false;
    follow_branches(recorder, (branch){ray, vec_all(1)});
    if (!recorder->dispersed)
        return;
    recorder->points.count = points;
    recorder->paths.count = paths;
    spectral_band bands[NARROW_BEAM_BANDS];
    uint32_t count = recorder->siblings > 1 ? WIDE_BEAM_BANDS : NARROW_BEAM_BANDS;
    spectrum_split(bands, count, 0.5f);
    for (uint32_t i = 0; i < count; i++) {
        ray.shift = bands[i].shift;
        recorder->band_color = bands[i].color;
        follow_branches(recorder, (branch){ray, ray.depth ? bands[i].color : vec_all(i == 0 ? 1 : 0)});
    }
}

/* A wide beam is a sheet of parallel rays, as upright as it can be. */
static void send_beam(recorder *recorder, const beam *beam)
{
    float longest = vec_peak(vec_abs(beam->direction));
    if (longest < FLT_MIN) /* as a span can make it */
        return;
    gel_vec3 direction = vec_unit(vec_scale(beam->direction, 1 / longest));
    gel_vec3 level = vec_perpendicular(direction);
    gel_vec3 across = fabsf(direction.y) < 0.999f ? vec_cross(direction, level) : level;
    recorder->siblings = beam->width > 0 ? WIDE_BEAM_RAYS : 1;
    for (uint32_t i = 0; i < recorder->siblings; i++) {
        float offset = beam->width * ((float)i / (WIDE_BEAM_RAYS - 1) - 0.5f);
        send_ray(recorder, light_ray_make(vec_add_scaled(beam->origin, across, offset), direction));
    }
}

/* Light passes through a ghost, and through a squash's plate. */
static bool meets_beams(const drawable *drawable)
{
    return drawable->opacity == 1;
}

bool beam_paths_trace(beam_paths *beams, const picture *picture, const drawable_list *drawables, gel_error *error)
{
    const view_settings *view = picture->view;
    beams->path_count = 0;
    if (!view->beam_count)
        return true;
    geli_arena_clear(&beams->arena);
    beams->arena = picture_arena();
    if (!optic_scene_make(&beams->scene, &beams->arena, drawables, meets_beams, OPTIC_REFRACTING) ||
        !mesh_caster_attach(&beams->caster, &beams->scene))
        return set_out_of_memory(error);
    beams->scene.floor = picture->scene->floor;
    recorder recorder = {.beams = beams};
    for (uint32_t i = view->beam_count; i-- > 0;)
        send_beam(&recorder, &view->beams[i]);
    if (beams->arena.failed)
        return set_out_of_memory(error);
    beams->points = recorder.points.items;
    beams->paths = recorder.paths.items;
    beams->path_count = recorder.paths.count;
    return true;
}

void beam_paths_free(beam_paths *beams)
{
    geli_arena_clear(&beams->arena);
    mesh_caster_free(&beams->caster);
    *beams = (beam_paths){0};
}
