/* Fixed obstacles, and finding room for a new body among them and the others. */
#include "world/world.h"

/* Rings of places round the wanted one; more than there can be bodies to fill. */
enum {
    MAX_RINGS = 40
};

static void lay_out_mesh(geli_obstacle *obstacle, const gel_obstacle_def *def)
{
    const gel_mesh *mesh = def->mesh;
    gel_box own = box_empty();
    for (uint32_t i = 0; i < mesh->particle_count; i++)
        own = box_with(own, geli_turn_up(mesh->positions[i], def->z_up));
    float scale = def->size == GEL_AUTO ? (float)mesh->unit : def->size / box_longest(own);
    gel_vec3 base = box_centre(own);
    base.y = own.low.y;
    obstacle->view.bounds = box_empty();
    for (uint32_t i = 0; i < mesh->particle_count; i++) {
        obstacle->positions[i] =
            vec_add_scaled(def->position, vec_sub(geli_turn_up(mesh->positions[i], def->z_up), base), scale);
        obstacle->view.bounds = box_with(obstacle->view.bounds, obstacle->positions[i]);
    }
    obstacle->view.mesh = gel_mesh_retain(mesh);
    obstacle->view.positions = obstacle->positions;
}

static bool build_surface(geli_obstacle *obstacle)
{
    const gel_mesh *mesh = obstacle->view.mesh;
    gel_surface_def def = gel_default_surface_def();
    def.particle_count = mesh->particle_count;
    def.rest = obstacle->positions;
    def.triangles = mesh->triangle_particles;
    def.triangle_count = mesh->triangle_count;
    def.solid = mesh->closed;
    def.rigid = true;
    return geli_make_surface(&obstacle->context, &def, &obstacle->surface) && obstacle->surface;
}

static gel_status check_obstacle(const gel_obstacle_def *def, gel_error *error)
{
    const float least = 1e-4f, most = 1e4f;
    if (!vec_within(def->position, most))
        return geli_fail(error, GEL_ERROR_ARGUMENT, "an obstacle must be within 10 km of the origin");
    switch (def->kind) {
    case GEL_OBSTACLE_SPHERE:
        return geli_check_range("a sphere's radius", def->radius, least, most, error);
    case GEL_OBSTACLE_BOX:
        for (uint32_t axis = 0; axis < 3; axis++)
            if (geli_check_range("each side of a box", vec_axis(def->extent, axis), least, most, error) != GEL_OK)
                return GEL_ERROR_ARGUMENT;
        return GEL_OK;
    case GEL_OBSTACLE_MESH:
        if (!def->mesh || def->mesh->triangle_count == 0)
            return geli_fail(error, GEL_ERROR_ARGUMENT, "a mesh obstacle needs faces");
        return geli_check_range("an obstacle's size in metres",
                                def->size != GEL_AUTO ? def->size
                                                      : (float)(def->mesh->unit < FLT_MAX ? def->mesh->unit : FLT_MAX),
                                least, most, error);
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
    obstacle->view = (gel_obstacle_view){.kind = def.kind, .revision = ++world->last_number};
    obstacle->surface = NULL;
    if (def.kind == GEL_OBSTACLE_MESH) {
        lay_out_mesh(obstacle, &def);
        if (!build_surface(obstacle)) {
            geli_obstacle_release(obstacle);
            return geli_out_of_memory(error);
        }
    } else {
        gel_vec3 half = def.kind == GEL_OBSTACLE_BOX ? vec_scale(def.extent, 0.5f) : vec_all(def.radius);
        obstacle->view.bounds = (gel_box){vec_sub(def.position, half), vec_add(def.position, half)};
    }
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
    world->contacts_fresh = false;
}

const gel_obstacle_view *gel_obstacle_look(const gel_world *world, uint32_t index)
{
    return index < world->obstacle_count ? &world->obstacles[index]->view : NULL;
}

static gel_box standing_box(gel_vec3 base, gel_vec3 extent)
{
    return (gel_box){vec(base.x - extent.x / 2, base.y, base.z - extent.z / 2),
                     vec(base.x + extent.x / 2, base.y + extent.y, base.z + extent.z / 2)};
}

/* Where the others start counts too, so that a reset leaves none inside another. */
static bool is_clear_of_bodies(const gel_world *world, gel_box box, gel_body self)
{
    for (uint32_t i = 0; i < world->body_count; i++) {
        const geli_state *other = &world->bodies[i]->state;
        if (other->id != self &&
            (box_overlaps(box, other->bounds) ||
             box_overlaps(box, standing_box(other->base, vec_scale(other->shape->extent, other->size)))))
            return false;
    }
    return true;
}

static gel_vec3 lift_over_obstacles(const gel_world *world, gel_vec3 base, gel_vec3 extent, float gap)
{
    for (bool lifted = true; lifted;) {
        lifted = false;
        for (uint32_t i = 0; i < world->obstacle_count; i++) {
            gel_box bounds = world->obstacles[i]->view.bounds;
            if (box_overlaps(standing_box(base, extent), bounds) && bounds.high.y + gap > base.y) {
                base.y = bounds.high.y + gap;
                lifted = true;
            }
        }
    }
    return base;
}

gel_vec3 geli_find_clear_place(const gel_world *world, gel_vec3 base, gel_vec3 extent, gel_body self)
{
    float size = max_f(extent.x, max_f(extent.y, extent.z)), gap = 0.05f * size;
    gel_vec3 step = vec(max_f(extent.x, size / 2) + 4 * gap, 0, max_f(extent.z, size / 2) + 4 * gap);
    for (int ring = 0; ring < MAX_RINGS; ring++) {
        /* In the order 0, 1, -1, 2, -2, so a few bodies stand in a row facing the camera. */
        for (int i = 0; i < (2 * ring + 1) * (2 * ring + 1); i++) {
            int column = i % (2 * ring + 1), row = i / (2 * ring + 1);
            int x = column % 2 ? (column + 1) / 2 : -column / 2, z = row % 2 ? -(row + 1) / 2 : row / 2;
            if (column < 2 * ring - 1 && row < 2 * ring - 1)
                continue;
            gel_vec3 place =
                lift_over_obstacles(world, vec_add(base, vec((float)x * step.x, 0, (float)z * step.z)), extent, gap);
            if (is_clear_of_bodies(world, box_widen(standing_box(place, extent), gap), self))
                return place;
        }
    }
    /* Only a far larger body can cover every ring. */
    for (uint32_t i = 0; i < world->body_count; i++)
        if (world->bodies[i]->state.id != self)
            base.y = max_f(base.y, world->bodies[i]->state.bounds.high.y + gap);
    return lift_over_obstacles(world, base, extent, gap);
}
