#include "app/window/watch.h"

#include <string.h>

#include "app/checks/rehearsal.h"
#include "app/cli/plan.h"
#include "app/run/dispatch.h"
#include "util/files.h"
#include "util/path.h"

/* Plays the options and scripts again from their start, if they all still parse. */
static bool restart(run *run, gel_error *error)
{
    script plan;
    char answer[ANSWER_SIZE];
    command clear = command_of(COMMAND_CLEAR, (value){0});
    bool good = plan_build(&plan, run->options, &run->cache, NULL, &(const char *){0}, error) &&
                dispatch_command(run, &clear, answer, error);
    if (good) {
        player_schedule(&run->player, &plan, true);
        if (run->last_frame != UNTIMED && run->options->frames == 0) {
            int64_t last = plan_last_frame(&plan, run->options, false);
            run->last_frame = last == UNTIMED ? UNTIMED : run->player.frame + last;
        }
        dispatch_due_commands(run);
        gel_error ahead;
        if (!rehearse(&run->player, &ahead))
            log_message(&run->logger, LOG_ERROR, "%s", ahead.message);
    }
    script_free(&plan);
    return good;
}

static bool is_a_body(const simulation *simulation, const char *path)
{
    for (uint32_t i = 0; i < simulation->bodies.count; i++)
        if (simulation->bodies.entries[i].model->path && strcmp(simulation->bodies.entries[i].model->path, path) == 0)
            return true;
    return false;
}

static bool is_scheduled(const script *schedule, const char *path)
{
    for (size_t i = 0; i < schedule->count; i++) {
        const model *model = schedule->items[i].command.model;
        if (model && model->path && strcmp(model->path, path) == 0)
            return true;
    }
    return false;
}

/* Bodies keep their settings. A collider, or a body yet to come, can only be changed by starting again. */
static bool reload_model(run *run, const char *path, gel_error *error)
{
    char answer[ANSWER_SIZE];
    command reload = command_of(COMMAND_RELOAD, (value){.form = VALUE_GIVEN});
    reload.path = path;
    model_cache_track_input(&run->cache, path, INPUT_MODEL)->model = NULL;
    if (is_a_body(run->player.simulation, path))
        return dispatch_command(run, &reload, answer, error);
    return !is_scheduled(&run->player.schedule, path) || restart(run, error);
}

static bool reload(run *run, const input *changed, gel_error *error)
{
    switch (changed->kind) {
    case INPUT_MODEL:
        return reload_model(run, changed->path, error);
    case INPUT_COMPANION:
        return !changed->owner || reload_model(run, changed->owner, error);
    case INPUT_IMAGE:
        graphics_reload_images(&run->viewport.graphics);
        return true;
    case INPUT_SHADER:
        return graphics_reload_shaders(&run->viewport.graphics, error);
    default:
        return restart(run, error);
    }
}

bool watch_inputs(run *run)
{
    bool any_saved = false;
    for (size_t i = 0; i < run->cache.input_count; i++) {
        input *each = &run->cache.inputs[i];
        uint64_t stamp = file_stamp(each->path);
        bool settled = stamp == each->watched_stamp;
        each->watched_stamp = stamp;
        if (!stamp || !settled || stamp == each->stamp || each->kind == INPUT_REDIRECTED || each->kind == INPUT_FONT)
            continue;
        each->stamp = stamp;
        input changed = *each; /* reloading may move the inputs */
        gel_error error;
        if (reload(run, &changed, &error))
            log_message(&run->logger, LOG_INFO, "reloaded %s", path_name(changed.path));
        else
            log_message(&run->logger, LOG_ERROR, "%s; the old one stays", error.message);
        any_saved = true;
    }
    return any_saved;
}
