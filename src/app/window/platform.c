#include "app/window/platform.h"

#include <GL/freeglut.h>
#include <GL/glx.h>
#include <X11/XKBlib.h>
#include <ctype.h>
#include <math.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/utf8.h"
#include "control/text/keys.h"
#include "util/log.h"

#define WHEEL_UP 3
#define WHEEL_DOWN 4
#define MAX_REPEAT_DELAY 1.0 /* seconds; after that, the key's release must have gone to another window */
#define MAX_SCREEN_FRACTION 0.92

static const char without_a_window[] = "to run with no window, add --headless, or an end and an output such as "
                                       "--duration 4 -o clip.gif";

static platform *current_platform(void)
{
    return glutGetWindowData();
}

static void send(event event)
{
    platform *platform = current_platform();
    if (platform && !platform->closed)
        platform->on_event(platform->user, &event);
}

static int modifiers(void)
{
    int held = glutGetModifiers();
    return (held & GLUT_ACTIVE_SHIFT ? KEY_SHIFT : 0) | (held & GLUT_ACTIVE_CTRL ? KEY_CTRL : 0) |
           (held & GLUT_ACTIVE_ALT ? KEY_ALT : 0);
}

static bool caps_lock_is_on(void)
{
    XkbStateRec state;
    Display *display = glXGetCurrentDisplay();
    return display && XkbGetState(display, XkbUseCoreKbd, &state) == Success && (state.locked_mods & LockMask);
}

static void send_key(int key, unsigned char typed)
{
    platform *platform = current_platform();
    double now = seconds_now();
    bool repeated = key == platform->held_key && now - platform->held_at < MAX_REPEAT_DELAY;
    platform->held_key = key;
    platform->held_at = now;
    send((event){.kind = EVENT_KEY, .key = key, .typed = typed, .repeated = repeated});
}

/* freeglut reports Caps Lock as Shift, and Ctrl with a letter as a control character. */
static void on_key(unsigned char character, int x, int y)
{
    (void)x, (void)y;
    int held = modifiers(), key = character;
    bool printable = (character >= ' ' && character < KEY_DELETE) || character >= 0xa0;
    if ((held & KEY_CTRL) && character >= 1 && character <= 26)
        key = 'a' + character - 1;
    else if (printable && (held & KEY_SHIFT) && !(isalpha(character) && (isupper(character) != 0) != caps_lock_is_on()))
        held &= ~KEY_SHIFT;
    send_key(tolower(key) | held, printable && !(held & (KEY_CTRL | KEY_ALT)) ? character : 0);
}

static void on_special_key(int code, int x, int y)
{
    (void)x, (void)y;
    if (code >= GLUT_KEY_F1 && code <= GLUT_KEY_F12)
        send_key((KEY_F1 + code - GLUT_KEY_F1) | modifiers(), 0);
    else if (code >= GLUT_KEY_LEFT && code <= GLUT_KEY_INSERT)
        send_key((KEY_LEFT + code - GLUT_KEY_LEFT) | modifiers(), 0);
}

static void on_special_key_up(int code, int x, int y)
{
    (void)code, (void)x, (void)y;
    current_platform()->held_key = 0;
}

static void on_key_up(unsigned char character, int x, int y)
{
    on_special_key_up(character, x, y);
}

/* With Caps Lock on, only the keyboard itself can tell whether Shift is held. */
static int button_modifiers(void)
{
    XkbStateRec keyboard;
    int held = modifiers();
    bool is_only_locked = caps_lock_is_on() &&
                          XkbGetState(glXGetCurrentDisplay(), XkbUseCoreKbd, &keyboard) == Success &&
                          !(keyboard.base_mods & ShiftMask);
    return is_only_locked ? held & ~KEY_SHIFT : held;
}

static void on_button(int button, int state, int x, int y)
{
    if (button <= GLUT_RIGHT_BUTTON)
        send((event){.kind = state == GLUT_DOWN ? EVENT_PRESS : EVENT_RELEASE,
                     .key = button_modifiers(),
                     .left_button = button == GLUT_LEFT_BUTTON,
                     .x = x,
                     .y = y});
    else if (state == GLUT_DOWN && button <= WHEEL_DOWN)
        send((event){.kind = EVENT_WHEEL, .y = button == WHEEL_UP ? 1 : -1});
}

static void on_motion(int x, int y)
{
    send((event){.kind = EVENT_MOVE, .x = x, .y = y});
}

static void on_reshape(int width, int height)
{
    send((event){.kind = EVENT_RESIZE, .x = width > 0 ? width : 1, .y = height > 0 ? height : 1});
}

static void on_display(void)
{
    send((event){.kind = EVENT_EXPOSE});
}

static void on_visibility(int state)
{
    current_platform()->hidden = state != GLUT_VISIBLE;
    on_display();
}

static void on_close(void)
{
    send((event){.kind = EVENT_CLOSE});
    current_platform()->closed = true;
}

/* Neither freeglut nor Xlib lets these handlers return. */
static void on_glut_error(const char *format, va_list arguments)
{
    char cause[LOG_LINE_SIZE];
    vsnprintf(cause, sizeof cause, format, arguments);
    geli_make_printable(cause);
    fprintf(stderr, "gelatin: cannot open a window: %s; %s\n", cause, without_a_window);
    exit(EXIT_FAILURE);
}

static int on_refused_context(Display *display, XErrorEvent *refusal)
{
    (void)display, (void)refusal;
    fprintf(stderr, "gelatin: this display has no OpenGL 3.3; %s\n", without_a_window);
    exit(EXIT_FAILURE);
}

static int on_lost_display(Display *display)
{
    (void)display;
    send((event){.kind = EVENT_LOST});
    fflush(NULL);
    _exit(EXIT_FAILURE); /* freeglut's own clean-up would talk to the display again */
}

bool platform_has_display(void)
{
    const char *x11 = getenv("DISPLAY"), *wayland = getenv("WAYLAND_DISPLAY");
    return (x11 && *x11) || (wayland && *wayland);
}

/* Desktops publish their scale as Xft.dpi. The screen's stated size in millimetres is too often wrong. */
static float screen_dpi_scale(void)
{
    static const char key[] = "Xft.dpi:";
    Display *display = XOpenDisplay(NULL);
    const char *resources = display ? XResourceManagerString(display) : NULL;
    const char *entry = resources ? strstr(resources, key) : NULL;
    double dpi_scale = entry ? strtod(entry + strlen(key), NULL) / 96 : 1;
    if (display)
        XCloseDisplay(display);
    return dpi_scale >= 1 && dpi_scale <= 8 ? (float)dpi_scale : 1;
}

static void fit_to_screen(int size[2], double dpi_scale)
{
    double scale = fmin(dpi_scale, MAX_SCREEN_FRACTION * fmin((double)glutGet(GLUT_SCREEN_WIDTH) / size[0],
                                                              (double)glutGet(GLUT_SCREEN_HEIGHT) / size[1]));
    for (int i = 0; i < 2 && scale > 0; i++)
        size[i] = (int)fmax(2, 2 * round(size[i] * scale / 2));
}

static void register_callbacks(platform *platform)
{
    glutSetWindowData(platform);
    glutDisplayFunc(on_display);
    glutReshapeFunc(on_reshape);
    glutVisibilityFunc(on_visibility);
    glutKeyboardFunc(on_key);
    glutKeyboardUpFunc(on_key_up);
    glutSpecialFunc(on_special_key);
    glutSpecialUpFunc(on_special_key_up);
    glutMouseFunc(on_button);
    glutMotionFunc(on_motion);
    glutCloseFunc(on_close);

    /* A held key then sends presses with no release between, which tells it from quick taps. */
    if (glXGetCurrentDisplay())
        XkbSetDetectableAutoRepeat(glXGetCurrentDisplay(), True, NULL);
}

bool platform_open(platform *platform, int size[2], bool exact, gel_error *error)
{
    if (!platform_has_display())
        return set_error(error, GEL_ERROR_FILE, "there is no display; %s", without_a_window);
    char name[] = "gelatin", *arguments[] = {name, NULL}; /* glutInit would take some of the real ones as its own */
    int count = 1;
    glutInitErrorFunc(on_glut_error);
    glutInit(&count, arguments);
    platform->dpi_scale = screen_dpi_scale();
    if (!exact)
        fit_to_screen(size, platform->dpi_scale);
    glutSetOption(GLUT_ACTION_ON_WINDOW_CLOSE, GLUT_ACTION_GLUTMAINLOOP_RETURNS);
    glutInitContextVersion(3, 3);
    glutInitContextProfile(GLUT_CORE_PROFILE);
    glutInitDisplayMode(GLUT_RGBA | GLUT_DOUBLE | GLUT_DEPTH);
    glutInitWindowSize(size[0], size[1]);
    XErrorHandler usual = XSetErrorHandler(on_refused_context);
    glutCreateWindow("Gelatin");
    XSetErrorHandler(usual);
    XSetIOErrorHandler(on_lost_display);
    register_callbacks(platform);
    return true;
}

void platform_close(platform *platform)
{
    if (!platform->closed)
        on_close();
    glutExit();
}

void platform_poll(platform *platform)
{
    if (!platform->closed)
        glutMainLoopEvent();
}

void platform_wait(double seconds, bool for_input)
{
    Display *display = glXGetCurrentDisplay();
    struct pollfd sources[] = {{.fd = display ? ConnectionNumber(display) : -1, .events = POLLIN},
                               {.fd = for_input ? STDIN_FILENO : -1, .events = POLLIN}};
    if (!display) /* freeglut was built for Wayland, whose events cannot be waited for here */
        seconds = fmin(seconds, 0.02);
    if (seconds > 0 && !(display && XPending(display)))
        poll(sources, COUNT_OF(sources), (int)ceil(seconds * 1000));
}

void platform_swap_buffers(void)
{
    glutSwapBuffers();
}

void platform_set_title(const char *title)
{
    glutSetWindowTitle(title);
}

void platform_set_fullscreen(platform *platform, bool on)
{
    if (on && !platform->fullscreen)
        glutFullScreen();
    else if (!on && platform->fullscreen)
        glutLeaveFullScreen();
    platform->fullscreen = on;
}
