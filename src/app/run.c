#include "app/run.h"

#include <stdlib.h>

#include "app/cli/plan.h"
#include "util/path.h"

/* How quickly the chart of stages follows the solver: each frame counts for this share. */
#define STAGE_SMOOTHING 0.1

/* --watch on a program that was built in place also follows the shaders that it was built from. */
static const char *shader_folder(const options *options, arena *arena)
{
    char *program = options->given[OPTION_WATCH] && !options->shaders ? realpath("/proc/self/exe", NULL) : NULL;
    if (!program)
        return options->shaders;
    const char *folder = arena_own(arena, path_folder(arena_own(arena, program)));
    return arena_own(arena, path_join(folder, "../shaders"));
}

run *run_create(const options *options, gel_error *error)
{
    run *made = or_exit(calloc(1, sizeof *made));
    made->options = options;
    made->context = gel_default_context();
    made->context.simd = options->simd;
    made->cache = (model_cache){.context = &made->context, .logger = &made->logger, .arena = &made->arena};
    made->canvas = (canvas){.cache = &made->cache, .shader_folder = shader_folder(options, &made->arena)};
    made->bindings = bindings_defaults(&made->arena);
    gel_pool *threads = NULL;
    if (gel_pool_create(&made->context, options->threads, &threads, error) != GEL_OK) {
        run_destroy(made);
        return NULL;
    }
    made->context.schedule = gel_pool_schedule;
    made->context.scheduler = threads;
    return made;
}

void run_destroy(run *run)
{
    if (!run)
        return;
    outputs_free(&run->outputs);
    canvas_free(&run->canvas);
    scene_builder_free(&run->builder);
    camera_lookahead_destroy(run->lookahead);
    notices_free(&run->notices);
    player_destroy(&run->player);
    bindings_free(&run->bindings);
    model_cache_free(&run->cache);
    if (run->context.scheduler)
        gel_pool_destroy(run->context.scheduler);
    arena_free(&run->arena);
    free(run);
}

void run_fail(run *run, const gel_error *error)
{
    log_message(&run->logger, LOG_ERROR, "%s", error->message);
    run->failed = true;
}

static bool run_cue(run *run, timed_command *timed, gel_error *error)
{
    char answer[ANSWER_SIZE];
    if (!run_command(run, &timed->command, answer, error))
        return timed_command_locate_error(timed, error);
    if (timed->command.id == COMMAND_STATUS) {
        puts(answer);
        fflush(stdout);
    } else if (answer[0]) {
        log_message(&run->logger, command_has(&timed->command, TRAIT_WRITES) ? LOG_INFO : LOG_TOAST, "%s", answer);
    }
    return true;
}

/* A window plays on past a command that fails, since its user can put things right. */
void run_cues(run *run)
{
    gel_error error;
    for (timed_command due; !run->ended && player_take_due(&run->player, &due);)
        if (!run_cue(run, &due, &error)) {
            run_fail(run, &error);
            run->ended = run->headless;
        }
}

static bool shows_stages(const script *plan)
{
    for (size_t i = 0; i < plan->count; i++)
        if (plan->items[i].command.id == COMMAND_VIEW && (plan->items[i].command.values[0].word == COLORING_STAGES ||
                                                          plan->items[i].command.values[0].form == VALUE_CYCLE))
            return true;
    return false;
}

static bool make_players(run *run, const script *plan, gel_error *error)
{
    player_def def = {.context = &run->context, .arena = &run->arena, .profile = !run->headless || shows_stages(plan)};
    def.rewind_bytes = !run->headless || script_find(plan, COMMAND_REWIND) ? HISTORY_BYTES : 0;
    if (!player_create(&run->player, &def, error))
        return false;
    player_schedule(&run->player, plan, false);
    if (!run->headless || !run->pictured || run->last_frame == 0)
        return true;
    run->lookahead = camera_lookahead_create(&def, plan, run->last_frame, error);
    return run->lookahead != NULL;
}

/* These need a frame to act on, so with no @N they follow frame 0. */
static bool needs_a_frame(const command *command)
{
    return command->id == COMMAND_QUIT || command->id == COMMAND_SCREENSHOT || command->id == COMMAND_SAVE;
}

bool run_set_up(run *run, const script *plan, gel_error *error)
{
    run->last_frame = plan_last_frame(plan, run->options, run->headless);
    run->pictured = !run->headless || outputs_need_pictures(&run->outputs) || script_find(plan, COMMAND_RECORD) ||
                    script_find(plan, COMMAND_SCREENSHOT);
    if (!make_players(run, plan, error))
        return false;
    for (timed_command due; player_take_due(&run->player, &due);) {
        if (needs_a_frame(&due.command)) {
            due.command.frame = 0;
            player_enqueue(&run->player, &due);
        } else if (!run_cue(run, &due, error)) {
            return false;
        }
    }
    return true;
}

void run_aim(run *run)
{
    gel_error ignored; /* the picture that follows reports it */
    const scene *scene = scene_build_geometry(&run->builder, run->player.simulation, 0, &ignored);
    if (!scene)
        return;
    camera_subject subject = {.bounds = scene_bounds(scene), .floor = scene->floor, .held = scene->grabbed != 0};
    if (run->lookahead)
        camera_lookahead_predict(run->lookahead, run->player.frame, &subject);
    run->earlier_camera = run->camera;
    if (run->player.reframe || !run->camera.started) {
        camera_snap(&run->camera, &subject);
        run->earlier_camera = run->camera;
    } else {
        camera_advance(&run->camera, &run->player.view.camera, &subject);
    }
    run->player.reframe = false;
}

static void keep_charts(run *run)
{
    gel_world *world = run->player.simulation->world;
    if (run->player.view.coloring == COLORING_ENERGY)
        plots_add(&run->plots, gel_world_measure(world));
    else
        run->plots.count = run->plots.next = 0;
    const double *seconds = gel_world_look(world)->stage_seconds;
    for (int i = 0; seconds && i < GEL_STAGE_COUNT; i++)
        run->stage_seconds[i] += (seconds[i] - run->stage_seconds[i]) * STAGE_SMOOTHING;
}

static bool step(run *run, gel_error *error)
{
    bool between = outputs_fall_between(&run->outputs, run->player.frame) || (!run->headless && run->player.speed < 1);
    scene_builder_discard_poses(&run->builder);
    return (!between || scene_builder_save_poses(&run->builder, run->player.simulation, error)) &&
           player_advance(&run->player, error);
}

static bool quit_is_due(const player *player)
{
    const script *schedule = &player->schedule;
    for (size_t i = player->next_scheduled; i < schedule->count && schedule->items[i].command.frame <= player->frame;
         i++)
        if (schedule->items[i].command.id == COMMAND_QUIT)
            return true;
    return false;
}

void run_advance(run *run)
{
    gel_error error;
    if (!step(run, &error)) {
        run_fail(run, &error);
        run->ended = true;
        return;
    }
    notices_tell(&run->notices, &run->player, &run->logger);
    if (run->pictured) {
        run_aim(run);
        keep_charts(run);
    }
    outputs_write(run);

    /* Outputs end at the last frame, before its commands; but those that precede a `quit` are part of a performance. */
    bool last = run->player.frame == run->last_frame;
    if (last && !quit_is_due(&run->player))
        outputs_finish(run);
    run_cues(run);
    run->ended = run->ended || last;
}

bool run_compose(run *run, float share, shot *shot, gel_error *error)
{
    const view_settings *view = &run->player.view;
    shot->camera = share < 1 ? camera_mix(&run->earlier_camera, &run->camera, share) : run->camera;
    shot->hud = (hud){.plots = &run->plots, .stage_seconds = run->stage_seconds};
    shot->picture = (picture){.scene = scene_build(&run->builder, run->player.simulation, view, share, error),
                              .view = view,
                              .camera = &shot->camera,
                              .hud = &shot->hud,
                              .width = run->width,
                              .height = run->height};
    return shot->picture.scene != NULL;
}
