#include "app/run/viewport.h"

#include "render/shot/pose_blend.h"

/* The weight of the newest frame in the moving average of stage times. */
#define STAGE_SMOOTHING 0.1

void viewport_free(viewport *viewport)
{
    graphics_free(&viewport->graphics);
    scene_builder_free(&viewport->builder);
    camera_lookahead_destroy(viewport->lookahead);
    obstacle_log_free(&viewport->obstacles);
    tracks_free(&viewport->tracks);
    snapshot_free(&viewport->previous);
    snapshot_free(&viewport->sample);
}

bool viewport_begin_step(viewport *viewport, bool keep, gel_error *error)
{
    picture present;
    keep = keep && viewport->player->frame != UNTIMED;
    viewport->has_previous =
        keep && viewport_picture(viewport, &present, error) && snapshot_take(&viewport->previous, &present, error);
    return viewport->has_previous == keep;
}

/* NULL if memory runs out, which the picture that follows reports. */
static const scene *geometry(viewport *viewport)
{
    gel_error ignored;
    return scene_build_geometry(&viewport->builder, viewport->player->simulation, 0, &ignored);
}

/* A command takes no time, so nothing is interpolated across it. */
void viewport_on_command(viewport *viewport, const command *command)
{
    player *player = viewport->player;
    viewport->previous.view.camera = player->view.camera;
    viewport->has_previous = viewport->has_previous && command_table[command->id].kind != KIND_SIMULATION;
    if (command->id == COMMAND_RESET || command->id == COMMAND_CLEAR || command->id == COMMAND_PLAY ||
        (command->id == COMMAND_SCALE && !command->duration) || command_has(command, TRAIT_REBUILDS))
        tracks_free(&viewport->tracks);
    bool restarts = command->id == COMMAND_RESET && viewport->camera.started && player->view.camera.follow;
    const scene *scene = restarts ? geometry(viewport) : NULL;
    if (scene && !camera_hold(&viewport->camera, scene_body_bounds(scene)))
        player->reframe = true;
}

void viewport_update_camera(viewport *viewport)
{
    const scene *scene = geometry(viewport);
    if (!scene)
        return;
    obstacle_log_add(&viewport->obstacles, scene);
    camera_subject subject = framing_subject(scene, &viewport->obstacles);
    if (viewport->lookahead)
        subject.ahead = camera_lookahead_predict(viewport->lookahead, viewport->player->frame, &subject.ahead_count);
    subject.grabbed |= viewport->dragging;
    subject.growth = viewport->growth;
    if (viewport->player->reframe || !viewport->camera.started) {
        camera_snap(&viewport->camera, &subject);
        viewport->previous.camera = viewport->camera;
    } else {
        camera_advance(&viewport->camera, &viewport->player->view.camera, &subject);
    }
    viewport->player->reframe = false;
}

void viewport_update_charts(viewport *viewport)
{
    gel_world *world = viewport->player->simulation->world;
    const scene *scene = geometry(viewport);
    if (scene)
        tracks_record(&viewport->tracks, scene, gel_world_look(world)->clock);
    if (viewport->player->view.coloring == COLORING_ENERGY)
        plots_add(&viewport->plots, gel_world_measure(world));
    else
        viewport->plots.count = viewport->plots.next = 0;
    const double *seconds = gel_world_look(world)->stage_seconds;
    for (int i = 0; seconds && i < GEL_STAGE_COUNT; i++)
        viewport->stage_seconds[i] += (seconds[i] - viewport->stage_seconds[i]) * STAGE_SMOOTHING;
}

/* A command may have changed the scene since its frame was recorded. */
static void add_verlet_marks(viewport *viewport)
{
    simulation *simulation = viewport->player->simulation;
    scene *scene = &viewport->builder.scene;
    scene_body *bodies = viewport->builder.bodies.data;
    tracks_record(&viewport->tracks, scene, gel_world_look(simulation->world)->clock);
    scene->mark_frames = viewport->tracks.step_frames;
    for (uint32_t i = 0; i < scene->body_count; i++)
        tracks_mark(&viewport->tracks, i, simulation_world_def(simulation).gravity, &bodies[i]);
}

bool viewport_picture(viewport *viewport, picture *present, gel_error *error)
{
    const view_settings *view = &viewport->player->view;
    *present = (picture){.scene = scene_build(&viewport->builder, viewport->player->simulation, view, error),
                         .view = view,
                         .camera = &viewport->camera,
                         .width = viewport->width,
                         .height = viewport->height};
    if (present->scene && view->coloring == COLORING_VERLET)
        add_verlet_marks(viewport);
    return present->scene != NULL;
}

const picture *viewport_previous(const viewport *viewport)
{
    return viewport->has_previous ? &viewport->previous.picture : NULL;
}

hud viewport_hud(const viewport *viewport)
{
    return (hud){.plots = &viewport->plots, .stage_seconds = viewport->stage_seconds};
}

bool viewport_compose(viewport *viewport, float fraction, composed_picture *composed, gel_error *error)
{
    if (!viewport_picture(viewport, &composed->picture, error))
        return false;
    if (fraction < 1 && viewport->has_previous) {
        if (!snapshot_take(&viewport->sample, &composed->picture, error))
            return false;
        pose_mix(&viewport->sample, &viewport->previous.picture, 1 - fraction);
        composed->picture = viewport->sample.picture;
    }
    composed->hud = viewport_hud(viewport);
    composed->picture.hud = &composed->hud;
    return true;
}
