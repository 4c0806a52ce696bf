#include "app/run/dispatch.h"

#include <dirent.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "app/checks/cost.h"
#include "app/inputs/assets.h"
#include "app/run/status.h"
#include "render/traced/embree.h"
#include "util/files.h"
#include "util/path.h"
#include "util/streams.h"

static int is_model_entry(const struct dirent *entry)
{
    return is_model_name(entry->d_name);
}

/* The model that follows this one by name, wrapping round at the end. */
static char *next_in_folder(const char *path)
{
    char *folder = path_folder(path);
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, is_model_entry, versionsort), next = 0;
    while (next < count && strverscmp(entries[next]->d_name, path_name(path)) <= 0)
        next++;
    char *found = path_join(folder, count > 0 ? entries[next % count]->d_name : path_name(path));
    for (int i = 0; i < count; i++)
        free(entries[i]);
    free(entries);
    free(folder);
    return found;
}

static char *next_in_bundle(const char *name)
{
    char stem[ASSET_NAME_SIZE];
    const asset *each = asset_find(name, ".obj");
    if (!each)
        return or_exit(strdup(DEFAULT_MODEL));
    do
        each = each[1].name ? each + 1 : assets;
    while (!asset_stem(each, ".obj", stem));
    return or_exit(strdup(stem));
}

/* After a model that will not load, the next try goes on from that one. */
static bool browse(run *run, char answer[ANSWER_SIZE], gel_error *error)
{
    const model *now = simulation_active_model(run->player.simulation);
    const char *from = run->browsed ? run->browsed : !now ? "" : now->path ? now->path : now->name;
    command load = command_of(COMMAND_LOAD, (value){.form = VALUE_GIVEN});
    load.path = run->browsed = arena_own(&run->arena, from[0] == '/' ? next_in_folder(from) : next_in_bundle(from));
    if (!dispatch_command(run, &load, answer, error))
        return false;
    snprintf(answer, ANSWER_SIZE, "%s", load.model->name);
    return true;
}

static const char *cause_of_divergence(uint32_t solver)
{
    if (solver == 0)
        return "a model, a setting or the solver differs from when that hash was taken";
    if (solver < GEL_SOLVER_REVISION)
        return "it was saved by an earlier version of Gelatin, and the solver has changed since";
    if (solver > GEL_SOLVER_REVISION)
        return "it was saved by a later version of Gelatin, which has another solver";
    return "a model or a setting differs from when it was saved";
}

static void check_hash(run *run, const command *expected, char answer[ANSWER_SIZE])
{
    uint64_t hash = gel_world_hash(run->player.simulation->world);
    if (hash == expected->hash)
        snprintf(answer, ANSWER_SIZE, "the replay is exact");
    else
        log_message(&run->logger, LOG_WARNING,
                    "the replay has diverged: %s (frame %" PRId64 " has hash %016" PRIx64 ", not %016" PRIx64 ")",
                    cause_of_divergence(expected->solver), run->player.frame, hash, expected->hash);
}

static bool step_or_rewind(run *run, const command *asked, char answer[ANSWER_SIZE], gel_error *error)
{
    if (!run->interactive)
        return true;
    double frames = asked->values[0].form == VALUE_GIVEN ? asked->values[0].numbers[0] : 1;
    run->controls.paused = true;
    if (asked->id == COMMAND_STEP) {
        run->controls.steps += (uint64_t)frames;
        return true;
    }
    command back = command_of(COMMAND_REWIND, value_of(frames, 0, 0));
    return dispatch_command(run, &back, answer, error);
}

static void escape(run *run)
{
    controls *controls = &run->controls;
    bool *const layers[] = {&controls->console, &controls->help, &controls->panel, &controls->fullscreen};
    for (size_t i = 0; i < COUNT_OF(layers); i++)
        if (*layers[i]) {
            *layers[i] = false;
            return;
        }
    run->ended = run->ended || !run->headless;
}

static bool *switch_of(controls *controls, command_id id)
{
    switch (id) {
    case COMMAND_PAUSE:
        return &controls->paused;
    case COMMAND_PANEL:
        return &controls->panel;
    case COMMAND_CONSOLE:
        return &controls->console;
    case COMMAND_HELP:
        return &controls->help;
    case COMMAND_FULLSCREEN:
        return &controls->fullscreen;
    default:
        return NULL;
    }
}

static bool run_app_command(run *run, const command *command, char answer[ANSWER_SIZE], gel_error *error)
{
    const value *value = &command->values[0];
    bool *flag = switch_of(&run->controls, command->id);
    if (flag)
        *flag = value_switch(value, *flag);
    switch (command->id) {
    case COMMAND_PAUSE:
        run->controls.paused |= run->options->given[OPTION_LIVE];
        run->controls.steps = 0;
        return true;
    case COMMAND_STEP:
    case COMMAND_BACK:
        return step_or_rewind(run, command, answer, error);
    case COMMAND_BROWSE:
        return browse(run, answer, error);
    case COMMAND_QUIT:
        run->ended = true;
        return true;
    case COMMAND_ESCAPE:
        escape(run);
        return true;
    case COMMAND_RECORD:
        return outputs_set_recording(&run->outputs, value_switch(value, outputs_are_recording(&run->outputs)), answer,
                                     error);
    case COMMAND_SCREENSHOT:
        if (run->interactive && run->player.reframe)
            viewport_update_camera(&run->viewport);
        return outputs_write_once(&run->outputs, RECORD_PNG, answer, error);
    case COMMAND_SAVE:
        return outputs_write_once(&run->outputs, RECORD_SCRIPT, answer, error);
    case COMMAND_EXPECT_HASH:
        check_hash(run, command, answer);
        return true;
    case COMMAND_STATUS:
        status_report(&run->player, run->controls.paused, answer);
        return true;
    case COMMAND_BIND:
    case COMMAND_UNBIND:
        bindings_set(&run->bindings, value->word, command->id == COMMAND_BIND ? command->bound : NULL);
        return true;
    default: /* the switches are set above; `format` and `length` were handled when the script was read */
        return true;
    }
}

bool dispatch_check_tracing(const run *run, const command *command, gel_error *error)
{
    const value *value = &command->values[0];
    bool asks = command->id == COMMAND_TRACE
                    ? value_switch(value, false)
                    : command->id == COMMAND_QUALITY && value->form == VALUE_WORD && value->word == QUALITY_TRACED;
    return !asks || !run->renders || embree_check(error);
}

/* Building a body can take seconds. */
static bool run_in_player(run *run, command *command, gel_error *error)
{
    if (!command_builds_a_body(command))
        return player_run(&run->player, command, error);
    const model *model = command->model ? command->model : simulation_active_model(run->player.simulation);
    cost_hint_subdivision(run->player.simulation, command, &run->logger);
    progress_line_begin(&run->logger.progress, "building", model ? model->name : "");
    bool done = player_run(&run->player, command, error);
    progress_line_show(&run->logger.progress, NULL);
    return done;
}

bool dispatch_command(run *run, command *command, char answer[ANSWER_SIZE], gel_error *error)
{
    file_resolver resolver = model_cache_resolver(&run->cache);
    double asked = command->values[0].numbers[0];
    answer[0] = 0;
    if (!command_resolve_files(command, &resolver, NULL, error))
        return false;
    if (!outputs_check_command_files(&run->outputs, command, error) || !dispatch_check_tracing(run, command, error))
        return false;
    if (command_table[command->id].kind == KIND_APP)
        return run_app_command(run, command, answer, error);
    uint32_t bodies = run->player.simulation->bodies.count;
    if (!run_in_player(run, command, error))
        return false;
    notices_on_parting(&run->player, command, bodies, &run->logger);
    viewport_on_command(&run->viewport, command);
    if (command_table[command->id].kind == KIND_SIMULATION)
        notices_on_command(&run->notices, command);
    if (command->id == COMMAND_LOAD)
        run->browsed = NULL;
    if (command->id == COMMAND_REWIND && command->values[0].numbers[0] < asked)
        log_message(&run->logger, run->headless ? LOG_WARNING : LOG_TOAST,
                    "the history goes back no further than %.0f frames", command->values[0].numbers[0]);
    return true;
}

/* The run goes on with no reader, since its outputs are still wanted. */
static void print_answer(run *run, const char *answer)
{
    gel_error error;
    puts(answer);
    if (stdout_flush(&error) || run->unheard)
        return;
    run_fail(run, &error);
    run->unheard = true;
}

bool dispatch_timed_command(run *run, timed_command *timed, gel_error *error)
{
    char answer[ANSWER_SIZE];
    if (!dispatch_command(run, &timed->command, answer, error))
        return timed_command_locate_error(timed, error);
    if (timed->command.id == COMMAND_STATUS) {
        print_answer(run, answer);
    } else if (answer[0]) {
        log_message(&run->logger, command_has(&timed->command, TRAIT_WRITES) ? LOG_INFO : LOG_TOAST, "%s", answer);
    }
    return true;
}

/* An interactive run carries on after a command fails, since its user can correct it. */
void dispatch_due_commands(run *run)
{
    gel_error error;
    for (timed_command due; !run->ended && player_take_due(&run->player, &due);)
        if (!dispatch_timed_command(run, &due, &error)) {
            run_fail(run, &error);
            run->ended = !run->interactive;
        }
}
