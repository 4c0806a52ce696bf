/* The parts of the HUD that list keys: the help that fills the window, and the hint for a first run. */
#include <stdlib.h>

#include "base/vector.h"
#include "render/hud/overlay.h"

#define SMALLEST_TYPE 9
#define GAP 2 /* characters between keys and their text, and between columns */

/* In characters and lines. */
typedef struct table {
    type type;
    int keys, text; /* the widest of each */
    int columns, lines;
} table;

static table measure(const hud_row *rows, uint32_t count)
{
    table table = {0};
    for (uint32_t i = 0; i < count; i++) {
        int keys = rows[i].keys ? text_count(rows[i].keys, SIZE_MAX) : 0;
        int text = rows[i].keys ? text_count(rows[i].text, SIZE_MAX) : 0;
        table.keys = keys > table.keys ? keys : table.keys;
        table.text = text > table.text ? text : table.text;
    }
    return table;
}

/* The fewest lines a column that hold the rows, but more if that starts the second column with a heading. */
static int even_out(const hud_row *rows, int count, int columns, int most)
{
    int least = (count + columns - 1) / columns;
    for (int lines = least; lines <= most && lines < count; lines++)
        if (!rows[lines].keys)
            return lines;
    return least;
}

/* Takes the largest type in which every row fits whole, or else the smallest, with the rows cut short. */
static table fit(const page *page, const hud_row *rows, uint32_t count)
{
    table table = measure(rows, count);
    for (int size = page->type.size + 1;; size--) {
        table.type = sketch_type(page->sketch, (float)size);
        if (size <= SMALLEST_TYPE + 1)
            table.type.line = (float)size + 2;
        int lines = (int)max_f((page->height - 2 * page->margin) / table.type.line, 1);
        table.columns = ((int)count + lines - 1) / lines;
        table.lines = even_out(rows, (int)count, table.columns, lines);
        int room = ((int)((page->width - 2 * page->margin) / table.type.advance) + GAP) / table.columns - 2 * GAP;
        if (table.keys + table.text <= room)
            return table;
        if (size <= SMALLEST_TYPE) {
            table.keys = table.keys < room / 3 ? table.keys : room / 3;
            table.text = room - table.keys;
            return table;
        }
    }
}

void write_help(const page *page, const hud_row *rows, uint32_t count)
{
    table table = fit(page, rows, count);
    float advance = table.type.advance;
    float width = (float)(table.keys + GAP + table.text) * advance;
    float spare = (page->width - 2 * page->margin - (float)table.columns * width) / (float)table.columns;
    float column = width + clamp(spare, GAP * advance, 3 * GAP * advance);
    point corner = {(page->width - (float)(table.columns - 1) * column - width) / 2,
                    (page->height - (float)table.lines * table.type.line) / 2};
    sketch_box(page->sketch, (rect){0, 0, page->width, page->height}, 0, (ink){0.07f, 0.075f, 0.1f, 0.93f});
    for (int i = 0; i < (int)count; i++) {
        div_t place = div(i, table.lines);
        point at = {corner.x + (float)place.quot * column, corner.y + (float)place.rem * table.type.line};
        if (!rows[i].keys) {
            float end = sketch_text(page->sketch, table.type, at, INK_DIM, rows[i].text, table.keys + GAP + table.text);
            float left = at.x + width - advance - end;
            if (*rows[i].text && left > 0)
                sketch_box(page->sketch, (rect){end + advance, at.y + table.type.line / 2, left, page->unit}, 0,
                           INK_FAINT);
            continue;
        }
        sketch_text(page->sketch, table.type, at, INK_ACCENT, rows[i].keys, table.keys + GAP - 1);
        at.x += (float)(table.keys + GAP) * advance;
        sketch_text(page->sketch, table.type, at, INK_TEXT, rows[i].text, table.text);
    }
}

static float hint_width(const page *page, const hud_row *row)
{
    float keys = row->keys ? page_text_width(page, row->keys) + 2 * page->type.advance : 0;
    return keys + page_text_width(page, row->text) + GAP * page->type.advance;
}

static void write_hint_line(const page *page, const hud_row *rows, uint32_t count, rect box)
{
    page_card(page, box);
    float x = box.x + page->margin;
    float y = box.y + page->margin * 0.6f;
    for (const hud_row *row = rows; row < rows + count; row++) {
        if (row->keys) {
            float width = page_text_width(page, row->keys) + page->type.advance * 1.2f;
            sketch_box(page->sketch, (rect){x, y, width, page->type.line}, 4 * page->unit, INK_TEXT);
            page_text(page, x + page->type.advance * 0.6f, y, (ink){0.09f, 0.1f, 0.13f, 1}, row->keys);
            x += width + page->type.advance * 0.8f;
        }
        x = page_text(page, x, y, row->keys ? INK_TEXT : INK_DIM, row->text) + GAP * page->type.advance;
    }
}

/* Fills lines from the last row back, since they stack upward. */
void write_hint(page *page, const hud_row *rows, uint32_t count)
{
    while (count > 0) {
        uint32_t first = count - 1;
        float width = 2 * page->margin - GAP * page->type.advance + hint_width(page, &rows[first]);
        for (; first > 0 && width + hint_width(page, &rows[first - 1]) <= page->width - 2 * page->margin; first--)
            width += hint_width(page, &rows[first - 1]);
        float height = page->type.line + 1.2f * page->margin;
        page->bottom -= height + page->margin * 0.6f;
        write_hint_line(page, rows + first, count - first,
                        (rect){max_f((page->width - width) / 2, 0), page->bottom, width, height});
        count = first;
    }
}
