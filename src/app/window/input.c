#include "app/window/input.h"

#include <X11/XKBlib.h>
#include <limits.h>
#include <stdlib.h>

#include "app/window/keyboard.h"
#include "base/utf8.h"
#include "util/memory.h"

#define KEY_EVENTS (KeyPressMask | KeyReleaseMask | KeymapStateMask)
#define MOUSE_EVENTS (ButtonPressMask | ButtonReleaseMask | ButtonMotionMask)

struct window_input {
    Display *display;
    XIM method;
    XIC text; /* gives a key's character in UTF-8 */
    unsigned held_keycode;
};

/* Only one client may have a window's buttons, so they are taken from an unseen window that covers it. */
window_input *input_open(Display *display, Window window)
{
    window_input *input = or_exit(calloc(1, sizeof *input));
    XSetWindowAttributes cover = {.event_mask = KEY_EVENTS | MOUSE_EVENTS};
    XMapWindow(display, XCreateWindow(display, window, 0, 0, SHRT_MAX, SHRT_MAX, 0, 0, InputOnly, CopyFromParent,
                                      CWEventMask, &cover));
    XSelectInput(display, window, KEY_EVENTS);

    /* A held key then sends presses with no release between, which tells it from quick taps. */
    XkbSetDetectableAutoRepeat(display, True, NULL);
    input->display = display;
    input->method = XOpenIM(display, NULL, NULL, NULL);
    input->text =
        input->method ? XCreateIC(input->method, XNInputStyle, XIMPreeditNothing | XIMStatusNothing, NULL) : NULL;
    return input;
}

void input_close(window_input *input)
{
    if (input->text)
        XDestroyIC(input->text);
    if (input->method)
        XCloseIM(input->method);
    free(input);
}

static bool read_key(window_input *input, XKeyEvent *press, event *event)
{
    *event = (struct event){EVENT_KEY, keyboard_stroke(press), .repeated = press->keycode == input->held_keycode};
    input->held_keycode = press->keycode;
    uint32_t character = 0;
    if (input->text && !(press->state & (ControlMask | Mod1Mask)))
        Xutf8LookupString(input->text, press, event->typed, TYPED_SIZE - 1, NULL, &(Status){0});
    if (!geli_utf8_decode(event->typed, TYPED_SIZE, &character) || !geli_is_printable(character))
        event->typed[0] = 0;
    return event->stroke.key || event->typed[0];
}

static bool read_button(const XButtonEvent *button, event *event)
{
    if (button->button > Button3) {
        *event = (struct event){EVENT_WHEEL, .y = button->button == Button4 ? 1 : -1};
        return button->type == ButtonPress && button->button <= Button5;
    }
    *event = (struct event){button->type == ButtonPress ? EVENT_PRESS : EVENT_RELEASE,
                            {.key = keyboard_modifiers(button->state)},
                            .left_button = button->button == Button1,
                            .x = button->x,
                            .y = button->y};
    return true;
}

static bool translate(window_input *input, XEvent *raw, event *event)
{
    unsigned held = input->held_keycode;
    switch (raw->type) {
    case KeyPress:
        return read_key(input, &raw->xkey, event);
    case KeyRelease:
        input->held_keycode = raw->xkey.keycode == held ? 0 : held;
        return false;
    case KeymapNotify: /* the keyboard is back from another window, which may have had the release */
        input->held_keycode = raw->xkeymap.key_vector[held / 8] & 1 << held % 8 ? held : 0;
        return false;
    case ButtonPress:
    case ButtonRelease:
        return read_button(&raw->xbutton, event);
    case MotionNotify:
        *event = (struct event){EVENT_MOVE, .x = raw->xmotion.x, .y = raw->xmotion.y};
        return true;
    case MappingNotify:
        XRefreshKeyboardMapping(&raw->xmapping);
        return false;
    default:
        return false;
    }
}

bool input_next(window_input *input, event *event)
{
    for (XEvent raw; XPending(input->display);) {
        XNextEvent(input->display, &raw);
        if (translate(input, &raw, event))
            return true;
    }
    return false;
}
