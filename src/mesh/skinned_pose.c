/* Poses a mesh by its rig: samples a clip, applies the morph targets, and then linear blend skinning. */
#include <gelatin/animation.h>

#include <string.h>

#include "base/matrix.h"
#include "base/rotation.h"
#include "base/sizes.h"

/* In the mesh's units. A rig can multiply its way past any float. */
#define MAX_COORDINATE 1e6

typedef struct affine {
    gel_matrix axes;
    gel_vec3 origin;
} affine;

/* The parts of the workspace. */
typedef struct posing {
    gel_rig_node *nodes;
    affine *worlds, *bones;
    gel_matrix *bone_turns;
    gel_vec3 *points;
    float *weights;
} posing;

size_t gel_pose_workspace_size(const gel_rig *rig)
{
    size_t bytes = size_with(0, rig->node_count, sizeof(gel_rig_node) + sizeof(affine));
    bytes = size_with(bytes, rig->bone_count, sizeof(affine) + sizeof(gel_matrix));
    bytes = size_with(bytes, rig->point_count, sizeof(gel_vec3));
    return size_with(bytes, rig->morph_count, sizeof(float));
}

static posing lay_out(const gel_rig *rig, void *workspace)
{
    posing work = {.nodes = workspace};
    work.worlds = (void *)(work.nodes + rig->node_count);
    work.bones = work.worlds + rig->node_count;
    work.bone_turns = (void *)(work.bones + rig->bone_count);
    work.points = (void *)(work.bone_turns + rig->bone_count);
    work.weights = (void *)(work.points + rig->point_count);
    return work;
}

static gel_quat quat_of(gel_vec4 value)
{
    return (gel_quat){value.x, value.y, value.z, value.w};
}

static void apply_track(const gel_rig *rig, const gel_track *track, float seconds, const posing *work)
{
    const gel_key *from = &rig->keys[track->first_key], *to = from + track->key_count - 1;
    while (to - from > 1) {
        const gel_key *middle = from + (to - from) / 2;
        *(middle->time <= seconds ? &from : &to) = middle;
    }
    float fraction = seconds >= to->time     ? 1
                     : seconds <= from->time ? 0
                                             : (seconds - from->time) / (to->time - from->time);
    gel_vec3 mixed = vec_mix(vec_narrow(from->value), vec_narrow(to->value), fraction);
    if (track->kind == GEL_TRACK_WEIGHT)
        work->weights[track->target] = mixed.x;
    else if (track->kind == GEL_TRACK_TRANSLATION)
        work->nodes[track->target].translation = mixed;
    else if (track->kind == GEL_TRACK_SCALE)
        work->nodes[track->target].scale = mixed;
    else
        work->nodes[track->target].rotation =
            gel_transform_mix(&(gel_transform){.rotation = quat_of(from->value)},
                              &(gel_transform){.rotation = quat_of(to->value)}, fraction)
                .rotation;
}

static affine affine_product(affine a, affine b)
{
    return (affine){matrix_product(a.axes, b.axes), vec_add(a.origin, matrix_apply(a.axes, b.origin))};
}

static void place_bones(const gel_rig *rig, const gel_rig_node *nodes, const posing *work)
{
    for (uint32_t i = 0; i < rig->node_count; i++) {
        const gel_rig_node *node = &nodes[i];
        affine local = {{quat_rotate(node->rotation, vec(node->scale.x, 0, 0)),
                         quat_rotate(node->rotation, vec(0, node->scale.y, 0)),
                         quat_rotate(node->rotation, vec(0, 0, node->scale.z))},
                        node->translation};
        work->worlds[i] = node->parent == GEL_NONE ? local : affine_product(work->worlds[node->parent], local);
    }
    for (uint32_t i = 0; i < rig->bone_count; i++) {
        const gel_bone *bone = &rig->bones[i];
        work->bones[i] = affine_product(work->worlds[bone->node], (affine){bone->axes, bone->origin});
    }
}

static void morph_points(const gel_rig *rig, const posing *work)
{
    for (uint32_t i = 0; i < rig->point_count; i++)
        work->points[i] = rig->points[i].position;
    for (uint32_t m = 0; m < rig->morph_count; m++) {
        for (uint32_t i = 0; work->weights[m] != 0 && i < rig->morphs[m].offset_count; i++) {
            const gel_morph_offset *each = &rig->offsets[rig->morphs[m].first_offset + i];
            work->points[each->point] = vec_add_scaled(work->points[each->point], each->offset, work->weights[m]);
        }
    }
}

static gel_vec3 skin_point(const gel_rig *rig, uint32_t index, const posing *work)
{
    const gel_rig_point *point = &rig->points[index];
    gel_vec3 sum = point->influence_count ? vec_all(0) : work->points[index];
    for (uint32_t i = 0; i < point->influence_count; i++) {
        gel_influence influence = rig->influences[point->first_influence + i];
        const affine *bone = &work->bones[influence.bone];
        sum =
            vec_add_scaled(sum, vec_add(bone->origin, matrix_apply(bone->axes, work->points[index])), influence.weight);
    }
    return sum;
}

static gel_matrix blend_turns(const gel_rig *rig, const gel_rig_point *point, const posing *work)
{
    gel_matrix sum = matrix_diagonal(point->influence_count ? 0 : 1);
    for (uint32_t i = 0; i < point->influence_count; i++) {
        gel_influence influence = rig->influences[point->first_influence + i];
        sum = matrix_add_scaled(sum, work->bone_turns[influence.bone], influence.weight);
    }
    return matrix_within(sum, (float)MAX_COORDINATE) ? sum : matrix_diagonal(1);
}

static float to_mesh_units(const gel_mesh *mesh, gel_vec3 point, uint32_t axis)
{
    double value = (vec_axis(point, axis) - mesh->origin[axis]) / mesh->unit;
    return fabs(value) <= MAX_COORDINATE ? (float)value : 0;
}

void gel_mesh_pose(const gel_mesh *mesh, uint32_t clip, float seconds, void *workspace, gel_vec3 *positions,
                   gel_matrix *turns)
{
    const gel_rig *rig = mesh->rig;
    posing work = lay_out(rig, workspace);
    if (turns) {
        place_bones(rig, rig->nodes, &work);
        for (uint32_t i = 0; i < rig->bone_count; i++)
            work.bone_turns[i] = matrix_inverse(work.bones[i].axes);
    }
    memcpy(work.nodes, rig->nodes, rig->node_count * sizeof *work.nodes);
    for (uint32_t i = 0; i < rig->morph_count; i++)
        work.weights[i] = rig->morphs[i].weight;
    for (uint32_t i = 0; i < rig->clips[clip].track_count; i++)
        apply_track(rig, &rig->tracks[rig->clips[clip].first_track + i], seconds, &work);
    place_bones(rig, work.nodes, &work);
    for (uint32_t i = 0; turns && i < rig->bone_count; i++)
        work.bone_turns[i] = matrix_product(work.bones[i].axes, work.bone_turns[i]);
    morph_points(rig, &work);

    /* A particle follows its first vertex, and they are numbered in that order. */
    for (uint32_t v = 0, next = 0; v < mesh->vertex_count; v++) {
        if (mesh->vertex_particle[v] != next)
            continue;
        uint32_t point = mesh->vertex_number[v] - 1;
        gel_vec3 at = skin_point(rig, point, &work);
        if (turns)
            turns[next] = blend_turns(rig, &rig->points[point], &work);
        positions[next++] = vec(to_mesh_units(mesh, at, 0), to_mesh_units(mesh, at, 1), to_mesh_units(mesh, at, 2));
    }
}
