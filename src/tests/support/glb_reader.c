#include "tests/support/glb_reader.h"

#include <string.h>

#include "base/rotation.h"

glb_file read_glb(const char *path)
{
    size_t size;
    const char *bytes = recorded_bytes(path, &size);
    uint32_t json_size = word_at(bytes, 12);
    assert_memory_equal(bytes, "glTF\2\0\0", 8);
    assert_int_equal(word_at(bytes, 8), size);
    assert_int_equal(28 + json_size + word_at(bytes, 20 + json_size), size);
    return (glb_file){cJSON_ParseWithLength(bytes + 20, json_size), bytes + 28 + json_size};
}

cJSON *json_entry(const cJSON *parent, const char *list, int index)
{
    cJSON *found = cJSON_GetArrayItem(cJSON_GetObjectItem(parent, list), index);
    assert_non_null(found);
    return found;
}

int json_integer(const cJSON *parent, const char *key)
{
    assert_true(cJSON_HasObjectItem(parent, key));
    return (int)cJSON_GetNumberValue(cJSON_GetObjectItem(parent, key));
}

static size_t size_or(const cJSON *parent, const char *key, size_t absent)
{
    return cJSON_HasObjectItem(parent, key) ? (size_t)json_integer(parent, key) : absent;
}

const char *glb_view(const glb_file *file, const cJSON *owner)
{
    return file->binary +
           json_integer(json_entry(file->json, "bufferViews", json_integer(owner, "bufferView")), "byteOffset");
}

/* Of floats or normalised bytes. */
typedef struct accessor {
    const char *data;
    size_t count, width, stride;
    bool bytes;
} accessor;

static accessor open_accessor(const glb_file *file, const cJSON *user, const char *key)
{
    const cJSON *found = json_entry(file->json, "accessors", json_integer(user, key));
    const cJSON *view = json_entry(file->json, "bufferViews", json_integer(found, "bufferView"));
    const char *type = cJSON_GetStringValue(cJSON_GetObjectItem(found, "type"));
    size_t width = *type == 'S' ? 1 : (size_t)(type[3] - '0');
    return (accessor){glb_view(file, found) + size_or(found, "byteOffset", 0), size_or(found, "count", 0), width,
                      size_or(view, "byteStride", 4 * width), json_integer(found, "componentType") == 5120};
}

static float number_at(accessor from, size_t index)
{
    const char *element = from.data + index / from.width * from.stride;
    assert_true(index < from.count * from.width);
    return from.bytes ? (float)(int8_t)element[index % from.width] / 127 : float_at(element, 4 * (index % from.width));
}

int glb_count(const glb_file *file, const cJSON *user, const char *key)
{
    return (int)open_accessor(file, user, key).count;
}

float glb_number(const glb_file *file, const cJSON *user, const char *key, int index)
{
    return number_at(open_accessor(file, user, key), (size_t)index);
}

/* One of the `width` numbers of a node's property: animated, or else as the node states it, or else `absent`. */
static float property(const glb_file *file, int node, const char *path, double frame, size_t index, size_t width,
                      float absent)
{
    const cJSON *animation = cJSON_GetArrayItem(cJSON_GetObjectItem(file->json, "animations"), 0), *channel;
    cJSON_ArrayForEach (channel, cJSON_GetObjectItem(animation, "channels")) {
        const cJSON *target = cJSON_GetObjectItem(channel, "target");
        if (json_integer(target, "node") != node || strcmp(cJSON_GetObjectItem(target, "path")->valuestring, path) != 0)
            continue;
        const cJSON *sampler = json_entry(animation, "samplers", json_integer(channel, "sampler"));
        accessor times = open_accessor(file, sampler, "input"), values = open_accessor(file, sampler, "output");
        float time = (float)(frame / GEL_FRAME_RATE);
        size_t key = 0;
        while (key + 2 < times.count && number_at(times, key + 1) <= time)
            key++;
        float part = saturate((time - number_at(times, key)) / (number_at(times, key + 1) - number_at(times, key)));
        return (1 - part) * number_at(values, key * width + index) +
               part * number_at(values, (key + 1) * width + index);
    }
    const cJSON *stated = cJSON_GetObjectItem(json_entry(file->json, "nodes", node), path);
    return stated ? (float)cJSON_GetNumberValue(cJSON_GetArrayItem(stated, (int)index)) : absent;
}

static gel_vec3 vector_at(accessor from, size_t v)
{
    return vec(number_at(from, 3 * v), number_at(from, 3 * v + 1), number_at(from, 3 * v + 2));
}

void glb_play(const glb_file *file, int node, const char *attribute, double frame, gel_vec3 *values)
{
    const cJSON *mesh = json_entry(file->json, "meshes", json_integer(json_entry(file->json, "nodes", node), "mesh"));
    const cJSON *primitive = json_entry(mesh, "primitives", 0), *targets = cJSON_GetObjectItem(primitive, "targets");
    accessor base = open_accessor(file, cJSON_GetObjectItem(primitive, "attributes"), attribute);
    for (size_t v = 0; v < base.count; v++)
        values[v] = vector_at(base, v);
    size_t target_count = (size_t)cJSON_GetArraySize(targets);
    for (size_t target = 0; target < target_count; target++) {
        accessor offsets = open_accessor(file, cJSON_GetArrayItem(targets, (int)target), attribute);
        float weight = property(file, node, "weights", frame, target, target_count, 0);
        weight = saturate(weight); /* as Blender does */
        for (size_t v = 0; v < base.count; v++)
            values[v] = vec_add_scaled(values[v], vector_at(offsets, v), weight);
    }
    float q[4], t[3], scale = property(file, node, "scale", frame, 0, 3, 1);
    for (size_t i = 0; i < 4; i++)
        q[i] = property(file, node, "rotation", frame, i, 4, i == 3);
    for (size_t i = 0; i < 3; i++)
        t[i] = property(file, node, "translation", frame, i, 3, 0);
    for (size_t v = 0; v < base.count; v++) {
        gel_vec3 turned = quat_rotate((gel_quat){q[0], q[1], q[2], q[3]}, values[v]);
        values[v] = *attribute == 'N' ? vec_unit(turned) : vec_add_scaled(vec(t[0], t[1], t[2]), turned, scale);
    }
}
