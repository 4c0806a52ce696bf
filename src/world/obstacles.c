#include "world/obstacles.h"

#include "base/alloc.h"
#include "base/error.h"
#include "base/hash.h"
#include "world/defs.h"
#include "world/sleep_islands.h"

static void place_mesh(geli_obstacle *obstacle, const gel_obstacle_def *def)
{
    const gel_mesh *mesh = def->mesh;
    gel_box own = box_empty();
    for (uint32_t i = 0; i < mesh->particle_count; i++)
        own = box_with(own, geli_to_y_up(mesh->positions[i], def->z_up));
    float scale = def->size == GEL_AUTO ? (float)mesh->unit : def->size / box_longest(own);
    gel_vec3 base = box_centre(own);
    base.y = own.low.y;
    obstacle->view.bounds = box_empty();
    for (uint32_t i = 0; i < mesh->particle_count; i++) {
        obstacle->positions[i] =
            vec_add_scaled(def->position, vec_sub(geli_to_y_up(mesh->positions[i], def->z_up), base), scale);
        obstacle->view.bounds = box_with(obstacle->view.bounds, obstacle->positions[i]);
    }
    obstacle->view.mesh = gel_mesh_retain(mesh);
    obstacle->view.positions = obstacle->positions;
    obstacle->mesh_hash =
        geli_hash_array(gel_mesh_hash(mesh), obstacle->positions, mesh->particle_count, sizeof(gel_vec3));
}

static bool build_surface(geli_obstacle *obstacle)
{
    const gel_mesh *mesh = obstacle->view.mesh;
    gel_surface_def def = gel_default_surface_def();
    def.particle_count = mesh->particle_count;
    def.rest = obstacle->positions;
    def.triangles = mesh->triangle_particles;
    def.triangle_count = mesh->triangle_count;
    /* A mesh that faces inward may be a room or a mistake. As a wall with two sides it serves for both. */
    def.solid = mesh->closed && !mesh->inside_out;
    def.rigid = true;
    return geli_make_surface(&obstacle->context, &def, &obstacle->surface) && obstacle->surface;
}

static gel_status check_obstacle(const gel_obstacle_def *def, gel_error *error)
{
    const float min_size = 1e-4f, max_size = 1e4f;
    if (!vec_within(def->position, max_size))
        return geli_fail(error, GEL_ERROR_ARGUMENT, "an obstacle must be within 10 km of the origin");
    switch (def->kind) {
    case GEL_OBSTACLE_SPHERE:
        return geli_check_range("a sphere's radius", def->radius, min_size, max_size, error);
    case GEL_OBSTACLE_BOX:
        for (uint32_t axis = 0; axis < 3; axis++)
            if (geli_check_range("each side of a box", vec_axis(def->extent, axis), min_size, max_size, error) !=
                GEL_OK)
                return GEL_ERROR_ARGUMENT;
        return GEL_OK;
    case GEL_OBSTACLE_MESH:
        if (!def->mesh || def->mesh->triangle_count == 0)
            return geli_fail(error, GEL_ERROR_ARGUMENT, "a mesh obstacle needs faces");
        return geli_check_range("an obstacle's size in metres",
                                def->size != GEL_AUTO ? def->size
                                                      : (float)(def->mesh->unit < FLT_MAX ? def->mesh->unit : FLT_MAX),
                                min_size, max_size, error);
    default:
        return geli_fail(error, GEL_ERROR_ARGUMENT, "there is no such kind of obstacle");
    }
}

gel_status gel_world_add_obstacle(gel_world *world, const gel_obstacle_def *given, gel_error *error)
{
    if (world->obstacle_count == GEL_MAX_OBSTACLES)
        return geli_fail(error, GEL_ERROR_LIMIT, "a scene holds at most %d obstacles", GEL_MAX_OBSTACLES);
    gel_obstacle_def def = gel_default_obstacle_def(GEL_OBSTACLE_SPHERE);
    if (given)
        geli_copy_def(&def, given);
    gel_status status = check_obstacle(&def, error);
    if (status != GEL_OK)
        return status;
    size_t points = def.kind == GEL_OBSTACLE_MESH ? def.mesh->particle_count : 0;
    geli_obstacle *obstacle = geli_allocate(&world->context, 1, sizeof *obstacle + points * sizeof(gel_vec3));
    if (!obstacle)
        return geli_out_of_memory(error);
    atomic_init(&obstacle->ref_count, 1);
    obstacle->context = world->context;
    obstacle->view = (gel_obstacle_view){.kind = def.kind, .revision = ++world->last_id};
    obstacle->surface = NULL;
    if (def.kind == GEL_OBSTACLE_MESH) {
        place_mesh(obstacle, &def);
        if (!build_surface(obstacle)) {
            geli_obstacle_release(obstacle);
            return geli_out_of_memory(error);
        }
    } else {
        gel_vec3 half = def.kind == GEL_OBSTACLE_BOX ? vec_scale(def.extent, 0.5f) : vec_all(def.radius);
        obstacle->view.bounds = (gel_box){vec_sub(def.position, half), vec_add(def.position, half)};
    }
    obstacle->view.obstacle = obstacle->view.revision;
    obstacle->view.start_bounds = obstacle->view.bounds;
    obstacle->view.transform = (gel_transform){box_centre(obstacle->view.bounds), {0, 0, 0, 1}};
    world->obstacles[world->obstacle_count++] = obstacle;
    geli_wake_all(world);
    return GEL_OK;
}

void geli_obstacle_release(geli_obstacle *obstacle)
{
    if (atomic_fetch_sub(&obstacle->ref_count, 1) > 1)
        return;
    gel_context context = obstacle->context;
    gel_mesh_release(obstacle->view.mesh);
    geli_free(&context, obstacle->surface);
    geli_free(&context, obstacle);
}

void gel_world_clear_obstacles(gel_world *world)
{
    if (world->obstacle_count > 0)
        geli_wake_all(world);
    while (world->obstacle_count > 0)
        geli_obstacle_release(world->obstacles[--world->obstacle_count]);
    world->contacts_valid = false;
}

const gel_obstacle_view *gel_obstacle_look(const gel_world *world, uint32_t index)
{
    return index < world->obstacle_count ? &world->obstacles[index]->view : NULL;
}
