#include "record/glb/gltf.h"

#include <string.h>

#include "record/atomic_file.h"
#include "record/decimal.h"
#include "record/io.h"

static const char *const kind_keys[GLTF_KIND_COUNT] = {
    [GLTF_ACCESSORS] = "accessors", [GLTF_ANIMATIONS] = "animations",
    [GLTF_BUFFERS] = "buffers",     [GLTF_BUFFER_VIEWS] = "bufferViews",
    [GLTF_IMAGES] = "images",       [GLTF_MATERIALS] = "materials",
    [GLTF_MESHES] = "meshes",       [GLTF_NODES] = "nodes",
    [GLTF_SAMPLERS] = "samplers",   [GLTF_SCENES] = "scenes",
    [GLTF_TEXTURES] = "textures"};

cJSON *gltf_add(gltf *document, cJSON *parent, const char *key, cJSON *item)
{
    if (key ? cJSON_AddItemToObjectCS(parent, key, item) : cJSON_AddItemToArray(parent, item))
        return item;
    cJSON_Delete(item);
    document->failed = true;
    return NULL;
}

cJSON *gltf_object(gltf *document, cJSON *parent, const char *key)
{
    return gltf_add(document, parent, key, cJSON_CreateObject());
}

void gltf_number(gltf *document, cJSON *parent, const char *key, double value)
{
    gltf_add(document, parent, key, cJSON_CreateNumber(value));
}

void gltf_string(gltf *document, cJSON *parent, const char *key, const char *text)
{
    gltf_add(document, parent, key, cJSON_CreateString(text));
}

cJSON *gltf_list(gltf *document, cJSON *parent, const char *key)
{
    cJSON *list = cJSON_GetObjectItemCaseSensitive(parent, key);
    return list ? list : gltf_add(document, parent, key, cJSON_CreateArray());
}

cJSON *gltf_entry(gltf *document, gltf_kind kind, int *index)
{
    if (index)
        *index = document->counts[kind];
    document->counts[kind]++;
    return gltf_object(document, gltf_list(document, document->root, kind_keys[kind]), NULL);
}

cJSON *gltf_first(const gltf *document, gltf_kind kind)
{
    return cJSON_GetArrayItem(cJSON_GetObjectItemCaseSensitive(document->root, kind_keys[kind]), 0);
}

void gltf_declare(gltf *document, const char *list, const char *extension)
{
    cJSON *declared = gltf_list(document, document->root, list), *each;
    cJSON_ArrayForEach (each, declared)
        if (strcmp(each->valuestring, extension) == 0)
            return;
    gltf_string(document, declared, NULL, extension);
}

int gltf_view(gltf *document, size_t size, int target, size_t stride)
{
    int index;
    cJSON *view = gltf_entry(document, GLTF_BUFFER_VIEWS, &index);
    gltf_number(document, view, "buffer", 0);
    gltf_number(document, view, "byteOffset", (double)document->size);
    gltf_number(document, view, "byteLength", (double)size);
    if (stride)
        gltf_number(document, view, "byteStride", (double)stride);
    if (target)
        gltf_number(document, view, "target", target);
    document->size += (size + 3) / 4 * 4;
    return index;
}

void gltf_store(gltf *document, const void *data, size_t size)
{
    fwrite(data, 1, size, document->binary);
    fwrite("\0\0", 1, -size % 4, document->binary);
}

cJSON *gltf_accessor(gltf *document, gltf_range range, int *index)
{
    static const char *const types[] = {"SCALAR", "VEC2", "VEC3", "VEC4"};
    cJSON *accessor = gltf_entry(document, GLTF_ACCESSORS, index);
    gltf_number(document, accessor, "bufferView", range.view);
    if (range.offset)
        gltf_number(document, accessor, "byteOffset", (double)range.offset);
    gltf_number(document, accessor, "componentType", range.type);
    if (range.type == GLTF_BYTE)
        gltf_add(document, accessor, "normalized", cJSON_CreateTrue());
    gltf_number(document, accessor, "count", (double)range.count);
    gltf_string(document, accessor, "type", types[range.width - 1]);
    return accessor;
}

/* Nine digits give back any float, where cJSON would print seventeen. */
static void add_floats(gltf *document, cJSON *parent, const char *key, const float *values, size_t count)
{
    char text[4 * (DECIMAL_SIZE + 1) + 2], *end = text;
    for (size_t i = 0; i < count; i++)
        end = decimal_significant(stpcpy(end, i ? "," : "["), values[i], 9);
    stpcpy(end, "]");
    gltf_add(document, parent, key, cJSON_CreateRaw(text));
}

void gltf_bounds(gltf *document, cJSON *accessor, const float *low, const float *high, size_t width)
{
    add_floats(document, accessor, "min", low, width);
    add_floats(document, accessor, "max", high, width);
}

static cJSON *claim_floats(gltf *document, size_t count, size_t width, int *index)
{
    int view = gltf_view(document, count * width * sizeof(float), 0, 0);
    return gltf_accessor(document, (gltf_range){view, GLTF_FLOAT, 0, count, width}, index);
}

int gltf_floats(gltf *document, size_t count, size_t width)
{
    int index;
    claim_floats(document, count, width, &index);
    return index;
}

int gltf_times(gltf *document, size_t count, float last)
{
    int index;
    gltf_bounds(document, claim_floats(document, count, 1, &index), &(float){0}, &last, 1);
    return index;
}

void gltf_channel(gltf *document, int node, const char *path, int times, int values)
{
    cJSON *animation = gltf_first(document, GLTF_ANIMATIONS);
    if (!animation) {
        animation = gltf_entry(document, GLTF_ANIMATIONS, NULL);
        gltf_string(document, animation, "name", "Gelatin");
    }
    cJSON *samplers = gltf_list(document, animation, "samplers");
    cJSON *channel = gltf_object(document, gltf_list(document, animation, "channels"), NULL);
    gltf_number(document, channel, "sampler", document->channel_count++);
    cJSON *sampler = gltf_object(document, samplers, NULL), *target = gltf_object(document, channel, "target");
    gltf_number(document, sampler, "input", times);
    gltf_number(document, sampler, "output", values);
    gltf_string(document, sampler, "interpolation", "LINEAR");
    gltf_number(document, target, "node", node);
    gltf_string(document, target, "path", path);
}

/* All that comes before the binary chunk's bytes. False, with errno set, if memory has run out. */
static bool put_header(gltf *document, FILE *file)
{
    gltf_number(document, gltf_list(document, gltf_entry(document, GLTF_SCENES, NULL), "nodes"), NULL, 0);
    gltf_number(document, document->root, "scene", 0);
    gltf_number(document, gltf_entry(document, GLTF_BUFFERS, NULL), "byteLength", (double)document->size);
    char *json = document->failed ? NULL : cJSON_PrintUnformatted(document->root);
    if (!json)
        return false;
    uint32_t length = (uint32_t)strlen(json), padding = -length % 4, binary = (uint32_t)document->size;
    fputs("glTF", file);
    fwrite((uint32_t[]){2, 28 + length + padding + binary, length + padding}, 4, 3, file);
    fprintf(file, "JSON%s%*s", json, (int)padding, "");
    fwrite(&binary, 4, 1, file);
    fwrite("BIN", 1, 4, file);
    cJSON_free(json);
    return true;
}

gel_status gltf_save(gltf *document, const char *path, bool (*put_binary)(void *context, FILE *file), void *context,
                     gel_error *error)
{
    atomic_file out;
    gel_status status = atomic_file_open(&out, path, error);
    if (status != GEL_OK)
        return status;
    status = put_header(document, out.file) && put_binary(context, out.file) ? atomic_file_commit(&out, error)
                                                                             : cannot_write(path, error);
    atomic_file_close(&out);
    return status;
}
