#include "render/gl/cpu_shadows.h"

#include <stdlib.h>

#include "base/vector.h"
#include "render/gl/bindings.h"
#include "render/shadows/height_map.h"

/* For low quality: texels along the map of thickness, the faintest shade that is drawn, and the rows of texels to each
 * step of the outline. */
#define THICKNESS_SIDE 48
#define MIN_SHADE 0.03f
#define OUTLINE_BAND 3

struct cpu_shadows {
    GLuint floor_light, key_map, key_tint, sky_maps;
    gel_vec3 outline[2 * (MAX_SHADOW_SIDE / OUTLINE_BAND + 2)];
    uint32_t outline_count;

    /* Scratch. */
    height_map map;
    float4 result[HEIGHT_MAP_TEXELS], first[HEIGHT_MAP_TEXELS], second[HEIGHT_MAP_TEXELS];
};

typedef struct shadow_job {
    cpu_shadows *shadows;
    const drawable_list *drawables;
    const shadow_plan *plan;
} shadow_job;

cpu_shadows *cpu_shadows_create(void)
{
    cpu_shadows *shadows = calloc(1, sizeof *shadows);
    if (!shadows)
        return NULL;
    shadows->floor_light = new_texture(UNIT_FLOOR_LIGHT, GL_TEXTURE_2D);
    shadows->key_map = new_texture(UNIT_KEY_SHADOW, GL_TEXTURE_2D);
    shadows->key_tint = new_texture(UNIT_KEY_TINT, GL_TEXTURE_2D);
    shadows->sky_maps = new_texture(UNIT_SKY_SHADOW, GL_TEXTURE_2D_ARRAY);
    glTexImage3D(GL_TEXTURE_2D_ARRAY, 0, GL_RG32F, SKY_SIDE, SKY_SIDE, SKY_SAMPLE_COUNT, 0, GL_RGBA, GL_FLOAT, NULL);
    return shadows;
}

void cpu_shadows_destroy(cpu_shadows *shadows)
{
    if (!shadows)
        return;
    glDeleteTextures(4, (GLuint[]){shadows->floor_light, shadows->key_tint, shadows->key_map, shadows->sky_maps});
    free(shadows);
}

static void upload_map(const cpu_shadows *shadows, texture_unit unit, GLuint texture, texel_grid grid)
{
    bind_texture(unit, GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, unit == UNIT_KEY_SHADOW ? GL_RG32F : GL_RGBA32F, grid.columns, grid.rows, 0, GL_RGBA,
                 GL_FLOAT, shadows->result);
}

/* The floor takes every shadow, and needs both sides of its caster. Bodies take only full ones, and need just the top.
 */
static const height_map *rasterise(const shadow_job *job, texel_grid grid, gel_vec3 light, bool for_floor)
{
    height_map_clear(&job->shadows->map, grid,
                     (gel_vec3[]){{1, -light.x / light.y, 0}, {0, 1, 0}, {0, -light.z / light.y, 1}});
    for (uint32_t i = 0; i < job->drawables->count; i++) {
        const drawable *drawable = &job->drawables->items[i];
        bool upper_only = !for_floor && drawable->batch_count && drawable->batches->cull_back_faces;
        if (for_floor || drawable->shadow_strength >= 1)
            height_map_add(&job->shadows->map, &drawable->mesh->coarse, i, upper_only);
    }
    return &job->shadows->map;
}

static float4 blocked_by(const shadow_caster *caster, float depth)
{
    return caster->constant + depth * (caster->linear + depth * depth * caster->cubic);
}

static float falloff(float height, float reach)
{
    float left = clamp(1 - height / reach, 0, 1);
    return left * left;
}

/* The key light's shadow, into `result`. The penumbra widens with the height of the caster. */
static void cast_key_shadow(const shadow_job *job)
{
    const shadow_plan *plan = job->plan;
    texel_grid grid = plan->floor;
    const height_map *map = rasterise(job, grid, plan->lights[0].direction, true);
    float4 *blocked = job->shadows->result;
    float4 *heights = job->shadows->first;
    int count = grid.columns * grid.rows;
    for (int i = 0; i < count; i++) {
        blocked[i] = heights[i] = (float4){0, 0, 0, 0};
        if (map->top[i] <= 0)
            continue;
        const shadow_caster *lowest = &plan->casters[map->lowest[i]], *highest = &plan->casters[map->highest[i]];
        float height = max_f(map->bottom[i], 0);
        blocked[i] = blocked_by(lowest, min_f((map->top[i] - height) * lowest->depth_per_metre, 1)) *
                     falloff(height, KEY_REACH * plan->size);
        /* Jelly can focus no light that an opaque thing above it has stopped. */
        if (highest != lowest && highest->solid > 0) {
            float4 above = highest->constant * falloff(map->top[i], KEY_REACH * plan->size);
            for (int c = 0; c < 3; c++)
                blocked[i][c] = max_f(blocked[i][c], above[c]);
        }
        heights[i] = (float4){height + PENUMBRA_RISE * min_f(map->top[i] - height, plan->size), 1, 0, 0};
    }
    texel_grid_blur(grid, heights, plan->height_blur, NULL);
    for (int i = 0; i < count; i++)
        heights[i][0] =
            min_f(PENUMBRA_SLOPE * heights[i][0] / (heights[i][1] + 1e-6f), MAX_PENUMBRA * plan->size) / grid.texel;
    texel_grid_blur(grid, blocked, plan->key_blur, heights);
}

/* Ambient occlusion on the floor: the contact shadow into `first`, and the wide one into `second`. */
static void cast_ambient_shadow(const shadow_job *job)
{
    const shadow_plan *plan = job->plan;
    const height_map *map = rasterise(job, plan->floor, vec(0, 1, 0), true);
    float4 *near = job->shadows->first;
    float4 *far = job->shadows->second;
    for (int i = 0; i < plan->floor.columns * plan->floor.rows; i++) {
        near[i] = far[i] = (float4){0, 0, 0, 0};
        if (map->top[i] < 0)
            continue;
        float4 blocked = blocked_by(&plan->casters[map->lowest[i]], AMBIENT_DEPTH);
        near[i] = blocked * falloff(map->bottom[i], CONTACT_REACH * plan->size);
        far[i] = blocked * falloff(map->bottom[i], AMBIENT_REACH * plan->size);
    }
    texel_grid_blur(plan->floor, near, plan->contact_blur, NULL);
    texel_grid_blur(plan->floor, far, plan->ambient_blur, NULL);
}

/* Rises from 0 at the grid's outer texels, so that whatever lies beyond them is unshaded. */
static float edge_fade(int index, int count)
{
    float fraction =
        min_f((float)(index < count - 1 - index ? index : count - 1 - index) / (FLOOR_MAP_FADE * (float)count), 1);
    return fraction * fraction * (3 - 2 * fraction);
}

static void light_floor(const shadow_job *job)
{
    cpu_shadows *shadows = job->shadows;
    texel_grid grid = job->plan->floor;
    cast_key_shadow(job);
    cast_ambient_shadow(job);
    for (int row = 0, i = 0; row < grid.rows; row++) {
        for (int column = 0; column < grid.columns; column++, i++) {
            float4 light = (1 - KEY_FRACTION * shadows->result[i]) * (1 - CONTACT_FRACTION * shadows->first[i]) *
                           (1 - AMBIENT_FRACTION * shadows->second[i]);
            shadows->result[i] = 1 - (1 - light) * edge_fade(row, grid.rows) * edge_fade(column, grid.columns);
        }
    }
}

/* Low quality works in display colours, and drops the faintest shade so as to have less of the floor to draw. */
static void simplify_floor(cpu_shadows *shadows, texel_grid grid)
{
    for (int i = 0; i < grid.columns * grid.rows; i++) {
        float4 light = shadows->result[i];
        float4 shade = 1 - (float4){sqrtf(light[0]), sqrtf(light[1]), sqrtf(light[2]), 1};
        float depth = max_f(fabsf(shade[0]), max_f(fabsf(shade[1]), fabsf(shade[2])));
        shadows->result[i] = 1 - shade * (depth > MIN_SHADE ? 1 - MIN_SHADE / depth : 0);
    }
}

/* Bounds the shaded texels of each band of rows, as a triangle strip. */
static void trace_outline(cpu_shadows *shadows, texel_grid grid)
{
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
static void make_shadow_map(const shadow_job *job, const shadow_light *light)
{
    const height_map *map = rasterise(job, light->grid, light->direction, false);
    float scale = 1 / box_extent(job->plan->bounds).y;
    for (int i = 0; i < light->grid.columns * light->grid.rows; i++) {
        float height = max_f(map->top[i] - job->plan->bounds.low.y, 0) * scale;
        job->shadows->result[i] = (float4){height, height * height, 0, 0};
    }
    texel_grid_blur(light->grid, job->shadows->result, light->blur, NULL);
}

/* The key's light that gets through jelly to whatever lies in its shadow. Needs the key's height map. */
static void make_tint_map(const shadow_job *job, const shadow_light *key)
{
    cpu_shadows *shadows = job->shadows;
    for (int i = 0; i < key->grid.columns * key->grid.rows; i++) {
        const shadow_caster *caster =
            shadows->map.highest[i] == GEL_NONE ? NULL : &job->plan->casters[shadows->map.highest[i]];
        shadows->result[i] = caster ? (1 - blocked_by(caster, TINT_DEPTH)) * caster->jelly : (float4){0, 0, 0, 0};
    }
    texel_grid_blur(key->grid, shadows->result, key->blur, NULL);
}

static void make_shadow_maps(const shadow_job *job)
{
    cpu_shadows *shadows = job->shadows;
    const shadow_light *lights = job->plan->lights;
    if (job->plan->needs_key) {
        make_shadow_map(job, lights);
        upload_map(shadows, UNIT_KEY_SHADOW, shadows->key_map, lights->grid);
    }
    if (job->plan->needs_tint) {
        make_tint_map(job, lights);
        upload_map(shadows, UNIT_KEY_TINT, shadows->key_tint, lights->grid);
    }
    bind_texture(UNIT_SKY_SHADOW, GL_TEXTURE_2D_ARRAY, shadows->sky_maps);
    for (int i = 1; i < job->plan->light_count; i++) {
        make_shadow_map(job, &lights[i]);
        glTexSubImage3D(GL_TEXTURE_2D_ARRAY, 0, 0, 0, i - 1, SKY_SIDE, SKY_SIDE, 1, GL_RGBA, GL_FLOAT, shadows->result);
    }
}

static texel_grid make_thickness_map(const shadow_job *job, const projection *projection, gel_box bounds)
{
    cpu_shadows *shadows = job->shadows;
    gel_vec3 centre =
        vec(vec_dot(box_centre(bounds), projection->right), 0, vec_dot(box_centre(bounds), projection->up));
    texel_grid grid =
        texel_grid_over(box_widen((gel_box){centre, centre}, 0.55f * vec_length(box_extent(bounds))), THICKNESS_SIDE);
    height_map *map = &shadows->map;
    height_map_clear(map, grid, (gel_vec3[]){projection->right, projection->forward, projection->up});
    for (uint32_t i = 0; i < job->drawables->count; i++)
        if (drawable_is_jelly(&job->drawables->items[i]))
            height_map_add(map, &job->drawables->items[i].mesh->coarse, i, false);
    for (int i = 0; i < grid.columns * grid.rows; i++)
        shadows->result[i] = (float4){map->lowest[i] == GEL_NONE ? 0 : map->top[i] - map->bottom[i], 0, 0, 0};
    texel_grid_blur(grid, shadows->result, 0.7f, NULL);
    upload_map(shadows, UNIT_KEY_SHADOW, shadows->key_map, grid);
    return grid;
}

void cpu_shadows_update(cpu_shadows *shadows, const scene_description *scene, shadow_plan *plan)
{
    shadow_job job = {shadows, &scene->drawables, plan};
    bool low = scene->quality == QUALITY_LOW;
    shadows->result[0] = (float4){1, 1, 1, 1};
    if (plan->has_floor)
        light_floor(&job);
    if (low) {
        simplify_floor(shadows, plan->floor);
        trace_outline(shadows, plan->floor);
    }
    upload_map(shadows, UNIT_FLOOR_LIGHT, shadows->floor_light, plan->floor);
    if (low)
        plan->lights[0].grid = make_thickness_map(&job, &scene->projection, scene->bounds);
    else
        make_shadow_maps(&job);
}

const gel_vec3 *cpu_shadows_outline(const cpu_shadows *shadows, uint32_t *count)
{
    *count = shadows->outline_count;
    return shadows->outline;
}
