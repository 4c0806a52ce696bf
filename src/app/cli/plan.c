#include "app/cli/plan.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "app/inputs/assets.h"
#include "app/inputs/suggest.h"
#include "util/files.h"
#include "util/path.h"

const command_origin *stdin_origin(void)
{
    static const command_origin from_pipe = {"stdin", NULL, TRUST_USER}, from_file = {"stdin", NULL, TRUST_SCRIPT};
    struct stat status;
    return fstat(STDIN_FILENO, &status) == 0 && S_ISREG(status.st_mode) ? &from_file : &from_pipe;
}

/* A replay's paths are relative to the file itself, not to a link to it. */
static char *script_folder(const char *path)
{
    struct stat status;
    char *target = lstat(path, &status) == 0 && S_ISLNK(status.st_mode) ? realpath(path, NULL) : NULL;
    char *folder = path_folder(target ? target : path);
    free(target);
    return folder;
}

static const command_origin *make_origin(arena *arena, const char *path, trust_level trust)
{
    command_origin *made = arena_own(arena, malloc(sizeof *made));
    *made = (command_origin){arena_copy(arena, path, strlen(path)), NULL, trust};
    if (path_is_file(path)) /* a demo or a pipe has no folder of its own */
        made->folder = arena_own(arena, script_folder(path));
    return made;
}

static bool read_file(script *script, model_cache *cache, const char *path, trust_level trust, gel_error *error)
{
    size_t size = 0;
    model_cache_track_input(cache, path, INPUT_SCRIPT);
    char *data = file_read(path, SCRIPT_MAX_BYTES, &size, error);
    if (!data && !file_stamp(path))
        suggest_file(path, path, error);
    bool read = data && script_read(script, data, size, make_origin(cache->arena, path, trust), cache->arena, error);
    free(data);
    return read;
}

static void append(script *script, const timed_command *timed)
{
    script_add(script, &timed->command, timed->origin, timed->line);
}

/* An option overrides a script's untimed view commands, and a demo's untimed settings too. */
static bool is_overridden(const command *command, const options *options, bool demo)
{
    bool look = command_table[command->id].kind == KIND_VIEW && !command_has(command, TRAIT_COLLIDER);
    return command->frame == UNTIMED && script_find(&options->commands, command->id) &&
           (look || (demo && command_has(command, TRAIT_SETTING)));
}

static bool add_script(script *plan, const options *options, model_cache *cache, const char *path, const char **empty,
                       gel_error *error)
{
    const asset *demo = path_is_file(path) ? NULL : asset_find(path, ".gel");
    script read = {0};
    bool good = demo ? script_read(&read, demo->data, demo->size, make_origin(cache->arena, demo->name, TRUST_SCRIPT),
                                   cache->arena, error)
                     : read_file(&read, cache, path, TRUST_SCRIPT, error);
    for (size_t i = 0; i < read.count; i++)
        if (!is_overridden(&read.items[i].command, options, demo != NULL))
            append(plan, &read.items[i]);
    *empty = read.count ? *empty : path;
    script_free(&read);
    return good;
}

static bool add_script_sources(script *plan, const options *options, model_cache *cache, const script *piped,
                               const char **empty, gel_error *error)
{
    for (size_t i = 0; i < options->script_count; i++) {
        const script_source *each = &options->scripts[i];
        const script *ready = each->path ? piped : &each->commands;
        if (each->path && strcmp(each->path, "-") != 0) {
            if (!add_script(plan, options, cache, each->path, empty, error))
                return false;
            continue;
        }
        if (each->path && piped && !piped->count)
            *empty = "standard input";
        for (size_t k = 0; ready && k < ready->count; k++)
            append(plan, &ready->items[k]);
    }
    return true;
}

static bool is_replay(const script *script)
{
    return script_find(script, COMMAND_EXPECT_HASH) != NULL;
}

/* A replay carries its own settings, so it takes only app commands, such as `bind`, from the config. */
static bool add_config(script *plan, model_cache *cache, bool replay, gel_error *error)
{
    char *path = user_file("XDG_CONFIG_HOME", ".config", "config.gel");
    script read = {0};
    bool good = !path || !path_is_file(path) || read_file(&read, cache, path, TRUST_CONFIG, error);
    for (size_t i = 0; i < read.count; i++)
        if (!replay || command_table[read.items[i].command.id].kind == KIND_APP)
            append(plan, &read.items[i]);
    script_free(&read);
    free(path);
    return good;
}

/* Where in the plan an option goes. */
typedef enum option_phase {
    PHASE_SETTING,  /* before the models, so that each body is built once */
    PHASE_COLLIDER, /* likewise, so that bodies start clear of it */
    PHASE_OTHER,    /* after the models */
    PHASE_IMPULSE   /* after the scripts too, since a body that they load or rebuild starts at rest */
} option_phase;

/* A collider's settings go with the one that an option has added, or else to the last that the scripts add. */
static option_phase phase_of(const command *command, bool after_a_collider)
{
    if (command_has(command, TRAIT_COLLIDER) && command->id != COMMAND_COLLIDER_NONE)
        return after_a_collider ? PHASE_COLLIDER : PHASE_IMPULSE;
    switch (command->id) {
    case COMMAND_KICK:
    case COMMAND_SQUASH:
    case COMMAND_VELOCITY:
    case COMMAND_SPIN:
        return PHASE_IMPULSE;
    default:
        return command_has(command, TRAIT_SETTING) ? PHASE_SETTING : PHASE_OTHER;
    }
}

static void add_options(script *plan, const options *options, option_phase phase)
{
    bool after_a_collider = false;
    for (size_t i = 0; i < options->commands.count; i++) {
        const timed_command *each = &options->commands.items[i];
        after_a_collider |= command_has(&each->command, TRAIT_COLLIDER) && command_has(&each->command, TRAIT_SETTING);
        if (phase_of(&each->command, after_a_collider) == phase)
            append(plan, each);
    }
}

/* `load` removes the colliders, but the options' ones are meant for the scene that the run starts with. */
static void add_later(script *plan, const options *options, const script *later)
{
    for (size_t i = 0; i < later->count; i++) {
        append(plan, &later->items[i]);
        if (later->items[i].command.id == COMMAND_LOAD && later->items[i].command.frame == UNTIMED)
            add_options(plan, options, PHASE_COLLIDER);
    }
}

/* A script that selects a body before it adds any is written round a model that it does not bring. */
static bool adds_a_model(const script *script)
{
    for (size_t i = 0; i < script->count; i++) {
        const command *each = &script->items[i].command;
        if (each->frame == UNTIMED &&
            (each->id == COMMAND_LOAD || each->id == COMMAND_ADD || each->id == COMMAND_SELECT))
            return each->id != COMMAND_SELECT;
    }
    return false;
}

static bool add_model(script *plan, model_cache *cache, const char *name, gel_error *error)
{
    command add = command_of(COMMAND_ADD, (value){.form = VALUE_GIVEN});
    add.path = name;
    add.model = model_cache_load_operand(cache, name, error);
    add.resolved = add.model != NULL;
    script_add(plan, &add, &command_line_origin, 0);
    return add.resolved;
}

static bool add_models(script *plan, const options *options, model_cache *cache, const script *later, gel_error *error)
{
    if (options->models.count && is_replay(later) && adds_a_model(later)) {
        log_message(cache->logger, LOG_WARNING, "a replay brings its own models, so %s is left out",
                    options->models.items[0]);
        return true;
    }
    if (options->models.count == 0 && !adds_a_model(plan) && !adds_a_model(later))
        return add_model(plan, cache, DEFAULT_MODEL, error);
    for (size_t i = 0; i < options->models.count; i++)
        if (!add_model(plan, cache, options->models.items[i], error))
            return false;
    return true;
}

static void log_warnings(const script *script, logger *logger)
{
    for (size_t i = 0; i < script->count; i++) {
        const timed_command *each = &script->items[i];
        if (each->command.warning && each->origin->name)
            log_message(logger, LOG_WARNING, "%s:%u: %s", each->origin->name, each->line, each->command.warning);
        else if (each->command.warning)
            log_message(logger, LOG_WARNING, "-e: %s", each->command.warning);
    }
}

bool plan_build(script *plan, const options *options, model_cache *cache, const script *piped, const char **empty,
                gel_error *error)
{
    script later = {0};
    *plan = (script){0};
    *empty = NULL;
    if (options->piped)
        model_cache_track_standard_input(cache);
    add_options(&later, options, PHASE_OTHER);
    bool good = add_script_sources(&later, options, cache, piped, empty, error) &&
                (options->given[OPTION_NO_CONFIG] || add_config(plan, cache, is_replay(&later), error));
    add_options(plan, options, PHASE_SETTING);
    add_options(plan, options, PHASE_COLLIDER);
    good = good && add_models(plan, options, cache, &later, error);
    add_later(plan, options, &later);
    add_options(plan, options, PHASE_IMPULSE);
    script_free(&later);
    log_warnings(piped ? piped : plan, cache->logger); /* the others were given before the input was read */
    file_resolver resolver = model_cache_resolver(cache);
    good = good && script_resolve_files(plan, &resolver, error);
    if (!good)
        script_free(plan);
    return good;
}

/* The last frame at which anything happens, if the plan has a span; else UNTIMED. */
static int64_t end_of_spans(const script *plan)
{
    int64_t last = UNTIMED;
    bool any = false;
    for (size_t i = 0; i < plan->count; i++) {
        const command *each = &plan->items[i].command;
        any |= each->duration != 0;
        last = each->frame + each->duration > last ? each->frame + each->duration : last;
    }
    return any ? last : UNTIMED;
}

int64_t plan_last_frame(const script *plan, const options *options, bool headless)
{
    int64_t last = options->frames - 1, quit = INT64_MAX;
    bool open_ended = last == UNTIMED && !options->given[OPTION_LIVE]; /* the plan may then set the end */
    if (open_ended &&
        (headless || (options_name_an_output(options) && !options->given[OPTION_WINDOW] && !options->piped)))
        last = end_of_spans(plan);
    for (size_t i = 0; i < plan->count; i++) {
        const command *each = &plan->items[i].command;
        if (each->id == COMMAND_LENGTH && open_ended && (headless || options_name_an_output(options)))
            last = (int64_t)each->values[0].numbers[0] - 1;
        if (each->id == COMMAND_QUIT && each->frame < quit)
            quit = each->frame < 0 ? 0 : each->frame;
    }
    if (open_ended && options->trim.last != OPEN_END && options->trim.last > last)
        last = options->trim.last;
    return quit != INT64_MAX && (last == UNTIMED || quit < last) ? quit : last;
}
