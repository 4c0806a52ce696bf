#include "record/glb/scene.h"

#include <stdlib.h>

#include "base/error.h"
#include "record/glb/material.h"

typedef struct corner_key {
    uint32_t particle, smooth, vertex, uv, corner;
} corner_key;

typedef struct builder {
    glb_scene *scene;
    const destination *to;
    const record_frame *frame;
    cJSON *primitives;
    float *uvs, *colors; /* 2 and 4 a vertex, or NULL if no body has any */
    uint32_t body, first_vertex;
    uint32_t *corner_vertex; /* the glTF vertex of each of the body's corners */
} builder;

static size_t corner_count(const gel_mesh *mesh)
{
    return mesh->face_count ? mesh->face_start[mesh->face_count] : 0;
}

static int compare_corners(const void *first, const void *second)
{
    const corner_key *a = first, *b = second;
    const uint32_t left[] = {a->particle, a->smooth, a->vertex, a->uv, a->corner};
    const uint32_t right[] = {b->particle, b->smooth, b->vertex, b->uv, b->corner};
    size_t i = 0;
    while (i < 4 && left[i] == right[i])
        i++;
    return (left[i] > right[i]) - (left[i] < right[i]);
}

static void fill_vertex(builder *self, uint32_t index, const corner_key *key, uint32_t normal)
{
    const gel_mesh *mesh = self->frame->bodies[self->body].mesh;
    self->scene->vertices[index] = (glb_vertex){self->first_vertex + key->vertex, normal};
    if (self->uvs && key->uv != GEL_NONE) {
        self->uvs[2 * (size_t)index] = mesh->uvs[2 * (size_t)key->uv];
        self->uvs[2 * (size_t)index + 1] = 1 - mesh->uvs[2 * (size_t)key->uv + 1];
    }
    for (size_t channel = 0; self->colors && channel < 4; channel++) {
        float value = mesh->vertex_colors ? (float)mesh->vertex_colors[4 * (size_t)key->vertex + channel] / 255 : 1;
        self->colors[4 * (size_t)index + channel] = channel < 3 ? glb_srgb_to_linear(value) : value;
    }
}

/* Sorting brings together the corners that share a normal, and within those the ones that share a vertex. */
static void split_vertices(builder *self, corner_key *keys, bool *claimed)
{
    const gel_mesh *mesh = self->frame->bodies[self->body].mesh;
    for (uint32_t v = 0; v < mesh->vertex_count; v++)
        fill_vertex(self, self->first_vertex + v, &(corner_key){.vertex = v, .uv = GEL_NONE}, self->first_vertex + v);
    size_t count = corner_count(mesh);
    for (uint32_t c = 0; c < count; c++) {
        uint32_t vertex = mesh->corner_vertex[c];
        keys[c] = (corner_key){mesh->vertex_particle[vertex], mesh->corner_smooth ? mesh->corner_smooth[c] : 0, vertex,
                               mesh->corner_uv ? mesh->corner_uv[c] : GEL_NONE, c};
    }
    qsort(keys, count, sizeof *keys, compare_corners);
    uint32_t index = 0, normal = 0;
    for (const corner_key *key = keys; key < keys + count; key++) {
        bool new_normal = key == keys || key->particle != key[-1].particle || key->smooth != key[-1].smooth;
        if (new_normal || key->vertex != key[-1].vertex || key->uv != key[-1].uv) {
            index = claimed[key->vertex] ? (uint32_t)self->scene->vertex_count++ : self->first_vertex + key->vertex;
            claimed[key->vertex] = true;
            normal = new_normal ? index : normal;
            fill_vertex(self, index, key, normal);
        }
        self->corner_vertex[key->corner] = index;
    }
}

/* `finish` may be GEL_NONE. */
static void add_primitive(builder *self, int mode, const uint32_t *indices, size_t count, uint32_t finish)
{
    if (count == 0)
        return;
    gltf *document = &self->scene->document;
    int accessor;
    gltf_accessor(document, count, 1, GLTF_INDICES, &accessor);
    gltf_store(document, indices, count * sizeof *indices);
    cJSON *primitive = gltf_object(document, self->primitives, NULL);
    gltf_number(document, primitive, "mode", mode);
    gltf_number(document, primitive, "indices", accessor);
    gltf_object(document, primitive, "attributes");
    const gel_finish *material = finish == GEL_NONE ? NULL : geometry_finish(self->frame, self->body, finish);
    texture_source texture = material ? geometry_texture(self->frame, self->body, finish) : (texture_source){0};
    gltf_number(document, primitive, "material", glb_add_material(document, self->to, material, &texture));
}

/* One primitive a finish. Slot 0 is for faces with none, which is what GEL_NONE + 1 comes to. */
static bool add_faces(builder *self)
{
    const gel_mesh *mesh = self->frame->bodies[self->body].mesh;
    uint32_t slots = geometry_finish_count(self->frame, self->body) + 1;
    size_t *next = calloc((size_t)slots + 1, sizeof *next);
    if (!next)
        return false;
    for (uint32_t face = 0; face < mesh->face_count; face++)
        next[geometry_face_finish(self->frame, self->body, face) + 2] +=
            3 * (size_t)(mesh->face_start[face + 1] - mesh->face_start[face] - 2);
    for (uint32_t slot = 0; slot < slots; slot++)
        next[slot + 1] += next[slot];
    uint32_t *indices = self->scene->triangles + 3 * self->scene->triangle_count;
    const uint32_t *corner = mesh->triangle_corners;
    for (uint32_t face = 0; face < mesh->face_count; face++) {
        size_t *cursor = &next[geometry_face_finish(self->frame, self->body, face) + 1];
        for (size_t i = 3 * (size_t)(mesh->face_start[face + 1] - mesh->face_start[face] - 2); i > 0; i--)
            indices[(*cursor)++] = self->corner_vertex[*corner++];
    }
    for (uint32_t slot = 0; slot < slots; slot++) {
        size_t start = slot ? next[slot - 1] : 0;
        add_primitive(self, GLTF_TRIANGLES, indices + start, next[slot] - start, slot - 1);
    }
    self->scene->triangle_count += mesh->triangle_count;
    free(next);
    return true;
}

static bool add_lines(builder *self)
{
    size_t pair_count, line_ends = 0, point_count = 0;
    const gel_mesh *mesh = self->frame->bodies[self->body].mesh;
    uint32_t *pairs = geometry_lines(mesh, &pair_count);
    uint32_t *points = calloc(pair_count + 1, sizeof *points);
    bool ready = pairs && points;
    for (size_t i = 0; ready && i < pair_count; i++) {
        uint32_t a = self->first_vertex + pairs[2 * i], b = self->first_vertex + pairs[2 * i + 1];
        if (a == b) {
            points[point_count++] = a;
        } else if (i < mesh->segment_count) { /* later pairs only keep unused vertices in an OBJ; here they would be
                                                 drawn */
            pairs[line_ends++] = a;
            pairs[line_ends++] = b;
        }
    }
    add_primitive(self, GLTF_LINES, pairs, line_ends, GEL_NONE);
    add_primitive(self, GLTF_POINTS, points, point_count, GEL_NONE);
    free(pairs);
    free(points);
    return ready;
}

static bool add_body(builder *self)
{
    const gel_mesh *mesh = self->frame->bodies[self->body].mesh;
    corner_key *keys = calloc(corner_count(mesh) + 1, sizeof *keys);
    bool *claimed = calloc((size_t)mesh->vertex_count + 1, sizeof *claimed);
    self->corner_vertex = calloc(corner_count(mesh) + 1, sizeof *self->corner_vertex);
    bool done = keys && claimed && self->corner_vertex;
    if (done)
        split_vertices(self, keys, claimed);
    done = done && add_faces(self) && add_lines(self);
    self->first_vertex += mesh->vertex_count;
    free(keys);
    free(claimed);
    free(self->corner_vertex);
    return done;
}

static void add_attribute(builder *self, const char *name, const float *values, size_t width)
{
    if (!values)
        return;
    gltf *document = &self->scene->document;
    int accessor;
    gltf_accessor(document, self->scene->vertex_count, width, GLTF_VERTICES, &accessor);
    gltf_store(document, values, self->scene->vertex_count * width * sizeof *values);
    cJSON *primitive;
    cJSON_ArrayForEach (primitive, self->primitives)
        gltf_number(document, cJSON_GetObjectItem(primitive, "attributes"), name, accessor);
}

static bool allocate_arrays(builder *self)
{
    glb_scene *scene = self->scene;
    size_t vertices = 1, triangles = 1;
    bool uvs = false, colors = false;
    for (uint32_t i = 0; i < self->frame->body_count; i++) {
        const gel_mesh *mesh = self->frame->bodies[i].mesh;
        scene->vertex_count += mesh->vertex_count;
        vertices += mesh->vertex_count + corner_count(mesh);
        triangles += mesh->triangle_count;
        uvs |= mesh->corner_uv != NULL;
        colors |= mesh->vertex_colors != NULL;
    }
    scene->document.binary = open_memstream(&scene->bytes, &scene->byte_count);
    scene->vertices = calloc(vertices, sizeof *scene->vertices);
    scene->triangles = calloc(triangles, 3 * sizeof *scene->triangles);
    self->uvs = uvs ? calloc(vertices, 2 * sizeof(float)) : NULL;
    self->colors = colors ? calloc(vertices, 4 * sizeof(float)) : NULL;
    return scene->document.binary && scene->vertices && scene->triangles && (self->uvs || !uvs) &&
           (self->colors || !colors);
}

gel_status glb_scene_build(glb_scene *scene, const destination *to, const record_frame *frame, gel_error *error)
{
    gltf *document = &scene->document;
    document->root = cJSON_CreateObject();
    cJSON *asset = gltf_object(document, document->root, "asset");
    gltf_string(document, asset, "version", "2.0");
    gltf_string(document, asset, "generator", "Gelatin " GEL_VERSION);
    int mesh;
    builder self = {scene, to, frame,
                    .primitives = gltf_list(document, gltf_entry(document, "meshes", &mesh), "primitives")};
    bool done = allocate_arrays(&self);
    for (; done && self.body < frame->body_count; self.body++)
        done = add_body(&self);
    if (done) {
        add_attribute(&self, "TEXCOORD_0", self.uvs, 2);
        add_attribute(&self, "COLOR_0", self.colors, 4);
    }
    free(self.uvs);
    free(self.colors);

    /* The file is for sharing, so it does not tell where its images came from. */
    cJSON *image;
    cJSON_ArrayForEach (image, cJSON_GetObjectItem(document->root, "images"))
        cJSON_DeleteItemFromObject(image, "extras");
    done = done && !document->failed && fflush(scene->document.binary) == 0 && !ferror(scene->document.binary);
    return done ? GEL_OK : geli_out_of_memory(error);
}

void glb_scene_free(glb_scene *scene)
{
    if (scene->document.binary)
        fclose(scene->document.binary);
    free(scene->bytes);
    free(scene->vertices);
    free(scene->triangles);
    cJSON_Delete(scene->document.root);
}
