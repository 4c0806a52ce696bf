#include "world/obstacle_clips.h"

#include "base/alloc.h"
#include "world/body/clip_pose.h"

static bool pose_at(const geli_obstacle_shape *shape, uint32_t clip, float seconds, gel_vec3 *positions)
{
    void *workspace = geli_allocate(&shape->context, gel_pose_workspace_size(shape->mesh->rig), 1);
    if (!workspace)
        return false;
    gel_mesh_pose(shape->mesh, clip, seconds, workspace, positions, NULL);
    for (uint32_t i = 0; i < shape->mesh->particle_count; i++)
        positions[i] =
            vec_add_scaled(shape->positions[i],
                           geli_to_y_up(vec_sub(positions[i], shape->mesh->positions[i]), shape->z_up), shape->scale);
    geli_free(&shape->context, workspace);
    return true;
}

geli_obstacle_pose *geli_obstacle_pose_create(const geli_obstacle_shape *shape, uint32_t clip, uint32_t frame)
{
    uint32_t count = shape->mesh->particle_count;
    geli_obstacle_pose *pose = geli_allocate(&shape->context, 1, sizeof *pose + count * sizeof(gel_vec3));
    if (!pose || !pose_at(shape, clip, geli_clip_seconds(&shape->mesh->rig->clips[clip], frame), pose->positions)) {
        geli_free(&shape->context, pose);
        return NULL;
    }
    atomic_init(&pose->ref_count, 1);
    pose->context = shape->context;
    pose->clip = clip;
    pose->frame = frame;
    pose->bounds = box_empty();
    for (uint32_t i = 0; i < count; i++)
        pose->bounds = box_with(pose->bounds, pose->positions[i]);
    return pose;
}

geli_obstacle_pose *geli_obstacle_pose_retain(geli_obstacle_pose *pose)
{
    if (pose)
        atomic_fetch_add(&pose->ref_count, 1);
    return pose;
}

void geli_obstacle_pose_release(geli_obstacle_pose *pose)
{
    if (!pose || atomic_fetch_sub(&pose->ref_count, 1) > 1)
        return;
    gel_context context = pose->context;
    geli_free(&context, pose);
}

/* Where a frame starts. When the clip begins again, that is a frame before its new start, so the jump sweeps nothing.
 */
static bool find_starts(const geli_obstacle *obstacle, gel_vec3 *starts)
{
    const geli_obstacle_shape *shape = obstacle->shape;
    const geli_obstacle_pose *now = obstacle->pose, *next = obstacle->next_pose;
    const gel_clip *clip = &shape->mesh->rig->clips[now->clip];
    float seconds = geli_clip_seconds(clip, next->frame);
    bool wraps = seconds < geli_clip_seconds(clip, now->frame);
    if (wraps && !pose_at(shape, now->clip, seconds + FRAME_SECONDS, starts))
        return false;
    for (uint32_t i = 0; i < shape->mesh->particle_count; i++)
        starts[i] = wraps ? vec_mix(starts[i], next->positions[i], 2) : now->positions[i];
    return true;
}

bool geli_plan_obstacle_clip(geli_obstacle *obstacle, geli_obstacle_input *input)
{
    const geli_obstacle_shape *shape = obstacle->shape;
    geli_moved_surface *moved = &obstacle->moved;
    uint32_t count = shape->mesh->particle_count;
    if (!moved->particles)
        moved->particles = geli_allocate_zeroed(&shape->context, count, 2 * sizeof(gel_particle) + sizeof(gel_vec3));
    geli_obstacle_pose_release(obstacle->next_pose);
    obstacle->next_pose = geli_obstacle_pose_create(shape, obstacle->pose->clip, obstacle->pose->frame + 1);
    if (!moved->particles || !obstacle->next_pose)
        return false;
    gel_particle *ways = moved->particles + count;
    gel_vec3 *starts = (gel_vec3 *)(ways + count);
    if (!find_starts(obstacle, starts))
        return false;
    input->reach = input->travel = box_empty();
    for (uint32_t i = 0; i < count; i++) {
        gel_vec3 from = transform_point(&input->motion.from, vec_sub(starts[i], shape->centre));
        gel_vec3 to = transform_point(&input->motion.to, vec_sub(obstacle->next_pose->positions[i], shape->centre));
        ways[i] = (gel_particle){.position = from, .move = vec_sub(to, from)};
        input->reach = box_with(box_with(input->reach, from), to);
        input->travel = box_with(input->travel, ways[i].move);
    }
    input->ways = ways;
    input->particle_count = count;
    input->moves = true;
    moved->pose.rotation = (gel_quat){0}; /* it is no longer fitted to any rigid pose */
    return true;
}
