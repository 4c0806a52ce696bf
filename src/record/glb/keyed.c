/* A GLB with a morph target for each key. The first frame is the mesh, and each target's weight is 1 at its own time.
 * Frames wait in a temporary file until the run's length is known. */
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/error.h"
#include "base/vector.h"
#include "record/glb/pose.h"
#include "record/glb/scene.h"
#include "record/io.h"
#include "record/writer.h"

#define MAX_KEYS (GLTF_MAX_TARGETS + 1)

/* At most, for the two accessors and the target that a key adds to a primitive. */
#define JSON_BYTES_PER_KEY 400

typedef struct glb_output {
    fixed_topology geometry;
    glb_scene scene;
    bool has_temp_file;
    int temp_file;
    size_t key_limit;

    /* The temporary file holds every stride-th frame, then the latest if that is not one of them. */
    uint64_t stride, slot_frames[2 * MAX_KEYS + 1];
    size_t slot_count;
} glb_output;

/* One try at writing the file. */
typedef struct glb_export {
    glb_output *output;
    size_t key_count, slots[MAX_KEYS];
    bool loop;             /* a further keyframe returns to the first pose, since viewers wrap round in no time */
    gel_vec3 *rest, *pose; /* each the part's points, then its normals */
    gltf document;
} glb_export;

static bool transfer_slot(glb_output *self, size_t slot, gel_vec3 *points, bool store)
{
    size_t size = self->geometry.vertex_count * sizeof *points;
    off_t offset = (off_t)(slot * size);
    if (store)
        return lseek(self->temp_file, offset, SEEK_SET) == offset && write_all(self->temp_file, points, size);
    return pread(self->temp_file, points, size, offset) == (ssize_t)size;
}

/* Drops every other frame, which bounds the temporary file's size. */
static bool decimate_frames(glb_output *self)
{
    gel_vec3 *points = calloc(self->geometry.vertex_count, sizeof *points);
    size_t kept = 1;
    for (; points && 2 * kept < self->slot_count; kept++) {
        if (!transfer_slot(self, 2 * kept, points, false) || !transfer_slot(self, kept, points, true))
            break;
        self->slot_frames[kept] = self->slot_frames[2 * kept];
    }
    free(points);
    bool done = 2 * kept >= self->slot_count;
    if (points)
        self->slot_count = kept;
    self->stride *= 2;
    return done;
}

static gel_status start_output(glb_output *self, const destination *to, const record_frame *frame, gel_error *error)
{
    gel_status status = glb_scene_build(&self->scene, to, frame, false, error);
    if (status != GEL_OK)
        return status;
    const glb_part *part = self->scene.parts;
    size_t static_size = self->scene.byte_count;
    size_t key_size = 2 * sizeof(gel_vec3) * part->vertex_count + JSON_BYTES_PER_KEY * part->primitive_count;
    size_t fitting = static_size < GLTF_MAX_BYTES ? (GLTF_MAX_BYTES - static_size) / key_size : 0;
    if (fitting < 2)
        return geli_fail(error, GEL_ERROR_LIMIT, "%s: the scene is too large for a .glb; use .pc2", to->plan.path);
    self->key_limit = fitting < MAX_KEYS ? fitting : MAX_KEYS;
    self->stride = 1;
    status = open_temp_file(&self->temp_file, error);
    self->has_temp_file = status == GEL_OK;
    return status;
}

static gel_status write_frame(void *state, const destination *to, const record_frame *frame, gel_error *error)
{
    glb_output *self = state;
    gel_status status = fixed_topology_add_frame(&self->geometry, to, frame, error);
    if (status == GEL_OK && !self->has_temp_file)
        status = start_output(self, to, frame, error);
    if (status != GEL_OK)
        return status;
    if (self->slot_count > 0 && self->slot_frames[self->slot_count - 1] % self->stride != 0)
        self->slot_count--;
    if ((self->slot_count > 2 * self->key_limit && !decimate_frames(self)) ||
        !transfer_slot(self, self->slot_count, self->geometry.points, true))
        return geli_fail(error, GEL_ERROR_FILE, "%s: cannot write its working file in TMPDIR: %s", to->plan.path,
                         strerror(errno));
    self->slot_frames[self->slot_count++] = self->geometry.frame_count - 1;
    return GEL_OK;
}

/* Fills `pose`: the first key as it is, and later ones as differences from it. */
static bool load_key(glb_export *self, size_t key)
{
    const glb_part *part = self->output->scene.parts;
    if (!transfer_slot(self->output, self->slots[key], self->pose, false))
        return false;
    glb_part_find_normals(part, self->pose, self->pose + part->point_count);
    for (size_t i = 0; i < part->point_count + part->normal_count; i++) {
        if (key == 0)
            self->rest[i] = self->pose[i];
        else
            self->pose[i] = vec_sub(self->pose[i], self->rest[i]);
    }
    return true;
}

static glb_pose loaded_pose(const glb_export *self, size_t key)
{
    return (glb_pose){self->pose, self->pose + self->output->scene.parts->point_count, .is_target = key > 0};
}

static size_t keyframe_count(const glb_export *self)
{
    return self->key_count > 1 ? self->key_count + self->loop : 0;
}

static float key_time(const glb_export *self, size_t key)
{
    bool closing = key == self->key_count;
    return gltf_frame_time(self->output->slot_frames[self->slots[key - closing]] + closing);
}

static void describe_keys(glb_export *self)
{
    const glb_output *output = self->output;
    gltf *document = &self->document;
    glb_part part = *output->scene.parts;
    part.entries = cJSON_GetObjectItem(gltf_first(document, GLTF_MESHES), "primitives"); /* those of this try's copy */
    for (size_t key = 0; key < self->key_count && !document->failed; key++) {
        document->failed = !load_key(self, key);
        glb_pose_describe(document, &part, loaded_pose(self, key));
    }
    size_t count = keyframe_count(self);
    if (count > 0) {
        int times = gltf_times(document, count, key_time(self, count - 1));
        gltf_channel(document, 0, "weights", times, gltf_floats(document, count * (self->key_count - 1), 1));
    }
    cJSON *node = glb_part_add_node(document, &part, NULL);
    gltf_add(document, node, "translation", cJSON_CreateDoubleArray(output->geometry.origin, 3));
}

static bool put_binary(void *context, FILE *file)
{
    glb_export *self = context;
    const glb_scene *scene = &self->output->scene;
    fwrite(scene->bytes, 1, scene->byte_count, file);
    for (size_t key = 0; key < self->key_count; key++)
        if (!load_key(self, key) || !glb_pose_write(file, scene->parts, loaded_pose(self, key)))
            return false;
    for (size_t key = 0; key < keyframe_count(self); key++)
        fwrite(&(float){key_time(self, key)}, 4, 1, file);
    for (size_t key = 0; key < keyframe_count(self); key++)
        for (size_t target = 1; target < self->key_count; target++)
            fwrite(&(float){target == key ? 1.0f : 0.0f}, 4, 1, file);
    return true;
}

/* Writes the part of the run that its first `slot_count` stored frames cover. */
static gel_status export_slots(glb_export *self, const char *path, size_t slot_count, gel_error *error)
{
    self->key_count = slot_count < self->output->key_limit ? slot_count : self->output->key_limit;
    for (size_t key = 1; key < self->key_count; key++)
        self->slots[key] = key * (slot_count - 1) / (self->key_count - 1);
    self->document = self->output->scene.document;
    self->document.root = cJSON_Duplicate(self->document.root, true);
    describe_keys(self);
    gel_status status = gltf_save(&self->document, path, put_binary, self, error);
    cJSON_Delete(self->document.root);
    return status;
}

static gel_status export_run(glb_output *output, const destination *to, gel_error *error)
{
    size_t count = output->scene.parts->point_count + output->scene.parts->normal_count;
    gel_vec3 *arrays = calloc(count, 2 * sizeof *arrays);
    if (!arrays)
        return geli_out_of_memory(error);
    glb_export self = {output, .loop = to->settings.loop, .rest = arrays, .pose = arrays + count};
    gel_status status = export_slots(&self, to->plan.path, output->slot_count, error), kept = status;

    /* On a full disk, keep as much of the start as there is room for. */
    for (size_t slots = output->slot_count / 2; kept != GEL_OK && slots > 0; slots /= 2)
        kept = export_slots(&self, to->plan.path, slots, NULL);
    uint64_t frames = output->slot_frames[self.slots[self.key_count - 1]] + 1;
    if (kept == GEL_OK && status != GEL_OK)
        destination_notify(to, "it holds only the first %" PRIu64 " frames", frames);
    else if (kept == GEL_OK && self.key_count < frames)
        destination_notify(
            to,
            "%" PRIu64 " frames are stored as %zu keys, the most that viewers play; --compact or a .pc2 keeps them all",
            frames, self.key_count);
    free(arrays);
    return status;
}

static gel_status finish_glb(void *state, const destination *to, gel_error *error)
{
    glb_output *self = state;
    gel_status status = self->slot_count > 0 ? export_run(self, to, error) : GEL_OK;
    if (self->has_temp_file)
        close(self->temp_file);
    glb_scene_free(&self->scene);
    fixed_topology_free(&self->geometry);
    return status;
}

const writer glb_writer = {sizeof(glb_output), write_frame, finish_glb};
