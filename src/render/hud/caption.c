#include "render/hud/caption.h"

#include "base/vector.h"

/* Fractions of the picture's shorter side, and of its width. */
#define FULL_SIZE 0.044f
#define FOOT 0.045f
#define MAX_WIDTH 0.84f

/* Pixels to the em. A whole caption at the largest size fits in the font's atlas. */
#define MIN_SIZE 9.0f
#define MAX_SIZE 200.0f

/* Text that takes more than FEW_LINES shrinks in steps, down to this fraction of the full size. */
#define FEW_LINES 2
#define SHRINK_STEP 0.93f
#define MAX_SHRINK 0.6f
#define MAX_LINES 6
#define MAX_CHARACTERS 1024

/* In ems. */
#define LINE_HEIGHT 1.32f
#define SIDE_PADDING 0.75f
#define END_PADDING 0.3f
#define CORNER_RADIUS 0.45f

typedef struct measured_text {
    int count;
    bool cut; /* the text goes on past these characters */
    uint32_t characters[MAX_CHARACTERS];
    float starts[MAX_CHARACTERS + 1]; /* the pen before each character and after the last, in ems */
} measured_text;

typedef struct wrapped_text {
    int count;
    bool cut;
    int first[MAX_LINES], end[MAX_LINES];
    float width; /* of the widest line, in ems */
} wrapped_text;

static void measure(measured_text *measured, const font *font, const char *text)
{
    measured->count = 0;
    while (*text && measured->count < MAX_CHARACTERS)
        measured->characters[measured->count++] = codepoint_next(&text);
    measured->cut = *text;
    measured->starts[0] = 0;
    for (int i = 0; i < measured->count; i++) {
        uint32_t next = i + 1 < measured->count ? measured->characters[i + 1] : ' ';
        measured->starts[i + 1] = measured->starts[i] + font_step(font, TYPEFACE_SANS, measured->characters[i], next);
    }
}

static int skip_spaces(const measured_text *text, int at)
{
    while (at < text->count && text->characters[at] == ' ')
        at++;
    return at;
}

/* After the last word that fits, or within a word that is wider than the line. */
static int end_of_line(const measured_text *text, int first, float width)
{
    int end = first + 1, word_end = 0;
    for (;; end++) {
        if (text->characters[end - 1] != ' ' && (end == text->count || text->characters[end] == ' '))
            word_end = end;
        if (end == text->count || text->starts[end + 1] - text->starts[first] > width)
            return word_end ? word_end : end;
    }
}

static wrapped_text wrap(const measured_text *text, float width)
{
    wrapped_text lines = {0};
    int at = skip_spaces(text, 0);
    for (; at < text->count && lines.count < MAX_LINES; lines.count++) {
        int end = end_of_line(text, at, width);
        lines.first[lines.count] = at;
        lines.end[lines.count] = end;
        lines.width = max_f(lines.width, text->starts[end] - text->starts[at]);
        at = skip_spaces(text, end);
    }
    lines.cut = text->cut || at < text->count;
    return lines;
}

static bool breaks_a_word(const wrapped_text *lines)
{
    for (int i = 1; i < lines->count; i++)
        if (lines->first[i] == lines->end[i - 1])
            return true;
    return false;
}

/* Narrows the lines while there are no more of them, so that the last is not a stray word. */
static wrapped_text balance(const measured_text *text, wrapped_text lines)
{
    while (lines.count > 1) {
        wrapped_text narrower = wrap(text, 0.98f * lines.width);
        if (narrower.cut || narrower.count > lines.count || narrower.width >= lines.width || breaks_a_word(&narrower))
            break;
        lines = narrower;
    }
    return lines;
}

static void draw_line(const page *page, const measured_text *text, const wrapped_text *lines, int line, point middle,
                      int size)
{
    int first = lines->first[line], end = lines->end[line];
    float left = middle.x - (float)size * (text->starts[first] + text->starts[end]) / 2;
    for (int i = first; i < end; i++) {
        bool cut_here = lines->cut && line == lines->count - 1 && i == end - 1;
        draw_list_character(page->list, TYPEFACE_SANS, size, (point){left + (float)size * text->starts[i], middle.y},
                            COLOR_TEXT, cut_here ? ELLIPSIS : text->characters[i]);
    }
}

void caption_draw(page *page, const char *text)
{
    measured_text measured;
    measure(&measured, page->list->font, text);
    float side = min_f(page->width, page->height);
    float size = roundf(clamp(FULL_SIZE * side, MIN_SIZE, MAX_SIZE)), min_size = max_f(MAX_SHRINK * size, MIN_SIZE);
    wrapped_text lines = wrap(&measured, MAX_WIDTH * page->width / size);
    while ((lines.count > FEW_LINES || breaks_a_word(&lines)) && floorf(SHRINK_STEP * size) >= min_size) {
        size = floorf(SHRINK_STEP * size);
        lines = wrap(&measured, MAX_WIDTH * page->width / size);
    }
    if (!lines.count)
        return;
    lines = balance(&measured, lines);

    float width = size * (lines.width + 2 * SIDE_PADDING);
    float height = size * ((float)lines.count * LINE_HEIGHT + 2 * END_PADDING);
    page->bottom = min_f(page->bottom - page->margin, page->height - FOOT * side) - height;
    draw_list_box(page->list, (rect){(page->width - width) / 2, page->bottom, width, height}, CORNER_RADIUS * size,
                  COLOR_CARD);
    for (int i = 0; i < lines.count; i++) {
        point middle = {page->width / 2, page->bottom + size * (END_PADDING + ((float)i + 0.5f) * LINE_HEIGHT)};
        draw_line(page, &measured, &lines, i, middle, (int)size);
    }
}
