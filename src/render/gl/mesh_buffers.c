#include "render/gl/mesh_buffers.h"

#include <stdlib.h>
#include <string.h>

#include "base/vector.h"
#include "render/scene/shapes.h"

/* Gives an attribute a fresh buffer to write, one item for each draw vertex. NULL if memory runs out. */
static void *open_attribute(surface *surface, attribute attribute)
{
    bool bytes = attribute == ATTRIBUTE_COLOR;
    GLint parts = bytes ? 4 : attribute == ATTRIBUTE_UV ? 2 : 3;
    GLsizeiptr size = (GLsizeiptr)surface->layout.vertex_count * parts * (bytes ? 1 : (GLsizeiptr)sizeof(float));
    glBindVertexArray(surface->array);
    glBindBuffer(GL_ARRAY_BUFFER, surface->buffers[attribute]);
    glBufferData(GL_ARRAY_BUFFER, size, NULL, attribute <= ATTRIBUTE_NORMAL ? GL_STREAM_DRAW : GL_STATIC_DRAW);
    glVertexAttribPointer(attribute, parts, bytes ? GL_UNSIGNED_BYTE : GL_FLOAT, bytes, 0, NULL);
    glEnableVertexAttribArray(attribute);
    return glMapBufferRange(GL_ARRAY_BUFFER, 0, size, GL_MAP_WRITE_BIT | GL_MAP_INVALIDATE_BUFFER_BIT);
}

/* Returns true, to end a chain of steps that may fail. */
static bool close_attribute(void)
{
    glUnmapBuffer(GL_ARRAY_BUFFER);
    return true;
}

static bool send_by_particle(surface *surface, attribute attribute, const void *values, size_t size)
{
    uint8_t *out = open_attribute(surface, attribute);
    if (!out)
        return false;
    memcpy(out, values, surface->mesh->particle_count * size);
    for (size_t v = surface->mesh->particle_count; v < surface->layout.vertex_count; v++)
        memcpy(out + v * size, (const uint8_t *)values + surface->layout.vertices[v].particle * size, size);
    return close_attribute();
}

static bool send_uvs(surface *surface)
{
    const gel_mesh *mesh = surface->mesh;
    float *out = open_attribute(surface, ATTRIBUTE_UV);
    for (size_t v = 0; out && v < surface->layout.vertex_count; v++) {
        uint32_t corner = surface->layout.vertices[v].corner;
        size_t uv = corner == GEL_NONE ? GEL_NONE : mesh->corner_uv[corner];
        out[2 * v] = uv == GEL_NONE ? 0 : mesh->uvs[2 * uv];
        out[2 * v + 1] = uv == GEL_NONE ? 0 : mesh->uvs[2 * uv + 1];
    }
    return out && close_attribute();
}

static bool send_file_colors(surface *surface)
{
    const gel_mesh *mesh = surface->mesh;
    uint8_t *out = open_attribute(surface, ATTRIBUTE_COLOR);
    if (!out)
        return false;
    for (size_t v = 0; v < mesh->vertex_count; v++)
        memcpy(&out[(size_t)4 * mesh->vertex_particle[v]], &mesh->vertex_colors[4 * v], 4);
    for (size_t v = 0; v < surface->layout.vertex_count; v++) {
        uint32_t corner = surface->layout.vertices[v].corner;
        if (corner != GEL_NONE)
            memcpy(&out[4 * v], &mesh->vertex_colors[(size_t)4 * mesh->corner_vertex[corner]], 4);
    }
    return close_attribute();
}

static void measure(surface *surface)
{
    const gel_mesh *mesh = surface->mesh;
    surface->rest = shape_bounds(mesh);
    size_t count = (size_t)mesh->edge_count + mesh->segment_count;
    double length = 0;
    for (size_t e = 0; e < count; e++)
        length += vec_distance(mesh->positions[mesh->edges[2 * e]], mesh->positions[mesh->edges[2 * e + 1]]);
    surface->edge_share = count ? (float)(length / (double)count) / max_f(box_longest(surface->rest), FLT_MIN) : 1;
}

surface *surface_create(const gel_mesh *mesh, shading shading)
{
    surface *surface = calloc(1, sizeof *surface);
    if (!surface)
        return NULL;
    surface->mesh = gel_mesh_retain(mesh);
    surface->shading = shading;
    surface->placed = box_empty();
    measure(surface);
    glGenVertexArrays(1, &surface->array);
    glGenBuffers(ATTRIBUTE_COUNT, surface->buffers);
    if (layout_build(&surface->layout, mesh, shading) && proxy_build(&surface->proxy, mesh))
        surface->fans = calloc((size_t)surface->layout.fan_count + 1, sizeof(gel_vec3));

    if (surface->fans && send_by_particle(surface, ATTRIBUTE_REST, mesh->positions, sizeof(gel_vec3)) &&
        (!mesh->corner_uv || send_uvs(surface)) && (!mesh->vertex_colors || send_file_colors(surface)))
        return surface;
    surface_destroy(surface);
    return NULL;
}

void surface_destroy(surface *surface)
{
    if (!surface)
        return;
    glDeleteVertexArrays(1, &surface->array);
    glDeleteBuffers(ATTRIBUTE_COUNT, surface->buffers);
    glDeleteBuffers(INDICES_COUNT, surface->lists);
    layout_free(&surface->layout);
    proxy_free(&surface->proxy);
    gel_mesh_release(surface->mesh);
    free(surface->fans);
    free(surface);
}

static bool send_normals(surface *surface, const gel_vec3 *positions, const gel_vec3 *normals)
{
    if (!surface->layout.fan_count)
        return send_by_particle(surface, ATTRIBUTE_NORMAL, normals, sizeof *normals);
    gel_vec3 *out = open_attribute(surface, ATTRIBUTE_NORMAL);
    if (out)
        layout_normals(&surface->layout, surface->mesh, positions, normals, surface->fans, out);
    return out && close_attribute();
}

bool surface_move(surface *surface, const gel_vec3 *positions, const gel_vec3 *normals)
{
    proxy_move(&surface->proxy, positions);
    gel_vec3 *own = normals ? NULL : calloc(surface->mesh->particle_count, sizeof *own);
    if (own)
        shape_normals(surface->mesh, positions, own);
    bool moved = (normals || own) && send_by_particle(surface, ATTRIBUTE_POSITION, positions, sizeof *positions) &&
                 send_normals(surface, positions, normals ? normals : own);
    free(own);
    return moved;
}

bool surface_paint(surface *surface, const uint8_t *colors)
{
    bool restore = surface->shows_field && surface->mesh->vertex_colors;
    surface->shows_field = colors;
    return colors ? send_by_particle(surface, ATTRIBUTE_COLOR, colors, 4) : !restore || send_file_colors(surface);
}

static void send_indices(const uint32_t *indices, size_t count)
{
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)(count * sizeof *indices), indices, GL_STATIC_DRAW);
}

static bool send_proxy(const proxy *proxy)
{
    size_t count = (size_t)3 * proxy->triangle_count;
    uint32_t *indices = calloc(count + 1, sizeof *indices);
    if (!indices)
        return false;
    for (size_t i = 0; i < count; i++)
        indices[i] = proxy->particles[proxy->triangles[i]];
    send_indices(indices, count);
    free(indices);
    return true;
}

bool surface_bind(surface *surface, index_list list)
{
    const gel_mesh *mesh = surface->mesh;
    bool sent = surface->lists[list];
    if (!sent)
        glGenBuffers(1, &surface->lists[list]);
    glBindVertexArray(surface->array);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, surface->lists[list]);
    if (sent)
        return true;
    if (list == INDICES_FACES)
        send_indices(surface->layout.indices, (size_t)3 * mesh->triangle_count);
    else if (list == INDICES_EDGES)
        send_indices(mesh->edges, 2 * ((size_t)mesh->edge_count + mesh->segment_count));
    return list != INDICES_PROXY || send_proxy(&surface->proxy);
}
