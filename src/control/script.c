#include "control/script.h"

#include <stdlib.h>
#include <string.h>

#include "control/parse.h"
#include "control/text/scan.h"

#define REPLAY_HEADING "# A performance in Gelatin "
#define SOLVER_LABEL ", solver "

void script_add(script *script, const command *command, const command_origin *origin, uint32_t line)
{
    script->items = array_grow(script->items, script->count, sizeof *script->items);
    script->items[script->count] = (timed_command){*command, origin, line, (uint32_t)script->count};
    script->count++;
}

void script_free(script *script)
{
    free(script->items);
    *script = (struct script){0};
}

static bool locate_error(const command_origin *origin, uint32_t line, gel_error *error)
{
    if (origin->name) {
        set_error(error, error->status == GEL_ERROR_ARGUMENT ? GEL_ERROR_FORMAT : error->status, "%s:%u: %s",
                  origin->name, line, error->message);
        error->line = line;
    }
    return false;
}

bool timed_command_locate_error(const timed_command *timed, gel_error *error)
{
    char text[COMMAND_TEXT_SIZE];
    command shown = timed->command;
    shown.all = false;
    if (!timed->origin->name && error->status == GEL_ERROR_ARGUMENT)
        return set_error(error, error->status, "%s: %s", command_text(&shown, text), error->message);
    return locate_error(timed->origin, timed->line, error);
}

bool command_permitted(const command *asked, trust_level trust, gel_error *error)
{
    bool binds = asked->id == COMMAND_BIND;
    const command *action = binds ? asked->bound : asked;
    if (!command_has(action, TRAIT_WRITES) || trust >= (binds ? TRUST_CONFIG : TRUST_USER))
        return true;
    return set_error(error, GEL_ERROR_ARGUMENT,
                     "'%s' writes a file, so a script may not %s it; use -o, -e or the console",
                     command_table[action->id].name, binds ? "bind" : "run");
}

void script_print_heading(FILE *out)
{
    fprintf(out, REPLAY_HEADING "%s" SOLVER_LABEL "%d. Play it with --script, and add -o clip.mp4 to record it.\n",
            gel_version(), GEL_SOLVER_REVISION);
    fprintf(out, "format %d\n", SCRIPT_FORMAT);
}

/* If the line is a replay's heading, sets `solver` from it. The first solver's headings give no revision. */
static void read_heading(const char *line, uint32_t *solver)
{
    line = scan_blanks(line);
    if (strncasecmp(line, REPLAY_HEADING, strlen(REPLAY_HEADING)) != 0)
        return;
    const char *label = strcasestr(line, SOLVER_LABEL);
    *solver = label ? (uint32_t)strtoul(label + strlen(SOLVER_LABEL), NULL, 10) : 1;
}

static bool read_lines(script *script, char *text, const command_origin *origin, arena *arena, gel_error *error)
{
    uint32_t solver = 0;
    for (uint32_t line = 1; *text; line++) {
        size_t length = strcspn(text, "\r\n");
        char *next = text + length + (text[length] != 0) + (strncmp(text + length, "\r\n", 2) == 0);
        text[length] = 0;
        command command;
        if (length > SCRIPT_MAX_LINE || script->count >= SCRIPT_MAX_COMMANDS) {
            set_error(error, GEL_ERROR_LIMIT, "a script may have %d commands, of up to 1 MB each", SCRIPT_MAX_COMMANDS);
            return locate_error(origin, line, error);
        }
        if (!command_parse(text, arena, &command, error) || !command_permitted(&command, origin->trust, error))
            return locate_error(origin, line, error);
        read_heading(text, &solver);
        if (command.id == COMMAND_EXPECT_HASH)
            command.solver = solver;
        if (command.id != COMMAND_NONE)
            script_add(script, &command, origin, line);
        text = next;
    }
    return true;
}

bool script_read(script *script, const void *data, size_t size, const command_origin *origin, arena *arena,
                 gel_error *error)
{
    if (size > SCRIPT_MAX_BYTES) {
        set_error(error, GEL_ERROR_LIMIT, "a script may be up to %u MB long", SCRIPT_MAX_BYTES >> 20);
        return locate_error(origin, 1, error);
    }
    char *text = text_decode(data, size, error);
    if (!text)
        return locate_error(origin, 1, error);
    size_t before = script->count;
    bool read = read_lines(script, text, origin, arena, error);
    script->count = read ? script->count : before;
    free(text);
    return read;
}

bool script_resolve_files(script *script, const file_resolver *resolver, gel_error *error)
{
    for (size_t i = 0; i < script->count; i++) {
        timed_command *timed = &script->items[i];
        if (!command_resolve_files(&timed->command, resolver, timed->origin->folder, error))
            return locate_error(timed->origin, timed->line, error);
    }
    return true;
}

static int by_time(const void *left, const void *right)
{
    const timed_command *a = left, *b = right;
    if (a->command.frame != b->command.frame)
        return a->command.frame < b->command.frame ? -1 : 1;
    return a->order < b->order ? -1 : a->order > b->order;
}

void script_sort(script *script, size_t first)
{
    if (first < script->count)
        qsort(script->items + first, script->count - first, sizeof *script->items, by_time);
}

const timed_command *script_find(const script *script, command_id id)
{
    for (size_t i = 0; i < script->count; i++)
        if (script->items[i].command.id == id)
            return &script->items[i];
    return NULL;
}
