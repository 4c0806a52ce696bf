/* Turns the mouse into commands in scene terms, so that what it does can be replayed. */
#ifndef GELATIN_APP_WINDOW_MOUSE_H
#define GELATIN_APP_WINDOW_MOUSE_H

#include "app/run/run.h"
#include "render/scene/pick.h"

typedef enum gesture {
    GESTURE_NONE,
    GESTURE_GRAB,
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
    bool moved; /* since the hand or the slider last followed it */
    pick pick;
    double slid; /* the value that the held slider last sent */
} mouse;

/* `main` is the left button; any other pans. */
void mouse_press(mouse *mouse, bool main, bool ctrl, float x, float y);
void mouse_move(mouse *mouse, float x, float y);
void mouse_release(mouse *mouse);
void mouse_wheel(mouse *mouse, float steps);

/* Sends where the hand or the slider is now. A mouse reports far more often than frames go by, so this is called once
 * for each batch of events. */
void mouse_follow(mouse *mouse);

#endif
