#include "app/run/viewport.h"

/* The weight of the newest frame in the moving average of stage times. */
#define STAGE_SMOOTHING 0.1

void viewport_free(viewport *viewport)
{
    graphics_free(&viewport->graphics);
    scene_builder_free(&viewport->builder);
    camera_lookahead_destroy(viewport->lookahead);
}

void viewport_update_camera(viewport *viewport)
{
    gel_error ignored; /* the picture that follows reports it */
    const scene *scene = scene_build_geometry(&viewport->builder, viewport->player->simulation, 0, &ignored);
    if (!scene)
        return;
    camera_subject subject = {.bounds = scene_bounds(scene), .floor = scene->floor, .grabbed = scene->grabbed != 0};
    if (viewport->lookahead)
        camera_lookahead_predict(viewport->lookahead, viewport->player->frame, &subject);
    viewport->previous_camera = viewport->camera;
    if (viewport->player->reframe || !viewport->camera.started) {
        camera_snap(&viewport->camera, &subject);
        viewport->previous_camera = viewport->camera;
    } else {
        camera_advance(&viewport->camera, &viewport->player->view.camera, &subject);
    }
    viewport->player->reframe = false;
}

void viewport_update_charts(viewport *viewport)
{
    gel_world *world = viewport->player->simulation->world;
    if (viewport->player->view.coloring == COLORING_ENERGY)
        plots_add(&viewport->plots, gel_world_measure(world));
    else
        viewport->plots.count = viewport->plots.next = 0;
    const double *seconds = gel_world_look(world)->stage_seconds;
    for (int i = 0; seconds && i < GEL_STAGE_COUNT; i++)
        viewport->stage_seconds[i] += (seconds[i] - viewport->stage_seconds[i]) * STAGE_SMOOTHING;
}

bool viewport_compose(viewport *viewport, float fraction, composed_picture *composed, gel_error *error)
{
    const view_settings *view = &viewport->player->view;
    composed->camera =
        fraction < 1 ? camera_mix(&viewport->previous_camera, &viewport->camera, fraction) : viewport->camera;
    composed->hud = (hud){.plots = &viewport->plots, .stage_seconds = viewport->stage_seconds};
    composed->picture =
        (picture){.scene = scene_build(&viewport->builder, viewport->player->simulation, view, fraction, error),
                  .view = view,
                  .camera = &composed->camera,
                  .hud = &composed->hud,
                  .width = viewport->width,
                  .height = viewport->height};
    return composed->picture.scene != NULL;
}
