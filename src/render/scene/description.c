#include "render/scene/description.h"

#include "util/text.h"

scene_description scene_description_make(const render_host *host, const texture_uploader *uploader)
{
    return (scene_description){.textures = {.host = *host, .uploader = uploader ? *uploader : (texture_uploader){0}}};
}

void scene_description_free(scene_description *description)
{
    stroke_list_free(&description->strokes);
    drawable_list_free(&description->drawables);
    texture_cache_clear(&description->textures);
}

bool scene_description_update(scene_description *description, const picture *picture, bool has_alpha, gel_error *error)
{
    const view_settings *view = picture->view;
    quality quality =
        view->quality == QUALITY_AUTO || view->quality == QUALITY_TRACED ? picture->quality : view->quality;
    description->quality = quality == QUALITY_AUTO ? QUALITY_HIGH : quality;
    description->projection = camera_projection(picture->camera, &view->camera, picture->width, picture->height);
    description->bounds = scene_bounds(picture->scene);
    description->lights = light_rig_make(view->light[0], view->light[1]);
    texture_cache_age(&description->textures);
    if (!drawable_list_update(&description->drawables, picture, &description->textures))
        return set_out_of_memory(error);
    description->environment = environment_make(&(environment_def){.view = view,
                                                                   .has_floor = picture->scene->floor,
                                                                   .has_alpha = has_alpha,
                                                                   .quick = description->quality == QUALITY_LOW,
                                                                   .body_size = description->drawables.body_size});
    return stroke_list_update(&description->strokes, picture, &description->drawables, &description->projection,
                              &description->environment) ||
           set_out_of_memory(error);
}
