#include "render/scene/strokes.h"

#include <stdlib.h>

#include <gelatin/directing.h>

#include "base/vector.h"
#include "render/scene/color.h"
#include "render/scene/fields.h"
#include "util/text.h"

/* Edges, segments, the core's inner and outer edges, and each set of pins. */
#define MAX_BATCHES_PER_BODY (4 + GEL_MAX_PIN_SETS)

typedef struct builder {
    stroke_list *list;
    const projection *projection;
    bool dark;  /* the backdrop is */
    float unit; /* pixels to a unit of width, so that strokes scale with the picture */
} builder;

static void add_batch(const builder *builder, stroke_batch batch)
{
    builder->list->batches[builder->list->count++] = batch;
}

/* How many pixels a length at the centre of a drawable covers. */
static float pixels_for(const projection *projection, const drawable *drawable, float metres)
{
    float depth = max_f(vec_dot(vec_sub(box_centre(drawable->bounds), projection->eye), projection->forward),
                        0.1f * drawable->size);
    return metres / (depth * projection->slope[1]) * (float)projection->height / 2;
}

/* A body's mean colour, lightened or darkened until a fine line of it stands out from the backdrop. */
static stroke_style style_for(const drawable *drawable, bool dark)
{
    const draw_mesh *mesh = drawable->mesh;
    stroke_style style = {.color = drawable->mean_color,
                          .opacity = drawable->opacity < 1 ? 0.35f : 1,
                          .vertex_colors = mesh->field_colors || (drawable->file_colors && mesh->source->vertex_colors),
                          .fade_back = mesh->source->closed};
    float luma = color_luma(style.color);
    if (style.vertex_colors)
        style.color = vec_all(dark ? 1 : 0.86f);
    else if (dark)
        style.color = vec_mix(style.color, vec_all(1), max_f(0.62f - luma, 0));
    else
        style.color = vec_scale(style.color, min_f(0.45f / max_f(luma, 0.01f), 0.9f));
    return style;
}

static void add_body(const builder *builder, const drawable *drawable, uint32_t index, draw_mode mode)
{
    const gel_mesh *mesh = drawable->mesh->source;
    float unit = max_f(builder->unit, 0.55f);
    float spacing = pixels_for(builder->projection, drawable, drawable->mesh->edge_fraction * drawable->size);
    stroke_batch batch = {.kind = STROKE_LINES,
                          .style = style_for(drawable, builder->dark),
                          .drawable = index,
                          .points = drawable->mesh->positions,
                          .point_count = mesh->particle_count};
    if (mode == DRAW_POINTS) {
        batch.kind = STROKE_POINTS;
        batch.style.width = clamp(0.42f * spacing, 1.4f, 10 * unit);
        add_batch(builder, batch);
        return;
    }
    batch.lines = mesh->edges;
    if (mode == DRAW_LINES) {
        batch.style.width = clamp(0.13f * spacing, 0.25f, 1.8f * unit);
        batch.line_count = mesh->edge_count;
        add_batch(builder, batch);
    }
    if (mesh->segment_count) {
        batch.style.width = 2.6f * unit;
        batch.style.fade_back = false;
        batch.first_line = mesh->edge_count;
        batch.line_count = mesh->segment_count;
        add_batch(builder, batch);
    }
}

static stroke_batch markers(stroke_style style, const gel_vec3 *points, uint32_t count)
{
    return (stroke_batch){STROKE_MARKERS, style, GEL_NONE, .points = points, .point_count = count};
}

static stroke_batch pin_markers(const builder *builder, const drawable *drawable, uint32_t set, gel_vec3 *points)
{
    const gel_vec3 colors[] = {PIN_COLOR, {0.1f, 0.36f, 0.8f}, {0.08f, 0.5f, 0.32f}, {0.56f, 0.2f, 0.66f}};
    const gel_body_view *view = &drawable->body->view;
    gel_box bounds = box_empty();
    uint32_t count = 0;
    for (uint32_t i = 0; i < view->pin_count; i++) {
        if (!view->pin_owners || view->pin_owners[i] == set) {
            points[count] = view->positions[view->pins[i].particle];
            bounds = box_with(bounds, points[count++]);
        }
    }
    /* Crowded pins are drawn smaller, so that they do not hide the body. */
    float unit = max_f(builder->unit, 0.5f);
    float spacing = pixels_for(builder->projection, drawable, max_f(box_longest(bounds), 0.2f * drawable->size)) /
                    sqrtf(max_f((float)count, 1));
    stroke_style style = {
        .color = colors[set % COUNT_OF(colors)], .opacity = 0.12f, .width = clamp(0.5f * spacing, 2 * unit, 13 * unit)};
    return markers(style, points, count);
}

/* The sets share one array, which the first batch owns. */
static bool add_pins(const builder *builder, const drawable *drawable)
{
    const gel_body_view *view = &drawable->body->view;
    if (!view->pin_count)
        return true;
    gel_vec3 *points = calloc(view->pin_count, sizeof *points);
    if (!points)
        return false;
    for (uint32_t set = 0, used = 0; used < view->pin_count && set < GEL_MAX_PIN_SETS; set++) {
        stroke_batch batch = pin_markers(builder, drawable, set, points + used);
        batch.owned = set == 0 ? points : NULL;
        used += batch.point_count;
        add_batch(builder, batch);
    }
    return true;
}

/* An edge of the core's lattice. Its index is 3 times the node that it leaves, plus its axis. */
typedef struct core_edge {
    uint32_t far_node;
    uint32_t cell_count; /* 4 inside the lattice, fewer on its surface, and 0 if there is no such edge */
} core_edge;

static void find_core_edges(const gel_body_view *view, core_edge *edges)
{
    for (const uint32_t *cell = view->cells; cell < view->cells + (size_t)8 * view->cell_count; cell += 8) {
        for (uint32_t i = 0; i < 8 * 3; i++) {
            uint32_t corner = i / 3;
            uint32_t axis_bit = 1U << i % 3;
            if (corner & axis_bit)
                continue;
            core_edge *edge = &edges[3 * cell[corner] + i % 3];
            edge->cell_count++;
            edge->far_node = cell[corner | axis_bit];
        }
    }
}

/* Edges inside the lattice are faint, or they would hide its shape. The second batch takes over `lines`. */
static void add_core_edges(const builder *builder, const gel_body_view *view, const core_edge *edges, uint32_t *lines)
{
    uint32_t *next = lines;
    for (int outer = 0; outer < 2; outer++) {
        stroke_style style = {.color = CORE_COLOR, .opacity = outer ? 0.8f : 0.1f, .width = max_f(builder->unit, 0.7f)};
        stroke_batch batch = {
            STROKE_LINES, style, GEL_NONE, view->nodes, view->node_count, next, .owned = outer ? lines : NULL};
        for (uint32_t e = 0; e < 3 * view->node_count; e++) {
            if (edges[e].cell_count && (edges[e].cell_count < 4) == outer) {
                *next++ = e / 3;
                *next++ = edges[e].far_node;
                batch.line_count++;
            }
        }
        add_batch(builder, batch);
    }
}

static bool add_core(const builder *builder, const gel_body_view *view)
{
    if (!view->nodes || !view->cell_count)
        return true;
    core_edge *edges = calloc(view->node_count, 3 * sizeof *edges);
    uint32_t *lines = edges ? calloc(view->node_count, 3 * sizeof(uint32_t[2])) : NULL;
    if (lines) {
        find_core_edges(view, edges);
        add_core_edges(builder, view, edges, lines);
    }
    free(edges);
    return lines;
}

bool stroke_list_update(stroke_list *list, const picture *picture, const drawable_list *drawables,
                        const projection *projection, const environment *environment)
{
    const scene *scene = picture->scene;
    const view_settings *view = picture->view;
    stroke_list_free(list);
    list->batches = calloc((size_t)MAX_BATCHES_PER_BODY * scene->body_count + 1, sizeof *list->batches);
    if (!list->batches)
        return false;
    builder builder = {list, projection, environment->dark, projection_unit(projection)};
    for (uint32_t i = 0; i < scene->body_count; i++) {
        add_body(&builder, &drawables->items[i], i, view->draw);
        if (view->coloring == COLORING_CORE && !add_core(&builder, &scene->bodies[i].view))
            return false;
    }
    for (uint32_t i = 0; view->mark_pins && i < scene->body_count; i++)
        if (!add_pins(&builder, &drawables->items[i]))
            return false;
    if (view->coloring == COLORING_CONTACTS && scene->contact_count) {
        stroke_style style = {.color = CONTACT_COLOR, .opacity = 0.4f, .width = 7 * max_f(builder.unit, 0.5f)};
        add_batch(&builder, markers(style, scene->contacts, scene->contact_count));
    }
    return true;
}

void stroke_list_free(stroke_list *list)
{
    for (uint32_t i = 0; i < list->count; i++)
        free(list->batches[i].owned);
    free(list->batches);
    *list = (stroke_list){0};
}
