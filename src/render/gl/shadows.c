#include "render/gl/shadows.h"

#include <stdlib.h>

#include "base/vector.h"

/* Texels along the side of each map, by quality. */
static const int floor_sides[QUALITY_COUNT] = {0, 56, 128, 224};
static const int key_sides[QUALITY_COUNT] = {0, 0, 128, 208};
#define SKY_SIDE 80
#define THICKNESS_SIDE 48

#define MEDIUM_SKY_SAMPLES 2
_Static_assert(SKY_SAMPLE_COUNT == 4, "sky_visibility in shaders/studio.glsl reads 2 maps or 4");

/* Lengths are in sizes of a typical body. Nothing higher than SHADOW_REACH shades the floor. */
#define SHADOW_REACH 4.0f
#define KEY_BLUR 0.022f
#define SKY_BLUR 0.04f

/* Shadows are worked out this far from the camera's target, in halves of the picture's longer side. */
#define SIGHT_MARGIN 1.2f

/* Fractions of the light on the floor. */
#define KEY_FRACTION 0.5f
#define MIN_SHADE 0.03f

typedef struct shadow_job {
    shadows *shadows;
    const drawable_list *drawables;
    float size; /* of a typical body, in metres */
} shadow_job;

shadows *shadows_create(void)
{
    shadows *shadows = calloc(1, sizeof *shadows);
    if (!shadows)
        return NULL;
    shadows->floor_light = new_texture(UNIT_FLOOR_LIGHT, GL_TEXTURE_2D);
    shadows->key_map = new_texture(UNIT_KEY_SHADOW, GL_TEXTURE_2D);
    shadows->key_tint = new_texture(UNIT_KEY_TINT, GL_TEXTURE_2D);
    shadows->sky_maps = new_texture(UNIT_SKY_SHADOW, GL_TEXTURE_2D_ARRAY);
    glTexImage3D(GL_TEXTURE_2D_ARRAY, 0, GL_RG32F, SKY_SIDE, SKY_SIDE, LIGHT_COUNT - 1, 0, GL_RGBA, GL_FLOAT, NULL);
    return shadows;
}

void shadows_destroy(shadows *shadows)
{
    if (!shadows)
        return;
    glDeleteTextures(4, (GLuint[]){shadows->floor_light, shadows->key_tint, shadows->key_map, shadows->sky_maps});
    free(shadows);
}

static void upload_map(const shadows *shadows, texture_unit unit, GLuint texture, texel_grid grid)
{
    bind_texture(unit, GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, unit == UNIT_KEY_SHADOW ? GL_RG32F : GL_RGBA32F, grid.columns, grid.rows, 0, GL_RGBA,
                 GL_FLOAT, shadows->result);
}

/* Rasterises the drawables whose shadows are at least this strong, as the light sees them. */
static const height_map *rasterise(const shadow_job *job, texel_grid grid, gel_vec3 light, float min_strength)
{
    height_map_clear(&job->shadows->map, grid,
                     (gel_vec3[]){{1, -light.x / light.y, 0}, {0, 1, 0}, {0, -light.z / light.y, 1}});
    for (uint32_t i = 0; i < job->drawables->count; i++) {
        const drawable *drawable = &job->drawables->items[i];
        if (drawable->shadow_strength >= min_strength)
            height_map_add(&job->shadows->map, &drawable->mesh->coarse, i);
    }
    return &job->shadows->map;
}

/* The fraction of each colour that a drawable blocks where it is this thick. Jelly and glass are lenses: the rim of the
 * shadow is dark, and the middle is a caustic, where the fraction is negative. */
static float4 blocked_by(const drawable *drawable, float thickness)
{
    gel_vec3 tint = drawable->mean_color;
    float4 color = {tint.x, tint.y, tint.z, 0};
    float4 passed = color * color * drawable->shading->transmission * 0.5f;
    float depth = min_f(thickness / drawable->size * 1.8f, 1);
    if (drawable->shading->features & FEATURE_GLASS) {
        passed = color * color * (0.5f + 0.9f * depth * depth * depth);
    } else if (drawable_is_jelly(drawable)) {
        passed = color * color * (1.0f + 0.95f * depth * depth * depth) - 0.15f - 0.35f * depth;
        /* A pale jelly would otherwise cast no shadow at all. */
        passed *= 1 - 0.75f * min_f(tint.x, min_f(tint.y, tint.z));
    }
    return (1 - passed) * drawable->shadow_strength;
}

static float falloff(float height, float reach)
{
    float left = clamp(1 - height / reach, 0, 1);
    return left * left;
}

/* The key light's shadow, into `result`. The penumbra widens with the height of the occluder. */
static void cast_key_shadow(const shadow_job *job, texel_grid grid)
{
    shadows *shadows = job->shadows;
    const height_map *map = rasterise(job, grid, shadows->lights[0].direction, 0);
    float4 *blocked = shadows->result;
    float4 *heights = shadows->first;
    int count = grid.columns * grid.rows;
    for (int i = 0; i < count; i++) {
        blocked[i] = heights[i] = (float4){0, 0, 0, 0};
        if (map->top[i] <= 0)
            continue;
        float height = max_f(map->bottom[i], 0);
        blocked[i] = blocked_by(&job->drawables->items[map->lowest[i]], map->top[i] - height) *
                     falloff(height, SHADOW_REACH * job->size);
        /* Jelly can focus no light that an opaque thing above it has stopped. */
        const drawable *highest = &job->drawables->items[map->highest[i]];
        if (map->highest[i] != map->lowest[i] && !drawable_is_jelly(highest) && highest->shadow_strength == 1) {
            float4 above = blocked_by(highest, 0) * falloff(map->top[i], SHADOW_REACH * job->size);
            for (int c = 0; c < 3; c++)
                blocked[i][c] = max_f(blocked[i][c], above[c]);
        }
        heights[i] = (float4){0.8f * height + 0.2f * min_f(map->top[i], height + job->size), 1, 0, 0};
    }
    texel_grid_blur(grid, heights, 0.06f * job->size, NULL);
    for (int i = 0; i < count; i++)
        heights[i][0] = min_f(0.085f * heights[i][0] / (heights[i][1] + 1e-6f), 0.1f * job->size);
    texel_grid_blur(grid, blocked, max_f(0.006f * job->size, 0.9f * grid.texel), heights);
}

/* Ambient occlusion on the floor: a tight contact shadow into `first`, and a wide faint one into `second`. */
static void cast_ambient_shadow(const shadow_job *job, texel_grid grid)
{
    const height_map *map = rasterise(job, grid, vec(0, 1, 0), 0);
    float4 *near = job->shadows->first;
    float4 *far = job->shadows->second;
    for (int i = 0; i < grid.columns * grid.rows; i++) {
        near[i] = far[i] = (float4){0, 0, 0, 0};
        if (map->top[i] < 0)
            continue;
        const drawable *drawable = &job->drawables->items[map->lowest[i]];
        float4 blocked = blocked_by(drawable, 0.08f * drawable->size);
        near[i] = blocked * falloff(map->bottom[i], 0.14f * job->size);
        far[i] = blocked * falloff(map->bottom[i], 1.3f * job->size);
    }
    texel_grid_blur(grid, near, max_f(0.02f * job->size, 0.9f * grid.texel), NULL);
    texel_grid_blur(grid, far, 0.12f * job->size, NULL);
}

/* Rises from 0 at the grid's outer texels, so that whatever lies beyond them is unshaded. */
static float edge_fade(int index, int count)
{
    float fraction = min_f((float)(index < count - 1 - index ? index : count - 1 - index) / (0.09f * (float)count), 1);
    return fraction * fraction * (3 - 2 * fraction);
}

static void light_floor(const shadow_job *job, gel_box bounds, int side)
{
    shadows *shadows = job->shadows;
    bounds.high.y = clamp(bounds.high.y, 0, max_f(SHADOW_REACH * job->size, box_extent(bounds).y));
    bounds.low.y = 0;
    gel_box area = shadow_footprint(bounds, shadows->lights[0].direction);
    texel_grid grid = shadows->floor =
        texel_grid_over(box_widen(area, 0.2f * job->size + 0.05f * box_longest(area)), side);
    cast_key_shadow(job, grid);
    cast_ambient_shadow(job, grid);
    for (int row = 0, i = 0; row < grid.rows; row++) {
        for (int column = 0; column < grid.columns; column++, i++) {
            float4 light = (1 - KEY_FRACTION * shadows->result[i]) * (1 - 0.62f * shadows->first[i]) *
                           (1 - 0.45f * shadows->second[i]);
            shadows->result[i] = 1 - (1 - light) * edge_fade(row, grid.rows) * edge_fade(column, grid.columns);
        }
    }
}

/* Low quality works in display colours, and drops the faintest shade so as to have less of the floor to draw. */
static void simplify_floor(shadows *shadows)
{
    for (int i = 0; i < shadows->floor.columns * shadows->floor.rows; i++) {
        float4 light = shadows->result[i];
        float4 shade = 1 - (float4){sqrtf(light[0]), sqrtf(light[1]), sqrtf(light[2]), 1};
        float depth = max_f(fabsf(shade[0]), max_f(fabsf(shade[1]), fabsf(shade[2])));
        shadows->result[i] = 1 - shade * (depth > MIN_SHADE ? 1 - MIN_SHADE / depth : 0);
    }
}

/* Bounds the shaded texels of each band of rows, as a triangle strip. */
static void trace_outline(shadows *shadows)
{
    texel_grid grid = shadows->floor;
    shadows->outline_count = 0;
    for (int middle = 0; middle < grid.rows + OUTLINE_BAND; middle += OUTLINE_BAND) {
        int first = grid.columns;
        int last = -1;
        int row = middle > OUTLINE_BAND ? middle - OUTLINE_BAND : 0;
        for (; row < middle + OUTLINE_BAND && row < grid.rows; row++) {
            for (int column = 0; column < grid.columns; column++) {
                float4 light = shadows->result[row * grid.columns + column];
                bool shaded = light[0] != 1 || light[1] != 1 || light[2] != 1;
                first = shaded && column < first ? column : first;
                last = shaded && column > last ? column : last;
            }
        }
        for (int end = 0; end < 2 && last >= 0; end++)
            shadows->outline[shadows->outline_count++] =
                vec(grid.x + grid.texel * (end ? (float)last + 1.5f : (float)first - 0.5f), 0,
                    grid.z + grid.texel * (float)middle);
    }
}

/* A variance shadow map: the blurred mean and mean square of the heights that the light meets first. */
static void make_shadow_map(const shadow_job *job, shadow_light *light, int side, float blur)
{
    shadows *shadows = job->shadows;
    light->grid = texel_grid_over(box_widen(shadow_footprint(shadows->bounds, light->direction), 3 * blur), side);
    if (light != shadows->lights)
        light->grid.columns = light->grid.rows = side;
    const height_map *map = rasterise(job, light->grid, light->direction, 1);
    float scale = 1 / box_extent(shadows->bounds).y;
    for (int i = 0; i < light->grid.columns * light->grid.rows; i++) {
        float height = max_f(map->top[i] - shadows->bounds.low.y, 0) * scale;
        shadows->result[i] = (float4){height, height * height, 0, 0};
    }
    texel_grid_blur(light->grid, shadows->result, max_f(blur, 1.4f * light->grid.texel), NULL);
}

/* The key's light that gets through jelly to whatever lies in its shadow. Needs the key's height map. */
static void make_tint_map(const shadow_job *job, float blur)
{
    shadows *shadows = job->shadows;
    texel_grid grid = shadows->map.grid;
    for (int i = 0; i < grid.columns * grid.rows; i++) {
        const drawable *drawable =
            shadows->map.highest[i] == GEL_NONE ? NULL : &job->drawables->items[shadows->map.highest[i]];
        shadows->result[i] = drawable && drawable_is_jelly(drawable) ? 1 - blocked_by(drawable, 0.3f * drawable->size)
                                                                     : (float4){0, 0, 0, 0};
    }
    texel_grid_blur(grid, shadows->result, max_f(blur, 1.4f * grid.texel), NULL);
    upload_map(shadows, UNIT_KEY_TINT, shadows->key_tint, grid);
}

static void make_shadow_maps(const shadow_job *job, quality quality)
{
    shadows *shadows = job->shadows;
    make_shadow_map(job, shadows->lights, key_sides[quality], KEY_BLUR * job->size);
    upload_map(shadows, UNIT_KEY_SHADOW, shadows->key_map, shadows->lights[0].grid);
    make_tint_map(job, KEY_BLUR * job->size);
    bind_texture(UNIT_SKY_SHADOW, GL_TEXTURE_2D_ARRAY, shadows->sky_maps);
    for (int i = 1; i < (quality == QUALITY_HIGH ? LIGHT_COUNT : 1 + MEDIUM_SKY_SAMPLES); i++) {
        make_shadow_map(job, &shadows->lights[i], SKY_SIDE, SKY_BLUR * job->size);
        glTexSubImage3D(GL_TEXTURE_2D_ARRAY, 0, 0, 0, i - 1, SKY_SIDE, SKY_SIDE, 1, GL_RGBA, GL_FLOAT, shadows->result);
    }
}

/* Low quality has no use for the key's map, and fills it instead with how thick the jelly is, seen from the camera. */
static void make_thickness_map(const shadow_job *job, const projection *projection, gel_box bounds)
{
    shadows *shadows = job->shadows;
    gel_vec3 centre =
        vec(vec_dot(box_centre(bounds), projection->right), 0, vec_dot(box_centre(bounds), projection->up));
    texel_grid grid =
        texel_grid_over(box_widen((gel_box){centre, centre}, 0.55f * vec_length(box_extent(bounds))), THICKNESS_SIDE);
    height_map *map = &shadows->map;
    height_map_clear(map, grid, (gel_vec3[]){projection->right, projection->forward, projection->up});
    for (uint32_t i = 0; i < job->drawables->count; i++)
        if (drawable_is_jelly(&job->drawables->items[i]))
            height_map_add(map, &job->drawables->items[i].mesh->coarse, i);
    for (int i = 0; i < grid.columns * grid.rows; i++)
        shadows->result[i] = (float4){map->lowest[i] == GEL_NONE ? 0 : map->top[i] - map->bottom[i], 0, 0, 0};
    texel_grid_blur(grid, shadows->result, 0.7f * grid.texel, NULL);
    shadows->lights[0].grid = grid;
    upload_map(shadows, UNIT_KEY_SHADOW, shadows->key_map, grid);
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

void shadows_update(shadows *shadows, const scene_description *scene)
{
    const projection *projection = &scene->projection;
    quality quality = scene->quality;
    shadow_job job = {shadows, &scene->drawables, scene->drawables.body_size};
    shadows->lights[0].direction = rig_to_world(scene->lights.key.direction, projection->right);
    for (int i = 0; i < SKY_SAMPLE_COUNT; i++)
        shadows->lights[1 + i].direction = rig_to_world(scene->lights.sky_samples[i], projection->right);

    gel_box bounds = shadowed_bounds(scene);
    if (scene->environment.has_floor) {
        light_floor(&job, bounds, floor_sides[quality]);
        if (quality == QUALITY_LOW) {
            simplify_floor(shadows);
            trace_outline(shadows);
        }
    } else {
        shadows->floor = (texel_grid){1, 1, 0, 0, 1};
        shadows->result[0] = (float4){1, 1, 1, 1};
    }
    upload_map(shadows, UNIT_FLOOR_LIGHT, shadows->floor_light, shadows->floor);

    /* Even a flat sheet gets some height, which keeps the maps' precision in step with the body's size. */
    shadows->bounds = bounds;
    shadows->bounds.low.y -= 0.05f * job.size;
    shadows->bounds.high.y = max_f(bounds.high.y, bounds.low.y + 0.5f * job.size);
    if (quality > QUALITY_LOW)
        make_shadow_maps(&job, quality);
    else
        make_thickness_map(&job, projection, scene->bounds);
}
