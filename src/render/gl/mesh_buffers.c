#include "render/gl/mesh_buffers.h"

#include <stdlib.h>

static const struct attribute_format {
    GLint components;
    GLenum type, usage;
    void (*write)(const draw_mesh *mesh, void *out);
} formats[ATTRIBUTE_COUNT] = {
    [ATTRIBUTE_POSITION] = {3, GL_FLOAT, GL_STREAM_DRAW, draw_mesh_write_positions},
    [ATTRIBUTE_NORMAL] = {3, GL_FLOAT, GL_STREAM_DRAW, draw_mesh_write_normals},
    [ATTRIBUTE_COLOR] = {4, GL_UNSIGNED_BYTE, GL_STATIC_DRAW, draw_mesh_write_colors},
    [ATTRIBUTE_UV] = {2, GL_FLOAT, GL_STATIC_DRAW, draw_mesh_write_uvs},
    [ATTRIBUTE_REST] = {3, GL_FLOAT, GL_STATIC_DRAW, draw_mesh_write_rest_positions},
    [ATTRIBUTE_TANGENT] = {3, GL_FLOAT, GL_STREAM_DRAW, draw_mesh_write_tangents},
};

/* The values are written straight into the mapped buffer, with no copy on the way. */
static bool upload_attribute(const mesh_buffers *buffers, const draw_mesh *mesh, attribute attribute)
{
    const struct attribute_format *format = &formats[attribute];
    bool bytes = format->type == GL_UNSIGNED_BYTE;
    GLsizeiptr size =
        (GLsizeiptr)mesh->layout.vertex_count * format->components * (bytes ? 1 : (GLsizeiptr)sizeof(float));
    glBindVertexArray(buffers->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, buffers->attributes[attribute]);
    glBufferData(GL_ARRAY_BUFFER, size, NULL, format->usage);
    glVertexAttribPointer(attribute, format->components, format->type, bytes, 0, NULL);
    glEnableVertexAttribArray(attribute);
    void *out = glMapBufferRange(GL_ARRAY_BUFFER, 0, size, GL_MAP_WRITE_BIT | GL_MAP_INVALIDATE_BUFFER_BIT);
    if (!out)
        return false;
    format->write(mesh, out);
    glUnmapBuffer(GL_ARRAY_BUFFER);
    return true;
}

static bool upload_changes(mesh_buffers *buffers, const draw_mesh *mesh)
{
    bool fresh = buffers->mesh_id != mesh->id;
    bool moved = fresh || buffers->pose_revision != mesh->pose_revision;
    bool recolored = fresh || buffers->holds_field || mesh->field_colors;
    const bool stale[ATTRIBUTE_COUNT] = {
        [ATTRIBUTE_POSITION] = moved,
        [ATTRIBUTE_NORMAL] = moved,
        [ATTRIBUTE_COLOR] = recolored && draw_mesh_has_colors(mesh),
        [ATTRIBUTE_UV] = fresh && mesh->source->corner_uv,
        [ATTRIBUTE_REST] = fresh,
        [ATTRIBUTE_TANGENT] = moved && mesh->has_tangents,
    };
    /* After a failure these buffers match no mesh, and the next picture replaces them. */
    buffers->mesh_id = 0;
    for (attribute attribute = 0; attribute < ATTRIBUTE_COUNT; attribute++)
        if (stale[attribute] && !upload_attribute(buffers, mesh, attribute))
            return false;
    buffers->mesh_id = mesh->id;
    buffers->pose_revision = mesh->pose_revision;
    buffers->holds_field = mesh->field_colors;
    return true;
}

/* The search starts at the same index in the old list, which is where the buffers nearly always are. */
static mesh_buffers take_buffers(mesh_buffer_list *old, uint32_t index, uint64_t mesh_id)
{
    mesh_buffers buffers = {0};
    for (uint32_t i = 0; i < old->count; i++) {
        mesh_buffers *candidate = &old->items[(i + index) % old->count];
        if (candidate->mesh_id == mesh_id) {
            buffers = *candidate;
            *candidate = (mesh_buffers){0};
            return buffers;
        }
    }
    glGenVertexArrays(1, &buffers.vertex_array);
    glGenBuffers(ATTRIBUTE_COUNT, buffers.attributes);
    return buffers;
}

bool mesh_buffers_update(mesh_buffer_list *list, const drawable_list *drawables)
{
    mesh_buffer_list fresh = {calloc((size_t)drawables->count + 1, sizeof(mesh_buffers)), drawables->count};
    if (!fresh.items)
        return false;
    for (uint32_t i = 0; i < fresh.count; i++)
        fresh.items[i] = take_buffers(list, i, drawables->items[i].mesh->id);
    mesh_buffers_destroy(list);
    *list = fresh;
    for (uint32_t i = 0; i < list->count; i++)
        if (!upload_changes(&list->items[i], drawables->items[i].mesh))
            return false;
    return true;
}

void mesh_buffers_destroy(mesh_buffer_list *list)
{
    for (uint32_t i = 0; i < list->count; i++) {
        const mesh_buffers *buffers = &list->items[i];
        if (!buffers->vertex_array)
            continue;
        glDeleteVertexArrays(1, &buffers->vertex_array);
        glDeleteBuffers(ATTRIBUTE_COUNT, buffers->attributes);
        glDeleteBuffers(INDICES_COUNT, buffers->indices);
    }
    free(list->items);
    *list = (mesh_buffer_list){0};
}

static void upload_indices(const uint32_t *indices, size_t count)
{
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)(count * sizeof *indices), indices, GL_STATIC_DRAW);
}

static bool upload_coarse_indices(const coarse_mesh *coarse)
{
    size_t count = (size_t)3 * coarse->triangle_count;
    uint32_t *indices = calloc(count + 1, sizeof *indices);
    if (!indices)
        return false;
    for (size_t i = 0; i < count; i++)
        indices[i] = coarse->particles[coarse->triangles[i]];
    upload_indices(indices, count);
    free(indices);
    return true;
}

bool mesh_buffers_bind(mesh_buffers *buffers, const draw_mesh *mesh, index_list list)
{
    const gel_mesh *source = mesh->source;
    bool uploaded = buffers->indices[list];
    if (!uploaded)
        glGenBuffers(1, &buffers->indices[list]);
    glBindVertexArray(buffers->vertex_array);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffers->indices[list]);
    if (uploaded)
        return true;
    if (list == INDICES_FACES)
        upload_indices(mesh->layout.indices, (size_t)3 * source->triangle_count);
    else if (list == INDICES_EDGES)
        upload_indices(source->edges, 2 * ((size_t)source->edge_count + source->segment_count));
    return list != INDICES_COARSE || upload_coarse_indices(&mesh->coarse);
}
