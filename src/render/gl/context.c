#include "render/gl/context.h"

#include <stdlib.h>
#include <string.h>

#include <GL/glew.h>
#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>

#include "util/text.h"

#define MAX_DEVICES 16

struct offscreen {
    EGLDisplay display;
    EGLContext context;
};

bool context_load(gel_error *error)
{
    glewExperimental = GL_TRUE;
    /* With no X display GLEW complains, but only after it has loaded GL itself. */
    GLenum status = glewInit();
    if (status != GLEW_OK && status != GLEW_ERROR_NO_GLX_DISPLAY)
        return set_error(error, GEL_ERROR_LIMIT, "cannot load OpenGL: %s", (const char *)glewGetErrorString(status));
    if (!GLEW_VERSION_3_3)
        return set_error(error, GEL_ERROR_LIMIT, "drawing needs OpenGL 3.3, and this driver has %s",
                         (const char *)glGetString(GL_VERSION));
    glGetError(); /* GLEW may ask for the extension string, which a core profile lacks. */
    return true;
}

gl_device context_device(void)
{
    const char *name = (const char *)glGetString(GL_RENDERER);
    return name && (strstr(name, "llvmpipe") || strstr(name, "softpipe")) ? DEVICE_SOFTWARE : DEVICE_CARD;
}

static bool open_display(offscreen *offscreen, EGLDisplay display)
{
    static const EGLint wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT, EGL_NONE};
    static const EGLint core[] = {
        EGL_CONTEXT_MAJOR_VERSION,           3,       EGL_CONTEXT_MINOR_VERSION, 3, EGL_CONTEXT_OPENGL_PROFILE_MASK,
        EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT, EGL_NONE};
    if (display == EGL_NO_DISPLAY || !eglInitialize(display, NULL, NULL))
        return false;
    EGLConfig config = NULL;
    EGLint count = 0;
    EGLContext context = EGL_NO_CONTEXT;
    if (eglBindAPI(EGL_OPENGL_API) && eglChooseConfig(display, wanted, &config, 1, &count) && count > 0)
        context = eglCreateContext(display, config, EGL_NO_CONTEXT, core);
    if (context == EGL_NO_CONTEXT || !eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context)) {
        eglTerminate(display);
        return false;
    }
    offscreen->display = display;
    offscreen->context = context;
    return true;
}

/* Drivers other than Mesa have no surfaceless platform, and list devices instead. */
static bool open_device(offscreen *offscreen)
{
    PFNEGLQUERYDEVICESEXTPROC query = (PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT");
    EGLDeviceEXT devices[MAX_DEVICES];
    EGLint count = 0;
    if (!query || !query(MAX_DEVICES, devices, &count))
        return false;
    for (EGLint i = 0; i < count; i++)
        if (open_display(offscreen, eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, devices[i], NULL)))
            return true;
    return false;
}

offscreen *offscreen_create(gel_error *error)
{
    offscreen *offscreen = calloc(1, sizeof *offscreen);
    if (!offscreen) {
        set_out_of_memory(error);
        return NULL;
    }
    if (!open_display(offscreen, eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL)) &&
        !open_device(offscreen)) {
        set_error(error, GEL_ERROR_LIMIT,
                  "cannot draw pictures: EGL offers no OpenGL 3.3 context; on Debian or Ubuntu, install "
                  "libegl-mesa0 and libgl1-mesa-dri");
        free(offscreen);
        return NULL;
    }
    if (!context_load(error)) {
        offscreen_destroy(offscreen);
        return NULL;
    }
    return offscreen;
}

void offscreen_destroy(offscreen *offscreen)
{
    if (!offscreen)
        return;
    eglMakeCurrent(offscreen->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglDestroyContext(offscreen->display, offscreen->context);
    eglTerminate(offscreen->display);
    free(offscreen);
}
