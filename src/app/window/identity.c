#include "app/window/identity.h"

#include <X11/Xatom.h>
#include <X11/Xutil.h>
#include <stdlib.h>
#include <string.h>

#include "app/inputs/assets.h"
#include "util/image.h"
#include "util/memory.h"

/* The width, the height, and then ARGB pixels. Xlib takes 32-bit items as longs. */
static void set_icon(Display *display, Window window, const image *icon)
{
    size_t count = (size_t)icon->width * icon->height;
    unsigned long *items = or_exit(calloc(2 + count, sizeof *items));
    items[0] = icon->width;
    items[1] = icon->height;
    for (size_t i = 0; i < count; i++)
        for (size_t channel = 0; channel < 4; channel++)
            items[2 + i] = items[2 + i] << 8 | icon->pixels[4 * i + (channel + 3) % 4];
    XChangeProperty(display, window, XInternAtom(display, "_NET_WM_ICON", False), XA_CARDINAL, 32, PropModeReplace,
                    (unsigned char *)items, (int)(2 + count));
    free(items);
}

/* The name is that of the desktop entry, by which a dock finds it. */
void identity_set_class_and_icon(Display *display, Window window)
{
    XSetClassHint(display, window, &(XClassHint){(char[]){"gelatin"}, (char[]){"Gelatin"}});
    const asset *file = asset_find("gelatin", ".png");
    image icon = {0};
    if (image_decode(file->data, file->size, file->name, &icon, &(gel_error){0}))
        set_icon(display, window, &icon);
    image_free(&icon);
}

void identity_set_title(Display *display, Window window, const char *title)
{
    Xutf8SetWMProperties(display, window, title, title, NULL, 0, NULL, NULL, NULL);
    XChangeProperty(display, window, XInternAtom(display, "_NET_WM_NAME", False),
                    XInternAtom(display, "UTF8_STRING", False), 8, PropModeReplace, (const unsigned char *)title,
                    (int)strlen(title));
}
