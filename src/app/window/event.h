/* What happens to a window, in terms that do not depend on the window system. */
#ifndef GELATIN_APP_WINDOW_EVENT_H
#define GELATIN_APP_WINDOW_EVENT_H

#include "control/text/keys.h"

#define TYPED_SIZE 8

typedef enum event_kind {
    EVENT_KEY,
    EVENT_PRESS,
    EVENT_RELEASE,
    EVENT_MOVE,
    EVENT_WHEEL,
    EVENT_RESIZE,
    EVENT_EXPOSE,
    EVENT_CLOSE, /* the last chance to use GL */
    EVENT_LOST   /* the display is gone, and the program exits when the handler returns */
} event_kind;

typedef struct event {
    event_kind kind;
    keystroke stroke;       /* for a button, the modifiers alone */
    char typed[TYPED_SIZE]; /* the printable character in UTF-8, or nothing */
    bool repeated;          /* the key is being held */
    bool left_button;
    int x, y; /* the pointer, or the new size; the wheel's steps are in y */
} event;

#endif
