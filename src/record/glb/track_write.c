/* Blender clamps weights to between 0 and 1. So each is raised by its least, and one more target, held at 1, takes that
 * back. With no animation the mesh is still the first frame. */
#include "record/glb/track_write.h"

#include <stdlib.h>
#include <string.h>

#include "base/rotation.h"
#include "record/glb/pose.h"

/* Rounding may take a range this far past 1, which is too little to see. */
#define SPAN_SLACK 1.00001f

/* A fitted weight w is written as (w - low) / stretch, and its target times `stretch`. */
typedef struct weight_range {
    float low, stretch;
} weight_range;

size_t track_target_count(const track *self)
{
    return self->basis.points.rows ? self->basis.points.rows + 1 : 0;
}

static float weight_of(const track_key *key, size_t target)
{
    return target < key->weight_count ? key->weights[target * key->weight_stride] : 0;
}

static weight_range range_of(const track *self, size_t target)
{
    float low = 0, high = 0;
    for (const track_key *key = self->keys; key < self->keys + self->key_count; key++) {
        low = min_f(low, weight_of(key, target));
        high = max_f(high, weight_of(key, target));
    }
    return (weight_range){low, high - low > SPAN_SLACK ? high - low : 1};
}

static void add_pose(const track *self, gltf *document, glb_pose pose)
{
    glb_pose_describe(document, self->part, pose);
    document->failed |= !glb_pose_write(document->binary, self->part, pose);
}

/* Adds a multiple of a target to `pose`, which holds points and then normals. */
static void accumulate(const track *self, size_t target, float factor, gel_vec3 *pose)
{
    const gel_vec3 *points = dense_row(&self->basis.points, target), *normals = dense_row(&self->basis.normals, target);
    for (size_t v = 0; v < self->part->point_count; v++, pose++)
        *pose = vec_add_scaled(*pose, points[v], factor);
    for (size_t n = 0; n < self->part->normal_count; n++, pose++)
        *pose = vec_add_scaled(*pose, normals[n], factor);
}

static void add_targets(const track *self, gltf *document, const weight_range *ranges)
{
    size_t point_count = self->part->point_count, count = point_count + self->part->normal_count;
    gel_vec3 *scaled = calloc(count, 2 * sizeof *scaled);
    if (!scaled) {
        document->failed = true;
        return;
    }
    gel_vec3 *held = scaled + count;

    /* three.js misreads a target with no normals, so those that turn none share zeros. */
    bool after_zeros = false;
    for (size_t target = 0; target < self->basis.points.rows; target++) {
        memset(scaled, 0, count * sizeof *scaled);
        accumulate(self, target, ranges[target].stretch, scaled);
        accumulate(self, target, ranges[target].low, held);
        bool zeros = morph_reach(&self->basis.normals, target) == 0, bytes = ranges[target].stretch == 1;
        add_pose(self, document,
                 (glb_pose){scaled, zeros && after_zeros ? NULL : scaled + point_count, .is_target = true,
                            .byte_points = bytes && morph_reach(&self->basis.points, target) <= 1,
                            .byte_normals = bytes || zeros});
        after_zeros = zeros;
    }
    add_pose(self, document, (glb_pose){held, held + point_count, .is_target = true});
    gltf_declare(document, "extensionsUsed", "KHR_mesh_quantization");
    gltf_declare(document, "extensionsRequired", "KHR_mesh_quantization");
    free(scaled);
}

typedef struct keyframe {
    float time;
    const track_key *key;
} keyframe;

static size_t list_keyframes(const track *self, bool loop, keyframe *keyframes)
{
    size_t count = 0;
    for (const track_key *key = self->keys; key < self->keys + self->key_count; key++) {
        keyframes[count++] = (keyframe){gltf_frame_time(key->first), key};
        if (key->last > key->first)
            keyframes[count++] = (keyframe){gltf_frame_time(key->last), key};
    }
    if (loop && count > 1)
        keyframes[count++] = (keyframe){gltf_frame_time(self->keys[self->key_count - 1].last + 1), self->keys};
    return count;
}

/* Of the two quaternions for each rotation, the one nearer the last is written, for viewers that mix them as they are.
 */
static void store_rotations(gltf *document, const keyframe *keyframes, size_t count)
{
    gel_quat last = NO_ROTATION;
    for (size_t i = 0; i < count; i++) {
        gel_quat q = keyframes[i].key->transform.rotation;
        last = quat_product(q, quat_inverse(last)).w < 0 ? (gel_quat){-q.x, -q.y, -q.z, -q.w} : q;
        gltf_store(document, &last, sizeof last);
    }
}

static void store_weights(const track *self, gltf *document, const track_key *key, const weight_range *ranges)
{
    for (size_t target = 0; target < self->basis.points.rows; target++) {
        float weight = saturate((weight_of(key, target) - ranges[target].low) / ranges[target].stretch);
        gltf_store(document, &weight, sizeof weight);
    }
    gltf_store(document, &(float){1}, sizeof(float));
}

static void add_channels(const track *self, gltf *document, int node, const keyframe *keyframes, size_t count,
                         const weight_range *ranges)
{
    int times = gltf_times(document, count, keyframes[count - 1].time);
    for (size_t i = 0; i < count; i++)
        gltf_store(document, &keyframes[i].time, sizeof(float));
    gltf_channel(document, node, "translation", times, gltf_floats(document, count, 3));
    for (size_t i = 0; i < count; i++)
        gltf_store(document, &keyframes[i].key->transform.position, sizeof(gel_vec3));
    gltf_channel(document, node, "rotation", times, gltf_floats(document, count, 4));
    store_rotations(document, keyframes, count);
    if (track_target_count(self) == 0)
        return;
    gltf_channel(document, node, "weights", times, gltf_floats(document, count * track_target_count(self), 1));
    for (size_t i = 0; i < count; i++)
        store_weights(self, document, keyframes[i].key, ranges);
}

int track_write(const track *self, gltf *document, bool loop)
{
    int index;
    cJSON *node = glb_part_add_node(document, self->part, &index);
    gel_vec3 start = self->keys->transform.position;
    gltf_add(document, node, "translation", cJSON_CreateFloatArray((float[]){start.x, start.y, start.z}, 3));
    gltf_add(document, node, "scale", cJSON_CreateFloatArray((float[]){self->scale, self->scale, self->scale}, 3));
    add_pose(self, document, (glb_pose){self->rest, .normals = self->rest + self->part->point_count});
    keyframe *keyframes = calloc(2 * self->key_count + 1, sizeof *keyframes);
    weight_range *ranges = calloc(self->basis.points.rows + 1, sizeof *ranges);
    size_t count = keyframes && ranges ? list_keyframes(self, loop, keyframes) : 0;
    document->failed |= count == 0;
    if (count > 1) {
        for (size_t target = 0; target < self->basis.points.rows; target++)
            ranges[target] = range_of(self, target);
        if (track_target_count(self) > 0)
            add_targets(self, document, ranges);
        add_channels(self, document, index, keyframes, count, ranges);
    }
    free(keyframes);
    free(ranges);
    return index;
}
