#include "import/flat/canvas.h"

#include <math.h>
#include <string.h>

#include <gelatin/modelling.h>

/* The picture has about this many pixels, whatever its shape, unless a side would pass the limit. */
#define PIXELS 1e6
#define MAX_SIDE 16000.0

enum {
    BORDER = 2, /* pixels */
    BLACK = 24, /* levels, at most */
    WHITE = 245 /* at least */
};

canvas canvas_create(sandbox *box, area ink)
{
    double scale = fmin(sqrt(PIXELS / (ink.width * ink.height)), MAX_SIDE / fmax(ink.width, ink.height));
    cairo_surface_t *surface = cairo_image_surface_create(
        CAIRO_FORMAT_ARGB32, (int)ceil(ink.width * scale) + 2 * BORDER, (int)ceil(ink.height * scale) + 2 * BORDER);
    cairo_t *cairo = cairo_create(surface);
    cairo_translate(cairo, BORDER, BORDER);
    cairo_scale(cairo, scale, scale);
    cairo_translate(cairo, -ink.x, -ink.y);
    if (cairo_status(cairo) != CAIRO_STATUS_SUCCESS)
        sandbox_fail(box, GEL_ERROR_FORMAT, 0, "it cannot be drawn: %s", cairo_status_to_string(cairo_status(cairo)));
    return (canvas){cairo, scale};
}

static uint8_t *straight_pixels(sandbox *box, cairo_surface_t *surface, size_t width, size_t height)
{
    uint8_t *pixels = sandbox_alloc(box, width * height, 4);
    cairo_surface_flush(surface);
    for (size_t i = 0; i < width * height; i++) {
        uint32_t packed = 0;
        memcpy(&packed,
               cairo_image_surface_get_data(surface) + i / width * (size_t)cairo_image_surface_get_stride(surface) +
                   i % width * 4,
               4);
        uint32_t alpha = packed >> 24;
        for (uint32_t k = 0; alpha && k < 3; k++)
            pixels[4 * i + k] = (uint8_t)((packed >> (16 - 8 * k) & 255) * 255 / alpha);
        pixels[4 * i + 3] = (uint8_t)alpha;
    }
    return pixels;
}

static bool is_white(const uint8_t *pixel)
{
    return pixel[0] >= WHITE && pixel[1] >= WHITE && pixel[2] >= WHITE && pixel[3] == 255;
}

/* Whether it is a white rectangle with something on it. */
static bool is_on_paper(const uint8_t *pixels, size_t width, size_t height)
{
    const size_t inset = BORDER + 2;
    bool inked = false;
    for (size_t y = inset; y + inset < height; y++) {
        for (size_t x = inset; x + inset < width; x++) {
            bool white = is_white(&pixels[4 * (y * width + x)]);
            if (!white && (x == inset || y == inset || x + inset + 1 == width || y + inset + 1 == height))
                return false;
            inked |= !white;
        }
    }
    return inked;
}

static void remove_paper(uint8_t *pixels, size_t count)
{
    for (uint8_t *pixel = pixels; pixel < pixels + 4 * count; pixel += 4)
        pixel[3] = pixel[3] < 255 || is_white(pixel) ? 0 : 255;
}

static bool has_color(const uint8_t *pixels, size_t count)
{
    size_t solid = 0, colored = 0;
    for (const uint8_t *pixel = pixels; pixel < pixels + 4 * count; pixel += 4) {
        solid += pixel[3] > BLACK;
        colored += pixel[3] > BLACK && (pixel[0] > BLACK || pixel[1] > BLACK || pixel[2] > BLACK);
    }
    return colored > solid / 50;
}

const gel_mesh *canvas_extrude(sandbox *box, canvas drawn, double unit, float depth)
{
    cairo_surface_t *surface = cairo_get_target(drawn.cairo);
    gel_drawing drawing = gel_default_drawing();
    drawing.name = box->name;
    drawing.width = (uint32_t)cairo_image_surface_get_width(surface);
    drawing.height = (uint32_t)cairo_image_surface_get_height(surface);
    size_t count = (size_t)drawing.width * drawing.height;
    uint8_t *pixels = straight_pixels(box, surface, drawing.width, drawing.height);
    if (is_on_paper(pixels, drawing.width, drawing.height))
        remove_paper(pixels, count);
    drawing.pixels = pixels;
    drawing.colored = has_color(pixels, count);
    drawing.pixel_size = 1 / (drawn.scale * unit);
    drawing.depth = depth;
    const gel_mesh *mesh = NULL;
    gel_error error;
    if (gel_mesh_extrude(NULL, &drawing, &mesh, &error) != GEL_OK)
        sandbox_pass_on(box, &error);
    return mesh;
}
