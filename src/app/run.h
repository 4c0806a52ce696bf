/* One run of the program, and the loop body that the window and the headless loop share. */
#ifndef GELATIN_APP_RUN_H
#define GELATIN_APP_RUN_H

#include "app/camera_lookahead.h"
#include "app/canvas.h"
#include "app/cli/options.h"
#include "app/notices.h"
#include "app/outputs.h"
#include "control/bindings.h"

#define ANSWER_SIZE 512

/* What app commands ask of a window. A headless run keeps them too, and pays them no heed. */
typedef struct controls {
    bool paused, panel, console, help, fullscreen;
    uint64_t steps; /* to take while paused */
} controls;

typedef struct run {
    const options *options;
    arena arena;
    logger logger;
    gel_context context;
    model_cache cache;

    player player;
    bindings bindings;
    controls controls;
    bool headless;
    int64_t last_frame; /* UNTIMED if there is no end in sight */
    bool ended, failed;
    notices notices;
    const char *browsed; /* the last model that `browse` tried */

    bool pictured; /* the camera and the plots are kept up */
    int width, height;
    camera camera, earlier_camera;
    camera_lookahead *lookahead;
    scene_builder builder;
    canvas canvas;
    plots plots;
    double stage_seconds[GEL_STAGE_COUNT];
    double frame_rate; /* the window's; 0 if not known */

    outputs outputs;
} run;

/* NULL on an error. The options must outlast it. */
run *run_create(const options *options, gel_error *error);
void run_destroy(run *run);

/* Runs the plan's untimed commands. Set `headless` and plan the outputs first. No file is touched yet. */
bool run_set_up(run *run, const script *plan, gel_error *error);

/* Makes frame 0, or steps to the next; writes it; and runs the commands that follow it. */
void run_advance(run *run);

/* Runs the cues whose time has come. */
void run_cues(run *run);

/* Runs any command at once. Some leave an answer for the user; the others leave it empty. */
bool run_command(run *run, command *command, char answer[ANSWER_SIZE], gel_error *error);

/* Reports an error that will make the exit status 1. */
void run_fail(run *run, const gel_error *error);

/* Moves the camera on by a frame, or makes it jump if the scene is new. */
void run_aim(run *run);

/* A picture of the run, and what it points to, so it must not be copied. */
typedef struct shot {
    picture picture;
    camera camera;
    hud hud; /* the charts and no more */
} shot;

/* A share below 1 is a moment between the last two frames. */
bool run_compose(run *run, float share, shot *shot, gel_error *error);

#endif
