#include "world/obstacles.h"

#include "base/alloc.h"
#include "base/error.h"
#include "base/hash.h"
#include "world/defs.h"
#include "world/obstacle_clips.h"
#include "world/sleep_islands.h"

#define DEFAULT_FRICTION 0.6f

static geli_obstacle *find_obstacle(const gel_world *world, gel_obstacle handle)
{
    for (uint32_t i = 0; i < world->obstacle_count; i++)
        if (world->obstacles[i].view.obstacle == handle)
            return (geli_obstacle *)&world->obstacles[i];
    return NULL;
}

static gel_status no_such_obstacle(gel_error *error)
{
    return geli_fail(error, GEL_ERROR_ARGUMENT, "there is no such obstacle");
}

static void show_pose(geli_obstacle *obstacle)
{
    obstacle->view.transform = obstacle->mover.pose;
    const geli_obstacle_shape *shape = obstacle->shape;
    const geli_obstacle_pose *posed = obstacle->pose;
    obstacle->view.plays = posed;
    obstacle->view.positions = posed ? posed->positions : shape->mesh ? shape->positions : NULL;
    obstacle->view.bounds =
        posed ? transform_box(&obstacle->mover.pose, box_shift(posed->bounds, vec_scale(shape->centre, -1)))
              : geli_obstacle_bounds(shape, &obstacle->mover.pose);
}

gel_status gel_obstacle_create(gel_world *world, const gel_obstacle_def *given, gel_obstacle *handle, gel_error *error)
{
    if (world->obstacle_count == GEL_MAX_OBSTACLES)
        return geli_fail(error, GEL_ERROR_LIMIT, "a scene holds at most %d obstacles", GEL_MAX_OBSTACLES);
    gel_obstacle_def def = gel_default_obstacle_def(GEL_OBSTACLE_SPHERE);
    if (given)
        geli_copy_def(&def, given);
    geli_obstacle_shape *shape = NULL;
    gel_status status = geli_obstacle_shape_create(&world->context, &def, &shape, error);
    if (status != GEL_OK)
        return status;
    uint32_t id = ++world->last_id;
    geli_obstacle *obstacle = &world->obstacles[world->obstacle_count++];
    *obstacle = (geli_obstacle){.shape = shape,
                                .mover = geli_mover_at(shape->origin, def.position),
                                .view = {.kind = def.kind,
                                         .mesh = shape->mesh,
                                         .revision = id,
                                         .obstacle = id,
                                         .start_bounds = shape->bounds,
                                         .friction = DEFAULT_FRICTION}};
    show_pose(obstacle);
    geli_wake_all(world);
    if (handle)
        *handle = id;
    return GEL_OK;
}

gel_status gel_world_add_obstacle(gel_world *world, const gel_obstacle_def *def, gel_error *error)
{
    return gel_obstacle_create(world, def, NULL, error);
}

geli_obstacle geli_obstacle_copy(const geli_obstacle *source)
{
    atomic_fetch_add(&source->shape->ref_count, 1);
    return (geli_obstacle){.shape = source->shape,
                           .mover = source->mover,
                           .view = source->view,
                           .pose = geli_obstacle_pose_retain(source->pose)};
}

void geli_obstacle_clear(geli_obstacle *obstacle, const gel_context *context)
{
    geli_obstacle_shape_release(obstacle->shape);
    geli_obstacle_pose_release(obstacle->pose);
    geli_obstacle_pose_release(obstacle->next_pose);
    geli_free(context, obstacle->moved.surface);
    geli_free(context, obstacle->moved.particles);
}

gel_status gel_obstacle_remove(gel_world *world, gel_obstacle handle, gel_error *error)
{
    geli_obstacle *obstacle = find_obstacle(world, handle);
    if (!obstacle)
        return no_such_obstacle(error);
    geli_obstacle_clear(obstacle, &world->context);
    memmove(obstacle, obstacle + 1, (size_t)(world->obstacles + --world->obstacle_count - obstacle) * sizeof *obstacle);
    geli_wake_all(world);
    world->contacts_valid = false;
    return GEL_OK;
}

void gel_world_clear_obstacles(gel_world *world)
{
    if (world->obstacle_count > 0)
        geli_wake_all(world);
    while (world->obstacle_count > 0)
        geli_obstacle_clear(&world->obstacles[--world->obstacle_count], &world->context);
    world->contacts_valid = false;
}

gel_status gel_obstacle_get_target(const gel_world *world, gel_obstacle handle, gel_target *target)
{
    const geli_obstacle *obstacle = find_obstacle(world, handle);
    if (!obstacle)
        return GEL_ERROR_ARGUMENT;
    geli_read_target(&obstacle->mover, target);
    return GEL_OK;
}

gel_status gel_obstacle_set_target(gel_world *world, gel_obstacle handle, const gel_target *target, bool jump,
                                   gel_error *error)
{
    geli_obstacle *obstacle = find_obstacle(world, handle);
    if (!obstacle)
        return no_such_obstacle(error);
    gel_status status = geli_write_target(&obstacle->mover, target, error);
    if (status != GEL_OK || !jump)
        return status;
    geli_wake_within(world, obstacle->view.bounds);
    obstacle->mover.pose = geli_target_pose(&obstacle->mover);
    show_pose(obstacle);
    geli_wake_within(world, obstacle->view.bounds);
    return GEL_OK;
}

gel_status gel_obstacle_set_friction(gel_world *world, gel_obstacle handle, float friction, gel_error *error)
{
    geli_obstacle *obstacle = find_obstacle(world, handle);
    if (!obstacle)
        return no_such_obstacle(error);
    gel_status status = geli_check_range("friction", friction, 0, 100, error);
    if (status != GEL_OK)
        return status;
    obstacle->view.friction = friction;
    geli_wake_within(world, obstacle->view.bounds);
    return GEL_OK;
}

gel_status gel_obstacle_play(gel_world *world, gel_obstacle handle, uint32_t clip, gel_error *error)
{
    geli_obstacle *obstacle = find_obstacle(world, handle);
    if (!obstacle)
        return no_such_obstacle(error);
    if (geli_check_clip(obstacle->shape->mesh, clip, error) != GEL_OK)
        return GEL_ERROR_ARGUMENT;
    geli_obstacle_pose *pose = clip == GEL_NONE ? NULL : geli_obstacle_pose_create(obstacle->shape, clip, 0);
    if (!pose && clip != GEL_NONE)
        return geli_out_of_memory(error);
    geli_wake_within(world, obstacle->view.bounds);
    geli_obstacle_pose_release(obstacle->pose);
    obstacle->pose = pose;
    show_pose(obstacle);
    geli_wake_within(world, obstacle->view.bounds);
    return GEL_OK;
}

const gel_obstacle_view *gel_obstacle_look(const gel_world *world, uint32_t index)
{
    return index < world->obstacle_count ? &world->obstacles[index].view : NULL;
}

uint64_t geli_obstacle_hash(const geli_obstacle *obstacle, uint64_t hash)
{
    hash = geli_hash_number(hash, obstacle->shape->kind);
    hash = geli_hash_words(hash, &obstacle->shape->bounds, sizeof obstacle->shape->bounds);
    hash = geli_hash_number(hash, obstacle->shape->mesh_hash);
    if (obstacle->pose)
        hash = geli_hash_number(hash, (uint64_t)obstacle->pose->clip << 32 | obstacle->pose->frame);
    hash = geli_hash_words(hash, &obstacle->mover, sizeof obstacle->mover);
    return geli_hash_words(hash, &obstacle->view.friction, sizeof obstacle->view.friction);
}

/* A mesh that has left its place needs a surface that this world can fit again. */
static bool copy_surface(const gel_context *context, geli_obstacle *obstacle, const gel_transform *pose)
{
    const geli_obstacle_shape *shape = obstacle->shape;
    if (!obstacle->moved.surface) {
        obstacle->moved = (geli_moved_surface){geli_allocate(context, shape->surface_bytes, 1), *pose, NULL};
        if (!obstacle->moved.surface)
            return false;
        gel_surface_fit_rigid(memcpy(obstacle->moved.surface, shape->surface, shape->surface_bytes), shape->centre,
                              pose);
    }
    return true;
}

bool geli_plan_obstacles(gel_world *world)
{
    for (uint32_t i = 0; i < world->obstacle_count; i++) {
        geli_obstacle *obstacle = &world->obstacles[i];
        const geli_obstacle_shape *shape = obstacle->shape;
        geli_obstacle_input *input = &world->obstacle_inputs[i];
        *input = (geli_obstacle_input){.handle = obstacle->view.obstacle,
                                       .kind = shape->kind,
                                       .bounds = shape->bounds,
                                       .centre = shape->centre,
                                       .surface = shape->surface,
                                       .friction = obstacle->view.friction,
                                       .motion = geli_mover_motion(&obstacle->mover),
                                       .reach = obstacle->view.bounds};
        input->moves = kinematic_moves(&input->motion);
        if (input->moves)
            input->reach = geli_obstacle_sweep(input, &input->motion);
        if (shape->surface &&
            (input->moves || obstacle->pose || geli_obstacle_is_displaced(shape, &input->motion.from))) {
            if (!copy_surface(&world->context, obstacle, &input->motion.from))
                return false;
            input->moved = &obstacle->moved;
        }
        if (obstacle->pose && !geli_plan_obstacle_clip(obstacle, input))
            return false;
    }
    return true;
}

void geli_advance_obstacles(gel_world *world)
{
    for (uint32_t i = 0; i < world->obstacle_count; i++) {
        geli_obstacle *obstacle = &world->obstacles[i];
        if (obstacle->pose) {
            geli_obstacle_pose_release(obstacle->pose);
            obstacle->pose = obstacle->next_pose;
            obstacle->next_pose = NULL;
        }
        geli_advance_mover(&obstacle->mover);
        show_pose(obstacle);
    }
}
