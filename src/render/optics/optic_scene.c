#include "render/optics/optic_scene.h"

#include "base/vector.h"

bool optic_scene_make(optic_scene *scene, geli_arena *arena, const drawable_list *drawables, drawable_filter *filter,
                      optic_use use)
{
    *scene = (optic_scene){geli_arena_alloc(arena, (size_t)drawables->count + 1, sizeof(optic)), .bounds = box_empty()};
    for (uint32_t i = 0; scene->optics && i < drawables->count; i++) {
        const drawable *drawable = &drawables->items[i];
        if (!drawable->mesh->source->triangle_count || !filter(drawable))
            continue;
        if (!optic_make(&scene->optics[scene->count], arena, drawable, use))
            return false;
        scene->bounds = box_union(scene->bounds, scene->optics[scene->count++].bounds);
    }
    return scene->optics != NULL;
}

geli_arena picture_arena(void)
{
    return (geli_arena){.context = gel_default_context(), .layout = ARENA_HUGE_PAGES};
}
