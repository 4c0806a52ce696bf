#include "import/flat/lettering.h"

#include <string.h>

#include <pango/pangocairo.h>
#include <pango/pangofc-fontmap.h>

#include "base/vector.h"
#include "import/flat/canvas.h"
#include "util/nearest_word.h"

#define DEFAULT_FONT "DejaVu Sans Bold"

/* Pixels in an em, as the words are laid out. They are drawn at another scale. */
#define EM 256.0

static PangoFontDescription *font_of_file(sandbox *box, const char *path)
{
    int count = 0;
    FcPattern *pattern = FcFreeTypeQuery((const FcChar8 *)path, 0, NULL, &count);
    if (!pattern || !FcConfigAppFontAddFile(NULL, (const FcChar8 *)path))
        sandbox_fail(box, GEL_ERROR_FORMAT, 0, "this is not a font file that can be read");
    return pango_fc_font_description_from_pattern(pattern, FALSE);
}

/* Pango would quietly take another family in place of a missing one. The whole name is tried first, since one such as
 * "Times New Roman" ends in a style. */
static PangoFontDescription *installed_font(sandbox *box, const char *name)
{
    PangoFontDescription *font = pango_font_description_from_string(name);
    const char *family = pango_font_description_get_family(font);
    PangoFontFamily **families = NULL;
    int count = 0;
    pango_font_map_list_families(pango_cairo_font_map_get_default(), &families, &count);
    nearest_word nearest = {
        .typed = family ? family : name, .length = strlen(family ? family : name), .has_spaces = true};
    bool found = family && g_ascii_strcasecmp(family, "sans-serif") == 0;
    for (int i = 0; i < count; i++) {
        const char *known = pango_font_family_get_name(families[i]);
        if (g_ascii_strcasecmp(known, name) == 0) {
            font = pango_font_description_new();
            pango_font_description_set_family(font, known);
            return font;
        }
        found |= family && g_ascii_strcasecmp(known, family) == 0;
        nearest_word_consider(&nearest, known);
    }
    if (!found && nearest.best)
        sandbox_fail(box, GEL_ERROR_FILE, 0, "no such font is installed; did you mean '%s'?", nearest.best);
    if (!found)
        sandbox_fail(box, GEL_ERROR_FILE, 0,
                     "no such font is installed, and there is no such file; `fc-list : family` lists the fonts");
    return font;
}

static PangoFontDescription *find_font(sandbox *box, const char *font)
{
    if (!font)
        return pango_font_description_from_string(DEFAULT_FONT);
    return font[0] == '/' ? font_of_file(box, font) : installed_font(box, font);
}

void lettering_check_font(sandbox *box, const char *font)
{
    find_font(box, font);
}

static const char *unescape(sandbox *box, const char *words)
{
    char *text = sandbox_alloc(box, strlen(words) + 1, 1), *to = text;
    for (const char *from = words; *from; from++) {
        bool escaped = from[0] == '\\' && (from[1] == 'n' || from[1] == '\\');
        from += escaped;
        *to++ = (char)(escaped && *from == 'n' ? '\n' : *from);
    }
    if (!g_utf8_validate(text, -1, NULL))
        sandbox_fail(box, GEL_ERROR_ARGUMENT, 0, "the text is not UTF-8");
    if (g_utf8_strlen(text, -1) > LETTERING_MAX_CHARACTERS)
        sandbox_fail(box, GEL_ERROR_LIMIT, 0, "text may have up to %d characters", LETTERING_MAX_CHARACTERS);
    return text;
}

/* Pango would draw a box with the character's number in it. */
static void check_glyphs(sandbox *box, PangoLayout *layout)
{
    if (pango_layout_get_unknown_glyphs_count(layout) == 0)
        return;
    PangoLayout *one = pango_layout_copy(layout);
    const char *at = pango_layout_get_text(layout);
    for (; *g_utf8_next_char(at); at = g_utf8_next_char(at)) {
        pango_layout_set_text(one, at, (int)(g_utf8_next_char(at) - at));
        if (pango_layout_get_unknown_glyphs_count(one) > 0)
            break;
    }
    sandbox_fail(box, GEL_ERROR_FILE, 0,
                 "no installed font has the character U+%04X; install one, or name its file with `font`",
                 g_utf8_get_char(at));
}

static PangoLayout *lay_out(sandbox *box, const char *words, const char *name)
{
    PangoFontDescription *font = find_font(box, name);
    pango_font_description_set_absolute_size(font, EM * PANGO_SCALE);
    PangoContext *context = pango_font_map_create_context(pango_cairo_font_map_get_default());
    cairo_font_options_t *options = cairo_font_options_create();
    cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_NONE);
    cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
    cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    pango_cairo_context_set_font_options(context, options);
    pango_context_set_round_glyph_positions(context, FALSE);
    PangoLayout *layout = pango_layout_new(context);
    pango_layout_set_font_description(layout, font);
    pango_layout_set_alignment(layout, PANGO_ALIGN_CENTER);
    pango_layout_set_text(layout, unescape(box, words), -1);
    check_glyphs(box, layout);
    return layout;
}

const gel_mesh *lettering_extrude(sandbox *box, const char *words, const char *font, float depth)
{
    PangoLayout *layout = lay_out(box, words, font);
    PangoRectangle ink;
    pango_layout_get_pixel_extents(layout, &ink, NULL);
    if (ink.width <= 0 || ink.height <= 0)
        sandbox_fail(box, GEL_ERROR_ARGUMENT, 0,
                     "the text is empty; write the words after the colon, as in text:JELLY");
    canvas drawn = canvas_create(box, (area){ink.x - 1, ink.y - 1, ink.width + 2, ink.height + 2});
    pango_cairo_show_layout(drawn.cairo, layout);
    float usual = max_f(DEFAULT_DEPTH / (float)pango_layout_get_line_count(layout), 0.01f);
    return canvas_extrude(box, drawn, EM, depth > 0 ? depth : usual);
}
