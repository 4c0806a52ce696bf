#include "record/glb/pose.h"

#include "base/vector.h"

/* Three bytes are padded to four. */
static size_t stride_of(bool bytes)
{
    return bytes ? 4 : sizeof(gel_vec3);
}

static gel_vec3 as_stored(gel_vec3 value, bool bytes)
{
    if (!bytes)
        return value;
    value = vec_scale(value, GLB_BYTE_UNIT);
    return vec(rintf(value.x), rintf(value.y), rintf(value.z));
}

static int claim_view(gltf *document, const glb_part *part, bool bytes)
{
    return gltf_view(document, part->vertex_count * stride_of(bytes), GLTF_VERTICES, stride_of(bytes));
}

static cJSON *add_range(gltf *document, const glb_primitive *primitive, int view, bool bytes, int *index)
{
    gltf_range range = {view, bytes ? GLTF_BYTE : GLTF_FLOAT, primitive->first_vertex * stride_of(bytes),
                        primitive->vertex_count, 3};
    return gltf_accessor(document, range, index);
}

static int add_points(gltf *document, const glb_part *part, const glb_primitive *primitive, int view, glb_pose pose)
{
    gel_box box = box_empty();
    for (size_t v = primitive->first_vertex; v < primitive->first_vertex + primitive->vertex_count; v++)
        box = box_with(box, pose.points[part->vertices[v].point]);
    gel_vec3 low = as_stored(box.low, pose.byte_points), high = as_stored(box.high, pose.byte_points);
    int index;
    gltf_bounds(document, add_range(document, primitive, view, pose.byte_points, &index),
                (float[]){low.x, low.y, low.z}, (float[]){high.x, high.y, high.z}, 3);
    return index;
}

static bool writes_normals(const glb_part *part, glb_pose pose)
{
    return pose.normals && part->normal_count > 0;
}

void glb_pose_describe(gltf *document, const glb_part *part, glb_pose pose)
{
    int points = claim_view(document, part, pose.byte_points);
    int normals = writes_normals(part, pose) ? claim_view(document, part, pose.byte_normals) : 0;
    const glb_primitive *primitive = part->primitives;
    for (cJSON *entry = cJSON_GetArrayItem(part->entries, 0); entry; entry = entry->next, primitive++) {
        cJSON *attributes = pose.is_target ? gltf_object(document, gltf_list(document, entry, "targets"), NULL)
                                           : cJSON_GetObjectItem(entry, "attributes");
        gltf_number(document, attributes, "POSITION", add_points(document, part, primitive, points, pose));
        if (primitive->mode != GLTF_TRIANGLES || document->failed)
            continue;
        int index;
        if (pose.normals)
            add_range(document, primitive, normals, pose.byte_normals, &index);
        else
            index = (int)cJSON_GetNumberValue(cJSON_GetObjectItem(attributes->prev, "NORMAL"));
        gltf_number(document, attributes, "NORMAL", index);
    }
}

static void put_vector(FILE *file, gel_vec3 value, bool bytes)
{
    value = as_stored(value, bytes);
    if (!bytes) {
        fwrite_unlocked(&value, sizeof value, 1, file);
        return;
    }
    const int8_t padded[4] = {(int8_t)value.x, (int8_t)value.y, (int8_t)value.z, 0};
    fwrite_unlocked(padded, sizeof padded, 1, file);
}

bool glb_pose_write(FILE *file, const glb_part *part, glb_pose pose)
{
    const glb_vertex *end = part->vertices + part->vertex_count;
    for (const glb_vertex *vertex = part->vertices; vertex < end; vertex++)
        put_vector(file, pose.points[vertex->point], pose.byte_points);
    for (const glb_vertex *vertex = part->vertices; writes_normals(part, pose) && vertex < end; vertex++)
        put_vector(file, vertex->normal == GEL_NONE ? vec_all(0) : pose.normals[vertex->normal], pose.byte_normals);
    return !ferror(file);
}
