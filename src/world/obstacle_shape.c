#include "world/obstacle_shape.h"

#include "base/alloc.h"
#include "base/error.h"
#include "base/hash.h"
#include "world/contact/contacts.h"
#include "world/defs.h"

/* m */
#define MIN_SIZE 1e-4f
#define MAX_SIZE 1e4f

static void place_mesh(geli_obstacle_shape *shape, const gel_obstacle_def *def)
{
    const gel_mesh *mesh = def->mesh;
    gel_box own = box_empty();
    for (uint32_t i = 0; i < mesh->particle_count; i++)
        own = box_with(own, geli_to_y_up(mesh->positions[i], def->z_up));
    float scale = def->size == GEL_AUTO ? (float)mesh->unit : def->size / box_longest(own);
    gel_vec3 base = box_centre(own);
    base.y = own.low.y;
    shape->bounds = box_empty();
    for (uint32_t i = 0; i < mesh->particle_count; i++) {
        shape->positions[i] =
            vec_add_scaled(def->position, vec_sub(geli_to_y_up(mesh->positions[i], def->z_up), base), scale);
        shape->bounds = box_with(shape->bounds, shape->positions[i]);
    }
    shape->origin = vec(0, box_extent(own).y * scale / 2, 0);
    shape->scale = scale;
    shape->z_up = def->z_up;
    shape->mesh = gel_mesh_retain(mesh);
    shape->mesh_hash = geli_hash_array(gel_mesh_hash(mesh), shape->positions, mesh->particle_count, sizeof(gel_vec3));
}

static bool build_surface(geli_obstacle_shape *shape)
{
    const gel_mesh *mesh = shape->mesh;
    gel_surface_def def = gel_default_surface_def();
    def.particle_count = mesh->particle_count;
    def.rest = shape->positions;
    def.triangles = mesh->triangle_particles;
    def.triangle_count = mesh->triangle_count;
    /* A mesh that faces inward may be a room or a mistake. As a wall with two sides it serves for both. */
    def.solid = mesh->closed && !mesh->inside_out;
    def.rigid = !mesh->rig;
    shape->surface_bytes = gel_surface_size(&def);
    return geli_make_surface(&shape->context, &def, &shape->surface) && shape->surface;
}

static gel_status check_size(const char *name, float size, gel_error *error)
{
    return geli_check_range(name, size, MIN_SIZE, MAX_SIZE, error);
}

static gel_status check_obstacle(const gel_obstacle_def *def, gel_error *error)
{
    if (!vec_within(def->position, MAX_SIZE))
        return geli_fail(error, GEL_ERROR_ARGUMENT, "an obstacle must be within 10 km of the origin");
    switch (def->kind) {
    case GEL_OBSTACLE_SPHERE:
        return check_size("a sphere's radius", def->radius, error);
    case GEL_OBSTACLE_CYLINDER:
        if (check_size("a cylinder's radius", def->radius, error) != GEL_OK)
            return GEL_ERROR_ARGUMENT;
        return check_size("a cylinder's length", def->extent.z, error);
    case GEL_OBSTACLE_BOX:
        for (uint32_t axis = 0; axis < 3; axis++)
            if (check_size("each side of a box", vec_axis(def->extent, axis), error) != GEL_OK)
                return GEL_ERROR_ARGUMENT;
        return GEL_OK;
    case GEL_OBSTACLE_MESH:
        if (!def->mesh || def->mesh->triangle_count == 0)
            return geli_fail(error, GEL_ERROR_ARGUMENT, "a mesh obstacle needs faces");
        return check_size(
            "an obstacle's size in metres",
            def->size != GEL_AUTO ? def->size : (float)(def->mesh->unit < FLT_MAX ? def->mesh->unit : FLT_MAX), error);
    default:
        return geli_fail(error, GEL_ERROR_ARGUMENT, "there is no such kind of obstacle");
    }
}

static gel_box primitive_bounds(const gel_obstacle_def *def)
{
    gel_vec3 half = def->kind == GEL_OBSTACLE_BOX ? vec_scale(def->extent, 0.5f) : vec_all(def->radius);
    if (def->kind == GEL_OBSTACLE_CYLINDER)
        half.z = def->extent.z / 2;
    return (gel_box){vec_sub(def->position, half), vec_add(def->position, half)};
}

gel_status geli_obstacle_shape_create(const gel_context *context, const gel_obstacle_def *def,
                                      geli_obstacle_shape **created, gel_error *error)
{
    gel_status status = check_obstacle(def, error);
    if (status != GEL_OK)
        return status;
    size_t points = def->kind == GEL_OBSTACLE_MESH ? def->mesh->particle_count : 0;
    geli_obstacle_shape *shape = geli_allocate_zeroed(context, 1, sizeof *shape + points * sizeof(gel_vec3));
    if (!shape)
        return geli_out_of_memory(error);
    atomic_init(&shape->ref_count, 1);
    shape->context = *context;
    shape->kind = def->kind;
    if (def->kind == GEL_OBSTACLE_MESH)
        place_mesh(shape, def);
    else
        shape->bounds = primitive_bounds(def);
    shape->centre = vec_add(shape->origin, def->position);
    if (shape->mesh && !build_surface(shape)) {
        geli_obstacle_shape_release(shape);
        return geli_out_of_memory(error);
    }
    *created = shape;
    return GEL_OK;
}

void geli_obstacle_shape_release(geli_obstacle_shape *shape)
{
    if (atomic_fetch_sub(&shape->ref_count, 1) > 1)
        return;
    gel_context context = shape->context;
    gel_mesh_release(shape->mesh);
    geli_free(&context, shape->surface);
    geli_free(&context, shape);
}

gel_box geli_obstacle_bounds(const geli_obstacle_shape *shape, const gel_transform *pose)
{
    if (shape->kind == GEL_OBSTACLE_SPHERE || quat_equal(pose->rotation, NO_ROTATION))
        return box_shift(shape->bounds, vec_sub(pose->position, shape->centre));
    gel_box own = box_shift(shape->bounds, vec_scale(shape->centre, -1));
    if (shape->kind == GEL_OBSTACLE_CYLINDER)
        return cylinder_bounds(pose->position, quat_rotate(pose->rotation, vec(0, 0, 1)), own.high.x, own.high.z);
    return transform_box(pose, own);
}
