#include "import/flat/svg.h"

#include <math.h>

#include <librsvg/rsvg.h>

#include "import/flat/canvas.h"

/* What a percentage is of, in a drawing that has no size. */
#define DEFAULT_PAGE 1000

static _Noreturn void fail_unreadable(sandbox *box, const GError *fault)
{
    sandbox_fail(box, GEL_ERROR_FORMAT, 0, "it cannot be read as SVG, and may be damaged or cut off (librsvg: %.300s)",
                 fault ? fault->message : "no cause is given");
}

/* False if the drawing states none, and then it has no edges either. */
static bool find_page(RsvgHandle *svg, RsvgRectangle *page)
{
    gboolean has_view = FALSE;
    RsvgRectangle view;
    rsvg_handle_get_intrinsic_dimensions(svg, NULL, NULL, NULL, NULL, &has_view, &view);
    *page = (RsvgRectangle){0};
    if (rsvg_handle_get_intrinsic_size_in_pixels(svg, &page->width, &page->height))
        return true;
    *page = (RsvgRectangle){0, 0, has_view ? view.width : DEFAULT_PAGE, has_view ? view.height : DEFAULT_PAGE};
    return has_view;
}

static area find_ink(sandbox *box, RsvgHandle *svg, const RsvgRectangle *page, bool has_edges)
{
    RsvgRectangle ink = {0}, unused;
    GError *fault = NULL;
    if (page->width > 0 && page->height > 0 &&
        !rsvg_handle_get_geometry_for_layer(svg, NULL, page, &ink, &unused, &fault))
        fail_unreadable(box, fault);
    double right = ink.x + ink.width, bottom = ink.y + ink.height;
    if (has_edges) {
        ink.x = fmax(ink.x, 0);
        ink.y = fmax(ink.y, 0);
        right = fmin(right, page->width);
        bottom = fmin(bottom, page->height);
    }
    if (!(right > ink.x && bottom > ink.y && right - ink.x < 1e20 && bottom - ink.y < 1e20))
        sandbox_fail(box, GEL_ERROR_FORMAT, 0, "the drawing is blank: nothing in it shows");
    return (area){ink.x, ink.y, right - ink.x, bottom - ink.y};
}

/* A drawing that is read from memory has no address of its own, and librsvg then follows no link but `data:`. */
const gel_mesh *svg_extrude(sandbox *box, const void *data, size_t size, float depth)
{
    GError *fault = NULL;
    RsvgHandle *svg = rsvg_handle_new_from_data(data, size, &fault);
    if (!svg)
        fail_unreadable(box, fault);
    rsvg_handle_set_dpi(svg, 96);
    RsvgRectangle page;
    bool has_edges = find_page(svg, &page);
    area ink = find_ink(box, svg, &page, has_edges);
    canvas drawn = canvas_create(box, ink);
    cairo_rectangle(drawn.cairo, ink.x, ink.y, ink.width, ink.height);
    cairo_clip(drawn.cairo);
    if (!rsvg_handle_render_document(svg, drawn.cairo, &page, &fault))
        fail_unreadable(box, fault);
    return canvas_extrude(box, drawn, 1, depth > 0 ? depth : DEFAULT_DEPTH);
}
