/* What the render passes of one picture share. Each pass leaves blending on and premultiplied, and returns false with
 * `error` set if it fails. */
#ifndef GELATIN_RENDER_GL_PASS_H
#define GELATIN_RENDER_GL_PASS_H

#include "render/gl/cpu_shadows.h"
#include "render/gl/mesh_buffers.h"
#include "render/gl/pixel_rect.h"
#include "render/gl/programs.h"
#include "util/text.h"

/* For geometry that lives for one draw. */
typedef struct stream {
    GLuint vertex_array, vertices, indices;
} stream;

/* Further batches are shaded as they are drawn. */
#define MAX_DEFERRED_BATCHES 255

typedef struct deferred_batch {
    uint32_t drawable;
    const face_batch *batch;
    pixel_rect rect;
} deferred_batch;

typedef struct pass {
    const scene_description *scene;
    programs *programs;
    mesh_buffers *buffers; /* one for each drawable */
    const shadow_plan *shadows;
    const cpu_shadows *cpu_shadows;
    const stream *stream;
    gel_error *error;
    bool frugal;     /* the built-in shaders run on software GL, so work that saves fragments pays */
    bool has_behind; /* the opaque things have been drawn to a texture, for jelly to show */
    deferred_batch deferred[MAX_DEFERRED_BATCHES]; /* see deferred.h */
    uint32_t deferred_count;
    bool all_deferred; /* there are no other faces, and no strokes */
} pass;

static inline bool pass_use(const pass *pass, shader shader, uint32_t features)
{
    return programs_use(pass->programs, (variant){shader, pass->scene->quality, features}, pass->error);
}

static inline bool pass_bind_mesh(const pass *pass, uint32_t drawable, index_list list)
{
    return mesh_buffers_bind(&pass->buffers[drawable], pass->scene->drawables.items[drawable].mesh, list);
}

/* Draws the drawable's coarse mesh so many times. */
static inline bool pass_draw_coarse(const pass *pass, uint32_t drawable, int instances)
{
    const draw_mesh *mesh = pass->scene->drawables.items[drawable].mesh;
    bool unreduced = mesh->coarse.triangle_count == mesh->source->triangle_count;
    if (!pass_bind_mesh(pass, drawable, unreduced ? INDICES_FACES : INDICES_COARSE))
        return set_out_of_memory(pass->error);
    glDrawElementsInstanced(GL_TRIANGLES, (GLsizei)(3 * mesh->coarse.triangle_count), GL_UNSIGNED_INT, NULL, instances);
    return true;
}

/* For a shader that places its vertices by their numbers. */
static inline void pass_bind_no_vertices(const pass *pass)
{
    glBindVertexArray(pass->stream->vertex_array);
    glDisableVertexAttribArray(ATTRIBUTE_POSITION);
}

/* Binds the stream's vertex array, holding these positions and no normals. */
static inline void pass_stream(const pass *pass, const gel_vec3 *points, size_t count)
{
    glBindVertexArray(pass->stream->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, pass->stream->vertices);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(count * sizeof *points), points, GL_STREAM_DRAW);
    glVertexAttribPointer(ATTRIBUTE_POSITION, 3, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(ATTRIBUTE_POSITION);
    glVertexAttrib3f(ATTRIBUTE_NORMAL, 0, 0, 0);
}

#endif
