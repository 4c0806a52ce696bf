/* The entry point: parses the options, builds the plan, and hands the run to the window or the headless loop. */
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "app/cli/info.h"
#include "app/cli/manual.h"
#include "app/cli/plan.h"
#include "app/inputs/assets.h"
#include "app/live/live.h"
#include "app/run/headless.h"
#include "app/run/save.h"
#include "app/run/setup.h"
#include "app/run/signals.h"
#include "app/window/platform.h"
#include "app/window/window.h"
#include "control/settings.h"
#include "util/files.h"
#include "util/streams.h"

#define EMPTY_SCRIPT "%s is empty: it holds no commands"

/* What --font and --depth ask for. */
static bool read_style(run *run, model_style *style, gel_error *error)
{
    body_extras extras = {0};
    file_resolver resolver = model_cache_resolver(&run->cache);
    for (size_t i = 0; i < run->options->commands.count; i++) {
        command each = run->options->commands.items[i].command;
        if (each.id != COMMAND_FONT && each.id != COMMAND_DEPTH)
            continue;
        if (!command_resolve_files(&each, &resolver, NULL, error))
            return false;
        setting_write(&extras, &each);
    }
    *style = extras.style;
    return true;
}

/* --info, and converting to .gelmesh. */
static bool inspect_models(run *run, gel_error *error)
{
    const options *options = run->options;
    const string_list *models = &options->models;
    if (options_name_an_output(options) && !outputs_all_have_format(&run->outputs, RECORD_MESH))
        return set_error(error, GEL_ERROR_ARGUMENT,
                         "--info does not run the model, so its only output can be a .gelmesh");
    if (options->outputs.count && models->count > 1)
        return set_error(error, GEL_ERROR_ARGUMENT, "a .gelmesh holds one model; convert them one at a time");
    if (models->count == 0 && (options->script_count || script_find(&options->commands, COMMAND_LOAD) ||
                               script_find(&options->commands, COMMAND_ADD)))
        return set_error(error, GEL_ERROR_ARGUMENT, "--info and .gelmesh need a model, not a script or a command");
    model_style style;
    if (!read_style(run, &style, error))
        return false;
    for (size_t i = 0; i == 0 || i < models->count; i++) {
        const model *model =
            model_cache_load_operand(&run->cache, models->count ? models->items[i] : DEFAULT_MODEL, error);
        model = model ? model_in_style(model, style, error) : NULL;
        if (!model || !outputs_check_inputs(&run->outputs, error))
            return false;
        if (options->given[OPTION_JSON])
            info_print_json(stdout, model);
        else if (options->given[OPTION_INFO])
            info_print(stdout, model);
        if (!stdout_flush_listing(error))
            return false;
        for (size_t k = 0; k < options->outputs.count; k++)
            if (!save_mesh(model->mesh, options->outputs.items[k], error))
                return false;
    }
    return true;
}

/* With no display, a run that reads commands from standard input is headless too, since they may give its end. */
static bool is_headless(const options *options, const script *plan)
{
    if (options->given[OPTION_HEADLESS] || options->given[OPTION_LIVE] || options->given[OPTION_WINDOW])
        return !options->given[OPTION_WINDOW];
    return options_name_an_output(options) &&
           (plan_last_frame(plan, options, false) != UNTIMED || (options->piped && !platform_has_display()));
}

static bool add_piped_commands(run *run, script *plan, const char **empty, gel_error *error)
{
    script piped = {0};
    size_t size = 0;
    char *text = file_read("-", SCRIPT_MAX_BYTES, &size, error);
    script_free(plan);
    bool good = text && script_read(&piped, text, size, stdin_origin(), &run->arena, error) &&
                plan_build(plan, run->options, &run->cache, &piped, empty, error);
    script_free(&piped);
    free(text);
    return good;
}

/* An empty script is only a fault if the run was counting on it for its end. */
static bool check_end(run *run, const script *plan, const char *empty, gel_error *error)
{
    bool endless = plan_last_frame(plan, run->options, true) == UNTIMED;
    if (empty && endless && (run->headless ? !run->interactive : !platform_has_display()))
        return set_error(error, GEL_ERROR_FORMAT, EMPTY_SCRIPT, empty);
    if (empty)
        log_message(&run->logger, LOG_WARNING, EMPTY_SCRIPT, empty);
    return run->interactive || !endless ||
           set_error(error, GEL_ERROR_ARGUMENT,
                     "a headless run needs an end: --frames N, --duration SECONDS or `quit`");
}

static bool prepare(run *run, script *plan, gel_error *error)
{
    const options *options = run->options;
    const char *empty = NULL;
    if (options->shaders && access(options->shaders, R_OK | X_OK) != 0)
        return set_error(error, GEL_ERROR_FILE, "--shaders %s: %s", options->shaders, strerror(errno));
    if (!plan_build(plan, options, &run->cache, NULL, &empty, error))
        return false;
    run->headless = is_headless(options, plan);
    run->controls.paused = options->given[OPTION_LIVE];
    run->interactive = !run->headless || options->given[OPTION_LIVE];
    if ((!run->interactive && options->piped && !add_piped_commands(run, plan, &empty, error)) ||
        !outputs_check_inputs(&run->outputs, error) || !check_end(run, plan, empty, error))
        return false;
    if (run->headless && options->given[OPTION_WATCH])
        log_message(&run->logger, LOG_WARNING, "--watch does nothing in a headless run");
    return setup_scene(run, plan, error);
}

static bool simulate(run *run, gel_error *error)
{
    script plan = {0};
    bool ready = prepare(run, &plan, error);
    script_free(&plan);
    if (!ready)
        return false;
    signals_catch();
    if (!run->headless)
        return window_run(run, error);
    if (run->interactive)
        live_loop(run);
    else
        headless_loop(run);
    return true;
}

static int report_error(const gel_error *error)
{
    fprintf(stderr, "gelatin: %s\n", error->message);
    return error->status == GEL_ERROR_ARGUMENT ? EXIT_USAGE : EXIT_FAILURE;
}

static int run_program(const options *options)
{
    gel_error error;
    run *run = run_create(options, &error);
    bool good = run && outputs_plan(&run->outputs, &error);
    if (good)
        good = options->given[OPTION_INFO] || outputs_all_have_format(&run->outputs, RECORD_MESH)
                   ? inspect_models(run, &error)
                   : simulate(run, &error);
    int status = !good ? report_error(&error) : run_has_failed(run) ? EXIT_FAILURE : EXIT_SUCCESS;
    /* SIGTERM and SIGHUP are ordinary ways to close a window. */
    bool interrupted = signal_caught() == SIGINT || (signal_caught() && good && run->headless);
    run_destroy(run);
    if (interrupted)
        signal_raise(signal_caught());
    return status;
}

int main(int argc, char **argv)
{
    /* A closed pipe or a full quota must come back as an error from the write, so that it can be explained. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    streams_reserve();

    char *opening[] = {argv[0], (char[]){OPENING_DEMO}, NULL};
    options options;
    gel_error error;
    int status = EXIT_SUCCESS;
    if (!options_parse(&options, argc > 1 ? argc : 2, argc > 1 ? argv : opening, &error))
        status = report_error(&error);
    else if (options.given[OPTION_HELP])
        manual_help(stdout);
    else if (options.given[OPTION_VERSION])
        printf("gelatin %s\n", gel_version());
    else if (options.given[OPTION_GENERATE])
        manual_generate(stdout, options.manual);
    else
        status = run_program(&options);
    options_free(&options);
    return stdout_flush_listing(&error) ? status : report_error(&error);
}
