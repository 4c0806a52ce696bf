#include "render/hud/notices.h"

#include <stdio.h>
#include <string.h>

#include "base/vector.h"

#define FIELD_GAP 3 /* characters */
#define MAX_LINES 6
#define MAX_HISTORY 12
#define LINE_SIZE 2048 /* bytes */

/* Draws `bytes` of a text, within the page's margins. */
static void draw_substring(const page *page, point at, rgba color, const char *text, size_t bytes)
{
    char part[LINE_SIZE];
    snprintf(part, sizeof part, "%.*s", (int)bytes, text);
    draw_list_text(page->list, page->metrics, at, color, part, page_columns(page, page->width - page->margin - at.x));
}

/* Returns how many lines the fields take, and if `draw` is set, draws them from `top` down. */
static int lay_out_fields(const page *page, const char *status, float top, bool draw)
{
    int columns = page_columns(page, page->width - 2 * page->margin);
    int line = 0;
    int column = 0;
    for (const char *field = status; *field; field += strspn(field, "\t")) {
        size_t bytes = strcspn(field, "\t");
        int count = codepoint_count(field, bytes);
        if (column && column + count > columns) {
            line++;
            column = 0;
        }
        point at = {page->margin + (float)column * page->metrics.advance,
                    top + (float)line * page->metrics.line_height};
        if (draw && column)
            page_text(page, at.x - 2 * page->metrics.advance, at.y, (rgba){1, 1, 1, 0.4f}, "·");
        if (draw)
            draw_substring(page, at, field == status ? COLOR_ACCENT : COLOR_TEXT, field, bytes);
        column += count + FIELD_GAP;
        field += bytes;
    }
    return line + 1;
}

void notices_draw_status(page *page, const char *status)
{
    float height = (float)lay_out_fields(page, status, 0, false) * page->metrics.line_height + page->margin;
    page->bottom -= height;
    draw_list_box(page->list, (rect){0, page->bottom, page->width, height}, 0, COLOR_CARD);
    lay_out_fields(page, status, page->bottom + page->margin / 2, true);
}

/* A text broken at spaces and newlines. The last line holds all that is left. */
typedef struct lines {
    int count, widest;
    const char *start[MAX_LINES];
    size_t bytes[MAX_LINES];
} lines;

static lines wrap(const char *text, int columns)
{
    lines lines = {0};
    do {
        const char *end = text;
        const char *space = NULL;
        for (int count = 0; *end && *end != '\n' && (count < columns || !count); count++)
            if (codepoint_next(&end) == ' ')
                space = end - 1;
        if (lines.count == MAX_LINES - 1)
            end += strlen(end);
        else if (space && space > text && *end && *end != '\n' && *end != ' ')
            end = space;
        int count = codepoint_count(text, (size_t)(end - text));
        lines.widest = count > lines.widest ? (count < columns ? count : columns) : lines.widest;
        lines.start[lines.count] = text;
        lines.bytes[lines.count++] = (size_t)(end - text);
        text = end + (*end == ' ' || *end == '\n');
    } while (*text);
    return lines;
}

static void draw_lines(const page *page, const lines *lines, point at, rgba color)
{
    for (int i = 0; i < lines->count; i++)
        draw_substring(page, (point){at.x, at.y + (float)i * page->metrics.line_height}, color, lines->start[i],
                       lines->bytes[i]);
}

void notices_draw_messages(page *page, const hud_message *messages, uint32_t count)
{
    for (const hud_message *message = messages + count; message-- > messages;) {
        lines lines = wrap(message->text, page_columns(page, page->width - 4 * page->margin));
        float width = (float)lines.widest * page->metrics.advance + 2 * page->margin;
        float height = (float)lines.count * page->metrics.line_height + page->margin;
        if (page->bottom - height < page->height / 4 && message != messages + count - 1)
            return;
        page->bottom -= height + page->margin * 0.6f;
        rgba card = COLOR_CARD;
        rgba text = message->error ? COLOR_ERROR : COLOR_TEXT;
        card.alpha *= clamp(message->opacity, 0, 1);
        text.alpha *= clamp(message->opacity, 0, 1);
        draw_list_box(page->list, (rect){page->margin, page->bottom, width, height}, 7 * page->unit, card);
        draw_lines(page, &lines, (point){2 * page->margin, page->bottom + page->margin / 2}, text);
    }
}

/* A long line scrolls to keep its cursor in sight. */
static void draw_prompt(const page *page, const hud_console *console, float y)
{
    const char *line = console->line ? console->line : "";
    float x = page_text(page, page->margin, y, COLOR_ACCENT, ": ");
    int columns = page_columns(page, page->width - page->margin - x);
    int cursor = codepoint_count(line, console->cursor);
    for (; cursor > 0 && cursor > columns - 2; cursor--)
        codepoint_next(&line);
    draw_list_text(page->list, page->metrics, (point){x, y}, COLOR_TEXT, line, columns);
    draw_list_box(page->list,
                  (rect){x + (float)cursor * page->metrics.advance, y + page->unit, 2 * page->unit,
                         page->metrics.line_height - 2 * page->unit},
                  0, COLOR_ACCENT);
}

static void draw_completions(const page *page, const hud_console *console, float y)
{
    float x = page->margin + 2 * page->metrics.advance;
    for (uint32_t i = 0; i < console->completion_count; i++) {
        if (i && x + page_text_width(page, console->completions[i]) + 3 * page->metrics.advance >
                     page->width - page->margin) {
            page_text(page, x, y, COLOR_DIM, "…");
            return;
        }
        x = page_text(page, x, y, COLOR_DIM, console->completions[i]) + 2 * page->metrics.advance;
    }
}

void notices_draw_console(page *page, const hud_console *console)
{
    int columns = page_columns(page, page->width - 2 * page->margin);
    int max_rows = (int)min_f(MAX_HISTORY, 0.5f * page->bottom / page->metrics.line_height);
    int rows = 0;
    uint32_t first = console->history_count;
    for (; first > 0; first--) {
        int more = wrap(console->history[first - 1].text, columns).count;
        if (rows && rows + more > max_rows)
            break;
        rows += more;
    }
    float height = (float)(rows + 1 + (console->completion_count > 0)) * page->metrics.line_height + page->margin;
    page->bottom -= height;
    draw_list_box(page->list, (rect){0, page->bottom, page->width, height}, 0, (rgba){0.05f, 0.055f, 0.08f, 0.92f});
    float y = page->bottom + page->margin / 2;
    for (uint32_t i = first; i < console->history_count; i++) {
        lines lines = wrap(console->history[i].text, columns);
        draw_lines(page, &lines, (point){page->margin, y}, console->history[i].error ? COLOR_ERROR : COLOR_DIM);
        y += (float)lines.count * page->metrics.line_height;
    }
    draw_prompt(page, console, y);
    draw_completions(page, console, y + page->metrics.line_height);
}
