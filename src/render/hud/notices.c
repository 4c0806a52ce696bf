/* The parts of the HUD that stack up from the bottom: the status line, the console and messages. */
#include <stdio.h>
#include <string.h>

#include "base/vector.h"
#include "render/hud/overlay.h"

#define FIELD_GAP 3 /* characters */
#define MAX_LINES 6
#define MAX_HISTORY 12
#define LINE_SIZE 2048 /* bytes */

/* Writes `bytes` of a text, within the page's margins. */
static void write_part(const page *page, point at, ink ink, const char *text, size_t bytes)
{
    char part[LINE_SIZE];
    snprintf(part, sizeof part, "%.*s", (int)bytes, text);
    sketch_text(page->sketch, page->type, at, ink, part, page_room(page, page->width - page->margin - at.x));
}

/* Returns how many lines the fields take, and writes them from `top` down if `shown`. */
static int flow_fields(const page *page, const char *status, float top, bool shown)
{
    int room = page_room(page, page->width - 2 * page->margin);
    int line = 0;
    int column = 0;
    for (const char *field = status; *field; field += strspn(field, "\t")) {
        size_t bytes = strcspn(field, "\t");
        int count = text_count(field, bytes);
        if (column && column + count > room) {
            line++;
            column = 0;
        }
        point at = {page->margin + (float)column * page->type.advance, top + (float)line * page->type.line};
        if (shown && column)
            page_text(page, at.x - 2 * page->type.advance, at.y, (ink){1, 1, 1, 0.4f}, "·");
        if (shown)
            write_part(page, at, field == status ? INK_ACCENT : INK_TEXT, field, bytes);
        column += count + FIELD_GAP;
        field += bytes;
    }
    return line + 1;
}

void write_status(page *page, const char *status)
{
    float height = (float)flow_fields(page, status, 0, false) * page->type.line + page->margin;
    page->bottom -= height;
    sketch_box(page->sketch, (rect){0, page->bottom, page->width, height}, 0, INK_CARD);
    flow_fields(page, status, page->bottom + page->margin / 2, true);
}

/* A text broken at spaces and newlines. The last line holds all that is left. */
typedef struct lines {
    int count, widest;
    const char *start[MAX_LINES];
    size_t bytes[MAX_LINES];
} lines;

static lines wrap(const char *text, int room)
{
    lines lines = {0};
    do {
        const char *end = text;
        const char *space = NULL;
        for (int count = 0; *end && *end != '\n' && (count < room || !count); count++)
            if (text_next(&end) == ' ')
                space = end - 1;
        if (lines.count == MAX_LINES - 1)
            end += strlen(end);
        else if (space && space > text && *end && *end != '\n' && *end != ' ')
            end = space;
        int count = text_count(text, (size_t)(end - text));
        lines.widest = count > lines.widest ? (count < room ? count : room) : lines.widest;
        lines.start[lines.count] = text;
        lines.bytes[lines.count++] = (size_t)(end - text);
        text = end + (*end == ' ' || *end == '\n');
    } while (*text);
    return lines;
}

static void write_lines(const page *page, const lines *lines, point at, ink ink)
{
    for (int i = 0; i < lines->count; i++)
        write_part(page, (point){at.x, at.y + (float)i * page->type.line}, ink, lines->start[i], lines->bytes[i]);
}

void write_messages(page *page, const hud_message *messages, uint32_t count)
{
    for (const hud_message *message = messages + count; message-- > messages;) {
        lines lines = wrap(message->text, page_room(page, page->width - 4 * page->margin));
        float width = (float)lines.widest * page->type.advance + 2 * page->margin;
        float height = (float)lines.count * page->type.line + page->margin;
        if (page->bottom - height < page->height / 4 && message != messages + count - 1)
            return;
        page->bottom -= height + page->margin * 0.6f;
        ink card = INK_CARD;
        ink text = message->error ? INK_ERROR : INK_TEXT;
        card.alpha *= clamp(message->opacity, 0, 1);
        text.alpha *= clamp(message->opacity, 0, 1);
        sketch_box(page->sketch, (rect){page->margin, page->bottom, width, height}, 7 * page->unit, card);
        write_lines(page, &lines, (point){2 * page->margin, page->bottom + page->margin / 2}, text);
    }
}

/* A long line scrolls to keep its cursor in sight. */
static void write_prompt(const page *page, const hud_console *console, float y)
{
    const char *line = console->line ? console->line : "";
    float x = page_text(page, page->margin, y, INK_ACCENT, ": ");
    int room = page_room(page, page->width - page->margin - x);
    int cursor = text_count(line, console->cursor);
    for (; cursor > 0 && cursor > room - 2; cursor--)
        text_next(&line);
    sketch_text(page->sketch, page->type, (point){x, y}, INK_TEXT, line, room);
    sketch_box(page->sketch,
               (rect){x + (float)cursor * page->type.advance, y + page->unit, 2 * page->unit,
                      page->type.line - 2 * page->unit},
               0, INK_ACCENT);
}

static void write_completions(const page *page, const hud_console *console, float y)
{
    float x = page->margin + 2 * page->type.advance;
    for (uint32_t i = 0; i < console->completion_count; i++) {
        if (i &&
            x + page_text_width(page, console->completions[i]) + 3 * page->type.advance > page->width - page->margin) {
            page_text(page, x, y, INK_DIM, "…");
            return;
        }
        x = page_text(page, x, y, INK_DIM, console->completions[i]) + 2 * page->type.advance;
    }
}

void write_console(page *page, const hud_console *console)
{
    int room = page_room(page, page->width - 2 * page->margin);
    int most = (int)min_f(MAX_HISTORY, 0.5f * page->bottom / page->type.line);
    int rows = 0;
    uint32_t first = console->history_count;
    for (; first > 0; first--) {
        int more = wrap(console->history[first - 1].text, room).count;
        if (rows && rows + more > most)
            break;
        rows += more;
    }
    float height = (float)(rows + 1 + (console->completion_count > 0)) * page->type.line + page->margin;
    page->bottom -= height;
    sketch_box(page->sketch, (rect){0, page->bottom, page->width, height}, 0, (ink){0.05f, 0.055f, 0.08f, 0.92f});
    float y = page->bottom + page->margin / 2;
    for (uint32_t i = first; i < console->history_count; i++) {
        lines lines = wrap(console->history[i].text, room);
        write_lines(page, &lines, (point){page->margin, y}, console->history[i].error ? INK_ERROR : INK_DIM);
        y += (float)lines.count * page->type.line;
    }
    write_prompt(page, console, y);
    write_completions(page, console, y + page->type.line);
}
