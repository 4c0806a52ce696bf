#include "render/gl/pixel_rect.h"

#include <GL/glew.h>

#include "base/vector.h"

/* In pixels, for rounding and for the soft edge of a stroke. */
#define SLACK 2

pixel_rect pixel_rect_whole(const projection *projection)
{
    return (pixel_rect){0, 0, projection->width, projection->height};
}

long pixel_rect_area(pixel_rect rect)
{
    return (long)(rect.right - rect.left) * (rect.top - rect.bottom);
}

pixel_rect pixel_rect_around(const projection *projection, const gel_vec3 *points, size_t count, float margin)
{
    gel_box box = box_empty();
    float width = (float)projection->width, height = (float)projection->height;
    for (size_t i = 0; i < count; i++) {
        float pixel[2];
        if (!project_point(projection, points[i], pixel))
            return pixel_rect_whole(projection);
        box = box_with(box, vec(pixel[0], height - pixel[1], 0));
    }
    if (!count)
        return (pixel_rect){0};
    box = box_widen(box, margin + SLACK);
    return (pixel_rect){(int)clamp(box.low.x, 0, width), (int)clamp(box.low.y, 0, height),
                        (int)clamp(box.high.x, 0, width), (int)clamp(box.high.y, 0, height)};
}

pixel_rect pixel_rect_of_mesh(const projection *projection, const draw_mesh *mesh)
{
    return pixel_rect_around(projection, mesh->positions, mesh->source->particle_count, 0);
}

static pixel_rect join(pixel_rect a, pixel_rect b)
{
    if (!pixel_rect_area(a) || !pixel_rect_area(b))
        return pixel_rect_area(a) ? a : b;
    return (pixel_rect){a.left < b.left ? a.left : b.left, a.bottom < b.bottom ? a.bottom : b.bottom,
                        a.right > b.right ? a.right : b.right, a.top > b.top ? a.top : b.top};
}

pixel_rect pixel_rect_of_scene(const scene_description *scene)
{
    pixel_rect rect = {0};
    for (uint32_t i = 0; i < scene->drawables.count; i++)
        rect = join(rect, pixel_rect_of_mesh(&scene->projection, scene->drawables.items[i].mesh));
    for (uint32_t i = 0; i < scene->strokes.count; i++) {
        const stroke_batch *batch = &scene->strokes.batches[i];
        rect = join(rect, pixel_rect_around(&scene->projection, batch->points, batch->point_count, batch->style.width));
    }
    return rect;
}

void pixel_rect_scissor(pixel_rect rect)
{
    glScissor(rect.left, rect.bottom, rect.right - rect.left, rect.top - rect.bottom);
}
