/* Widths and fading follow shaders/lines.glsl and points.glsl. */
#include "render/cpu/marks.h"

#include <stdlib.h>

#include "base/matrix.h"

/* The list is drawn and emptied at this many vertices, since a mesh may have millions of edges. */
#define MAX_VERTICES 60000

/* A mark shows through this much of what it lies on, in sizes of a body. */
#define CLEARANCE 0.02f

typedef struct painter {
    const canvas *canvas;
    draw_list *list;
    const scene_description *scene;
    const optic_scene *optics;
    const stroke_batch *batch;
    const gel_vec3 *normals; /* or NULL */
    const uint8_t *colors;   /* likewise */
} painter;

typedef struct mark {
    point pixel;
    gel_vec3 color;
    float far;    /* 0 at the near side of the scene, and 1 at the far side */
    float turned; /* 1 where its surface faces away */
} mark;

static bool mark_at(const painter *painter, uint32_t index, mark *found)
{
    const projection *projection = &painter->scene->projection;
    gel_vec3 position = painter->batch->points[index], color = painter->batch->style.color;
    float pixel[2];
    if (!project_point(projection, position, pixel))
        return false;
    const uint8_t *own = painter->colors ? &painter->colors[(size_t)4 * index] : NULL;
    float depth = vec_dot(vec_sub(position, projection->target), projection->forward) / projection->radius;
    float facing =
        painter->normals ? vec_dot(painter->normals[index], vec_unit(vec_sub(position, projection->eye))) : -1;
    *found = (mark){{pixel[0], pixel[1]},
                    own ? vec_multiply(color, vec_scale(vec(own[0], own[1], own[2]), 1.0f / 255)) : color,
                    clamp(0.5f + 0.7f * depth, 0, 1),
                    ease((facing + 0.1f) / 0.35f)};
    return true;
}

static bool is_hidden(const painter *painter, gel_vec3 position)
{
    const optic_scene *optics = painter->optics;
    gel_vec3 origin = painter->scene->projection.eye, direction = vec_unit(vec_sub(position, origin));
    ray_hit hit;
    for (int i = 0; i < 16; i++) {
        float reach = vec_dot(vec_sub(position, origin), direction) - CLEARANCE * painter->scene->drawables.body_size;
        if (reach <= 0 || !optics->cast(optics->caster, origin, direction, reach, &hit))
            break;
        const optic *optic = &optics->optics[hit.optic];
        if (optic->drawable->opacity == 1)
            return true;
        origin = vec_add_scaled(origin, direction, hit.distance + 8 * optic->clearance);
    }
    return false;
}

static void add_line(const painter *painter, const uint32_t ends[2])
{
    const stroke_batch *batch = painter->batch;
    mark from, to;
    if (!mark_at(painter, ends[0], &from) || !mark_at(painter, ends[1], &to) ||
        is_hidden(painter, vec_mix(batch->points[ends[0]], batch->points[ends[1]], 0.5f)))
        return;
    float far = (from.far + to.far) / 2, width = batch->style.width * (1.2f - 0.45f * far);
    float opacity =
        batch->style.opacity * (1 - 0.55f * far) * (1 - 0.35f * (from.turned + to.turned)) * min_f(width, 1);
    draw_list_band(painter->list, (point[2]){from.pixel, to.pixel}, max_f(width, 1),
                   rgba_of(vec_mix(from.color, to.color, 0.5f), opacity));
}

static void add_point(const painter *painter, uint32_t index)
{
    const stroke_batch *batch = painter->batch;
    bool marker = batch->kind == STROKE_MARKERS, hidden = is_hidden(painter, batch->points[index]);
    mark dot;
    if (!mark_at(painter, index, &dot) || (hidden && !marker))
        return;
    float width = batch->style.width * (1.15f - 0.3f * dot.far - 0.25f * dot.turned);
    float opacity = hidden ? batch->style.opacity : marker ? 1 : 1 - 0.4f * (dot.far + dot.turned);
    if (marker && !hidden && width > 5) {
        draw_list_line(painter->list, dot.pixel, dot.pixel, width, (rgba){1, 1, 1, 1});
        width *= 0.76f;
    }
    draw_list_line(painter->list, dot.pixel, dot.pixel, width, rgba_of(dot.color, opacity));
}

static bool draw_batch(painter painter)
{
    const stroke_batch *batch = painter.batch;
    const draw_mesh *mesh = batch->drawable == GEL_NONE ? NULL : painter.scene->drawables.items[batch->drawable].mesh;
    uint8_t *colors = mesh && batch->style.vertex_colors ? calloc(mesh->layout.vertex_count, 4) : NULL;
    if (colors)
        draw_mesh_write_colors(mesh, colors);
    painter.colors = colors;
    painter.normals = mesh && batch->style.fade_back ? mesh->normals : NULL;
    bool drawn = colors || !(mesh && batch->style.vertex_colors);
    uint32_t count = batch->kind == STROKE_LINES ? batch->line_count : batch->point_count;
    for (uint32_t i = 0; drawn && i < count; i++) {
        if (batch->kind == STROKE_LINES)
            add_line(&painter, &batch->lines[(size_t)2 * (batch->first_line + i)]);
        else
            add_point(&painter, i);
        if (painter.list->count >= MAX_VERTICES || i + 1 == count) {
            drawn = canvas_draw(painter.canvas, painter.list);
            draw_list_clear(painter.list);
        }
    }
    free(colors);
    return drawn;
}

bool marks_draw(const canvas *canvas, draw_list *list, const scene_description *scene, const optic_scene *optics)
{
    draw_list_clear(list);
    for (uint32_t i = 0; i < scene->strokes.count; i++)
        if (!draw_batch((painter){canvas, list, scene, optics, .batch = &scene->strokes.batches[i]}))
            return false;
    return true;
}
