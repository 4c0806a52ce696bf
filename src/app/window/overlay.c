#include "app/window/overlay.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "app/window/sliders.h"

#define TOAST_SECONDS 2.0
#define WARNING_SECONDS 7.0
#define FADE_SECONDS 0.4
#define BADGE_REAL_TIME_FACTOR 0.9

static const hud_row first_keys[] = {{NULL, "Drag it, or try"}, {"j", "jiggle"},        {"i", "inflate"},
                                     {"x", "squash"},           {"m", "next material"}, {"h", "all the keys"}};

static double seconds_left(const log_entry *entry, double now)
{
    double span = entry->level == LOG_ECHO ? 0 : entry->level == LOG_TOAST ? TOAST_SECONDS : WARNING_SECONDS;
    return entry->time + span - now;
}

static hud_message message_of(const log_entry *entry, double opacity)
{
    return (hud_message){entry->text, (float)opacity, entry->level == LOG_ERROR_TOAST || entry->level == LOG_ERROR};
}

/* Fills the array from its end. A paused window is not drawn often enough to fade them. */
static uint32_t gather_toasts(const overlay *overlay, double now, hud_message toasts[MAX_TOASTS])
{
    const run *run = overlay->run;
    uint32_t count = 0;
    const log_entry *each = NULL;
    for (uint64_t age = 0; count < MAX_TOASTS && (each = log_recent(&run->logger, age)); age++) {
        double left = seconds_left(each, now);
        if (left > 0 && run->logger.count - age > overlay->first_toast)
            toasts[MAX_TOASTS - ++count] = message_of(each, run->controls.paused ? 1 : fmin(1, left / FADE_SECONDS));
    }
    return count;
}

uint32_t overlay_toast_count(const overlay *overlay, double now)
{
    hud_message toasts[MAX_TOASTS];
    return gather_toasts(overlay, now, toasts);
}

static const hud_console *fill_console(overlay *overlay)
{
    const console *console = overlay->console;
    uint32_t count = 0;
    for (const log_entry *each; (each = log_recent(&overlay->run->logger, count));)
        overlay->lines[LOG_CAPACITY - ++count] = message_of(each, 1);
    overlay->prompt = (hud_console){.line = console->line,
                                    .cursor = console->cursor,
                                    .history = overlay->lines + LOG_CAPACITY - count,
                                    .history_count = count,
                                    .completions = console->completions.items,
                                    .completion_count = (uint32_t)console->completions.count};
    return &overlay->prompt;
}

static void add_help(overlay *overlay, hud *hud, const char *keys, const char *text)
{
    overlay->help = array_grow(overlay->help, hud->help_count, sizeof *overlay->help);
    overlay->help[hud->help_count++] = (hud_row){keys, text};
    hud->help = overlay->help;
}

/* Those of the row's keys that have not been bound to something else. */
static const char *keys_left(overlay *overlay, const key_row *row)
{
    const bindings *bindings = &overlay->run->bindings;
    char keys[COMMAND_TEXT_SIZE] = "", name[KEY_NAME_SIZE];
    for (size_t i = 0; i < bindings->count; i++)
        if (bindings->items[i].row == row)
            text_append(keys, sizeof keys, "%s%s", keys[0] ? " " : "", key_name(bindings->items[i].key, name));
    return arena_copy(&overlay->arena, keys, sizeof keys);
}

static void fill_help(overlay *overlay, hud *hud)
{
    for (const key_row *row = key_table; row < key_table + key_table_count; row++) {
        const char *keys = row->commands[0] ? keys_left(overlay, row) : row->keys;
        if (!keys || *keys)
            add_help(overlay, hud, keys, row->text);
    }
    const bindings *bindings = &overlay->run->bindings;
    for (size_t i = 0; i < bindings->count; i++) {
        const binding *each = &bindings->items[i];
        char name[KEY_NAME_SIZE], text[COMMAND_TEXT_SIZE];
        if (each->row)
            continue;
        if (i == 0 || each[-1].row)
            add_help(overlay, hud, NULL, "Yours");
        add_help(overlay, hud, arena_copy(&overlay->arena, key_name(each->key, name), sizeof name),
                 arena_copy(&overlay->arena, command_text(&each->command, text), sizeof text));
    }
}

static const char *fill_badge(overlay *overlay)
{
    const run *run = overlay->run;
    char *badge = overlay->badge;
    badge[0] = 0;
    if (run->controls.paused)
        text_append(badge, sizeof overlay->badge, "paused");
    else if (overlay->real_time_factor < BADGE_REAL_TIME_FACTOR)
        text_append(badge, sizeof overlay->badge, "time slowed to %.0f%% to keep up",
                    fmax(1, overlay->real_time_factor * 100));
    if (run->player.speed != 1)
        text_append(badge, sizeof overlay->badge, "%sspeed %g", badge[0] ? ", " : "", run->player.speed);
    if (outputs_are_recording(&run->outputs))
        text_append(badge, sizeof overlay->badge, "%srecording", badge[0] ? ", " : "");
    return badge[0] ? badge : NULL;
}

void overlay_free(overlay *overlay)
{
    free(overlay->help);
    overlay->help = NULL;
    arena_free(&overlay->arena);
}

void overlay_fill(overlay *overlay, hud *hud, double now)
{
    run *run = overlay->run;
    const controls *controls = &run->controls;
    overlay_free(overlay);
    if (run->player.view.hud) {
        hud->status = status_line(&run->player, run->viewport.frame_rate, overlay->status);
        text_append(overlay->status, sizeof overlay->status, "\th for help");
        hud->badge = fill_badge(overlay);
        hud->recording = outputs_are_recording(&run->outputs);
        hud->message_count = controls->console ? 0 : gather_toasts(overlay, now, overlay->toasts);
        hud->messages = overlay->toasts + MAX_TOASTS - hud->message_count;
        hud->hint = overlay->hint ? first_keys : NULL;
        hud->hint_count = overlay->hint ? COUNT_OF(first_keys) : 0;
    }
    if (controls->panel) {
        sliders_read(overlay->panel, run);
        hud->panel = overlay->panel;
    }
    if (controls->console)
        hud->console = fill_console(overlay);
    if (controls->help)
        fill_help(overlay, hud);
}
