/* The freeglut window and its events, with the little that has to be asked of X itself. There is one at most. */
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
    EVENT_LOST   /* the display is gone, and the program exits when the listener returns */
} event_kind;

typedef struct event {
    event_kind kind;
    int key;             /* as in control/keys.h; for a press, the modifiers alone */
    unsigned char typed; /* the printable character, or 0 */
    bool repeated;       /* the key is being held */
    bool main;           /* the left button */
    int x, y;            /* the pointer, or the new size; the wheel's steps are in y */
} event;

typedef struct platform {
    void (*listen)(void *listener, const event *event);
    void *listener;
    float density; /* 1 at 96 dots an inch */
    bool hidden, closed, fullscreen;
    int held_key;
    double held_at;
} platform;

/* Whether the environment names a display. */
bool platform_has_display(void);

/* Set `listen` and `listener` first. With `exact` false the size suits 96 dots an inch, and is fitted to the screen. */
bool platform_open(platform *platform, int size[2], bool exact, gel_error *error);

/* Sends EVENT_CLOSE unless the user has closed it already. */
void platform_close(platform *platform);

/* Hands over every event that has come. */
void platform_poll(platform *platform);

/* Sleeps until an event comes, or input on standard input if asked, or for this long. */
void platform_wait(double seconds, bool for_input);

void platform_swap_buffers(void);
void platform_set_title(const char *title);
void platform_set_fullscreen(platform *platform, bool on);

#endif
