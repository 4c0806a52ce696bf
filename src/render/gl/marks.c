/* Draws all that is made of lines and points: bodies in those modes, segments, pins, the core and contacts. */
#include <stdlib.h>

#include "base/vector.h"
#include "render/gl/pass.h"
#include "render/scene/fields.h"
#include "util/text.h"

/* Past this many, lines are drawn one pixel wide: they are finer than that by then, and widening them is slow. */
#define MAX_WIDE_LINES 150000
#define MAX_WIDE_LINES_LOW 20000

typedef struct pen {
    gel_vec3 color;
    float opacity;
    float width;  /* pixels */
    bool painted; /* times the colour buffer */
    bool sided;   /* fainter where the normal faces away */
} pen;

/* How many pixels a length at the middle of a thing covers. */
static float pixels_for(const pass *pass, const item *item, float metres)
{
    const lens *lens = &pass->lens;
    float depth = max_f(vec_dot(vec_sub(box_centre(item->bounds), lens->eye), lens->forward), 0.1f * item->size);
    return metres / (depth * lens->slope[1]) * (float)lens->height / 2;
}

static void take_pen(const pass *pass, pen pen)
{
    programs_set(pass->programs, UNIFORM_TINT, pen.color, pen.opacity);
    programs_set(pass->programs, UNIFORM_MARKS, vec(pen.width, pen.sided, 0), 0);
    if (pen.painted)
        glEnableVertexAttribArray(ATTRIBUTE_COLOR);
    else
        glDisableVertexAttribArray(ATTRIBUTE_COLOR);
    glVertexAttrib4f(ATTRIBUTE_COLOR, 1, 1, 1, 1);
}

static bool draw_lines(const pass *pass, pen pen, size_t first, size_t count)
{
    bool thin = count > (pass->quality == QUALITY_LOW ? MAX_WIDE_LINES_LOW : MAX_WIDE_LINES);
    if (!pass_use(pass, SHADER_LINES, thin ? FEATURE_THIN : 0))
        return false;
    take_pen(pass, pen);
    glDepthMask(GL_FALSE);
    size_t offset = 2 * first * sizeof(uint32_t);
    glDrawElements(GL_LINES, (GLsizei)(2 * count), GL_UNSIGNED_INT, buffer_offset(offset));
    glDepthMask(GL_TRUE);
    return true;
}

/* A body's colour, moved as far from the backdrop's as it takes to read as a fine line. */
static pen pen_for(const pass *pass, const item *item)
{
    const surface *surface = item->surface;
    pen pen = {item->mean_color, item->opacity < 1 ? 0.35f : 1, 0, false, surface->mesh->closed};
    pen.painted = surface->shows_field || (item->file_colors && surface->mesh->vertex_colors);
    float lightness = vec_dot(pen.color, vec(0.3f, 0.6f, 0.1f));
    if (pen.painted)
        pen.color = vec_all(studio_is_dark(pass) ? 1 : 0.86f);
    else if (studio_is_dark(pass))
        pen.color = vec_mix(pen.color, vec_all(1), max_f(0.62f - lightness, 0));
    else
        pen.color = vec_scale(pen.color, min_f(0.45f / max_f(lightness, 0.01f), 0.9f));
    return pen;
}

static bool draw_body(const pass *pass, const item *item)
{
    const gel_mesh *mesh = item->surface->mesh;
    draw_mode mode = pass->picture->view->draw;
    if (mode == DRAW_QUADS && !mesh->segment_count)
        return true;
    float unit = max_f(pass_line_unit(pass), 0.55f);
    float spacing = pixels_for(pass, item, item->surface->edge_share * item->size);
    pen pen = pen_for(pass, item);
    surface_bind(item->surface, INDICES_EDGES);
    bool drawn = true;
    if (mode == DRAW_POINTS) {
        pen.width = clamp(0.42f * spacing, 1.4f, 10 * unit);
        drawn = pass_use(pass, SHADER_POINTS, 0);
        if (drawn) {
            take_pen(pass, pen);
            programs_set(pass->programs, UNIFORM_MARKS, vec(pen.width, pen.sided ? 1 : 0.6f, 0), 0);
            glDrawArrays(GL_POINTS, 0, (GLsizei)mesh->particle_count);
        }
    } else {
        pen.width = clamp(0.13f * spacing, 0.25f, 1.8f * unit);
        drawn = mode == DRAW_QUADS || draw_lines(pass, pen, 0, mesh->edge_count);
        pen.width = 2.6f * unit;
        pen.sided = false;
        drawn = drawn && (!mesh->segment_count || draw_lines(pass, pen, mesh->edge_count, mesh->segment_count));
    }
    if (item->surface->shows_field || mesh->vertex_colors)
        glEnableVertexAttribArray(ATTRIBUTE_COLOR);
    return drawn;
}

/* Beads stand clear of the surface that they lie on, and show faintly through whatever hides them. */
static bool draw_beads(const pass *pass, pen pen, const gel_vec3 *points, uint32_t count)
{
    if (!pass_use(pass, SHADER_POINTS, 0))
        return false;
    const lens *lens = &pass->lens;
    float lift = 2.5f * pen.width * lens->slope[1] * vec_distance(lens->eye, lens->target) / (float)lens->height;
    pass_stream(pass, points, count);
    glDepthMask(GL_FALSE);
    for (int shown = 0; shown < 2; shown++) {
        take_pen(pass, (struct pen){.color = pen.color, .opacity = shown ? 1 : pen.opacity});
        programs_set(pass->programs, UNIFORM_MARKS, vec(pen.width, 0, (float)shown), lift);
        glDepthFunc(shown ? GL_LESS : GL_GEQUAL);
        glDrawArrays(GL_POINTS, 0, (GLsizei)count);
    }
    glDepthMask(GL_TRUE);
    return true;
}

static bool draw_pins(const pass *pass, const item *item)
{
    const gel_body_view *view = &item->body->view;
    if (!view->pin_count || !pass->picture->view->mark_pins)
        return true;
    gel_vec3 *points = calloc(view->pin_count, sizeof *points);
    if (!points)
        return set_out_of_memory(pass->error);
    gel_box spread = box_empty();
    for (uint32_t i = 0; i < view->pin_count; i++) {
        points[i] = view->positions[view->pins[i].particle];
        spread = box_with(spread, points[i]);
    }
    /* Crowded pins are drawn smaller, so that they do not hide the body. */
    float unit = max_f(pass_line_unit(pass), 0.5f);
    float spacing =
        pixels_for(pass, item, max_f(box_longest(spread), 0.2f * item->size)) / sqrtf((float)view->pin_count);
    pen pen = {.color = PIN_COLOR, .opacity = 0.12f, .width = clamp(0.5f * spacing, 2 * unit, 13 * unit)};
    bool drawn = draw_beads(pass, pen, points, view->pin_count);
    free(points);
    return drawn;
}

/* Counts the cells round each edge of the lattice, which goes by the node that it leaves and its axis. */
static void survey_core(const gel_body_view *view, uint8_t *cells_round, uint32_t *far_nodes)
{
    for (const uint32_t *cell = view->cells; cell < view->cells + (size_t)8 * view->cell_count; cell += 8) {
        for (uint32_t i = 0; i < 8 * 3; i++) {
            uint32_t corner = i / 3;
            uint32_t along = 1U << i % 3;
            if (corner & along)
                continue;
            cells_round[3 * cell[corner] + i % 3]++;
            far_nodes[3 * cell[corner] + i % 3] = cell[corner | along];
        }
    }
}

/* The edges within the lattice are faint, or they would drown its shape. */
static bool draw_core_edges(const pass *pass, const gel_body_view *view, uint8_t *cells_round, uint32_t *numbers)
{
    uint32_t *ends = numbers + (size_t)3 * view->node_count;
    survey_core(view, cells_round, numbers);
    pass_stream(pass, view->nodes, view->node_count);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, pass->stream->indices);
    for (int outer = 0; outer < 2; outer++) {
        size_t count = 0;
        for (uint32_t edge = 0; edge < 3 * view->node_count; edge++) {
            if (cells_round[edge] && (cells_round[edge] < 4) == outer) {
                ends[2 * count] = edge / 3;
                ends[2 * count++ + 1] = numbers[edge];
            }
        }
        glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)(2 * count * sizeof *ends), ends, GL_STREAM_DRAW);
        pen pen = {.color = CORE_COLOR, .opacity = outer ? 0.8f : 0.1f, .width = max_f(pass_line_unit(pass), 0.7f)};
        if (!draw_lines(pass, pen, 0, count))
            return false;
    }
    return true;
}

static bool draw_core(const pass *pass, const gel_body_view *view)
{
    if (pass->picture->view->coloring != COLORING_CORE || !view->nodes || !view->cell_count)
        return true;
    uint8_t *cells_round = calloc(view->node_count, 3);
    uint32_t *numbers = calloc(view->node_count, 9 * sizeof *numbers);
    bool drawn =
        cells_round && numbers ? draw_core_edges(pass, view, cells_round, numbers) : set_out_of_memory(pass->error);
    free(cells_round);
    free(numbers);
    return drawn;
}

bool marks_draw(const pass *pass)
{
    const scene *scene = pass->picture->scene;
    const item *bodies = pass->items->all;
    for (uint32_t i = 0; i < scene->body_count; i++)
        if (!draw_body(pass, &bodies[i]) || !draw_core(pass, &scene->bodies[i].view))
            return false;
    for (uint32_t i = 0; i < scene->body_count; i++)
        if (!draw_pins(pass, &bodies[i]))
            return false;
    if (pass->picture->view->coloring != COLORING_CONTACTS || !scene->contact_count)
        return true;
    pen pen = {.color = CONTACT_COLOR, .opacity = 0.4f, .width = 7 * max_f(pass_line_unit(pass), 0.5f)};
    return draw_beads(pass, pen, scene->contacts, scene->contact_count);
}
