/* What the parts of one picture's drawing share, and those parts. Each leaves blending on and premultiplied, and
 * returns false with pass.error set if it fails. */
#ifndef GELATIN_RENDER_GL_PASS_H
#define GELATIN_RENDER_GL_PASS_H

#include "render/gl/shadows.h"
#include "render/gl/target.h"

/* For geometry that lives for one draw. */
typedef struct stream {
    GLuint array, vertices, indices;
} stream;

typedef struct pass {
    const picture *picture;
    const render_host *host;
    programs *programs;
    items *items;
    const shadows *shadows;
    const stream *stream;
    gel_error *error;
    lens lens;
    quality quality;
    bool transparent;
    bool behind; /* the things behind jelly have been drawn for it to show */
} pass;

static inline bool pass_use(const pass *pass, shader shader, uint32_t features)
{
    return programs_use(pass->programs, (variant){shader, pass->quality, features}, pass->error);
}

/* Pixels to a unit of line width, so that a larger picture has the same look. */
static inline float pass_line_unit(const pass *pass)
{
    return (float)(pass->lens.width < pass->lens.height ? pass->lens.width : pass->lens.height) / 720;
}

/* Binds the stream's vertex array, holding these positions and no normals. */
static inline void pass_stream(const pass *pass, const gel_vec3 *points, size_t count)
{
    glBindVertexArray(pass->stream->array);
    glBindBuffer(GL_ARRAY_BUFFER, pass->stream->vertices);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(count * sizeof *points), points, GL_STREAM_DRAW);
    glVertexAttribPointer(ATTRIBUTE_POSITION, 3, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(ATTRIBUTE_POSITION);
    glVertexAttrib3f(ATTRIBUTE_NORMAL, 0, 0, 0);
}

/* studio.c */
void studio_set(const pass *pass, GLuint block);
void studio_clear(const pass *pass);
bool studio_draw(const pass *pass);
bool studio_is_dark(const pass *pass);

/* faces.c */
bool faces_prepare_jelly(pass *pass, target *depths, target *behind);
bool faces_draw_solid(const pass *pass);
bool faces_draw_sheer(const pass *pass);

/* marks.c */
bool marks_draw(const pass *pass);

#endif
