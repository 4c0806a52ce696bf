#include "app/run.h"

#include <stdlib.h>

#include "app/cli/plan.h"
#include "util/path.h"

/* How quickly the chart of stages follows the solver: each frame counts for this share. */
#define STAGE_SMOOTHING 0.1

/* --watch on a program that was built in place also follows the shaders that it was built from. */
static const char *shader_folder(const options *options, pool *pool)
{
    char *program = options->given[OPTION_WATCH] && !options->shaders ? realpath("/proc/self/exe", NULL) : NULL;
    if (!program)
        return options->shaders;
    const char *folder = arena_own(pool, path_folder(arena_own(pool, program)));
    return arena_own(pool, path_join(folder, "../shaders"));
}

run *run_create(const options *options, gel_error *error)
{
    run *made = or_exit(calloc(1, sizeof *made));
    made->options = options;
    made->context = gel_default_context();
    made->context.simd = options->simd;
    made->library = (library){.context = &made->context, .voice = &made->voice, .pool = &made->pool};
    made->canvas = (canvas){.library = &made->library, .shader_folder = shader_folder(options, &made->pool)};
    made->bindings = bindings_defaults(&made->pool);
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
    staging_free(&run->staging);
    scout_destroy(run->scout);
    notices_free(&run->notices);
    player_destroy(&run->player);
    bindings_free(&run->bindings);
    library_free(&run->library);
    if (run->context.scheduler)
        gel_pool_destroy(run->context.scheduler);
    arena_free(&run->pool);
    free(run);
}

void run_fail(run *run, const gel_error *error)
{
    say(&run->voice, TONE_ERROR, "%s", error->message);
    run->failed = true;
}

static bool run_cue(run *run, cue *cue, gel_error *error)
{
    char answer[ANSWER_SIZE];
    if (!run_command(run, &cue->command, answer, error))
        return cue_blame(cue, error);
    if (cue->command.id == COMMAND_STATUS) {
        puts(answer);
        fflush(stdout);
    } else if (answer[0]) {
        say(&run->voice, command_has(&cue->command, TRAIT_WRITES) ? TONE_NEWS : TONE_TOAST, "%s", answer);
    }
    return true;
}

/* A window plays on past a command that fails, since its user can put things right. */
void run_cues(run *run)
{
    gel_error error;
    for (cue due; !run->ended && player_due(&run->player, &due);)
        if (!run_cue(run, &due, &error)) {
            run_fail(run, &error);
            run->ended = run->headless;
        }
}

static bool shows_stages(const script *plan)
{
    for (size_t i = 0; i < plan->count; i++)
        if (plan->cues[i].command.id == COMMAND_VIEW && (plan->cues[i].command.values[0].word == COLORING_STAGES ||
                                                         plan->cues[i].command.values[0].form == VALUE_CYCLE))
            return true;
    return false;
}

static bool make_players(run *run, const script *plan, gel_error *error)
{
    player_def def = {.context = &run->context, .pool = &run->pool, .profile = !run->headless || shows_stages(plan)};
    def.rewind_bytes = !run->headless || script_find(plan, COMMAND_REWIND) ? HISTORY_BYTES : 0;
    if (!player_create(&run->player, &def, error))
        return false;
    player_schedule(&run->player, plan, false);
    if (!run->headless || !run->pictured || run->last_frame == 0)
        return true;
    run->scout = scout_create(&def, plan, run->last_frame, error);
    return run->scout != NULL;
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
    for (cue due; player_due(&run->player, &due);) {
        if (needs_a_frame(&due.command)) {
            due.command.frame = 0;
            player_cue(&run->player, &due);
        } else if (!run_cue(run, &due, error)) {
            return false;
        }
    }
    return true;
}

void run_aim(run *run)
{
    gel_error ignored; /* the picture that follows reports it */
    const scene *scene = staging_outline(&run->staging, run->player.simulation, 0, &ignored);
    if (!scene)
        return;
    camera_subject subject = {.bounds = scene_bounds(scene), .floor = scene->floor, .held = scene->grabbed != 0};
    if (run->scout)
        scout_look(run->scout, run->player.frame, &subject);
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
    staging_forget(&run->staging);
    return (!between || staging_remember(&run->staging, run->player.simulation, error)) &&
           player_advance(&run->player, error);
}

static bool quit_is_due(const player *player)
{
    const script *schedule = &player->schedule;
    for (size_t i = player->next_cue; i < schedule->count && schedule->cues[i].command.frame <= player->frame; i++)
        if (schedule->cues[i].command.id == COMMAND_QUIT)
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
    notices_tell(&run->notices, &run->player, &run->voice);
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
    shot->picture = (picture){.scene = staging_scene(&run->staging, run->player.simulation, view, share, error),
                              .view = view,
                              .camera = &shot->camera,
                              .hud = &shot->hud,
                              .width = run->width,
                              .height = run->height};
    return shot->picture.scene != NULL;
}
