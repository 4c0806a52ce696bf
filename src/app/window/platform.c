#include "app/window/platform.h"

#include <GL/freeglut.h>
#include <GL/glx.h>
#include <math.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "app/window/identity.h"
#include "app/window/input.h"
#include "base/utf8.h"
#include "util/log.h"
#include "util/memory.h"

#define MAX_SCREEN_FRACTION 0.92

typedef struct native_window {
    Display *display; /* a second connection, for what freeglut does not do */
    Window window;
    window_input *input;
} native_window;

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
    const char *name = getenv("DISPLAY");
    return name && *name;
}

/* Desktops publish their scale as Xft.dpi. The screen's stated size in millimetres is too often wrong. */
static float screen_dpi_scale(Display *display)
{
    static const char key[] = "Xft.dpi:";
    const char *resources = XResourceManagerString(display);
    const char *entry = resources ? strstr(resources, key) : NULL;
    double dpi_scale = entry ? strtod(entry + strlen(key), NULL) / 96 : 1;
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
    glutCloseFunc(on_close);
}

bool platform_open(platform *platform, int size[2], bool exact, gel_error *error)
{
    if (!platform_has_display())
        return set_error(error, GEL_ERROR_FILE, "there is no display; %s", without_a_window);
    Display *display = XOpenDisplay(NULL);
    if (!display)
        return set_error(error, GEL_ERROR_FILE, "cannot open the display %s; %s", XDisplayName(NULL), without_a_window);
    char name[] = "gelatin", *arguments[] = {name, NULL}; /* glutInit would take some of the real ones as its own */
    int count = 1;
    glutInitErrorFunc(on_glut_error);
    glutInit(&count, arguments);
    platform->dpi_scale = screen_dpi_scale(display);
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
    Window window = glXGetCurrentDrawable();
    platform->native = or_exit(malloc(sizeof *platform->native));
    *platform->native = (native_window){display, window, input_open(display, window)};
    identity_set_class_and_icon(display, window);
    XSync(display, False);
    return true;
}

void platform_close(platform *platform)
{
    if (!platform->closed)
        on_close();
    input_close(platform->native->input);
    XCloseDisplay(platform->native->display);
    free(platform->native);
    glutExit();
}

void platform_poll(platform *platform)
{
    if (!platform->closed)
        glutMainLoopEvent();
    for (event event; !platform->closed && input_next(platform->native->input, &event);)
        send(event);
}

void platform_wait(const platform *platform, double seconds, bool for_input)
{
    Display *own = platform->native->display, *glut = glXGetCurrentDisplay();
    struct pollfd sources[] = {{.fd = ConnectionNumber(own), .events = POLLIN},
                               {.fd = ConnectionNumber(glut), .events = POLLIN},
                               {.fd = for_input ? STDIN_FILENO : -1, .events = POLLIN}};
    if (seconds > 0 && !XPending(own) && !XPending(glut))
        poll(sources, COUNT_OF(sources), (int)ceil(seconds * 1000));
}

void platform_show_busy(bool busy)
{
    glutSetCursor(busy ? GLUT_CURSOR_WAIT : GLUT_CURSOR_INHERIT);
    XFlush(glXGetCurrentDisplay());
}

void platform_swap_buffers(void)
{
    glutSwapBuffers();
}

void platform_set_title(const platform *platform, const char *title)
{
    identity_set_title(glXGetCurrentDisplay(), platform->native->window, title);
}

void platform_set_fullscreen(platform *platform, bool on)
{
    if (on && !platform->fullscreen)
        glutFullScreen();
    else if (!on && platform->fullscreen)
        glutLeaveFullScreen();
    platform->fullscreen = on;
}
