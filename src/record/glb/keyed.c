/* GLB, glTF's binary form. The first frame is the mesh, and each later keyframe is a morph target whose weight is 1 at
 * its own time. Frames wait in a temporary file until the run's length is known. */
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/error.h"
#include "base/vector.h"
#include "record/atomic_file.h"
#include "record/glb/scene.h"
#include "record/io.h"
#include "record/writer.h"

/* Viewers can be relied on for 256 morph targets, and for files of 2 GB. */
#define MAX_KEYS 257
#define MAX_BYTES 2000000000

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
    gel_vec3 *rest, *pose; /* each the positions of the glTF vertices, then their normals */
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
    gel_status status = glb_scene_build(&self->scene, to, frame, error);
    if (status != GEL_OK)
        return status;
    size_t static_size = self->scene.byte_count, key_size = 2 * sizeof(gel_vec3) * self->scene.vertex_count;
    size_t fitting = static_size < MAX_BYTES ? (MAX_BYTES - static_size) / key_size : 0;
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

static void find_normals(const glb_scene *scene, const gel_vec3 *positions, gel_vec3 *normals)
{
    /* Edges are measured in a unit that keeps their products within a float's range, whatever the model's size. */
    gel_box bounds = box_empty();
    for (size_t v = 0; v < scene->vertex_count; v++) {
        bounds = box_with(bounds, positions[v]);
        normals[v] = vec_all(0);
    }
    float scale = 1 / max_f(box_longest(bounds), FLT_MIN);
    for (const uint32_t *t = scene->triangles; t < scene->triangles + 3 * scene->triangle_count; t += 3) {
        gel_vec3 normal = vec_cross(vec_scale(vec_sub(positions[t[1]], positions[t[0]]), scale),
                                    vec_scale(vec_sub(positions[t[2]], positions[t[0]]), scale));
        for (int corner = 0; corner < 3; corner++) {
            gel_vec3 *sum = &normals[scene->vertices[t[corner]].normal];
            *sum = vec_add(*sum, normal);
        }
    }
    for (size_t v = 0; v < scene->vertex_count; v++) {
        gel_vec3 sum = normals[scene->vertices[v].normal];
        normals[v] = vec_length(sum) > 1e-15f ? vec_unit(sum) : vec(0, 1, 0);
    }
}

/* Fills `pose`: the first key as it is, and later ones as differences from it. */
static bool load_key(glb_export *self, size_t key)
{
    const glb_scene *scene = &self->output->scene;
    if (!transfer_slot(self->output, self->slots[key], self->pose, false))
        return false;
    for (size_t v = self->output->geometry.vertex_count; v < scene->vertex_count; v++)
        self->pose[v] = self->pose[scene->vertices[v].source];
    find_normals(scene, self->pose, self->pose + scene->vertex_count);
    for (size_t i = 0; i < 2 * scene->vertex_count; i++) {
        if (key == 0)
            self->rest[i] = self->pose[i];
        else
            self->pose[i] = vec_sub(self->pose[i], self->rest[i]);
    }
    return true;
}

static void add_key_json(glb_export *self, cJSON *mesh, size_t key)
{
    gltf *document = &self->document;
    size_t count = self->output->scene.vertex_count;
    gel_box box = box_empty();
    for (size_t v = 0; v < count; v++)
        box = box_with(box, self->pose[v]);
    int positions, normals;
    cJSON *accessor = gltf_accessor(document, count, 3, GLTF_VERTICES, &positions), *primitive;
    gltf_add(document, accessor, "min", cJSON_CreateFloatArray((float[]){box.low.x, box.low.y, box.low.z}, 3));
    gltf_add(document, accessor, "max", cJSON_CreateFloatArray((float[]){box.high.x, box.high.y, box.high.z}, 3));
    gltf_accessor(document, count, 3, GLTF_VERTICES, &normals);
    cJSON_ArrayForEach (primitive, cJSON_GetObjectItem(mesh, "primitives")) {
        cJSON *attributes = key == 0 ? cJSON_GetObjectItem(primitive, "attributes")
                                     : gltf_object(document, gltf_list(document, primitive, "targets"), NULL);
        gltf_number(document, attributes, "POSITION", positions);
        if (cJSON_GetNumberValue(cJSON_GetObjectItem(primitive, "mode")) == GLTF_TRIANGLES)
            gltf_number(document, attributes, "NORMAL", normals);
    }
}

static size_t keyframe_count(const glb_export *self)
{
    return self->key_count > 1 ? self->key_count + self->loop : 0;
}

static float key_time(const glb_export *self, size_t key)
{
    bool closing = key == self->key_count;
    return (float)((double)(self->output->slot_frames[self->slots[key - closing]] + closing) / GEL_FRAME_RATE);
}

static void add_animation_json(glb_export *self)
{
    gltf *document = &self->document;
    int times, weights, index;
    cJSON *accessor = gltf_accessor(document, keyframe_count(self), 1, 0, &times);
    gltf_number(document, gltf_list(document, accessor, "min"), NULL, 0);
    gltf_number(document, gltf_list(document, accessor, "max"), NULL, key_time(self, keyframe_count(self) - 1));
    gltf_accessor(document, keyframe_count(self) * (self->key_count - 1), 1, 0, &weights);
    cJSON *animation = gltf_entry(document, "animations", &index);
    gltf_string(document, animation, "name", "Gelatin");
    cJSON *sampler = gltf_object(document, gltf_list(document, animation, "samplers"), NULL);
    gltf_number(document, sampler, "input", times);
    gltf_number(document, sampler, "output", weights);
    gltf_string(document, sampler, "interpolation", "LINEAR");
    cJSON *channel = gltf_object(document, gltf_list(document, animation, "channels"), NULL);
    gltf_number(document, channel, "sampler", 0);
    cJSON *target = gltf_object(document, channel, "target");
    gltf_number(document, target, "node", 0);
    gltf_string(document, target, "path", "weights");
}

/* Returns the JSON chunk's text, or NULL with errno set. */
static char *build_json(glb_export *self)
{
    const glb_output *output = self->output;
    gltf *document = &self->document;
    *document = (gltf){.root = cJSON_Duplicate(output->scene.document.root, true), .size = output->scene.document.size};
    cJSON *mesh = cJSON_GetArrayItem(cJSON_GetObjectItem(document->root, "meshes"), 0);
    for (size_t key = 0; key < self->key_count && !document->failed; key++) {
        document->failed = !load_key(self, key);
        add_key_json(self, mesh, key);
    }
    if (self->key_count > 1)
        add_animation_json(self);
    int index;
    cJSON *node = gltf_entry(document, "nodes", &index);
    gltf_string(document, node, "name", "Gelatin");
    gltf_number(document, node, "mesh", 0);
    gltf_add(document, node, "translation", cJSON_CreateDoubleArray(output->geometry.origin, 3));
    gltf_number(document, gltf_list(document, gltf_entry(document, "scenes", &index), "nodes"), NULL, 0);
    gltf_number(document, document->root, "scene", 0);
    gltf_number(document, gltf_entry(document, "buffers", &index), "byteLength", (double)document->size);
    char *text = document->failed ? NULL : cJSON_PrintUnformatted(document->root);
    cJSON_Delete(document->root);
    return text;
}

static bool put_chunks(glb_export *self, const char *json, FILE *file)
{
    const glb_scene *scene = &self->output->scene;
    uint32_t length = (uint32_t)strlen(json), padding = -length % 4, binary = (uint32_t)self->document.size;
    fputs("glTF", file);
    fwrite((uint32_t[]){2, 28 + length + padding + binary, length + padding}, 4, 3, file);
    fprintf(file, "JSON%s%*s", json, (int)padding, "");
    fwrite(&binary, 4, 1, file);
    fwrite("BIN", 1, 4, file);
    fwrite(scene->bytes, 1, scene->byte_count, file);
    for (size_t key = 0; key < self->key_count; key++)
        if (!load_key(self, key) ||
            fwrite(self->pose, 2 * sizeof(gel_vec3), scene->vertex_count, file) != scene->vertex_count)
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
    atomic_file out;
    gel_status status = atomic_file_open(&out, path, error);
    if (status != GEL_OK)
        return status;
    char *json = build_json(self);
    status = json && put_chunks(self, json, out.file) ? atomic_file_commit(&out, error) : cannot_write(path, error);
    atomic_file_close(&out);
    cJSON_free(json);
    return status;
}

static gel_status export_run(glb_output *output, const destination *to, gel_error *error)
{
    gel_vec3 *arrays = calloc(output->scene.vertex_count, 4 * sizeof *arrays);
    if (!arrays)
        return geli_out_of_memory(error);
    glb_export self = {output, .loop = to->settings.loop, .rest = arrays,
                       .pose = arrays + 2 * output->scene.vertex_count};
    gel_status status = export_slots(&self, to->plan.path, output->slot_count, error), kept = status;

    /* On a full disk, keep as much of the start as there is room for. */
    for (size_t slots = output->slot_count / 2; kept != GEL_OK && slots > 0; slots /= 2)
        kept = export_slots(&self, to->plan.path, slots, NULL);
    uint64_t frames = output->slot_frames[self.slots[self.key_count - 1]] + 1;
    if (kept == GEL_OK && status != GEL_OK)
        destination_notify(to, "it holds only the first %" PRIu64 " frames", frames);
    else if (kept == GEL_OK && self.key_count < frames)
        destination_notify(
            to, "%" PRIu64 " frames are stored as %zu keys, the most that viewers play; a .pc2 keeps them all", frames,
            self.key_count);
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
