#include "render/traced/tracer.h"

#include "render/traced/photons.h"
#include "util/text.h"

/* Of a square picture, which then takes about 4 GB. */
#define MAX_SIDE 8192

static bool has_faces_drawn(const drawable *drawable)
{
    return drawable->batch_count > 0;
}

/* NULL if memory runs out. */
static stage *set_stage(tracer *tracer, const trace_request *request)
{
    const scene_description *scene = request->scene;
    geli_arena *arena = &tracer->arena;
    stage *stage = geli_arena_zeroed(arena, 1, sizeof *stage);
    if (!stage || !optic_scene_make(&stage->optics, arena, &scene->drawables, has_faces_drawn, OPTIC_REFRACTING))
        return NULL;
    stage->description = scene;
    stage->effort = request->effort;
    stage->optics.floor = scene->environment.has_floor && scene->projection.eye.y > 0;
    stage->pixel_angle = 2 * scene->projection.slope[1] / (float)scene->projection.height;
    stage->paintworks = geli_arena_alloc(arena, (size_t)stage->optics.count + 1, sizeof *stage->paintworks);
    for (uint32_t i = 0; stage->paintworks && i < stage->optics.count; i++)
        stage->paintworks[i] = paintwork_make(arena, &stage->optics.optics[i]);
    sky_make(&stage->sky, scene, request->view, request->view->panorama ? &tracer->surroundings : NULL,
             request->effort);
    return arena->failed ? NULL : stage;
}

bool tracer_draw(tracer *tracer, const trace_request *request, uint8_t *pixels, gel_error *error)
{
    const projection *projection = &request->scene->projection;
    if ((int64_t)projection->width * projection->height > (int64_t)MAX_SIDE * MAX_SIDE)
        return set_error(error, GEL_ERROR_LIMIT, "cannot trace %dx%d pixels: the limit is as many as %dx%d",
                         projection->width, projection->height, MAX_SIDE, MAX_SIDE);
    geli_arena_clear(&tracer->arena);
    tracer->arena = picture_arena();
    if (request->view->panorama && !surroundings_load(&tracer->surroundings, request->view->panorama, error))
        return false;
    stage *stage = set_stage(tracer, request);
    if (!stage)
        return set_out_of_memory(error);
    if (!embree_attach(&tracer->embree, &stage->optics, error))
        return false;
    tracer->optics = stage->optics;

    carried_light carried;
    if (!photons_send(&carried, &tracer->arena, stage, request->sampling.context))
        return set_out_of_memory(error);
    lit_stage lit = {stage, carried.glows, light_cache_make(&tracer->arena, stage, &carried.caustics),
                     .at_eye = light_ray_make(projection->eye, projection->forward)};
    lit.ground = ground_make(&lit.cache, request->view);
    transport_start(&stage->optics, &lit.at_eye);
    if (!tracer->arena.failed && sampler_run(&lit, &request->sampling, &tracer->arena, pixels, &tracer->counts))
        return true;
    return tracer->arena.failed ? set_out_of_memory(error)
                                : set_error(error, GEL_ERROR_LIMIT, "the picture was abandoned");
}

void tracer_free(tracer *tracer)
{
    embree_free(&tracer->embree);
    surroundings_free(&tracer->surroundings);
    geli_arena_clear(&tracer->arena);
    *tracer = (struct tracer){0};
}
