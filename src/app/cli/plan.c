#include "app/cli/plan.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "app/assets.h"
#include "app/cli/suggest.h"
#include "util/files.h"
#include "util/path.h"

const source *piped_source(void)
{
    static const source from_pipe = {"stdin", NULL, TRUST_USER}, from_file = {"stdin", NULL, TRUST_STRANGER};
    struct stat status;
    return fstat(STDIN_FILENO, &status) == 0 && S_ISREG(status.st_mode) ? &from_file : &from_pipe;
}

/* A replay that was written through a link names its models from where it really lies. */
static char *script_folder(const char *path)
{
    struct stat status;
    char *target = lstat(path, &status) == 0 && S_ISLNK(status.st_mode) ? realpath(path, NULL) : NULL;
    char *folder = path_folder(target ? target : path);
    free(target);
    return folder;
}

static const source *make_source(pool *pool, const char *path, trust trust)
{
    source *made = arena_own(pool, malloc(sizeof *made));
    *made = (source){arena_copy(pool, path, strlen(path)), NULL, trust};
    if (path_is_file(path)) /* a demo or a pipe has no folder of its own */
        made->folder = arena_own(pool, script_folder(path));
    return made;
}

static bool read_file(script *script, library *library, const char *path, trust trust, gel_error *error)
{
    size_t size = 0;
    library_note(library, path, INPUT_SCRIPT);
    char *data = file_read(path, SCRIPT_MAX_BYTES, &size, error);
    if (!data && !file_stamp(path))
        suggest_file(path, path, error);
    bool read = data && script_read(script, data, size, make_source(library->pool, path, trust), library->pool, error);
    free(data);
    return read;
}

static void add_cue(script *script, const cue *cue)
{
    script_add(script, &cue->command, cue->source, cue->line);
}

/* An option decides how a script looks at the start, and anything about a demo. */
static bool is_overruled(const command *command, const options *options, bool demo)
{
    bool setting = command_has(command, TRAIT_SETTING);
    return command->frame == UNTIMED && script_find(&options->commands, command->id) &&
           (command_table[command->id].kind == KIND_VIEW || (demo && setting));
}

static bool add_script(script *plan, const options *options, library *library, const char *path, gel_error *error)
{
    const asset *demo = path_is_file(path) ? NULL : asset_find(path, ".gel");
    script read = {0};
    bool good = demo ? script_read(&read, demo->data, demo->size,
                                   make_source(library->pool, demo->name, TRUST_STRANGER), library->pool, error)
                     : read_file(&read, library, path, TRUST_STRANGER, error);
    for (size_t i = 0; i < read.count; i++)
        if (!is_overruled(&read.cues[i].command, options, demo != NULL))
            add_cue(plan, &read.cues[i]);
    script_free(&read);
    return good;
}

static bool add_passages(script *plan, const options *options, library *library, const script *piped, gel_error *error)
{
    for (size_t i = 0; i < options->passage_count; i++) {
        const passage *each = &options->passages[i];
        const script *ready = each->path ? piped : &each->commands;
        if (each->path && strcmp(each->path, "-") != 0) {
            if (!add_script(plan, options, library, each->path, error))
                return false;
            continue;
        }
        for (size_t k = 0; ready && k < ready->count; k++)
            add_cue(plan, &ready->cues[k]);
    }
    return true;
}

static bool is_replay(const script *script)
{
    return script_find(script, COMMAND_EXPECT_HASH) != NULL;
}

/* A replay carries its own settings, so it takes only keys and the like from the config. */
static bool add_config(script *plan, library *library, bool replay, gel_error *error)
{
    char *path = user_file("XDG_CONFIG_HOME", ".config", "config.gel");
    script read = {0};
    bool good = !path || !path_is_file(path) || read_file(&read, library, path, TRUST_CONFIG, error);
    for (size_t i = 0; i < read.count; i++)
        if (!replay || command_table[read.cues[i].command.id].kind == KIND_APP)
            add_cue(plan, &read.cues[i]);
    script_free(&read);
    free(path);
    return good;
}

/* Where in the plan an option goes. */
typedef enum turn {
    TURN_SETTING,  /* before the models, so that each body is built once */
    TURN_COLLIDER, /* likewise, so that bodies start clear of it */
    TURN_OTHER,    /* after the models */
    TURN_BLOW      /* after the scripts too, since a body that they load or rebuild starts at rest */
} turn;

static turn turn_of(const command *command)
{
    switch (command->id) {
    case COMMAND_COLLIDER_SPHERE:
    case COMMAND_COLLIDER_BOX:
    case COMMAND_COLLIDER_MESH:
        return TURN_COLLIDER;
    case COMMAND_KICK:
    case COMMAND_SQUASH:
        return TURN_BLOW;
    default:
        return command_has(command, TRAIT_SETTING) ? TURN_SETTING : TURN_OTHER;
    }
}

static void add_options(script *plan, const options *options, turn turn)
{
    for (size_t i = 0; i < options->commands.count; i++)
        if (turn_of(&options->commands.cues[i].command) == turn)
            add_cue(plan, &options->commands.cues[i]);
}

/* `load` removes the colliders, but the options' ones are meant for the scene that the run starts with. */
static void add_later(script *plan, const options *options, const script *later)
{
    for (size_t i = 0; i < later->count; i++) {
        add_cue(plan, &later->cues[i]);
        if (later->cues[i].command.id == COMMAND_LOAD && later->cues[i].command.frame == UNTIMED)
            add_options(plan, options, TURN_COLLIDER);
    }
}

static bool brings_a_model(const script *script)
{
    for (size_t i = 0; i < script->count; i++) {
        const command *each = &script->cues[i].command;
        if (each->frame == UNTIMED && (each->id == COMMAND_LOAD || each->id == COMMAND_ADD))
            return true;
    }
    return false;
}

static bool add_model(script *plan, library *library, const char *name, gel_error *error)
{
    command add = command_of(COMMAND_ADD, (value){.form = VALUE_GIVEN});
    add.path = name;
    add.model = library_operand(library, name, error);
    add.found = add.model != NULL;
    script_add(plan, &add, &command_line, 0);
    return add.found;
}

static bool add_models(script *plan, const options *options, library *library, const script *later, gel_error *error)
{
    if (options->models.count && is_replay(later) && brings_a_model(later)) {
        say(library->voice, TONE_WARNING, "a replay brings its own models, so %s is left out",
            options->models.items[0]);
        return true;
    }
    if (options->models.count == 0 && !brings_a_model(plan) && !brings_a_model(later))
        return add_model(plan, library, DEFAULT_MODEL, error);
    for (size_t i = 0; i < options->models.count; i++)
        if (!add_model(plan, library, options->models.items[i], error))
            return false;
    return true;
}

bool plan_build(script *plan, const options *options, library *library, const script *piped, gel_error *error)
{
    script later = {0};
    *plan = (script){0};
    if (options->piped)
        library_note_standard_input(library);
    add_options(&later, options, TURN_OTHER);
    bool good = add_passages(&later, options, library, piped, error) &&
                (options->given[OPTION_NO_CONFIG] || add_config(plan, library, is_replay(&later), error));
    add_options(plan, options, TURN_SETTING);
    add_options(plan, options, TURN_COLLIDER);
    good = good && add_models(plan, options, library, &later, error);
    add_later(plan, options, &later);
    add_options(plan, options, TURN_BLOW);
    script_free(&later);
    finder finder = library_finder(library);
    good = good && script_find_files(plan, &finder, error);
    if (!good)
        script_free(plan);
    return good;
}

int64_t plan_last_frame(const script *plan, const options *options, bool headless)
{
    int64_t last = options->frames - 1, quit = INT64_MAX;
    for (size_t i = 0; i < plan->count; i++) {
        const command *each = &plan->cues[i].command;
        if (each->id == COMMAND_LENGTH && options->frames == 0 && (headless || options->outputs.count))
            last = (int64_t)each->values[0].numbers[0] - 1;
        if (each->id == COMMAND_QUIT && each->frame < quit)
            quit = each->frame < 0 ? 0 : each->frame;
    }
    return quit != INT64_MAX && (last == UNTIMED || quit < last) ? quit : last;
}
