#include "render/gl/draw2d.h"

#include "util/text.h"

static void set_attribute(GLuint attribute, GLint floats, size_t offset)
{
    glVertexAttribPointer(attribute, floats, GL_FLOAT, GL_FALSE, sizeof(vertex2d), buffer_offset(offset));
    glEnableVertexAttribArray(attribute);
}

draw2d draw2d_create(void)
{
    draw2d draw2d = {.atlas = new_texture(UNIT_COLOR_MAP, GL_TEXTURE_2D)};
    glGenVertexArrays(1, &draw2d.vertex_array);
    glGenBuffers(1, &draw2d.buffer);
    glBindVertexArray(draw2d.vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, draw2d.buffer);
    /* The inputs of shaders/sketch.glsl. The first two each span two fields. */
    set_attribute(0, 4, offsetof(vertex2d, position));
    set_attribute(1, 3, offsetof(vertex2d, half_size));
    set_attribute(2, 4, offsetof(vertex2d, color));
    return draw2d;
}

void draw2d_destroy(draw2d *draw2d)
{
    glDeleteVertexArrays(1, &draw2d->vertex_array);
    glDeleteBuffers(1, &draw2d->buffer);
    glDeleteTextures(1, &draw2d->atlas);
}

bool draw2d_draw(const draw2d *draw2d, draw_list *list, programs *programs, gel_error *error)
{
    if (list->out_of_memory)
        return set_out_of_memory(error);
    if (!list->count)
        return true;
    if (!programs_use(programs, (variant){SHADER_DRAW2D, QUALITY_LOW, 0}, error))
        return false;
    bind_texture(UNIT_COLOR_MAP, GL_TEXTURE_2D, draw2d->atlas);
    const uint8_t *atlas = font_take_changes(list->font);
    if (atlas)
        glTexImage2D(GL_TEXTURE_2D, 0, GL_R8, FONT_ATLAS_SIDE, FONT_ATLAS_SIDE, 0, GL_RED, GL_UNSIGNED_BYTE, atlas);
    glBindVertexArray(draw2d->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, draw2d->buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(list->count * sizeof(vertex2d)), list->vertices, GL_STREAM_DRAW);
    glDisable(GL_DEPTH_TEST);
    glDrawArrays(GL_TRIANGLES, 0, (GLsizei)list->count);
    return true;
}
