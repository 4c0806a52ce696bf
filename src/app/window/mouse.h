/* Turns mouse events into commands in world coordinates, so that they can be replayed. */
#ifndef GELATIN_APP_WINDOW_MOUSE_H
#define GELATIN_APP_WINDOW_MOUSE_H

#include "app/run/run.h"
#include "render/scene/pick.h"

typedef enum gesture {
    GESTURE_NONE,
    GESTURE_GRAB,
    GESTURE_MOVE_COLLIDER,
    GESTURE_MOVE_PINS,
    GESTURE_CUT,
    GESTURE_ORBIT,
    GESTURE_PAN,
    GESTURE_SLIDE
} gesture;

/* Set `run`, `screen` and panel.held, and zero the rest. Pixels count from the top left corner. */
typedef struct mouse {
    run *run;
    screen screen;
    panel panel;
    gesture gesture;
    float x, y;
    float start[2]; /* of a knife's stroke */
    bool moved;     /* since the last mouse_flush */
    pick pick;
    double slider_value; /* the value that the held slider last sent */
} mouse;

/* Any button but the left one pans. */
void mouse_press(mouse *mouse, bool left_button, bool ctrl, bool shift, float x, float y);
void mouse_move(mouse *mouse, float x, float y);
void mouse_release(mouse *mouse);
void mouse_wheel(mouse *mouse, float steps);

/* Sends the latest position of what is dragged. A mouse reports many times a frame, so this is called once
 * for each batch of events. */
void mouse_flush(mouse *mouse);

#endif
