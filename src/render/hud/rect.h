/* Points and rectangles on the screen, in pixels from its top left corner. */
#ifndef GELATIN_RENDER_HUD_RECT_H
#define GELATIN_RENDER_HUD_RECT_H

typedef struct point {
    float x, y;
} point;

typedef struct rect {
    float x, y, width, height;
} rect;

#endif
