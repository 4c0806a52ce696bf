#include "render/shadows/shadow_plan.h"

#include <stdlib.h>

#include "base/vector.h"

/* Texels along the side of each map, by quality. */
static const int floor_sides[QUALITY_COUNT] = {0, 56, 128, MAX_SHADOW_SIDE};
static const int key_sides[QUALITY_COUNT] = {0, 0, 128, 208};

static const int light_counts[QUALITY_COUNT] = {0, 0, 3, LIGHT_COUNT};
_Static_assert(SKY_SAMPLE_COUNT == 4, "sky_visibility in shaders/studio.glsl reads 2 maps or 4");

/* In sizes of a typical body. */
#define KEY_BLUR 0.022f
#define SKY_BLUR 0.04f

/* Shadows are worked out this far from the camera's target, in halves of the picture's longer side. */
#define SIGHT_MARGIN 1.2f

int shadow_floor_side(quality quality)
{
    return floor_sides[quality];
}

/* The part of the floor that a box shades. Its y is left at 0. */
static gel_box shadow_footprint(gel_box box, gel_vec3 light)
{
    gel_vec3 slide = vec(-light.x / light.y, 0, -light.z / light.y);
    gel_vec3 of_bottom = vec_scale(slide, box.low.y);
    gel_vec3 of_top = vec_scale(slide, box.high.y);
    box.low.y = box.high.y = 0;
    return (gel_box){vec_add(box.low, vec_min(of_bottom, of_top)), vec_add(box.high, vec_max(of_bottom, of_top))};
}

texel_grid texel_grid_over(gel_box area, int side)
{
    gel_vec3 extent = box_extent(area);
    float min_texel = max_f(max_f(extent.x, extent.z), 1e-6f) / (float)(side - 2);
    float texel = exp2f(ceilf(4 * log2f(min_texel)) / 4);
    return (texel_grid){(int)clamp(extent.x / texel + 2, 2, (float)side),
                        (int)clamp(extent.z / texel + 2, 2, (float)side), floorf(area.low.x / texel) * texel,
                        floorf(area.low.z / texel) * texel, texel};
}

static shadow_caster caster_of(const drawable *drawable)
{
    gel_vec3 tint = drawable->mean_color;
    float4 color = {tint.x, tint.y, tint.z, 0}, square = color * color;
    /* What passes, to begin with. */
    float4 constant = square * drawable->shading->transmission * 0.5f, linear = {0}, cubic = {0};
    if (drawable->shading->features & FEATURE_GLASS) {
        constant = 0.5f * square;
        cubic = 0.9f * square;
    } else if (drawable_is_jelly(drawable)) {
        /* A pale jelly would otherwise cast no shadow at all. */
        float share = 1 - 0.75f * min_f(tint.x, min_f(tint.y, tint.z));
        constant = (square - 0.15f) * share;
        linear -= 0.35f * share;
        cubic = 0.95f * square * share;
    }
    float strength = drawable->shadow_strength;
    return (shadow_caster){.constant = (1 - constant) * strength,
                           .linear = -linear * strength,
                           .cubic = -cubic * strength,
                           .depth_per_metre = 1.8f / drawable->size,
                           .solid = !drawable_is_jelly(drawable) && strength == 1,
                           .jelly = drawable_is_jelly(drawable),
                           .strength = strength};
}

/* The framed scene, and as much of the obstacles as the camera sees. One that is out of sight widens it less the
 * further it is, so that no shadow's sharpness jumps as an obstacle comes in. */
static gel_box shadowed_bounds(const scene_description *scene)
{
    const projection *projection = &scene->projection;
    float reach = SIGHT_MARGIN * vec_distance(projection->eye, projection->target) *
                  max_f(projection->slope[0], projection->slope[1]);
    gel_box sight = box_union(scene->bounds, box_widen((gel_box){projection->target, projection->target}, reach));
    if (scene->environment.has_floor)
        sight.low.y = min_f(scene->bounds.low.y, max_f(sight.low.y, 0));
    gel_box bounds = scene->bounds;
    for (uint32_t i = 0; i < scene->drawables.count; i++) {
        const drawable *drawable = &scene->drawables.items[i];
        if (!(drawable->shading->features & FEATURE_FLOOR_CLIP))
            continue;
        gel_box seen = {vec_min(vec_max(drawable->bounds.low, sight.low), sight.high),
                        vec_max(vec_min(drawable->bounds.high, sight.high), sight.low)};
        gel_vec3 gap = vec_max(
            vec_max(vec_sub(drawable->bounds.low, sight.high), vec_sub(sight.low, drawable->bounds.high)), vec_all(0));
        float remoteness = min_f(vec_length(gap) / reach, 1);
        bounds = box_union(bounds, (gel_box){vec_mix(seen.low, scene->bounds.low, remoteness),
                                             vec_mix(seen.high, scene->bounds.high, remoteness)});
    }
    return bounds;
}

static void plan_floor(shadow_plan *plan, gel_box bounds, int side)
{
    bounds.high.y = clamp(bounds.high.y, 0, max_f(KEY_REACH * plan->size, box_extent(bounds).y));
    bounds.low.y = 0;
    gel_box area = shadow_footprint(bounds, plan->lights[0].direction);
    plan->floor = texel_grid_over(box_widen(area, 0.2f * plan->size + 0.05f * box_longest(area)), side);
    float size = plan->size / plan->floor.texel;
    plan->key_blur = max_f(0.006f * size, 0.9f);
    plan->height_blur = 0.06f * size;
    plan->contact_blur = max_f(0.02f * size, 0.9f);
    plan->ambient_blur = 0.12f * size;
}

static void plan_light(shadow_light *light, gel_box bounds, int side, bool square, float blur)
{
    light->grid = texel_grid_over(box_widen(shadow_footprint(bounds, light->direction), 3 * blur), side);
    if (square)
        light->grid.columns = light->grid.rows = side;
    light->blur = max_f(blur / light->grid.texel, 1.4f);
}

/* Clear jelly takes no shadow from the key light, and only other things take jelly's tint. */
static void find_needs(shadow_plan *plan, const drawable_list *drawables)
{
    bool jelly = false, other = false, cloudy = false;
    for (const drawable *each = drawables->items; each < drawables->items + drawables->count; each++) {
        jelly |= drawable_is_jelly(each);
        other |= each->batch_count && !drawable_is_jelly(each);
        for (uint32_t i = 0; i < each->batch_count; i++)
            cloudy |= each->batches[i].cloudiness > 0;
    }
    plan->needs_key = other || cloudy;
    plan->needs_tint = other && jelly;
}

bool shadow_plan_update(shadow_plan *plan, const scene_description *scene, shadow_request request)
{
    const drawable_list *drawables = &scene->drawables;
    shadow_caster *casters = calloc((size_t)drawables->count + 1, sizeof *casters);
    if (!casters)
        return false;
    for (uint32_t i = 0; i < drawables->count; i++)
        casters[i] = caster_of(&drawables->items[i]);
    shadow_plan_free(plan);
    *plan = (shadow_plan){.size = drawables->body_size,
                          .casters = casters,
                          .has_floor = scene->environment.has_floor,
                          .floor = {1, 1, 0, 0, 1},
                          .light_count = light_counts[scene->quality],
                          .needs_key = true,
                          .needs_tint = true};
    if (!request.every_map)
        find_needs(plan, drawables);
    for (int i = 0; i < LIGHT_COUNT; i++)
        plan->lights[i].direction =
            rig_to_world(i ? scene->lights.sky_samples[i - 1] : scene->lights.key.direction, scene->projection.right);

    gel_box bounds = shadowed_bounds(scene);
    if (plan->has_floor)
        plan_floor(plan, bounds, floor_sides[scene->quality]);

    /* Even a flat sheet gets some height, which keeps the maps' precision in step with the body's size. */
    plan->bounds = bounds;
    plan->bounds.low.y -= 0.05f * plan->size;
    plan->bounds.high.y = max_f(bounds.high.y, bounds.low.y + 0.5f * plan->size);
    if (plan->light_count)
        plan_light(plan->lights, plan->bounds, key_sides[scene->quality], request.square_maps, KEY_BLUR * plan->size);
    for (int i = 1; i < plan->light_count; i++)
        plan_light(&plan->lights[i], plan->bounds, SKY_SIDE, true, SKY_BLUR * plan->size);
    return true;
}

void shadow_plan_free(shadow_plan *plan)
{
    free(plan->casters);
    plan->casters = NULL;
}
