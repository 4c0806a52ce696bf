/* The freeglut window and its events. There is one window at most. */
#ifndef GELATIN_APP_WINDOW_PLATFORM_H
#define GELATIN_APP_WINDOW_PLATFORM_H

#include "app/window/event.h"

typedef struct platform {
    void (*on_event)(void *user, const event *event);
    void *user;
    float dpi_scale; /* 1 at 96 dots an inch */
    bool hidden, closed, fullscreen;
    struct native_window *native;
} platform;

/* Whether the environment names a display. */
bool platform_has_display(void);

/* Set `on_event` and `user` first. Unless `exact`, the size is for 96 dots an inch, and is scaled to suit the screen.
 */
bool platform_open(platform *platform, int size[2], bool exact, gel_error *error);

/* Sends EVENT_CLOSE unless the user has closed it already. */
void platform_close(platform *platform);

/* Calls on_event for every pending event. */
void platform_poll(platform *platform);

/* Sleeps until an event comes, or input on standard input if asked, or for this long. */
void platform_wait(const platform *platform, double seconds, bool for_input);

/* Changes the pointer at once, ahead of work that stops the loop. */
void platform_show_busy(bool busy);

void platform_swap_buffers(void);
void platform_set_title(const platform *platform, const char *title);
void platform_set_fullscreen(platform *platform, bool on);

#endif
