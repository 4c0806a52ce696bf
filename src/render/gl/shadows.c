#include "render/gl/shadows.h"

#include <stdlib.h>

#include "base/vector.h"

/* As the camera sees them: x to its right, and z toward it. The first matches KEY in shaders/common.glsl. Medium
 * quality uses only the first two of the sky's. */
static const gel_vec3 directions[LIGHT_COUNT] = {{-0.69f, 0.723f, 0.03f},
                                                 {0.62f, 0.62f, 0.48f},
                                                 {-0.3f, 0.6f, 0.74f},
                                                 {0.5f, 0.72f, -0.48f},
                                                 {-0.52f, 0.66f, -0.54f}};

/* Texels along the side of each map, by quality. */
static const int floor_sides[QUALITY_COUNT] = {0, 56, 128, 224};
static const int key_sides[QUALITY_COUNT] = {0, 0, 128, 208};
#define SKY_SIDE 80
#define THICKNESS_SIDE 48

/* Lengths are in sizes of a typical body. Nothing higher than SHADOW_REACH shades the floor. */
#define SHADOW_REACH 4.0f
#define KEY_BLUR 0.022f
#define SKY_BLUR 0.04f
#define FAINTEST_SHADE 0.03f
#define KEY_SHARE 0.5f /* of the light on the floor */

typedef struct caster {
    shadows *shadows;
    const items *items;
    float size;
} caster;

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

static void send_map(const shadows *shadows, unit unit, GLuint texture, patch patch)
{
    bind_texture(unit, GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, unit == UNIT_KEY_SHADOW ? GL_RG32F : GL_RGBA32F, patch.columns, patch.rows, 0,
                 GL_RGBA, GL_FLOAT, shadows->result);
}

static const relief *survey(const caster *caster, patch patch, gel_vec3 light, float least_shadow)
{
    relief_start(&caster->shadows->relief, patch,
                 (gel_vec3[]){{1, -light.x / light.y, 0}, {0, 1, 0}, {0, -light.z / light.y, 1}});
    for (uint32_t i = 0; i < caster->items->count; i++) {
        const item *item = &caster->items->all[i];
        if (item->shadow >= least_shadow)
            relief_add(&caster->shadows->relief, &item->surface->proxy, i);
    }
    return &caster->shadows->relief;
}

/* The share of each colour that a thing keeps from the floor, under a stretch of it this thick. Jelly is a lens: its
 * rim is dark, and its middle gathers more of its own colour than would have fallen there. */
static quad blocked_by(const item *item, float thickness)
{
    gel_vec3 tint = item->mean_color;
    quad color = {tint.x, tint.y, tint.z, 0};
    quad passed = color * color * item->look->passing * 0.5f;
    if (item_is_jelly(item)) {
        float depth = min_f(thickness / item->size * 1.8f, 1);
        passed = color * color * (1.0f + 0.95f * depth * depth * depth) - 0.15f - 0.35f * depth;
        /* A pale jelly would otherwise cast no shadow at all. */
        passed *= 1 - 0.75f * min_f(tint.x, min_f(tint.y, tint.z));
    }
    return (1 - passed) * item->shadow;
}

static float fading(float height, float reach)
{
    float left = clamp(1 - height / reach, 0, 1);
    return left * left;
}

/* The key's shadow is as blurred as what casts it is high. */
static void cast_key(const caster *caster, patch patch)
{
    shadows *shadows = caster->shadows;
    const relief *relief = survey(caster, patch, shadows->lights[0].toward, 0);
    quad *blocked = shadows->result;
    quad *heights = shadows->first;
    int count = patch.columns * patch.rows;
    for (int i = 0; i < count; i++) {
        blocked[i] = heights[i] = (quad){0, 0, 0, 0};
        if (relief->top[i] <= 0)
            continue;
        float height = max_f(relief->bottom[i], 0);
        blocked[i] = blocked_by(&caster->items->all[relief->lowest[i]], relief->top[i] - height) *
                     fading(height, SHADOW_REACH * caster->size);
        heights[i] = (quad){0.8f * height + 0.2f * min_f(relief->top[i], height + caster->size), 1, 0, 0};
    }
    patch_blur(patch, heights, 0.06f * caster->size, NULL);
    for (int i = 0; i < count; i++)
        heights[i][0] = min_f(0.085f * heights[i][0] / (heights[i][1] + 1e-6f), 0.1f * caster->size);
    patch_blur(patch, blocked, max_f(0.006f * caster->size, 0.9f * patch.texel), heights);
}

/* What hangs low keeps the sky from the floor: tightly where it touches, and faintly far around. */
static void cast_sky(const caster *caster, patch patch)
{
    const relief *relief = survey(caster, patch, vec(0, 1, 0), 0);
    quad *near = caster->shadows->first;
    quad *far = caster->shadows->second;
    for (int i = 0; i < patch.columns * patch.rows; i++) {
        near[i] = far[i] = (quad){0, 0, 0, 0};
        if (relief->top[i] < 0)
            continue;
        const item *item = &caster->items->all[relief->lowest[i]];
        quad blocked = blocked_by(item, 0.08f * item->size);
        near[i] = blocked * fading(relief->bottom[i], 0.14f * caster->size);
        far[i] = blocked * fading(relief->bottom[i], 1.3f * caster->size);
    }
    patch_blur(patch, near, max_f(0.02f * caster->size, 0.9f * patch.texel), NULL);
    patch_blur(patch, far, 0.12f * caster->size, NULL);
}

/* Rises from 0 at the patch's outer texels, so that whatever lies beyond them is unshaded. */
static float inset(int index, int count)
{
    float share = min_f((float)(index < count - 1 - index ? index : count - 1 - index) / (0.09f * (float)count), 1);
    return share * share * (3 - 2 * share);
}

static void light_floor(const caster *caster, gel_box bounds, int side)
{
    shadows *shadows = caster->shadows;
    bounds.high.y = clamp(bounds.high.y, 0, max_f(SHADOW_REACH * caster->size, box_extent(bounds).y));
    bounds.low.y = 0;
    gel_box area = relief_shade_of(bounds, shadows->lights[0].toward);
    patch patch = shadows->floor = patch_over(box_widen(area, 0.2f * caster->size + 0.05f * box_longest(area)), side);
    cast_key(caster, patch);
    cast_sky(caster, patch);
    for (int row = 0, i = 0; row < patch.rows; row++) {
        for (int column = 0; column < patch.columns; column++, i++) {
            quad light = (1 - KEY_SHARE * shadows->result[i]) * (1 - 0.62f * shadows->first[i]) *
                         (1 - 0.45f * shadows->second[i]);
            shadows->result[i] = 1 - (1 - light) * inset(row, patch.rows) * inset(column, patch.columns);
        }
    }
}

/* Low quality works in display colours, and drops the faintest shade so as to have less of the floor to draw. */
static void simplify_floor(shadows *shadows)
{
    for (int i = 0; i < shadows->floor.columns * shadows->floor.rows; i++) {
        quad light = shadows->result[i];
        quad shade = 1 - (quad){sqrtf(light[0]), sqrtf(light[1]), sqrtf(light[2]), 1};
        float depth = max_f(fabsf(shade[0]), max_f(fabsf(shade[1]), fabsf(shade[2])));
        shadows->result[i] = 1 - shade * (depth > FAINTEST_SHADE ? 1 - FAINTEST_SHADE / depth : 0);
    }
}

static void trace_outline(shadows *shadows)
{
    patch patch = shadows->floor;
    shadows->outline_count = 0;
    for (int middle = 0; middle < patch.rows + OUTLINE_BAND; middle += OUTLINE_BAND) {
        int first = patch.columns;
        int last = -1;
        int row = middle > OUTLINE_BAND ? middle - OUTLINE_BAND : 0;
        for (; row < middle + OUTLINE_BAND && row < patch.rows; row++) {
            for (int column = 0; column < patch.columns; column++) {
                quad light = shadows->result[row * patch.columns + column];
                bool shaded = light[0] != 1 || light[1] != 1 || light[2] != 1;
                first = shaded && column < first ? column : first;
                last = shaded && column > last ? column : last;
            }
        }
        for (int end = 0; end < 2 && last >= 0; end++)
            shadows->outline[shadows->outline_count++] =
                vec(patch.x + patch.texel * (end ? (float)last + 1.5f : (float)first - 0.5f), 0,
                    patch.z + patch.texel * (float)middle);
    }
}

static void map_light(const caster *caster, light *light, int side, float blur)
{
    shadows *shadows = caster->shadows;
    light->patch = patch_over(box_widen(relief_shade_of(shadows->shaded, light->toward), 3 * blur), side);
    if (light != shadows->lights)
        light->patch.columns = light->patch.rows = side;
    const relief *relief = survey(caster, light->patch, light->toward, 1);
    float scale = 1 / box_extent(shadows->shaded).y;
    for (int i = 0; i < light->patch.columns * light->patch.rows; i++) {
        float height = max_f(relief->top[i] - shadows->shaded.low.y, 0) * scale;
        shadows->result[i] = (quad){height, height * height, 0, 0};
    }
    patch_blur(light->patch, shadows->result, max_f(blur, 1.4f * light->patch.texel), NULL);
}

/* The key's light that gets through jelly to whatever lies in its shadow. Needs the key's relief. */
static void map_tint(const caster *caster, float blur)
{
    shadows *shadows = caster->shadows;
    patch patch = shadows->relief.patch;
    for (int i = 0; i < patch.columns * patch.rows; i++) {
        const item *item =
            shadows->relief.highest[i] == GEL_NONE ? NULL : &caster->items->all[shadows->relief.highest[i]];
        shadows->result[i] = item && item_is_jelly(item) ? 1 - blocked_by(item, 0.3f * item->size) : (quad){0, 0, 0, 0};
    }
    patch_blur(patch, shadows->result, max_f(blur, 1.4f * patch.texel), NULL);
    send_map(shadows, UNIT_KEY_TINT, shadows->key_tint, patch);
}

static void map_lights(const caster *caster, quality quality)
{
    shadows *shadows = caster->shadows;
    map_light(caster, shadows->lights, key_sides[quality], KEY_BLUR * caster->size);
    send_map(shadows, UNIT_KEY_SHADOW, shadows->key_map, shadows->lights[0].patch);
    map_tint(caster, KEY_BLUR * caster->size);
    bind_texture(UNIT_SKY_SHADOW, GL_TEXTURE_2D_ARRAY, shadows->sky_maps);
    for (int i = 1; i < (quality == QUALITY_HIGH ? LIGHT_COUNT : 3); i++) {
        map_light(caster, &shadows->lights[i], SKY_SIDE, SKY_BLUR * caster->size);
        glTexSubImage3D(GL_TEXTURE_2D_ARRAY, 0, 0, 0, i - 1, SKY_SIDE, SKY_SIDE, 1, GL_RGBA, GL_FLOAT, shadows->result);
    }
}

/* Low quality has no use for the key's map, and fills it instead with how thick the jelly is, seen from the camera. */
static void map_thickness(const caster *caster, const lens *lens, gel_box bounds)
{
    shadows *shadows = caster->shadows;
    gel_vec3 centre = vec(vec_dot(box_centre(bounds), lens->right), 0, vec_dot(box_centre(bounds), lens->up));
    patch patch =
        patch_over(box_widen((gel_box){centre, centre}, 0.55f * vec_length(box_extent(bounds))), THICKNESS_SIDE);
    relief *relief = &shadows->relief;
    relief_start(relief, patch, (gel_vec3[]){lens->right, lens->forward, lens->up});
    for (uint32_t i = 0; i < caster->items->count; i++)
        if (item_is_jelly(&caster->items->all[i]))
            relief_add(relief, &caster->items->all[i].surface->proxy, i);
    for (int i = 0; i < patch.columns * patch.rows; i++)
        shadows->result[i] = (quad){relief->lowest[i] == GEL_NONE ? 0 : relief->top[i] - relief->bottom[i], 0, 0, 0};
    patch_blur(patch, shadows->result, 0.7f * patch.texel, NULL);
    shadows->lights[0].patch = patch;
    send_map(shadows, UNIT_KEY_SHADOW, shadows->key_map, patch);
}

void shadows_update(shadows *shadows, const items *items, const scene *scene, const lens *lens, quality quality)
{
    caster caster = {shadows, items, items->typical_size};
    gel_vec3 back = vec_cross(lens->right, vec(0, 1, 0));
    for (int i = 0; i < LIGHT_COUNT; i++)
        shadows->lights[i].toward = vec_add_scaled(
            vec_add_scaled(vec(0, directions[i].y, 0), lens->right, directions[i].x), back, directions[i].z);

    gel_box bounds = scene_bounds(scene);
    if (scene->floor) {
        light_floor(&caster, bounds, floor_sides[quality]);
        if (quality == QUALITY_LOW) {
            simplify_floor(shadows);
            trace_outline(shadows);
        }
    } else {
        shadows->floor = (patch){1, 1, 0, 0, 1};
        shadows->result[0] = (quad){1, 1, 1, 1};
    }
    send_map(shadows, UNIT_FLOOR_LIGHT, shadows->floor_light, shadows->floor);

    /* Even a flat sheet gets some height, which keeps the maps' precision in step with the body's size. */
    shadows->shaded = bounds;
    shadows->shaded.low.y -= 0.05f * caster.size;
    shadows->shaded.high.y = max_f(bounds.high.y, bounds.low.y + 0.5f * caster.size);
    if (quality > QUALITY_LOW)
        map_lights(&caster, quality);
    else
        map_thickness(&caster, lens, bounds);
}
