#include "record/glb/track.h"

#include <stdlib.h>
#include <string.h>

#include "record/glb/pose.h"
#include "util/nearest_rotation.h"

/* The node's scale makes the body this large in its own space. Bytes reach to 1, so they hold any target that moves no
 * point by more than a twentieth of the body, in steps of a fifth of the tolerance or less. */
#define LOCAL_SIZE 20.0f

/* In that space: 0.2%, less some room for a viewer's own rounding. */
#define TOLERANCE (0.00196f * LOCAL_SIZE)

/* A pose, and the frames that it lasts for. */
typedef struct track_key {
    uint64_t first, last;
    gel_transform transform;
    float *weights; /* later targets have none; the first key of each batch owns the block */
    size_t weight_count, weight_stride;
    bool owns_weights;
} track_key;

bool track_start(track *self, const glb_part *part, float size)
{
    self->part = part;
    self->scale = size / LOCAL_SIZE;
    self->points.vectors = self->basis.points.vectors = part->point_count;
    self->normals.vectors = self->basis.normals.vectors = part->normal_count;
    self->rest = calloc(part->point_count + part->normal_count, sizeof *self->rest);
    self->previous = calloc(part->point_count, sizeof *self->previous);
    return self->rest && self->previous;
}

static gel_vec3 centroid(const gel_vec3 *points, size_t count)
{
    double x = 0, y = 0, z = 0;
    for (size_t v = 0; v < count; v++) {
        x += points[v].x;
        y += points[v].y;
        z += points[v].z;
    }
    return vec((float)(x / (double)count), (float)(y / (double)count), (float)(z / (double)count));
}

/* Finds the rigid motion that best fits the points, and takes it out of them. */
static gel_transform to_node_space(const track *self, const gel_vec3 *points, gel_quat last_rotation, gel_vec3 *local)
{
    size_t count = self->part->point_count;
    gel_vec3 centre = centroid(points, count);
    gel_matrix sum = {0};
    for (size_t v = 0; v < count; v++) {
        gel_vec3 from = self->rest[v], to = local[v] = vec_scale(vec_sub(points[v], centre), 1 / self->scale);
        sum = (gel_matrix){vec_add_scaled(sum.x, to, from.x), vec_add_scaled(sum.y, to, from.y),
                           vec_add_scaled(sum.z, to, from.z)};
    }
    gel_quat rotation = nearest_rotation(sum, last_rotation);
    for (size_t v = 0; v < count; v++)
        local[v] = quat_rotate(quat_inverse(rotation), local[v]);
    return (gel_transform){centre, rotation};
}

static void subtract(gel_vec3 *values, const gel_vec3 *others, size_t count)
{
    for (size_t i = 0; i < count; i++)
        values[i] = vec_sub(values[i], others[i]);
}

bool track_add_frame(track *self, const gel_vec3 *points, uint64_t frame)
{
    const glb_part *part = self->part;
    size_t count = self->key_count + self->points.rows, size = part->point_count * sizeof *points;
    if (count > 0 && memcmp(points, self->previous, size) == 0) {
        self->keys[count - 1].last = frame;
        return true;
    }
    track_key *keys = reallocarray(self->keys, count + 1, sizeof *keys);
    self->keys = keys ? keys : self->keys;
    if (!keys || !dense_grow(&self->normals, 1) || !dense_grow(&self->points, 1))
        return false;
    memcpy(self->previous, points, size);
    gel_vec3 *local = dense_row(&self->points, self->points.rows - 1);
    gel_vec3 *normals = dense_row(&self->normals, self->points.rows - 1);
    gel_quat last_rotation = count ? keys[count - 1].transform.rotation : NO_ROTATION;
    keys[count] = (track_key){frame, frame, .transform = to_node_space(self, points, last_rotation, local)};
    glb_part_find_normals(part, local, normals);
    if (count == 0)
        memcpy(mempcpy(self->rest, local, size), normals, part->normal_count * sizeof *normals);
    subtract(local, self->rest, part->point_count);
    subtract(normals, self->rest + part->point_count, part->normal_count);
    return true;
}

static void empty(dense *matrix)
{
    free(matrix->values);
    *matrix = (dense){.vectors = matrix->vectors};
}

bool track_fit(track *self)
{
    size_t count = self->points.rows;
    if (count == 0)
        return true;
    float *weights = morph_basis_fit(&self->basis, self->points, dense_slice(&self->normals, 0, count), TOLERANCE);
    empty(&self->points);
    empty(&self->normals);
    if (!weights)
        return false;
    for (size_t i = 0; i < count; i++) {
        track_key *key = &self->keys[self->key_count++];
        key->weight_count = self->basis.points.rows;
        key->weights = weights + i;
        key->weight_stride = count;
        key->owns_weights = i == 0;
    }
    return true;
}

size_t track_bytes(const track *self)
{
    size_t targets = self->basis.points.rows;
    return (targets + 1) * 2 * sizeof(gel_vec3) * self->part->vertex_count +
           (self->key_count + 1) * 2 * (sizeof(track_key) + targets * sizeof(float));
}

static void add_pose(const track *self, gltf *document, glb_pose pose)
{
    glb_pose_describe(document, self->part, pose);
    document->failed |= !glb_pose_write(document->binary, self->part, pose);
}

static void add_poses(const track *self, gltf *document)
{
    const morph_basis *basis = &self->basis;
    add_pose(self, document, (glb_pose){self->rest, .normals = self->rest + self->part->point_count});

    /* three.js misreads a target with no normals, so those that turn none share zeros. */
    bool after_zeros = false;
    for (size_t target = 0; target < basis->points.rows; target++) {
        bool zeros = morph_reach(&basis->normals, target) == 0;
        add_pose(self, document,
                 (glb_pose){dense_row(&basis->points, target),
                            zeros && after_zeros ? NULL : dense_row(&basis->normals, target), .is_target = true,
                            .byte_points = morph_reach(&basis->points, target) <= 1, .byte_normals = true});
        after_zeros = zeros;
    }
    if (basis->points.rows > 0) {
        gltf_declare(document, "extensionsUsed", "KHR_mesh_quantization");
        gltf_declare(document, "extensionsRequired", "KHR_mesh_quantization");
    }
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

static void add_channels(const track *self, gltf *document, int node, const keyframe *keyframes, size_t count)
{
    int times = gltf_times(document, count, keyframes[count - 1].time);
    for (size_t i = 0; i < count; i++)
        gltf_store(document, &keyframes[i].time, sizeof(float));
    gltf_channel(document, node, "translation", times, gltf_floats(document, count, 3));
    for (size_t i = 0; i < count; i++)
        gltf_store(document, &keyframes[i].key->transform.position, sizeof(gel_vec3));
    gltf_channel(document, node, "rotation", times, gltf_floats(document, count, 4));
    store_rotations(document, keyframes, count);
    size_t targets = self->basis.points.rows;
    if (targets > 0)
        gltf_channel(document, node, "weights", times, gltf_floats(document, count * targets, 1));
    for (size_t i = 0; i < count; i++) {
        const track_key *key = keyframes[i].key;
        for (size_t target = 0; target < targets; target++)
            gltf_store(document, &(float){target < key->weight_count ? key->weights[target * key->weight_stride] : 0},
                       sizeof(float));
    }
}

int track_write(const track *self, gltf *document, bool loop)
{
    int index;
    cJSON *node = glb_part_add_node(document, self->part, &index);
    gel_vec3 start = self->keys->transform.position;
    gltf_add(document, node, "translation", cJSON_CreateFloatArray((float[]){start.x, start.y, start.z}, 3));
    gltf_add(document, node, "scale", cJSON_CreateFloatArray((float[]){self->scale, self->scale, self->scale}, 3));
    add_poses(self, document);
    keyframe *keyframes = calloc(2 * self->key_count + 1, sizeof *keyframes);
    size_t count = keyframes ? list_keyframes(self, loop, keyframes) : 0;
    if (count > 1)
        add_channels(self, document, index, keyframes, count);
    document->failed |= !keyframes;
    free(keyframes);
    return index;
}

void track_free(track *self)
{
    for (size_t i = 0; i < self->key_count; i++)
        if (self->keys[i].owns_weights)
            free(self->keys[i].weights);
    free(self->keys);
    free(self->rest);
    free(self->previous);
    empty(&self->points);
    empty(&self->normals);
    morph_basis_free(&self->basis);
}
