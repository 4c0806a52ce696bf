/* Reads the keyboard and the mouse from X. freeglut drops the keys that are not Latin-1, and cannot tell Ctrl+Enter
 * from Ctrl+M, or Caps Lock from Shift. The mouse comes the same way, so that keys and clicks keep their order. */
#ifndef GELATIN_APP_WINDOW_INPUT_H
#define GELATIN_APP_WINDOW_INPUT_H

#include <X11/Xlib.h>

#include "app/window/event.h"

typedef struct window_input window_input;

/* `display` is a connection that freeglut does not read. It must outlast the result. */
window_input *input_open(Display *display, Window window);
void input_close(window_input *input);

/* False when no event is waiting. */
bool input_next(window_input *input, event *event);

#endif
