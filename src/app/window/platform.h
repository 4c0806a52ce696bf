/* The freeglut window and its events, with the few direct calls to X. There is one window at most. */
#ifndef GELATIN_APP_WINDOW_PLATFORM_H
#define GELATIN_APP_WINDOW_PLATFORM_H

#include <gelatin/base.h>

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
    int key;             /* as in control/keys.h; for a press, the modifiers alone */
    unsigned char typed; /* the printable character, or 0 */
    bool repeated;       /* the key is being held */
    bool left_button;
    int x, y; /* the pointer, or the new size; the wheel's steps are in y */
} event;

typedef struct platform {
    void (*on_event)(void *user, const event *event);
    void *user;
    float dpi_scale; /* 1 at 96 dots an inch */
    bool hidden, closed, fullscreen;
    int held_key;
    double held_at;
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
void platform_wait(double seconds, bool for_input);

void platform_swap_buffers(void);
void platform_set_title(const char *title);
void platform_set_fullscreen(platform *platform, bool on);

#endif
