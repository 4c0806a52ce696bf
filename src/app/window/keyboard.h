/* Names the keys of an X keyboard, in any layout. */
#ifndef GELATIN_APP_WINDOW_KEYBOARD_H
#define GELATIN_APP_WINDOW_KEYBOARD_H

#include <X11/Xlib.h>

#include "control/text/keys.h"

/* The KEY_MODIFIERS bits of an event's state. Caps Lock is none of them. */
int keyboard_modifiers(unsigned state);

/* Its key is 0 for one that has no name, such as Shift itself. */
keystroke keyboard_stroke(const XKeyEvent *press);

#endif
