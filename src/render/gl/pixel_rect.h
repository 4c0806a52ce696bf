/* Rectangles of the picture, to which passes are confined where each pixel costs processor time. */
#ifndef GELATIN_RENDER_GL_PIXEL_RECT_H
#define GELATIN_RENDER_GL_PIXEL_RECT_H

#include "render/scene/description.h"

/* Pixels count from the bottom left corner, and `right` and `top` are just outside. A zeroed one is empty. */
typedef struct pixel_rect {
    int left, bottom, right, top;
} pixel_rect;

pixel_rect pixel_rect_whole(const projection *projection);
long pixel_rect_area(pixel_rect rect);

/* The part of the picture within `margin` pixels of the points' convex hull. All of it if any is behind the eye. */
pixel_rect pixel_rect_around(const projection *projection, const gel_vec3 *points, size_t count, float margin);

pixel_rect pixel_rect_of_mesh(const projection *projection, const draw_mesh *mesh);

/* Holds every face and stroke. */
pixel_rect pixel_rect_of_scene(const scene_description *scene);

/* Sets the scissor box; the caller enables the test. */
void pixel_rect_scissor(pixel_rect rect);

#endif
