/* How a desktop knows the window: its class, its icon and its title. */
#ifndef GELATIN_APP_WINDOW_IDENTITY_H
#define GELATIN_APP_WINDOW_IDENTITY_H

#include <X11/Xlib.h>

void identity_set_class_and_icon(Display *display, Window window);

/* The title is in UTF-8. */
void identity_set_title(Display *display, Window window, const char *title);

#endif
