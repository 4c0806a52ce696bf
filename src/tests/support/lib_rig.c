#include "tests/support/lib_rig.h"

#include <string.h>

#include "base/vector.h"
#include "tests/support/lib_scenes.h"

static gel_rig rig_of(const arm_parts *parts)
{
    static const gel_rig_node nodes[] = {{GEL_NONE, {0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}},
                                         {0, {0, 0.5f, 0}, {0, 0, 0, 1}, {1, 1, 1}}};
    static const gel_bone bones[] = {{0, {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, {0, 0, 0}},
                                     {1, {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, {0, -0.5f, 0}}};
    static const gel_morph morph = {0, ARM_VERTICES, 0};
    static const gel_key keys[] = {{0, {0, 0, 0, 1}}, {0.5f, {0, 0, 0.70710678f, 0.70710678f}},
                                   {1, {0, 0, 0, 1}}, {0, {0, 0, 0, 0}},
                                   {1, {1, 0, 0, 0}}, {2, {0, 0, 0, 0}}};
    static const gel_track tracks[] = {{GEL_TRACK_ROTATION, 1, 0, 3}, {GEL_TRACK_WEIGHT, 0, 3, 3}};
    static const gel_clip clips[] = {{"Bend", 1, 0, 1}, {"Swell", 2, 1, 1}};
    return (gel_rig){.struct_size = sizeof(gel_rig),
                     .nodes = nodes,
                     .node_count = 2,
                     .bones = bones,
                     .bone_count = 2,
                     .influences = parts->influences[0],
                     .influence_count = 2 * ARM_VERTICES,
                     .points = parts->points,
                     .point_count = ARM_VERTICES,
                     .offsets = parts->offsets,
                     .offset_count = ARM_VERTICES,
                     .morphs = &morph,
                     .morph_count = 1,
                     .keys = keys,
                     .key_count = 6,
                     .tracks = tracks,
                     .track_count = 2,
                     .clips = clips,
                     .clip_count = 2};
}

static void place_vertex(arm_parts *parts, uint32_t v)
{
    uint32_t ring = v / 4, elbow = ARM_RINGS / 2;
    gel_vec3 at = vec(v % 4 < 2 ? -0.125f : 0.125f, (float)ring / (ARM_RINGS - 1), v % 4 % 3 ? 0.125f : -0.125f);
    parts->vertices[v] = at;
    parts->uvs[v][0] = at.x;
    parts->uvs[v][1] = at.y;
    parts->colors[v][ring <= elbow ? 0 : 2] = parts->colors[v][3] = 255;
    float upper = ring < elbow ? 0 : ring == elbow ? 0.5f : 1;
    parts->influences[v][0] = (gel_influence){0, 1 - upper};
    parts->influences[v][1] = (gel_influence){1, upper};
    parts->points[v] = (gel_rig_point){at, 2 * v, 2};
    parts->offsets[v] = (gel_morph_offset){v, {at.x, 0, 0}};
}

void arm_describe(arm_parts *parts)
{
    static const gel_finish finish = {.name = "skin", .diffuse = {1, 1, 1}, .opacity = 1, .texture_scale = {1, 1}};
    static const gel_image image = {.name = "pattern", .data = "its bytes", .size = 9};
    static const gel_face_range ends = {"ends", ARM_FACES - 2, 2};
    const uint32_t top = ARM_VERTICES - 4;
    memset(parts, 0, sizeof *parts);
    for (uint32_t v = 0; v < ARM_VERTICES; v++)
        place_vertex(parts, v);
    for (uint32_t f = 0; f < ARM_FACES; f++) {
        uint32_t next = f / 4 * 4 + (f + 1) % 4;
        const uint32_t quads[3][4] = {{f, next, next + 4, f + 4}, {3, 2, 1, 0}, {top, top + 1, top + 2, top + 3}};
        memcpy(&parts->corners[4 * (size_t)f], quads[f < top ? 0 : f - top + 1], sizeof *quads);
        parts->sizes[f] = 4;
    }
    parts->rig = rig_of(parts);
    parts->maps = (gel_finish_maps){0, GEL_NONE, GEL_ALPHA_MASK, 0.25f};
    parts->def = (gel_mesh_def){.struct_size = sizeof(gel_mesh_def),
                                .name = "arm",
                                .polygons = {parts->vertices, ARM_VERTICES, parts->corners, parts->sizes, ARM_FACES},
                                .colors = parts->colors[0],
                                .uvs = parts->uvs[0],
                                .uv_count = ARM_VERTICES,
                                .finishes = &finish,
                                .finish_maps = &parts->maps,
                                .face_finishes = parts->finishes,
                                .finish_count = 1,
                                .images = &image,
                                .image_count = 1,
                                .groups = &ends,
                                .group_count = 1,
                                .rig = &parts->rig};
}

const gel_mesh *mesh_arm(void)
{
    arm_parts parts;
    arm_describe(&parts);
    const gel_mesh *mesh = NULL;
    MUST(gel_mesh_build(NULL, &parts.def, &mesh, &error));
    return mesh;
}

gel_vec3 file_position(const gel_mesh *mesh, gel_vec3 position)
{
    gel_vec3 origin = vec((float)mesh->origin[0], (float)mesh->origin[1], (float)mesh->origin[2]);
    return vec_add_scaled(origin, position, (float)mesh->unit);
}
