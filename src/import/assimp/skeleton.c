#include "import/assimp/skeleton.h"

#include <math.h>
#include <string.h>

#include <assimp/cimport.h>

#include "base/vector.h"

/* assimp's rate, where a file gives none. */
#define DEFAULT_TICKS_PER_SECOND 25

typedef struct rig_lists {
    const flat_scene *flat;
    gel_rig_point *points;
    uint32_t *first_morphs; /* of each instance */
    geli_list bones, influences, offsets, morphs, keys, tracks, clips;
} rig_lists;

static gel_vec3 vec_of(struct aiVector3D v)
{
    return vec(v.x, v.y, v.z);
}

static gel_vec4 rotation_of(struct aiQuaternion q)
{
    float length = sqrtf(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w);
    return length > 0 ? (gel_vec4){q.x / length, q.y / length, q.z / length, q.w / length} : (gel_vec4){0, 0, 0, 1};
}

static bool counts(const struct aiMesh *mesh, struct aiVertexWeight weight)
{
    return weight.mVertexId < mesh->mNumVertices && weight.mWeight > 0;
}

static uint32_t node_of_bone(const flat_scene *flat, const instance *placed, const struct aiBone *bone)
{
    uint32_t node = find_node(flat, bone->mName.data);
    return node == GEL_NONE ? placed->node : node;
}

/* The sum of each vertex's weights. One that has none moves with the mesh's own node. */
static float *sum_weights(sandbox *box, const struct aiMesh *mesh)
{
    float *sums = sandbox_alloc(box, mesh->mNumVertices, sizeof *sums);
    for (uint32_t b = 0; b < mesh->mNumBones; b++)
        for (uint32_t i = 0; i < mesh->mBones[b]->mNumWeights; i++)
            if (counts(mesh, mesh->mBones[b]->mWeights[i]))
                sums[mesh->mBones[b]->mWeights[i].mVertexId] += mesh->mBones[b]->mWeights[i].mWeight;
    return sums;
}

static gel_vec3 morph_offset(const struct aiMesh *mesh, uint32_t target, uint32_t vertex)
{
    const struct aiAnimMesh *shape = mesh->mAnimMeshes[target];
    return shape->mVertices && vertex < shape->mNumVertices
               ? vec_sub(vec_of(shape->mVertices[vertex]), vec_of(mesh->mVertices[vertex]))
               : vec_all(0);
}

/* Only glTF's is the weight at rest. For FBX assimp gives 1, whatever the file says. */
static float rest_weight(const flat_scene *flat, const struct aiMesh *mesh, uint32_t target)
{
    return flat->format->is_gltf ? mesh->mAnimMeshes[target]->mWeight : 0;
}

static struct aiVector3D morphed(const flat_scene *flat, const struct aiMesh *mesh, uint32_t vertex)
{
    gel_vec3 point = vec_of(mesh->mVertices[vertex]);
    for (uint32_t target = 0; target < mesh->mNumAnimMeshes; target++)
        if (rest_weight(flat, mesh, target) != 0)
            point = vec_add_scaled(point, morph_offset(mesh, target, vertex), rest_weight(flat, mesh, target));
    return (struct aiVector3D){point.x, point.y, point.z};
}

gel_vec3 *pose_instance(const flat_scene *flat, const instance *placed, const double origin[3])
{
    const struct aiMesh *mesh = placed->mesh;
    const float *totals = mesh->mNumBones ? sum_weights(flat->box, mesh) : NULL;
    double(*sums)[3] = totals ? sandbox_alloc(flat->box, mesh->mNumVertices, sizeof *sums) : NULL;
    for (uint32_t b = 0; sums && b < mesh->mNumBones; b++) {
        const struct aiBone *bone = mesh->mBones[b];
        affine bind = affine_of(&bone->mOffsetMatrix);
        affine skinning = affine_product(&flat->nodes[node_of_bone(flat, placed, bone)].world, &bind);
        for (const struct aiVertexWeight *each = bone->mWeights; each && each < bone->mWeights + bone->mNumWeights;
             each++)
            if (counts(mesh, *each))
                affine_accumulate(&skinning, morphed(flat, mesh, each->mVertexId),
                                  each->mWeight / totals[each->mVertexId], sums[each->mVertexId]);
    }
    gel_vec3 *positions = sandbox_alloc(flat->box, mesh->mNumVertices, sizeof *positions);
    for (uint32_t v = 0; v < mesh->mNumVertices; v++) {
        double own[3] = {0, 0, 0}, *at = sums && totals[v] > 0 ? sums[v] : own;
        if (at == own)
            affine_accumulate(&flat->nodes[placed->node].world, morphed(flat, mesh, v), 1, own);
        positions[v] = vec((float)(at[0] - origin[0]), (float)(at[1] - origin[1]), (float)(at[2] - origin[2]));
    }
    return positions;
}

/* Whether each of the mesh's vertices is the first of those that became one of the model's. */
static const bool *find_firsts(sandbox *box, const instance *placed)
{
    bool *firsts = sandbox_alloc(box, placed->mesh->mNumVertices, sizeof *firsts);
    for (uint32_t v = 0, next = placed->first_vertex; v < placed->mesh->mNumVertices; v++)
        next += firsts[v] = placed->vertices[v] == next;
    return firsts;
}

static void add_bone(rig_lists *lists, uint32_t node, const struct aiMatrix4x4 *m)
{
    APPEND(lists->flat->box, &lists->bones, gel_bone,
           {node, {{m->a1, m->b1, m->c1}, {m->a2, m->b2, m->c2}, {m->a3, m->b3, m->c3}}, {m->a4, m->b4, m->c4}});
}

/* With `totals` NULL it only counts each point's influences. */
static void visit_weights(rig_lists *lists, const instance *placed, const bool *firsts, const float *totals)
{
    const struct aiMesh *mesh = placed->mesh;
    for (uint32_t b = 0; b < mesh->mNumBones; b++) {
        const struct aiBone *bone = mesh->mBones[b];
        for (uint32_t i = 0; i < bone->mNumWeights; i++) {
            struct aiVertexWeight weight = bone->mWeights[i];
            if (!counts(mesh, weight) || !firsts[weight.mVertexId])
                continue;
            gel_rig_point *point = &lists->points[placed->vertices[weight.mVertexId]];
            if (totals)
                ((gel_influence *)lists->influences.items)[point->first_influence + point->influence_count] =
                    (gel_influence){lists->bones.count, weight.mWeight / totals[weight.mVertexId]};
            point->influence_count++;
        }
        if (totals)
            add_bone(lists, node_of_bone(lists->flat, placed, bone), &bone->mOffsetMatrix);
    }
}

static void add_skin(rig_lists *lists, const instance *placed, const bool *firsts)
{
    const struct aiMesh *mesh = placed->mesh;
    uint32_t own_bone = lists->bones.count;
    add_bone(lists, placed->node, &(struct aiMatrix4x4){.a1 = 1, .b2 = 1, .c3 = 1, .d4 = 1});
    visit_weights(lists, placed, firsts, NULL);
    for (uint32_t v = 0; v < mesh->mNumVertices; v++) {
        if (!firsts[v])
            continue;
        gel_rig_point *point = &lists->points[placed->vertices[v]];
        uint32_t count = point->influence_count;
        *point = (gel_rig_point){vec_of(mesh->mVertices[v]), lists->influences.count, count == 0};
        for (uint32_t i = 0; i == 0 || i < count; i++)
            APPEND(lists->flat->box, &lists->influences, gel_influence, {own_bone, 1});
    }
    visit_weights(lists, placed, firsts, sum_weights(lists->flat->box, mesh));
}

static void add_morphs(rig_lists *lists, const instance *placed, const bool *firsts)
{
    const struct aiMesh *mesh = placed->mesh;
    for (uint32_t target = 0; target < mesh->mNumAnimMeshes; target++) {
        uint32_t first = lists->offsets.count;
        for (uint32_t v = 0; v < mesh->mNumVertices; v++)
            if (firsts[v] && !vec_is_zero(morph_offset(mesh, target, v)))
                APPEND(lists->flat->box, &lists->offsets, gel_morph_offset,
                       {placed->vertices[v], morph_offset(mesh, target, v)});
        APPEND(lists->flat->box, &lists->morphs, gel_morph,
               {first, lists->offsets.count - first, rest_weight(lists->flat, mesh, target)});
    }
}

static void add_key(rig_lists *lists, double seconds, gel_vec4 value)
{
    APPEND(lists->flat->box, &lists->keys, gel_key, {(float)seconds, value});
}

/* For the last `count` keys. */
static void add_track(rig_lists *lists, gel_track_kind kind, uint32_t target, uint32_t count)
{
    if (count)
        APPEND(lists->flat->box, &lists->tracks, gel_track, {kind, target, lists->keys.count - count, count});
}

static void add_node_tracks(rig_lists *lists, const struct aiNodeAnim *channel, double rate)
{
    uint32_t node = find_node(lists->flat, channel->mNodeName.data);
    if (node == GEL_NONE)
        return;
    for (uint32_t i = 0; i < channel->mNumPositionKeys; i++)
        add_key(lists, channel->mPositionKeys[i].mTime / rate, vec_widen(vec_of(channel->mPositionKeys[i].mValue)));
    add_track(lists, GEL_TRACK_TRANSLATION, node, channel->mNumPositionKeys);
    for (uint32_t i = 0; i < channel->mNumRotationKeys; i++)
        add_key(lists, channel->mRotationKeys[i].mTime / rate, rotation_of(channel->mRotationKeys[i].mValue));
    add_track(lists, GEL_TRACK_ROTATION, node, channel->mNumRotationKeys);
    for (uint32_t i = 0; i < channel->mNumScalingKeys; i++)
        add_key(lists, channel->mScalingKeys[i].mTime / rate, vec_widen(vec_of(channel->mScalingKeys[i].mValue)));
    add_track(lists, GEL_TRACK_SCALE, node, channel->mNumScalingKeys);
}

/* A key may list only some targets. The others get no key there. */
static void add_weight_track(rig_lists *lists, const struct aiMeshMorphAnim *channel, uint32_t target, uint32_t morph,
                             double rate)
{
    uint32_t first = lists->keys.count;
    for (const struct aiMeshMorphKey *key = channel->mKeys; key && key < channel->mKeys + channel->mNumKeys; key++) {
        uint32_t at = target < key->mNumValuesAndWeights && key->mValues[target] == target ? target : 0;
        while (at < key->mNumValuesAndWeights && key->mValues[at] != target)
            at++;
        if (at < key->mNumValuesAndWeights)
            add_key(lists, key->mTime / rate, (gel_vec4){.x = (float)key->mWeights[at]});
    }
    add_track(lists, GEL_TRACK_WEIGHT, morph, lists->keys.count - first);
}

/* The channel has the name of a node or a mesh; for FBX, a star and a number follow it. */
static void add_morph_tracks(rig_lists *lists, const struct aiMeshMorphAnim *channel, double rate)
{
    const flat_scene *flat = lists->flat;
    struct aiString name = channel->mName;
    char *star = strrchr(name.data, '*');
    if (star && find_node(flat, name.data) == GEL_NONE)
        *star = 0;
    uint32_t node = find_node(flat, name.data);
    for (uint32_t i = 0; i < flat->instance_count; i++) {
        const instance *placed = &flat->instances[i];
        bool named = node == GEL_NONE ? strcmp(placed->mesh->mName.data, name.data) == 0 : placed->node == node;
        for (uint32_t target = 0; named && target < placed->mesh->mNumAnimMeshes; target++)
            add_weight_track(lists, channel, target, lists->first_morphs[i] + target, rate);
    }
}

static void add_clip(rig_lists *lists, const struct aiAnimation *clip)
{
    double rate = clip->mTicksPerSecond > 0 ? clip->mTicksPerSecond : DEFAULT_TICKS_PER_SECOND;
    uint32_t first = lists->tracks.count;
    for (uint32_t i = 0; i < clip->mNumChannels; i++)
        add_node_tracks(lists, clip->mChannels[i], rate);
    for (uint32_t i = 0; i < clip->mNumMorphMeshChannels; i++)
        add_morph_tracks(lists, clip->mMorphMeshChannels[i], rate);
    if (lists->tracks.count > first)
        APPEND(lists->flat->box, &lists->clips, gel_clip,
               {clip->mName.data, max_f((float)(clip->mDuration / rate), 0), first, lists->tracks.count - first});
}

static const gel_rig_node *convert_nodes(const flat_scene *flat)
{
    gel_rig_node *nodes = sandbox_alloc(flat->box, flat->node_count, sizeof *nodes);
    for (uint32_t i = 0; i < flat->node_count; i++) {
        struct aiVector3D scale, translation;
        struct aiQuaternion rotation;
        aiDecomposeMatrix(&flat->nodes[i].node->mTransformation, &scale, &rotation, &translation);
        gel_vec4 q = rotation_of(rotation);
        nodes[i] = (gel_rig_node){flat->nodes[i].parent, vec_of(translation), {q.x, q.y, q.z, q.w}, vec_of(scale)};
    }
    return nodes;
}

gel_rig convert_rig(const flat_scene *flat, uint32_t vertex_count)
{
    if (flat->scene->mNumAnimations == 0)
        return (gel_rig){.struct_size = sizeof(gel_rig)};
    rig_lists lists = {.flat = flat,
                       .points = sandbox_alloc(flat->box, vertex_count, sizeof(gel_rig_point)),
                       .first_morphs = sandbox_alloc(flat->box, flat->instance_count, sizeof(uint32_t))};
    for (uint32_t i = 0; i < flat->instance_count; i++) {
        const bool *firsts = find_firsts(flat->box, &flat->instances[i]);
        lists.first_morphs[i] = lists.morphs.count;
        add_skin(&lists, &flat->instances[i], firsts);
        add_morphs(&lists, &flat->instances[i], firsts);
    }
    for (uint32_t i = 0; i < flat->scene->mNumAnimations; i++)
        add_clip(&lists, flat->scene->mAnimations[i]);
    return (gel_rig){.struct_size = sizeof(gel_rig),
                     .nodes = convert_nodes(flat),
                     .node_count = flat->node_count,
                     .bones = lists.bones.items,
                     .bone_count = lists.bones.count,
                     .influences = lists.influences.items,
                     .influence_count = lists.influences.count,
                     .points = lists.points,
                     .point_count = vertex_count,
                     .offsets = lists.offsets.items,
                     .offset_count = lists.offsets.count,
                     .morphs = lists.morphs.items,
                     .morph_count = lists.morphs.count,
                     .keys = lists.keys.items,
                     .key_count = lists.keys.count,
                     .tracks = lists.tracks.items,
                     .track_count = lists.tracks.count,
                     .clips = lists.clips.items,
                     .clip_count = lists.clips.count};
}
