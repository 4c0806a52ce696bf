#include "render/cpu/cpu_renderer.h"

#include <stdlib.h>
#include <string.h>

#include "render/cpu/marks.h"
#include "render/cpu/polariscope.h"
#include "render/hud/overlay.h"
#include "render/hud/trails.h"
#include "render/scene/color.h"
#include "render/traced/tracer.h"
#include "util/text.h"

struct cpu_renderer {
    const gel_context *context;
    scene_description scene;
    tracer tracer;
    beam_paths beams;
    draw_list list;
};

cpu_renderer *cpu_renderer_create(const render_host *host, const gel_context *context, gel_error *error)
{
    cpu_renderer *renderer = calloc(1, sizeof *renderer);
    if (!renderer) {
        set_out_of_memory(error);
        return NULL;
    }
    renderer->context = context;
    renderer->scene = scene_description_make(host, NULL);
    if (draw_list_init(&renderer->list, host, error))
        return renderer;
    cpu_renderer_destroy(renderer);
    return NULL;
}

void cpu_renderer_destroy(cpu_renderer *renderer)
{
    if (!renderer)
        return;
    draw_list_free(&renderer->list);
    beam_paths_free(&renderer->beams);
    tracer_free(&renderer->tracer);
    scene_description_free(&renderer->scene);
    free(renderer);
}

static bool trace(cpu_renderer *renderer, const cpu_request *request, const canvas *canvas, gel_error *error)
{
    const picture *picture = request->picture;
    trace_effort effort = effort_for(request->effort, picture);
    trace_request traced = {&renderer->scene,
                            picture->view,
                            &effort,
                            {renderer->context, request->progress,
                             picture->sample_count > 1 ? (picture->sample + 1) * 4 * effort.max_samples : 0,
                             !request->for_window}};
    return tracer_draw(&renderer->tracer, &traced, canvas->pixels, error) &&
           (marks_draw(canvas, &renderer->list, &renderer->scene, &renderer->tracer.optics) ||
            set_out_of_memory(error));
}

static bool draw_scene(cpu_renderer *renderer, const cpu_request *request, const canvas *canvas, gel_error *error)
{
    const picture *picture = request->picture;
    if (view_is_traced(picture->view)) {
        if (!trace(renderer, request, canvas, error))
            return false;
    } else if (!polariscope_draw(canvas, &renderer->scene, picture, request->effort->max_samples > 1,
                                 renderer->context)) {
        return set_out_of_memory(error);
    }
    if (!beam_paths_trace(&renderer->beams, picture, &renderer->scene.drawables, error))
        return false;
    trails_build(&renderer->list, &renderer->beams, &renderer->scene);
    return canvas_draw(canvas, &renderer->list) || set_out_of_memory(error);
}

bool cpu_renderer_read(cpu_renderer *renderer, const cpu_request *request, uint8_t *pixels, gel_error *error)
{
    const picture *picture = request->picture;
    if (picture->width < 1 || picture->height < 1)
        return set_error(error, GEL_ERROR_ARGUMENT, "cannot draw %dx%d pixels", picture->width, picture->height);
    canvas canvas = {pixels, picture->width, picture->height};
    size_t count = (size_t)picture->width * (size_t)picture->height;
    if (!scene_description_update(&renderer->scene, picture, !request->for_window, error))
        return false;
    if (picture->layer == LAYER_OVERLAY)
        memset(pixels, 0, 4 * count);
    else if (!draw_scene(renderer, request, &canvas, error))
        return false;
    if (picture->layer != LAYER_SCENE) {
        overlay_build(&renderer->list, picture, &renderer->scene.projection);
        if (!canvas_draw(&canvas, &renderer->list))
            return set_out_of_memory(error);
    }
    unpremultiply_alpha(pixels, count);
    return true;
}

trace_counts cpu_renderer_counts(const cpu_renderer *renderer)
{
    return renderer->tracer.counts;
}

void cpu_renderer_reload_images(cpu_renderer *renderer)
{
    texture_cache_clear(&renderer->scene.textures);
    surroundings_free(&renderer->tracer.surroundings);
}
