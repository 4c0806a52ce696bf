#include "render/hud/help.h"

#include <stdlib.h>

#include "base/vector.h"

#define MIN_FONT_SIZE 9
#define GAP 2 /* characters between keys and their text, and between columns */

/* In characters and lines. */
typedef struct table {
    font_metrics metrics;
    int keys, text; /* the widest of each */
    int columns, lines;
} table;

static table measure(const hud_row *rows, uint32_t count)
{
    table table = {0};
    for (uint32_t i = 0; i < count; i++) {
        int keys = rows[i].keys ? codepoint_count(rows[i].keys, SIZE_MAX) : 0;
        int text = rows[i].keys ? codepoint_count(rows[i].text, SIZE_MAX) : 0;
        table.keys = keys > table.keys ? keys : table.keys;
        table.text = text > table.text ? text : table.text;
    }
    return table;
}

/* Lines to a column: the fewest that hold every row, or more if the second column then starts with a heading. */
static int balance_columns(const hud_row *rows, int count, int columns, int max_lines)
{
    int min_lines = (count + columns - 1) / columns;
    for (int lines = min_lines; lines <= max_lines && lines < count; lines++)
        if (!rows[lines].keys)
            return lines;
    return min_lines;
}

/* Takes the largest font in which every row fits whole, or else the smallest, with the rows cut short. */
static table fit(const page *page, const hud_row *rows, uint32_t count)
{
    table table = measure(rows, count);
    for (int size = page->metrics.size + 1;; size--) {
        table.metrics = draw_list_metrics(page->list, (float)size);
        if (size <= MIN_FONT_SIZE + 1)
            table.metrics.line_height = (float)size + 2;
        int lines = (int)max_f((page->height - 2 * page->margin) / table.metrics.line_height, 1);
        table.columns = ((int)count + lines - 1) / lines;
        table.lines = balance_columns(rows, (int)count, table.columns, lines);
        int available =
            ((int)((page->width - 2 * page->margin) / table.metrics.advance) + GAP) / table.columns - 2 * GAP;
        if (table.keys + table.text <= available)
            return table;
        if (size <= MIN_FONT_SIZE) {
            table.keys = table.keys < available / 3 ? table.keys : available / 3;
            table.text = available - table.keys;
            return table;
        }
    }
}

void help_draw(const page *page, const hud_row *rows, uint32_t count)
{
    table table = fit(page, rows, count);
    float advance = table.metrics.advance;
    float width = (float)(table.keys + GAP + table.text) * advance;
    float spare = (page->width - 2 * page->margin - (float)table.columns * width) / (float)table.columns;
    float column = width + clamp(spare, GAP * advance, 3 * GAP * advance);
    point corner = {(page->width - (float)(table.columns - 1) * column - width) / 2,
                    (page->height - (float)table.lines * table.metrics.line_height) / 2};
    draw_list_box(page->list, (rect){0, 0, page->width, page->height}, 0, (rgba){0.07f, 0.075f, 0.1f, 0.93f});
    for (int i = 0; i < (int)count; i++) {
        div_t cell = div(i, table.lines);
        point at = {corner.x + (float)cell.quot * column, corner.y + (float)cell.rem * table.metrics.line_height};
        if (!rows[i].keys) {
            float end =
                draw_list_text(page->list, table.metrics, at, COLOR_DIM, rows[i].text, table.keys + GAP + table.text);
            float left = at.x + width - advance - end;
            if (*rows[i].text && left > 0)
                draw_list_box(page->list, (rect){end + advance, at.y + table.metrics.line_height / 2, left, page->unit},
                              0, COLOR_FAINT);
            continue;
        }
        draw_list_text(page->list, table.metrics, at, COLOR_ACCENT, rows[i].keys, table.keys + GAP - 1);
        at.x += (float)(table.keys + GAP) * advance;
        draw_list_text(page->list, table.metrics, at, COLOR_TEXT, rows[i].text, table.text);
    }
}

static float hint_width(const page *page, const hud_row *row)
{
    float keys = row->keys ? page_text_width(page, row->keys) + 2 * page->metrics.advance : 0;
    return keys + page_text_width(page, row->text) + GAP * page->metrics.advance;
}

static void draw_hint_line(const page *page, const hud_row *rows, uint32_t count, rect box)
{
    page_card(page, box);
    float x = box.x + page->margin;
    float y = box.y + page->margin * 0.6f;
    for (const hud_row *row = rows; row < rows + count; row++) {
        if (row->keys) {
            float width = page_text_width(page, row->keys) + page->metrics.advance * 1.2f;
            draw_list_box(page->list, (rect){x, y, width, page->metrics.line_height}, 4 * page->unit, COLOR_TEXT);
            page_text(page, x + page->metrics.advance * 0.6f, y, (rgba){0.09f, 0.1f, 0.13f, 1}, row->keys);
            x += width + page->metrics.advance * 0.8f;
        }
        x = page_text(page, x, y, row->keys ? COLOR_TEXT : COLOR_DIM, row->text) + GAP * page->metrics.advance;
    }
}

/* Fills lines from the last row back, since they stack upward. */
void help_draw_hint(page *page, const hud_row *rows, uint32_t count)
{
    while (count > 0) {
        uint32_t first = count - 1;
        float width = 2 * page->margin - GAP * page->metrics.advance + hint_width(page, &rows[first]);
        for (; first > 0 && width + hint_width(page, &rows[first - 1]) <= page->width - 2 * page->margin; first--)
            width += hint_width(page, &rows[first - 1]);
        float height = page->metrics.line_height + 1.2f * page->margin;
        page->bottom -= height + page->margin * 0.6f;
        draw_hint_line(page, rows + first, count - first,
                       (rect){max_f((page->width - width) / 2, 0), page->bottom, width, height});
        count = first;
    }
}
