#include "app/run/capture.h"

#include <stdlib.h>

#include "app/run/status.h"

void capture_free(capture *capture)
{
    free(capture->views.data);
    free(capture->finishes.data);
}

void capture_discard_picture(capture *capture)
{
    capture->picture.pixels = NULL;
}

static bool render_picture(capture *capture, float fraction, gel_error *error)
{
    viewport *viewport = capture->viewport;
    const view_settings *view = &viewport->player->view;
    if (capture->picture.pixels && capture->picture_fraction == fraction)
        return true;
    composed_picture composed;
    char status[STATUS_SIZE];
    if (!viewport_compose(viewport, fraction, &composed, error))
        return false;
    if (view->record_hud)
        composed.hud.status = status_line(viewport->player, viewport->frame_rate, status);
    else
        viewport->builder.scene.active = 0;
    capture->picture_fraction = fraction;
    capture->picture = (record_picture){.pixels = graphics_read_pixels(&viewport->graphics, &composed.picture, error),
                                        .width = (uint32_t)viewport->width,
                                        .height = (uint32_t)viewport->height,
                                        .transparent = view->backdrop == BACKDROP_TRANSPARENT};
    return capture->picture.pixels != NULL;
}

/* So that `color` and `texture` reach an exported model. */
static gel_finish finish_of(const body_extras *extras)
{
    return (gel_finish){.name = extras->colored || extras->texture ? "paint" : NULL,
                        .diffuse = extras->colored ? extras->color : (gel_vec3){1, 1, 1},
                        .opacity = 1,
                        .texture_path = extras->texture,
                        .texture_scale = {1, 1}};
}

static bool gather_bodies(capture *capture, record_frame *frame, gel_error *error)
{
    simulation *simulation = capture->viewport->player->simulation;
    uint32_t count = simulation->bodies.count;
    gel_body_view *views = buffer_reserve(&capture->views, count * sizeof *views, error);
    gel_finish *finishes = buffer_reserve(&capture->finishes, count * sizeof *finishes, error);
    for (uint32_t i = 0; views && finishes && i < count; i++) {
        views[i] = *gel_body_look(simulation->world, simulation->bodies.entries[i].body, 0);
        finishes[i] = finish_of(&simulation->bodies.entries[i].extras);
    }
    frame->bodies = views;
    frame->finish_overrides = finishes;
    frame->body_count = count;
    return views && finishes;
}

bool capture_frame(capture *capture, const record_plan *plan, float fraction, record_frame *frame, gel_error *error)
{
    if ((plan->needs_picture && !render_picture(capture, fraction, error)) ||
        (plan->needs_bodies && !gather_bodies(capture, frame, error)))
        return false;
    frame->picture = capture->picture;
    frame->measures = plan->needs_measures ? gel_world_measure(capture->viewport->player->simulation->world) : NULL;
    return true;
}
