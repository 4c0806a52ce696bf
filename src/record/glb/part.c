#include "record/glb/part.h"

#include <stdlib.h>

#include "record/geometry.h"
#include "record/glb/material.h"

/* One index of a primitive: a triangle's corner, a line's end, or a point. */
typedef struct corner {
    uint32_t mode, material; /* which primitive */
    uint32_t body, vertex, normal, uv;
    uint32_t order;      /* in which they were listed */
    uint32_t glb_vertex; /* within its primitive */
} corner;

typedef struct builder {
    glb_part *part;
    gltf *document;
    const material_table *materials;
    uint32_t first_body;
    uint32_t *first_points; /* of each of the part's bodies */
    corner *corners;
    size_t corner_count;
} builder;

static int compare_words(const uint32_t *a, const uint32_t *b, size_t count)
{
    size_t i = 0;
    while (i + 1 < count && a[i] == b[i])
        i++;
    return (a[i] > b[i]) - (a[i] < b[i]);
}

/* Triangles come first. */
static int by_vertex(const void *first, const void *second)
{
    const corner *a = first, *b = second;
    return compare_words((uint32_t[]){b->mode, a->material, a->body, a->vertex, a->normal, a->uv},
                         (uint32_t[]){a->mode, b->material, b->body, b->vertex, b->normal, b->uv}, 6);
}

static int by_order(const void *first, const void *second)
{
    return compare_words(&((const corner *)first)->order, &((const corner *)second)->order, 1);
}

static void add_corner(builder *self, corner added)
{
    added.order = (uint32_t)self->corner_count;
    self->corners[self->corner_count++] = added;
}

static void list_triangles(builder *self, uint32_t body)
{
    const corner_normals *normals = &self->part->bodies[body];
    const gel_mesh *mesh = normals->mesh;
    const uint32_t *next = mesh->triangle_corners;
    for (uint32_t face = 0; face < mesh->face_count; face++) {
        uint32_t material = material_of_face(self->materials, self->first_body + body, face);
        for (size_t i = 3 * (size_t)(mesh->face_start[face + 1] - mesh->face_start[face] - 2); i > 0; i--, next++)
            add_corner(self, (corner){GLTF_TRIANGLES, material, body, mesh->corner_vertex[*next],
                                      (uint32_t)self->part->normal_count + normals->of_corner[*next],
                                      .uv = mesh->corner_uv ? mesh->corner_uv[*next] : GEL_NONE});
    }
}

static bool list_lines(builder *self, uint32_t body)
{
    const gel_mesh *mesh = self->part->bodies[body].mesh;
    size_t pair_count;
    uint32_t *pairs = geometry_lines(mesh, &pair_count);
    uint32_t material = material_of_face(self->materials, self->first_body + body, GEL_NONE);
    for (size_t i = 0; pairs && i < pair_count; i++) {
        /* Pairs after the segments only keep unused vertices in an OBJ; here they would be drawn. */
        size_t ends = pairs[2 * i] == pairs[2 * i + 1] ? 1 : i < mesh->segment_count ? 2 : 0;
        for (size_t end = 0; end < ends; end++)
            add_corner(self, (corner){ends == 1 ? GLTF_POINTS : GLTF_LINES, material, body, pairs[2 * i + end],
                                      GEL_NONE, .uv = GEL_NONE});
    }
    bool listed = pairs != NULL;
    free(pairs);
    return listed;
}

static bool list_corners(builder *self)
{
    glb_part *part = self->part;
    const record_frame *frame = self->materials->frame;
    size_t capacity = 1;
    for (uint32_t body = 0; body < part->body_count; body++) {
        const gel_mesh *mesh = frame->bodies[self->first_body + body].mesh;
        capacity += 3 * (size_t)mesh->triangle_count + 2 * (size_t)mesh->segment_count + mesh->vertex_count;
    }
    self->corners = capacity < UINT32_MAX ? calloc(capacity, sizeof *self->corners) : NULL;
    if (!self->corners)
        return false;
    for (uint32_t body = 0; body < part->body_count; body++) {
        const gel_mesh *mesh = frame->bodies[self->first_body + body].mesh;
        if (!corner_normals_build(&part->bodies[body], mesh, frame->shading) || !list_lines(self, body))
            return false;
        list_triangles(self, body);
        self->first_points[body] = (uint32_t)part->point_count;
        part->point_count += mesh->vertex_count;
        part->normal_count += part->bodies[body].count;
    }
    return true;
}

/* Numbers the vertices of one primitive's sorted corners, and gives each one's corner in `firsts`. */
static uint32_t number_vertices(corner *corners, size_t count, corner *firsts)
{
    uint32_t vertex_count = 0;
    for (int copies = 0; copies < 2; copies++) {
        for (corner *each = corners; each < corners + count; each++) {
            bool is_first = each == corners || each->vertex != each[-1].vertex || each->body != each[-1].body;
            if (is_first == copies)
                continue;
            bool is_new = is_first || by_vertex(each, each - 1) != 0;
            each->glb_vertex = is_new ? vertex_count++ : each[-1].glb_vertex;
            if (is_new)
                firsts[each->glb_vertex] = *each;
        }
    }
    return vertex_count;
}

static int add_indices(gltf *document, const corner *corners, size_t count, size_t vertex_count)
{
    size_t size = vertex_count <= UINT16_MAX ? 2 : 4;
    int view = gltf_view(document, count * size, GLTF_INDICES, 0), accessor;
    gltf_accessor(document, (gltf_range){view, size == 2 ? GLTF_UNSIGNED_SHORT : GLTF_UNSIGNED_INT, 0, count, 1},
                  &accessor);
    for (size_t i = 0; i < count; i++)
        fwrite_unlocked(&corners[i].glb_vertex, size, 1, document->binary);
    fwrite("\0", 1, count * size % 4, document->binary);
    return accessor;
}

static void claim_attribute(gltf *document, cJSON *attributes, const char *name, size_t count, size_t width)
{
    int view = gltf_view(document, count * width * sizeof(float), GLTF_VERTICES, 0), accessor;
    gltf_accessor(document, (gltf_range){view, GLTF_FLOAT, 0, count, width}, &accessor);
    gltf_number(document, attributes, name, accessor);
}

/* A textured material needs them even if none of its faces has any. */
static void add_uvs(const builder *self, cJSON *attributes, const corner *vertices, size_t count)
{
    bool needed = texture_is_present(&self->materials->items[vertices->material].texture);
    for (size_t v = 0; v < count; v++)
        needed |= vertices[v].uv != GEL_NONE;
    if (!needed)
        return;
    claim_attribute(self->document, attributes, "TEXCOORD_0", count, 2);
    for (const corner *vertex = vertices; vertex < vertices + count; vertex++) {
        const float *uv = vertex->uv == GEL_NONE ? (const float[]){0, 0}
                                                 : &self->part->bodies[vertex->body].mesh->uvs[2 * (size_t)vertex->uv];
        gltf_store(self->document, (float[]){uv[0], 1 - uv[1]}, 2 * sizeof(float));
    }
}

/* Their alpha is left out, as it is in the window: some programs write 0 throughout. */
static void add_colors(const builder *self, cJSON *attributes, const corner *vertices, size_t count)
{
    if (!self->materials->items[vertices->material].vertex_colors)
        return;
    claim_attribute(self->document, attributes, "COLOR_0", count, 3);
    for (const corner *vertex = vertices; vertex < vertices + count; vertex++) {
        const uint8_t *color = &self->part->bodies[vertex->body].mesh->vertex_colors[4 * (size_t)vertex->vertex];
        for (size_t channel = 0; channel < 3; channel++)
            gltf_store(self->document, &(float){glb_srgb_to_linear((float)color[channel] / 255)}, sizeof(float));
    }
}

static bool add_primitive(builder *self, corner *corners, size_t count)
{
    glb_part *part = self->part;
    gltf *document = self->document;
    corner *vertices = calloc(count, sizeof *vertices);
    if (!vertices)
        return false;
    size_t vertex_count = number_vertices(corners, count, vertices);
    part->primitives[part->primitive_count++] =
        (glb_primitive){part->vertex_count, vertex_count, corners->material, (int)corners->mode};
    for (const corner *vertex = vertices; vertex < vertices + vertex_count; vertex++)
        part->vertices[part->vertex_count++] =
            (glb_vertex){self->first_points[vertex->body] + vertex->vertex, vertex->normal};

    qsort(corners, count, sizeof *corners, by_order);
    cJSON *primitive = gltf_object(document, part->entries, NULL),
          *attributes = gltf_object(document, primitive, "attributes");
    gltf_number(document, primitive, "mode", corners->mode);
    gltf_number(document, primitive, "indices", add_indices(document, corners, count, vertex_count));
    add_uvs(self, attributes, vertices, vertex_count);
    add_colors(self, attributes, vertices, vertex_count);
    free(vertices);
    return true;
}

static bool starts_primitive(const corner *each)
{
    return each->mode != each[-1].mode || each->material != each[-1].material;
}

static bool add_primitives(builder *self)
{
    glb_part *part = self->part;
    corner *corners = self->corners;
    qsort(corners, self->corner_count, sizeof *corners, by_vertex);
    size_t primitive_count = 1, vertex_count = 1;
    for (size_t i = 1; i < self->corner_count; i++) {
        primitive_count += starts_primitive(&corners[i]);
        vertex_count += by_vertex(&corners[i], &corners[i - 1]) != 0;
    }
    part->primitives = calloc(primitive_count, sizeof *part->primitives);
    part->vertices = calloc(vertex_count, sizeof *part->vertices);
    bool done = part->primitives && part->vertices;
    part->entries = gltf_list(self->document, gltf_entry(self->document, GLTF_MESHES, &part->mesh), "primitives");
    for (size_t start = 0, end = 1; done && start < self->corner_count; start = end++) {
        while (end < self->corner_count && !starts_primitive(&corners[end]))
            end++;
        done = add_primitive(self, corners + start, end - start);
    }
    return done;
}

bool glb_part_build(glb_part *part, gltf *document, const material_table *materials, uint32_t first_body,
                    uint32_t body_count)
{
    part->bodies = calloc(body_count, sizeof *part->bodies);
    part->body_count = part->bodies ? body_count : 0;
    builder self = {part, document, materials, first_body, .first_points = calloc(body_count, sizeof(uint32_t))};
    bool built = part->bodies && self.first_points && list_corners(&self) && add_primitives(&self);
    free(self.first_points);
    free(self.corners);
    return built;
}

void glb_part_free(glb_part *part)
{
    for (uint32_t body = 0; body < part->body_count; body++)
        corner_normals_free(&part->bodies[body]);
    free(part->bodies);
    free(part->vertices);
    free(part->primitives);
}

void glb_part_find_normals(const glb_part *part, const gel_vec3 *points, gel_vec3 *normals)
{
    for (const corner_normals *body = part->bodies; body < part->bodies + part->body_count; body++) {
        corner_normals_find(body, points, normals);
        points += body->mesh->vertex_count;
        normals += body->count;
    }
}

cJSON *glb_part_add_node(gltf *document, const glb_part *part, int *index)
{
    char name[FILE_PATH_SIZE] = "Gelatin";
    if (part->body_count == 1)
        geometry_name(part->bodies->mesh, name);
    cJSON *node = gltf_entry(document, GLTF_NODES, index);
    gltf_string(document, node, "name", name);
    gltf_number(document, node, "mesh", part->mesh);
    return node;
}
