/* A short run through every stage, on bodies large enough to be shared between threads. */
#include <string.h>

#include "tests/support/lib_scenes.h"

static gel_body add(gel_world *world, const gel_mesh *mesh, gel_body_def def, gel_vec3 base)
{
    gel_body body = 0;
    def.base = base;
    def.keep_clear = false;
    MUST(gel_world_add_body(world, mesh, &def, &body, &error));
    gel_mesh_release(mesh);
    return body;
}

/* A cone whose tip has more edges than there are colours. */
static const gel_mesh *mesh_cone(void)
{
    mesh_builder parts = {0};
    for (uint32_t i = 0; i < 50; i++) {
        float a = (float)i / 50, b = (float)(i + 1) / 50;
        mesh_builder_face(&parts, (gel_vec3[]){{0.5f, 1, 0}, {a, 0, a * (1 - a)}, {b, 0, b * (1 - b)}}, 3);
    }
    return mesh_builder_finish(&parts);
}

static const gel_mesh *mesh_twins(void)
{
    mesh_builder parts = {0};
    mesh_builder_box(&parts, (gel_vec3){0, 0, 0}, (uint32_t[]){2, 2, 2}, 0.23f);
    mesh_builder_box(&parts, (gel_vec3){0.54f, 0.05f, 0}, (uint32_t[]){2, 2, 2}, 0.23f);
    return mesh_builder_finish(&parts);
}

/* Outputs are made from the views, so those must agree too. */
static uint64_t hash_views(gel_world *world, uint64_t hash)
{
    for (uint32_t index = 0; index < gel_world_body_count(world); index++) {
        const gel_body_view *view = gel_body_look(world, gel_world_body(world, index), GEL_VIEW_NORMALS);
        for (uint32_t i = 0; i < view->mesh->particle_count; i++) {
            gel_vec3 place = view->positions[i], normal = view->normals[i];
            const float numbers[6] = {place.x, place.y, place.z, normal.x + 0, normal.y + 0, normal.z + 0};
            uint32_t bits[6];
            memcpy(bits, numbers, sizeof bits);
            for (uint32_t k = 0; k < 6; k++)
                hash = (hash ^ bits[k]) * 0x100000001B3u;
        }
    }
    return hash;
}

static void add_solids(scene *tour)
{
    gel_body_def jelly = scene_material(GEL_MATERIAL_JELLY), clay = scene_material(GEL_MATERIAL_CLAY);
    gel_body_def balloon = scene_material(GEL_MATERIAL_BALLOON);
    jelly.detail = 18;
    jelly.jiggle = jelly.experiment = true;
    clay.detail = balloon.detail = 6;
    balloon.inflate = 2;
    balloon.puff = true;
    tour->body = add(tour->world, mesh_ball(30, 0.6f), jelly, (gel_vec3){0, 0.01f, 0});
    add(tour->world, mesh_ball(6, 0), balloon, (gel_vec3){1, 0.02f, 0});
    MUST(gel_body_squash(tour->world, add(tour->world, mesh_twins(), clay, (gel_vec3){-3, 0.02f, 0}), 0.4f, &error));
}

static void add_shells(scene *tour)
{
    gel_body_def cloth = scene_material(GEL_MATERIAL_CLOTH), classic = scene_material(GEL_MATERIAL_CLASSIC);
    add(tour->world, mesh_sheet(24), cloth, (gel_vec3){0, 0.52f, 3});
    add(tour->world, mesh_cone(), classic, (gel_vec3){3, 0.3f, 3});
    cloth.tear = 0.02f;
    add(tour->world, mesh_sheet(12), cloth, (gel_vec3){-3, 0.5f, 3});
    classic.inflate = 1.5f;
    classic.jiggle = classic.puff = true;
    add(tour->world, mesh_ball(46, 0), classic, (gel_vec3){0, 0.5f, -3});
    gel_obstacle_def sphere = gel_default_obstacle_def(GEL_OBSTACLE_SPHERE);
    sphere.position = (gel_vec3){0, 0, 3};
    MUST(gel_world_add_obstacle(tour->world, &sphere, &error));
}

uint64_t scene_tour(const gel_context *context)
{
    gel_world_def def = gel_default_world_def();
    def.wind = (gel_vec3){2, 0, 1};
    def.substeps = 4;
    scene tour = {0};
    MUST(gel_world_create(context, &def, &tour.world, &error));
    add_solids(&tour);
    add_shells(&tour);
    MUST(gel_world_kick(tour.world, (gel_vec3){0, -4, 0}, &error));
    scene_step(tour, 4);
    MUST(gel_body_pin(tour.world, tour.body, 77, true, &error));
    MUST(gel_world_grab(tour.world, tour.body, 4000, &error));
    MUST(gel_world_drag(tour.world, (gel_vec3){1, 1, 0}, &error));
    scene_step(tour, 4);
    uint64_t hash = hash_views(tour.world, gel_world_hash(tour.world));
    gel_world_destroy(tour.world);
    return hash;
}
