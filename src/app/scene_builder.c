#include "app/scene_builder.h"

#include <stdlib.h>
#include <string.h>

void staging_free(staging *staging)
{
    const buffer buffers[] = {staging->bodies,   staging->obstacles, staging->paints,        staging->values,
                              staging->contacts, staging->mixed,     staging->earlier_views, staging->earlier_points};
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        free(buffers[i].data);
}

scene *staging_outline(staging *staging, simulation *simulation, uint32_t parts, gel_error *error)
{
    const cast *cast = &simulation->cast;
    gel_world_view world = *gel_world_look(simulation->world);
    scene_body *bodies = buffer_reserve(&staging->bodies, cast->count * sizeof *bodies, error);
    gel_obstacle_view *obstacles = buffer_reserve(&staging->obstacles, world.obstacle_count * sizeof *obstacles, error);
    if (!bodies || !obstacles)
        return NULL;
    for (uint32_t i = 0; i < cast->count; i++)
        bodies[i] = (scene_body){.view = *gel_body_look(simulation->world, simulation->members[i].body, parts)};
    for (uint32_t i = 0; i < world.obstacle_count; i++)
        obstacles[i] = *gel_obstacle_look(simulation->world, i);
    staging->scene = (scene){.bodies = bodies,
                             .body_count = cast->count,
                             .obstacles = obstacles,
                             .obstacle_count = world.obstacle_count,
                             .floor = simulation_world_def(simulation).floor,
                             .active = cast->count ? simulation->members[cast->active].body : 0,
                             .grabbed = world.grabbed,
                             .grabbed_particle = world.grabbed_particle,
                             .grab_target = world.grab_target};
    return &staging->scene;
}

static size_t particles_in(const scene *scene)
{
    size_t count = 0;
    for (uint32_t i = 0; i < scene->body_count; i++)
        count += scene->bodies[i].view.mesh->particle_count;
    return count;
}

void staging_forget(staging *staging)
{
    staging->earlier_count = 0;
}

bool staging_remember(staging *staging, simulation *simulation, gel_error *error)
{
    staging_forget(staging);
    const scene *scene = staging_outline(staging, simulation, GEL_VIEW_NORMALS, error);
    if (!scene)
        return false;
    gel_body_view *views = buffer_reserve(&staging->earlier_views, scene->body_count * sizeof *views, error);
    gel_vec3 *points = buffer_reserve(&staging->earlier_points, 2 * particles_in(scene) * sizeof *points, error);
    if (!views || !points)
        return false;
    for (uint32_t i = 0; i < scene->body_count; i++) {
        views[i] = scene->bodies[i].view;
        size_t count = views[i].mesh->particle_count;
        views[i].positions = memcpy(points, views[i].positions, count * sizeof *points);
        views[i].normals = memcpy(points + count, views[i].normals, count * sizeof *points);
        points += 2 * count;
    }
    staging->earlier_count = scene->body_count;
    return true;
}

static gel_vec3 mix(gel_vec3 a, gel_vec3 b, float share)
{
    return (gel_vec3){a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share, a.z + (b.z - a.z) * share};
}

/* A body that has just torn has no earlier pose to match, and is shown as it is now. */
static bool mix_poses(staging *staging, float share, gel_error *error)
{
    gel_vec3 *points = buffer_reserve(&staging->mixed, 2 * particles_in(&staging->scene) * sizeof *points, error);
    for (uint32_t i = 0; points && i < staging->scene.body_count && i < staging->earlier_count; i++) {
        gel_body_view *now = &((scene_body *)staging->bodies.data)[i].view;
        const gel_body_view *then = &((const gel_body_view *)staging->earlier_views.data)[i];
        if (then->body != now->body || then->revision != now->revision)
            continue;
        size_t count = now->mesh->particle_count;
        for (size_t k = 0; k < count; k++) {
            points[k] = mix(then->positions[k], now->positions[k], share);
            points[count + k] = mix(then->normals[k], now->normals[k], share);
        }
        now->positions = points;
        now->normals = points + count;
        now->bounds =
            (gel_box){mix(then->bounds.low, now->bounds.low, share), mix(then->bounds.high, now->bounds.high, share)};
        if (then->squashing && now->squashing)
            now->plate =
                (gel_box){mix(then->plate.low, now->plate.low, share), mix(then->plate.high, now->plate.high, share)};
        points += 2 * count;
    }
    return points != NULL;
}

static bool add_paints(staging *staging, const simulation *simulation, gel_error *error)
{
    paint *paints = buffer_reserve(&staging->paints, simulation->cast.count * sizeof *paints, error);
    for (uint32_t i = 0; paints && i < simulation->cast.count; i++) {
        const outfit *outfit = &simulation->members[i].outfit;
        paints[i].colored = outfit->colored;
        paints[i].color = outfit->color;
        snprintf(paints[i].texture, sizeof paints[i].texture, "%s", outfit->texture ? outfit->texture : "");
        ((scene_body *)staging->bodies.data)[i].paint = &paints[i];
    }
    return paints != NULL;
}

static bool add_values(staging *staging, gel_world *world, gel_field field, gel_error *error)
{
    float *values = buffer_reserve(&staging->values, particles_in(&staging->scene) * sizeof *values, error);
    for (uint32_t i = 0; values && i < staging->scene.body_count; i++) {
        scene_body *body = &((scene_body *)staging->bodies.data)[i];
        if (gel_body_sample(world, body->view.body, field, values) != GEL_OK)
            return set_error(error, GEL_ERROR_MEMORY, "out of memory");
        body->values = values;
        values += body->view.mesh->particle_count;
    }
    return values != NULL;
}

static bool add_contacts(staging *staging, gel_world *world, gel_error *error)
{
    uint32_t count = gel_world_contact_points(world, NULL, 0);
    gel_vec3 *points = buffer_reserve(&staging->contacts, count * sizeof *points, error);
    staging->scene.contacts = points;
    staging->scene.contact_count = points ? gel_world_contact_points(world, points, count) : 0;
    return points != NULL;
}

scene *staging_scene(staging *staging, simulation *simulation, const view_settings *view, float share, gel_error *error)
{
    gel_world *world = simulation->world;
    bool good = staging_outline(staging, simulation, view_parts(view), error) &&
                add_paints(staging, simulation, error) && (share >= 1 || mix_poses(staging, share, error));
    if (good && (view->coloring == COLORING_STRAIN || view->coloring == COLORING_SPEED))
        good =
            add_values(staging, world, view->coloring == COLORING_STRAIN ? GEL_FIELD_STRAIN : GEL_FIELD_SPEED, error);
    if (good && view->coloring == COLORING_CONTACTS)
        good = add_contacts(staging, world, error);
    return good ? &staging->scene : NULL;
}
