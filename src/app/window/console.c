#include "app/window/console.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "app/inputs/assets.h"
#include "app/live/interactive.h"
#include "base/utf8.h"
#include "control/text/scan.h"
#include "control/usage.h"
#include "util/files.h"
#include "util/path.h"

static void clear_completions(console *console)
{
    free(console->completions.items);
    console->completions = (string_list){0};
    arena_free(&console->arena);
}

void console_free(console *console)
{
    clear_completions(console);
    free(console->history.items);
}

/* Puts text in place of the bytes from `from` to `to`, with the cursor after it. */
static void replace(console *console, size_t from, size_t to, const char *text, size_t length)
{
    size_t tail = strlen(console->line + to) + 1;
    if (from + length + tail > sizeof console->line)
        return;
    memmove(console->line + from + length, console->line + to, tail);
    memcpy(console->line + from, text, length);
    console->cursor = from + length;
}

void console_type(console *console, const char *text)
{
    clear_completions(console);
    replace(console, console->cursor, console->cursor, text, strlen(text));
}

/* The offset one character before (-1) or after (1) the cursor. */
static size_t beside_cursor(const console *console, int direction)
{
    size_t at = console->cursor;
    if (direction < 0 ? at == 0 : console->line[at] == 0)
        return at;
    do
        at += (size_t)direction;
    while (at > 0 && (console->line[at] & 0xc0) == 0x80);
    return at;
}

static size_t word_start(const console *console, size_t at)
{
    while (at > 0 && console->line[at - 1] != ' ')
        at--;
    return at;
}

static void add_completion(void *user, const char *word)
{
    console *console = user;
    size_t start = word_start(console, console->cursor);
    if (strncasecmp(word, console->line + start, console->cursor - start) != 0)
        return;
    char *kept = arena_copy(&console->arena, word, strlen(word));
    geli_make_printable(kept);
    string_list_add(&console->completions, kept);
}

static bool has_wanted_extension(const char *name, argument_type type)
{
    static const char *const images[] = {".png", ".jpg", ".jpeg", ".tga", ".bmp", ".hdr"};
    for (size_t i = 0; type == ARGUMENT_IMAGE && i < COUNT_OF(images); i++)
        if (text_ends_with(name, images[i]))
            return true;
    if (type == ARGUMENT_FONT)
        return text_ends_with(name, ".ttf") || text_ends_with(name, ".otf");
    return type == ARGUMENT_MODEL && is_model_name(name);
}

static void complete_files(console *console, const char *typed, argument_type type)
{
    int prefix = (int)(path_name(typed) - typed);
    char *start = arena_copy(&console->arena, typed, (size_t)prefix);
    struct dirent **entries = NULL;
    int count = scandir(arena_own(&console->arena, path_join(NULL, prefix ? start : ".")), &entries, NULL, alphasort);
    for (int i = 0; i < count; i++) {
        char word[CONSOLE_LINE_SIZE];
        bool folder = entries[i]->d_type == DT_DIR;
        snprintf(word, sizeof word, "%s%s%s", start, entries[i]->d_name, folder ? "/" : "");
        if (entries[i]->d_name[0] != '.' && (folder || has_wanted_extension(word, type)))
            add_completion(console, word);
        free(entries[i]);
    }
    free(entries);
}

/* Inserts the common prefix of the candidates, and lists them if there are several. */
static void complete(console *console)
{
    size_t start = word_start(console, console->cursor);
    argument_type type = command_complete(arena_copy(&console->arena, console->line, start), add_completion, console);
    char stem[ASSET_NAME_SIZE];
    for (const asset *each = assets; type == ARGUMENT_MODEL && each->name; each++)
        if (asset_stem(each, ".obj", stem))
            add_completion(console, stem);
    if (argument_names_a_file(type))
        complete_files(console, arena_copy(&console->arena, console->line + start, console->cursor - start), type);
    const string_list *found = &console->completions;
    if (found->count == 0)
        return;
    size_t shared = strlen(found->items[0]);
    for (size_t i = 1; i < found->count; i++)
        while (strncasecmp(found->items[0], found->items[i], shared) != 0)
            shared--;
    replace(console, start, console->cursor, found->items[0], shared);
    if (found->count == 1 && !strchr("/:", found->items[0][shared - 1]))
        console_type(console, " ");
}

static void recall(console *console, size_t history_index)
{
    if (history_index > console->history.count)
        return;
    if (console->history_index == 0)
        memcpy(console->draft, console->line, sizeof console->draft);
    const char *text = history_index ? console->history.items[console->history.count - history_index] : console->draft;
    console->history_index = history_index;
    replace(console, 0, strlen(console->line), text, strlen(text));
}

static void enter(console *console, run *run)
{
    char answer[ANSWER_SIZE];
    gel_error error;
    string_list *history = &console->history;
    if (!*scan_blanks(console->line)) {
        run->controls.console = false;
    } else {
        if (history->count == 0 || strcmp(history->items[history->count - 1], console->line) != 0)
            string_list_add(history, arena_copy(&run->arena, console->line, sizeof console->line));
        log_message(&run->logger, LOG_ECHO, ": %s", console->line);
        if (!interactive_line(run, console->line, &command_line_origin, answer, &error))
            log_message(&run->logger, LOG_ERROR_TOAST, "%s", error.message);
        else if (answer[0])
            log_message(&run->logger, LOG_TOAST, "%s", answer);
    }
    console->line[0] = 0;
    console->cursor = console->history_index = 0;
}

static void edit(console *console, int key)
{
    size_t cursor = console->cursor, length = strlen(console->line);
    switch (key) {
    case KEY_BACKSPACE:
        replace(console, beside_cursor(console, -1), cursor, "", 0);
        break;
    case KEY_DELETE:
        replace(console, cursor, beside_cursor(console, 1), "", 0);
        break;
    case KEY_CTRL | 'w':
        replace(console, word_start(console, beside_cursor(console, -1)), cursor, "", 0);
        break;
    case KEY_CTRL | 'u':
        replace(console, 0, cursor, "", 0);
        break;
    case KEY_CTRL | 'k':
        replace(console, cursor, length, "", 0);
        break;
    case KEY_LEFT:
    case KEY_RIGHT:
        console->cursor = beside_cursor(console, key == KEY_LEFT ? -1 : 1);
        break;
    case KEY_HOME:
    case KEY_CTRL | 'a':
        console->cursor = 0;
        break;
    case KEY_END:
    case KEY_CTRL | 'e':
        console->cursor = length;
        break;
    default:
        break;
    }
}

void console_key(console *console, run *run, int key)
{
    clear_completions(console);
    key &= ~KEY_SHIFT;
    if (key == KEY_ENTER)
        enter(console, run);
    else if (key == KEY_ESCAPE)
        run->controls.console = false;
    else if (key == KEY_TAB)
        complete(console);
    else if (key == KEY_UP || key == KEY_DOWN)
        recall(console, key == KEY_UP ? console->history_index + 1 : console->history_index - 1);
    else
        edit(console, key);
}
