#include "render/gl/stroke_pass.h"

#include "base/vector.h"

/* Past this many, lines are drawn one pixel wide: they are finer than that by then, and widening them is slow. */
#define MAX_WIDE_LINES 150000
#define MAX_WIDE_LINES_LOW 20000

static bool draw_lines(const pass *pass, const stroke_batch *batch)
{
    bool thin = batch->line_count > (pass->scene->quality == QUALITY_LOW ? MAX_WIDE_LINES_LOW : MAX_WIDE_LINES);
    if (!pass_use(pass, SHADER_LINES, thin ? FEATURE_THIN_LINES : 0))
        return false;
    programs_set(pass->programs, UNIFORM_TINT, batch->style.color, batch->style.opacity);
    programs_set(pass->programs, UNIFORM_STROKE, vec(batch->style.width, batch->style.fade_back, 0), 0);
    glDepthMask(GL_FALSE);
    glDrawElements(GL_LINES, (GLsizei)(2 * (size_t)batch->line_count), GL_UNSIGNED_INT,
                   buffer_offset(batch->first_line * sizeof(uint32_t[2])));
    glDepthMask(GL_TRUE);
    return true;
}

static bool draw_points(const pass *pass, const stroke_batch *batch)
{
    if (!pass_use(pass, SHADER_POINTS, 0))
        return false;
    programs_set(pass->programs, UNIFORM_TINT, batch->style.color, batch->style.opacity);
    programs_set(pass->programs, UNIFORM_STROKE, vec(batch->style.width, batch->style.fade_back ? 1 : 0.6f, 0), 0);
    glDrawArrays(GL_POINTS, 0, (GLsizei)batch->point_count);
    return true;
}

/* Draws them twice: faintly where they are hidden, then in full where they are not. */
static bool draw_markers(const pass *pass, const stroke_batch *batch)
{
    if (!pass_use(pass, SHADER_POINTS, 0))
        return false;
    const projection *projection = &pass->scene->projection;
    const stroke_style *style = &batch->style;
    float lift = 2.5f * style->width * projection->slope[1] * vec_distance(projection->eye, projection->target) /
                 (float)projection->height;
    glDepthMask(GL_FALSE);
    for (int visible = 0; visible < 2; visible++) {
        programs_set(pass->programs, UNIFORM_TINT, style->color, visible ? 1 : style->opacity);
        programs_set(pass->programs, UNIFORM_STROKE, vec(style->width, 0, (float)visible), lift);
        glDepthFunc(visible ? GL_LESS : GL_GEQUAL);
        glDrawArrays(GL_POINTS, 0, (GLsizei)batch->point_count);
    }
    glDepthMask(GL_TRUE);
    return true;
}

/* A drawable's particles and edges are in its buffers already. Others are streamed, unless the last batch had the same
 * points. */
static void bind_geometry(const pass *pass, const stroke_batch *batch, const stroke_batch *previous)
{
    if (batch->drawable != GEL_NONE) {
        pass_bind_mesh(pass, batch->drawable, INDICES_EDGES);
        return;
    }
    if (!previous || previous->drawable != GEL_NONE || previous->points != batch->points ||
        previous->point_count != batch->point_count)
        pass_stream(pass, batch->points, batch->point_count);
    if (batch->kind == STROKE_LINES) {
        size_t size = ((size_t)batch->first_line + batch->line_count) * sizeof(uint32_t[2]);
        glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, pass->stream->indices);
        glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)size, batch->lines, GL_STREAM_DRAW);
    }
}

static bool draw_batch(const pass *pass, const stroke_batch *batch)
{
    if (!batch->style.vertex_colors)
        glDisableVertexAttribArray(ATTRIBUTE_COLOR);
    glVertexAttrib4f(ATTRIBUTE_COLOR, 1, 1, 1, 1);
    bool drawn = batch->kind == STROKE_LINES    ? draw_lines(pass, batch)
                 : batch->kind == STROKE_POINTS ? draw_points(pass, batch)
                                                : draw_markers(pass, batch);
    /* A mesh that has colours keeps them enabled between draws. */
    if (batch->drawable != GEL_NONE && draw_mesh_has_colors(pass->scene->drawables.items[batch->drawable].mesh))
        glEnableVertexAttribArray(ATTRIBUTE_COLOR);
    return drawn;
}

bool stroke_pass_draw(const pass *pass)
{
    const stroke_list *strokes = &pass->scene->strokes;
    for (uint32_t i = 0; i < strokes->count; i++) {
        bind_geometry(pass, &strokes->batches[i], i ? &strokes->batches[i - 1] : NULL);
        if (!draw_batch(pass, &strokes->batches[i]))
            return false;
    }
    return true;
}
