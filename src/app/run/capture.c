#include "app/run/capture.h"

#include <stdlib.h>

#include "app/run/status.h"

void capture_free(capture *capture)
{
    free(capture->views.data);
    free(capture->finishes.data);
    free(capture->cutouts.data);
    free(capture->colors.data);
    snapshot_free(&capture->still);
    film_free(&capture->film);
}

void capture_discard_picture(capture *capture)
{
    capture->picture_is_current = false;
}

static const uint8_t *draw_layer(capture *capture, const picture *source, picture_layer layer, gel_error *error)
{
    viewport *viewport = capture->viewport;
    char status[STATUS_SIZE];
    hud hud = viewport_hud(viewport);
    scene scene = *source->scene;
    if (source->view->record_hud)
        hud.status = status_line(viewport->player, viewport->frame_rate, status);
    else
        scene.active = 0;
    picture picture = *source;
    picture.scene = &scene;
    picture.hud = &hud;
    picture.layer = layer;
    return graphics_read_pixels(&viewport->graphics, &picture, error);
}

static const uint8_t *draw_sample(capture *capture, const exposure *exposure, uint32_t index, uint32_t count,
                                  picture_layer layer, gel_error *error)
{
    const picture *sample = exposure_sample(exposure, index, count, &capture->viewport->sample, error);
    return sample ? draw_layer(capture, sample, layer, error) : NULL;
}

static bool expose(capture *capture, const exposure *exposure, float weight, gel_error *error)
{
    uint32_t count = weight > 0 ? exposure_sample_count(exposure) : 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint8_t *pixels = draw_sample(capture, exposure, i, count, LAYER_SCENE, error);
        if (!pixels)
            return false;
        film_add(&capture->film, pixels, weight / (float)count);
    }
    return true;
}

/* `fade` is the weight of the second exposure. The overlay is drawn once, so it stays sharp. */
static const uint8_t *develop(capture *capture, const exposure exposures[2], float fade, gel_error *error)
{
    const exposure *stronger = &exposures[fade > 0.5f];
    if ((fade == 0 || fade == 1) && exposure_sample_count(stronger) == 1)
        return draw_sample(capture, stronger, 0, 1, LAYER_ALL, error);
    if (!film_clear(&capture->film, (size_t)stronger->present->width * (size_t)stronger->present->height, error) ||
        !expose(capture, &exposures[0], 1 - fade, error) || !expose(capture, &exposures[1], fade, error))
        return NULL;
    const uint8_t *overlay = draw_sample(capture, stronger, 0, 1, LAYER_OVERLAY, error);
    return overlay ? film_develop(&capture->film, overlay) : NULL;
}

static bool is_transparent(const exposure *exposure)
{
    return exposure->present->view->backdrop == BACKDROP_TRANSPARENT;
}

/* Whether the exposure shows nothing but its present picture, whatever its time. */
static bool is_still(const exposure *exposure, capture_time when)
{
    const picture *present = exposure->present;
    return !when.loop && !present->view->record_hud &&
           (!exposure->previous || pictures_record_alike(exposure->previous, present));
}

static bool repeats_still(const capture *capture, const picture *present)
{
    return capture->has_still && capture->still_revision == capture->viewport->graphics.revision &&
           pictures_record_alike(&capture->still.picture, present);
}

static bool draw_exposure(capture *capture, exposure plain, const loop *loop, gel_error *error)
{
    exposure exposures[2] = {plain, plain};
    float fade = loop ? loop_exposures(loop, exposures) : 0;
    capture->has_still = false;
    capture->picture = (record_picture){.pixels = develop(capture, exposures, fade, error),
                                        .width = (uint32_t)plain.present->width,
                                        .height = (uint32_t)plain.present->height,
                                        .transparent = is_transparent(&exposures[0]) || is_transparent(&exposures[1])};
    return capture->picture.pixels != NULL;
}

static bool draw_still(capture *capture, const picture *present, gel_error *error)
{
    if (repeats_still(capture, present))
        return true;
    capture->still_revision = capture->viewport->graphics.revision;
    capture->has_still = draw_exposure(capture, (exposure){NULL, present, 1, 1}, NULL, error) &&
                         snapshot_take(&capture->still, present, error);
    return capture->has_still;
}

static bool render_picture(capture *capture, capture_time when, gel_error *error)
{
    const capture_time *last = &capture->picture_time;
    if (capture->picture_is_current && last->time == when.time && last->interval == when.interval &&
        last->loop == when.loop)
        return true;
    picture present;
    if (!viewport_picture(capture->viewport, &present, error))
        return false;
    exposure plain = {viewport_previous(capture->viewport), &present, when.time, when.interval};
    capture->picture_time = when;
    capture->picture_is_current =
        is_still(&plain, when) ? draw_still(capture, &present, error) : draw_exposure(capture, plain, when.loop, error);
    return capture->picture_is_current;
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

static bool gather_bodies(capture *capture, const loop *loop, record_frame *frame, gel_error *error)
{
    simulation *simulation = capture->viewport->player->simulation;
    uint32_t count = simulation->bodies.count;
    gel_body_view *views = buffer_reserve(&capture->views, count * sizeof *views, error);
    gel_finish *finishes = buffer_reserve(&capture->finishes, count * sizeof *finishes, error);
    cutout *cutouts = buffer_reserve(&capture->cutouts, count * sizeof *cutouts, error);
    gel_vec3 *colors = buffer_reserve(&capture->colors, count * sizeof *colors, error);
    bool ready = views && finishes && cutouts && colors;
    for (uint32_t i = 0; ready && i < count; i++) {
        views[i] = loop ? loop_scene(loop)->bodies[i].view
                        : *gel_body_look(simulation->world, simulation->bodies.entries[i].body, 0);
        finishes[i] = finish_of(&simulation->bodies.entries[i].extras);
        cutouts[i] = simulation->bodies.entries[i].extras.cutout;
        colors[i] = body_plain_color(&simulation->bodies.entries[i].extras, views[i].material, i);
    }
    frame->bodies = views;
    frame->finish_overrides = finishes;
    frame->cutouts = cutouts;
    frame->plain_colors = colors;
    frame->shading = capture->viewport->player->view.shading;
    frame->body_count = count;
    return ready;
}

bool capture_frame(capture *capture, const record_plan *plan, capture_time when, record_frame *frame, gel_error *error)
{
    if ((plan->needs_picture && !render_picture(capture, when, error)) ||
        (plan->needs_bodies && !gather_bodies(capture, when.loop, frame, error)))
        return false;
    frame->picture = capture->picture;
    frame->measures = plan->needs_measures ? gel_world_measure(capture->viewport->player->simulation->world) : NULL;
    return true;
}
