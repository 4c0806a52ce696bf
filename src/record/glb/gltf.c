#include "record/glb/gltf.h"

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

cJSON *gltf_entry(gltf *document, const char *list, int *index)
{
    cJSON *entries = gltf_list(document, document->root, list);
    *index = cJSON_GetArraySize(entries);
    return gltf_object(document, entries, NULL);
}

int gltf_view(gltf *document, size_t size, int target)
{
    int index;
    cJSON *view = gltf_entry(document, "bufferViews", &index);
    gltf_number(document, view, "buffer", 0);
    gltf_number(document, view, "byteOffset", (double)document->size);
    gltf_number(document, view, "byteLength", (double)size);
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

cJSON *gltf_accessor(gltf *document, size_t count, size_t width, int target, int *index)
{
    static const char *const types[] = {"SCALAR", "VEC2", "VEC3", "VEC4"};
    cJSON *accessor = gltf_entry(document, "accessors", index);
    gltf_number(document, accessor, "bufferView", gltf_view(document, count * width * 4, target));
    gltf_number(document, accessor, "componentType", target == GLTF_INDICES ? GLTF_UNSIGNED_INT : GLTF_FLOAT);
    gltf_number(document, accessor, "count", (double)count);
    gltf_string(document, accessor, "type", types[width - 1]);
    return accessor;
}
