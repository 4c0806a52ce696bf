#include "mesh/core/rig.h"

#include "base/matrix.h"

#define MAX_NUMBER 1e30f
#define MAX_SECONDS 1e6f

static bool in_range(gel_vec3 v)
{
    return vec_within(v, MAX_NUMBER);
}

static bool is_rotation(gel_vec4 q)
{
    return fabsf(vec_dot(vec_narrow(q), vec_narrow(q)) + q.w * q.w - 1) < 0.01f;
}

/* Ranges may not overlap, so that posing takes time linear in the rig's size. */
static bool takes_next(uint32_t first, uint32_t count, uint32_t total, uint32_t *next)
{
    bool fits = first >= *next && first <= total && count <= total - first;
    *next = first + count;
    return fits;
}

static bool skeleton_is_valid(const gel_rig *rig)
{
    bool valid = true;
    for (uint32_t i = 0; i < rig->node_count; i++) {
        const gel_rig_node *node = &rig->nodes[i];
        gel_quat q = node->rotation;
        valid &= (node->parent < i || node->parent == GEL_NONE) && in_range(node->translation) &&
                 in_range(node->scale) && is_rotation((gel_vec4){q.x, q.y, q.z, q.w});
    }
    for (const gel_bone *bone = rig->bones; bone && bone < rig->bones + rig->bone_count; bone++)
        valid &= bone->node < rig->node_count && matrix_within(bone->axes, MAX_NUMBER) && in_range(bone->origin);
    return valid;
}

static bool skin_is_valid(const gel_rig *rig)
{
    bool valid = true;
    for (uint32_t i = 0; i < rig->influence_count; i++)
        valid &= rig->influences[i].bone < rig->bone_count && fabsf(rig->influences[i].weight) <= MAX_NUMBER;
    for (uint32_t i = 0, next = 0; i < rig->point_count; i++)
        valid &=
            in_range(rig->points[i].position) &&
            takes_next(rig->points[i].first_influence, rig->points[i].influence_count, rig->influence_count, &next);
    for (uint32_t i = 0; i < rig->offset_count; i++)
        valid &= rig->offsets[i].point < rig->point_count && in_range(rig->offsets[i].offset);
    for (uint32_t i = 0, next = 0; i < rig->morph_count; i++)
        valid &= fabsf(rig->morphs[i].weight) <= MAX_NUMBER &&
                 takes_next(rig->morphs[i].first_offset, rig->morphs[i].offset_count, rig->offset_count, &next);
    return valid;
}

static bool track_is_valid(const gel_rig *rig, const gel_track *track, uint32_t *next_key)
{
    bool valid = track->kind <= GEL_TRACK_WEIGHT && track->key_count > 0 &&
                 track->target < (track->kind == GEL_TRACK_WEIGHT ? rig->morph_count : rig->node_count) &&
                 takes_next(track->first_key, track->key_count, rig->key_count, next_key);
    for (uint32_t i = 0; valid && i < track->key_count; i++) {
        const gel_key *key = &rig->keys[track->first_key + i];
        valid = fabsf(key->time) <= MAX_SECONDS && (i == 0 || key->time >= key[-1].time) &&
                (track->kind == GEL_TRACK_ROTATION ? is_rotation(key->value) : in_range(vec_narrow(key->value)));
    }
    return valid;
}

bool geli_rig_is_valid(const gel_rig *rig, const gel_mesh *mesh)
{
    bool valid = rig->clip_count > 0 && rig->clip_count <= GEL_MAX_RIG_ITEMS && rig->clips &&
                 rig->point_count >= mesh->vertex_number[mesh->vertex_count - 1];
#define CHECK(array, count) valid &= rig->count <= GEL_MAX_RIG_ITEMS && (rig->array || !rig->count);
    GELI_RIG_ARRAYS(CHECK)
#undef CHECK
    valid = valid && skeleton_is_valid(rig) && skin_is_valid(rig);
    for (uint32_t i = 0, next = 0; valid && i < rig->track_count; i++)
        valid = track_is_valid(rig, &rig->tracks[i], &next);
    for (uint32_t i = 0, next = 0; valid && i < rig->clip_count; i++)
        valid = rig->clips[i].seconds >= 0 && rig->clips[i].seconds <= MAX_SECONDS &&
                takes_next(rig->clips[i].first_track, rig->clips[i].track_count, rig->track_count, &next);
    return valid;
}

const gel_rig *geli_owned_rig(geli_job *job, const gel_rig *rig)
{
    gel_rig *copy = geli_owned_extend(job, rig, 1, 1, sizeof *rig);
#define COPY(array, count) copy->array = geli_owned_extend(job, rig->array, rig->count, rig->count, sizeof *rig->array);
    GELI_RIG_ARRAYS(COPY)
#undef COPY
    gel_clip *clips = geli_owned_extend(job, rig->clips, rig->clip_count, rig->clip_count, sizeof *clips);
    for (uint32_t i = 0; i < rig->clip_count; i++)
        clips[i].name = geli_owned_printable(job, clips[i].name ? clips[i].name : "");
    copy->clips = clips;
    return copy;
}
