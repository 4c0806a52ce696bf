#include "app/run/scene_builder.h"

#include <stdlib.h>

void scene_builder_free(scene_builder *builder)
{
    const buffer buffers[] = {builder->bodies, builder->obstacles, builder->paints,
                              builder->values, builder->contacts,  builder->points};
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        free(buffers[i].data);
}

scene *scene_build_geometry(scene_builder *builder, simulation *simulation, uint32_t parts, gel_error *error)
{
    const body_list *list = &simulation->bodies;
    gel_world_view world = *gel_world_look(simulation->world);
    scene_body *bodies = buffer_reserve(&builder->bodies, list->count * sizeof *bodies, error);
    gel_obstacle_view *obstacles = buffer_reserve(&builder->obstacles, world.obstacle_count * sizeof *obstacles, error);
    if (!bodies || !obstacles)
        return NULL;
    for (uint32_t i = 0; i < list->count; i++)
        bodies[i] = (scene_body){.view = *gel_body_look(simulation->world, list->entries[i].body, parts)};
    for (uint32_t i = 0; i < world.obstacle_count; i++)
        obstacles[i] = *gel_obstacle_look(simulation->world, i);
    builder->scene = (scene){.bodies = bodies,
                             .body_count = list->count,
                             .obstacles = obstacles,
                             .obstacle_looks = simulation->colliders.looks,
                             .obstacle_count = world.obstacle_count,
                             .floor = simulation_world_def(simulation).floor,
                             .active = list->count ? list->entries[list->active].body : 0,
                             .grabbed = world.grabbed,
                             .grabbed_particle = world.grabbed_particle,
                             .grab_target = world.grab_target};
    return &builder->scene;
}

static size_t particles_in(const scene *scene)
{
    size_t count = 0;
    for (uint32_t i = 0; i < scene->body_count; i++)
        count += scene->bodies[i].view.mesh->particle_count;
    return count;
}

static bool add_paints(scene_builder *builder, const simulation *simulation, gel_error *error)
{
    paint *paints = buffer_reserve(&builder->paints, simulation->bodies.count * sizeof *paints, error);
    for (uint32_t i = 0; paints && i < simulation->bodies.count; i++) {
        const body_extras *extras = &simulation->bodies.entries[i].extras;
        paints[i].colored = extras->colored;
        paints[i].color = extras->color;
        paints[i].palette = extras->palette;
        paints[i].cutout = extras->cutout;
        paints[i].finish = extras->finish;
        paints[i].refraction = extras->refraction;
        snprintf(paints[i].texture, sizeof paints[i].texture, "%s", extras->texture ? extras->texture : "");
        ((scene_body *)builder->bodies.data)[i].paint = &paints[i];
    }
    return paints != NULL;
}

static bool add_values(scene_builder *builder, gel_world *world, gel_field field, gel_error *error)
{
    float *values = buffer_reserve(&builder->values, particles_in(&builder->scene) * sizeof *values, error);
    for (uint32_t i = 0; values && i < builder->scene.body_count; i++) {
        scene_body *body = &((scene_body *)builder->bodies.data)[i];
        if (gel_body_sample(world, body->view.body, field, values) != GEL_OK)
            return set_out_of_memory(error);
        body->values = values;
        values += body->view.mesh->particle_count;
    }
    return values != NULL;
}

static bool add_contacts(scene_builder *builder, gel_world *world, gel_error *error)
{
    uint32_t count = gel_world_contact_points(world, NULL, 0);
    gel_vec3 *points = buffer_reserve(&builder->contacts, count * sizeof *points, error);
    builder->scene.contacts = points;
    builder->scene.contact_count = points ? gel_world_contact_points(world, points, count) : 0;
    return points != NULL;
}

static bool add_material_points(scene_builder *builder, gel_world *world, gel_error *error)
{
    scene_body *bodies = builder->bodies.data;
    size_t count = 0;
    for (uint32_t i = 0; i < builder->scene.body_count; i++)
        count += bodies[i].point_count = gel_body_material_points(world, bodies[i].view.body, NULL, 0);
    gel_material_point *points = buffer_reserve(&builder->points, count * sizeof *points, error);
    for (uint32_t i = 0; points && i < builder->scene.body_count; i++) {
        gel_body_def def = gel_default_body_def();
        gel_body_get_def(world, bodies[i].view.body, true, &def);
        bodies[i].density = def.density;
        bodies[i].points = points;
        points += gel_body_material_points(world, bodies[i].view.body, points, bodies[i].point_count);
    }
    return points != NULL;
}

scene *scene_build(scene_builder *builder, simulation *simulation, const view_settings *view, gel_error *error)
{
    gel_world *world = simulation->world;
    bool good =
        scene_build_geometry(builder, simulation, view_parts(view), error) && add_paints(builder, simulation, error);
    if (good && (view->coloring == COLORING_STRAIN || view->coloring == COLORING_SPEED))
        good =
            add_values(builder, world, view->coloring == COLORING_STRAIN ? GEL_FIELD_STRAIN : GEL_FIELD_SPEED, error);
    if (good && view->coloring == COLORING_CONTACTS)
        good = add_contacts(builder, world, error);
    if (good && (view->quality == QUALITY_TRACED || view->coloring == COLORING_POLARISCOPE || view->beam_count))
        good = add_material_points(builder, world, error);
    return good ? &builder->scene : NULL;
}
