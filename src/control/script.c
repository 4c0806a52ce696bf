#include "control/script.h"

#include <stdlib.h>
#include <string.h>

void script_add(script *script, const command *command, const source *source, uint32_t line)
{
    script->cues = grow(script->cues, script->count, sizeof *script->cues);
    script->cues[script->count] = (cue){*command, source, line, (uint32_t)script->count};
    script->count++;
}

void script_free(script *script)
{
    free(script->cues);
    *script = (struct script){0};
}

static bool blame_line(const source *source, uint32_t line, gel_error *error)
{
    if (source->name) {
        set_error(error, error->status == GEL_ERROR_ARGUMENT ? GEL_ERROR_FORMAT : error->status, "%s:%u: %s",
                  source->name, line, error->message);
        error->line = line;
    }
    return false;
}

bool cue_blame(const cue *cue, gel_error *error)
{
    char text[COMMAND_TEXT_SIZE];
    command shown = cue->command;
    shown.all = false;
    if (!cue->source->name && error->status == GEL_ERROR_ARGUMENT)
        return set_error(error, error->status, "%s: %s", command_text(&shown, text), error->message);
    return blame_line(cue->source, cue->line, error);
}

bool command_permitted(const command *asked, trust trust, gel_error *error)
{
    bool binds = asked->id == COMMAND_BIND;
    const command *action = binds ? asked->bound : asked;
    if (!command_has(action, TRAIT_WRITES) || trust >= (binds ? TRUST_CONFIG : TRUST_USER))
        return true;
    return set_error(error, GEL_ERROR_ARGUMENT,
                     "'%s' writes a file, so a script may not %s it; use -o, -e or the console",
                     command_table[action->id].name, binds ? "bind" : "run");
}

static bool read_lines(script *script, char *text, const source *source, pool *pool, gel_error *error)
{
    for (uint32_t line = 1; *text; line++) {
        size_t length = strcspn(text, "\r\n");
        char *next = text + length + (text[length] != 0) + (strncmp(text + length, "\r\n", 2) == 0);
        text[length] = 0;
        command command;
        if (length > SCRIPT_MAX_LINE || script->count >= SCRIPT_MAX_COMMANDS) {
            set_error(error, GEL_ERROR_LIMIT, "a script may have %d commands, of up to 1 MB each", SCRIPT_MAX_COMMANDS);
            return blame_line(source, line, error);
        }
        if (!command_parse(text, pool, &command, error) || !command_permitted(&command, source->trust, error))
            return blame_line(source, line, error);
        if (command.id != COMMAND_NONE)
            script_add(script, &command, source, line);
        text = next;
    }
    return true;
}

bool script_read(script *script, const void *data, size_t size, const source *source, pool *pool, gel_error *error)
{
    if (size > SCRIPT_MAX_BYTES) {
        set_error(error, GEL_ERROR_LIMIT, "a script may be up to %u MB long", SCRIPT_MAX_BYTES >> 20);
        return blame_line(source, 1, error);
    }
    char *text = text_decode(data, size, error);
    if (!text)
        return blame_line(source, 1, error);
    size_t before = script->count;
    bool read = read_lines(script, text, source, pool, error);
    script->count = read ? script->count : before;
    free(text);
    return read;
}

bool script_find_files(script *script, const finder *finder, gel_error *error)
{
    for (size_t i = 0; i < script->count; i++) {
        cue *cue = &script->cues[i];
        if (!command_find_files(&cue->command, finder, cue->source->folder, error))
            return blame_line(cue->source, cue->line, error);
    }
    return true;
}

static int by_time(const void *left, const void *right)
{
    const cue *a = left, *b = right;
    if (a->command.frame != b->command.frame)
        return a->command.frame < b->command.frame ? -1 : 1;
    return a->order < b->order ? -1 : a->order > b->order;
}

void script_sort(script *script, size_t first)
{
    if (first < script->count)
        qsort(script->cues + first, script->count - first, sizeof *script->cues, by_time);
}

const cue *script_find(const script *script, command_id id)
{
    for (size_t i = 0; i < script->count; i++)
        if (script->cues[i].command.id == id)
            return &script->cues[i];
    return NULL;
}
