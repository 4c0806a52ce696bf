#include "render/gl/card_shadows.h"

#include "base/vector.h"
#include "util/text.h"

/* The tiles of the height maps, and the steps, are numbered as in shaders/shadows.glsl. */
enum {
    TILE_KEY_TOP,
    TILE_KEY_BOTTOM,
    TILE_FLOOR_TOP,
    TILE_FLOOR_BOTTOM,
    TILE_LIGHTS,
    TILE_COUNT = TILE_LIGHTS + LIGHT_COUNT
};
#define TILES_ACROSS 3
_Static_assert(TILE_COUNT == TILES_ACROSS * TILES_ACROSS, "shaders/heights.glsl has nine tiles");

typedef enum step {
    STEP_KEY_SHADE,
    STEP_CASTER_HEIGHT,
    STEP_AMBIENT_SHADE,
    STEP_FLOOR_LIGHT,
    STEP_MOMENTS,
    STEP_TINT,
    STEP_BLUR_ROWS,
    STEP_BLUR_COLUMNS
} step;

typedef struct shadow_job {
    card_shadows *shadows;
    const pass *pass;
    const shadow_plan *plan;
    texel_grid grid; /* of the map that is being made */
} shadow_job;

void card_shadows_destroy(card_shadows *shadows)
{
    for (size_t i = 0; i < COUNT_OF(shadows->scratch); i++)
        target_destroy(&shadows->scratch[i]);
    target_destroy(&shadows->heights);
    target_destroy(&shadows->floor_light);
    target_destroy(&shadows->key_map);
    target_destroy(&shadows->key_tint);
    glDeleteTextures(2, (GLuint[]){shadows->sky_maps, shadows->casters});
}

static bool make_square(target *target, target_kind kind, int side, gel_error *error)
{
    return target_matches(target, kind, side, side) || target_bind(target, kind, side, side, error);
}

static bool make_targets(card_shadows *shadows, const pass *pass, const shadow_plan *plan)
{
    if (!shadows->casters) {
        shadows->casters = new_texture(UNIT_CASTERS, GL_TEXTURE_2D);
        shadows->sky_maps = new_texture(UNIT_SKY_SHADOW, GL_TEXTURE_2D_ARRAY);
        glTexImage3D(GL_TEXTURE_2D_ARRAY, 0, GL_RG32F, SKY_SIDE, SKY_SIDE, SKY_SAMPLE_COUNT, 0, GL_RG, GL_FLOAT, NULL);
    }
    for (size_t i = 0; i < COUNT_OF(shadows->scratch); i++)
        if (!make_square(&shadows->scratch[i], TARGET_FLOAT, MAX_SHADOW_SIDE, pass->error))
            return false;
    return make_square(&shadows->heights, TARGET_HEIGHTS, TILES_ACROSS * MAX_SHADOW_SIDE, pass->error) &&
           make_square(&shadows->floor_light, TARGET_FLOAT, shadow_floor_side(pass->scene->quality), pass->error) &&
           make_square(&shadows->key_map, TARGET_FLOAT, plan->lights[0].grid.columns, pass->error) &&
           make_square(&shadows->key_tint, TARGET_FLOAT, plan->lights[0].grid.columns, pass->error);
}

/* As the `tiles` of shaders/heights.glsl. */
static void describe_tile(float4 tile[2], texel_grid grid, gel_vec3 light, float side)
{
    tile[0] = (float4){light.x / light.y, light.z / light.y, grid.x, grid.z};
    tile[1] = (float4){1 / grid.texel, (float)grid.columns, (float)grid.rows, side};
}

static void set_tiles(const pass *pass, const shadow_plan *plan)
{
    float4 tiles[TILE_COUNT][2] = {0};
    for (int bottom = 0; bottom < 2 && plan->has_floor; bottom++) {
        describe_tile(tiles[TILE_KEY_TOP + bottom], plan->floor, plan->lights[0].direction, bottom ? 1 : -1);
        describe_tile(tiles[TILE_FLOOR_TOP + bottom], plan->floor, vec(0, 1, 0), bottom ? 1 : -1);
    }
    for (int i = !plan->needs_key; i < plan->light_count; i++)
        describe_tile(tiles[TILE_LIGHTS + i], plan->lights[i].grid, plan->lights[i].direction, -1);
    programs_set_array(pass->programs, UNIFORM_TILES, (const float *)tiles, 2 * TILE_COUNT);
}

/* One instanced draw for each drawable. Faint shadows fall only on the floor. */
static bool draw_heights(card_shadows *shadows, const pass *pass, const shadow_plan *plan)
{
    const drawable_list *drawables = &pass->scene->drawables;
    gel_box all = plan->bounds;
    for (uint32_t i = 0; i < drawables->count; i++)
        all = box_union(all, drawables->items[i].bounds);
    glBindFramebuffer(GL_FRAMEBUFFER, shadows->heights.framebuffer);
    glViewport(0, 0, shadows->heights.width, shadows->heights.height);
    glClearColor(0, 0, 0, 0);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    if (!pass_use(pass, SHADER_HEIGHTS, 0))
        return false;
    set_tiles(pass, plan);
    for (GLenum side = 0; side < 4; side++)
        glEnable(GL_CLIP_DISTANCE0 + side);
    bool bound = true;
    for (uint32_t i = 0; bound && i < drawables->count; i++) {
        programs_set(pass->programs, UNIFORM_CASTER, vec((float)i + 1, box_centre(all).y, 1 / box_extent(all).y), 0);
        bound =
            pass_draw_coarse(pass, i, plan->casters[i].strength < 1 ? TILE_LIGHTS : TILE_LIGHTS + plan->light_count);
    }
    for (GLenum side = 0; side < 4; side++)
        glDisable(GL_CLIP_DISTANCE0 + side);
    return bound;
}

/* `inputs` may have gaps. What `a` and `b` mean depends on the step. */
static void draw_step(const shadow_job *job, step step, float a, float b, const target *const inputs[3],
                      const target *output)
{
    for (texture_unit i = 0; i < 3; i++)
        bind_texture(UNIT_FIRST_INPUT + i, GL_TEXTURE_2D, inputs && inputs[i] ? inputs[i]->color : 0);
    glBindFramebuffer(GL_FRAMEBUFFER, output->framebuffer);
    glViewport(0, 0, job->grid.columns, job->grid.rows);
    programs_set(job->pass->programs, UNIFORM_STEP, vec((float)step, a, b), 0);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

static void begin_map(shadow_job *job, texel_grid grid)
{
    job->grid = grid;
    programs_set(job->pass->programs, UNIFORM_MAP, vec((float)grid.columns, (float)grid.rows, grid.texel),
                 job->plan->size);
}

/* The width is in texels. With `heights`, a penumbra is added to it. */
static void blur(const shadow_job *job, const target *from, float width, const target *heights, const target *to)
{
    const target *between = &job->shadows->scratch[3];
    draw_step(job, STEP_BLUR_ROWS, width, heights != NULL, (const target *[3]){from, heights}, between);
    draw_step(job, STEP_BLUR_COLUMNS, width, heights != NULL, (const target *[3]){between, heights}, to);
}

static void light_floor(shadow_job *job)
{
    const shadow_plan *plan = job->plan;
    const target *key = &job->shadows->scratch[0], *contact = key + 1, *ambient = key + 2, *heights = contact;
    glBindFramebuffer(GL_FRAMEBUFFER, job->shadows->floor_light.framebuffer);
    glClearBufferfv(GL_COLOR, 0, (GLfloat[]){1, 1, 1, 1});
    if (!plan->has_floor)
        return;
    begin_map(job, plan->floor);
    draw_step(job, STEP_CASTER_HEIGHT, 0, 0, NULL, heights);
    blur(job, heights, plan->height_blur, NULL, heights);
    draw_step(job, STEP_KEY_SHADE, 0, 0, NULL, key);
    blur(job, key, plan->key_blur, heights, key);
    draw_step(job, STEP_AMBIENT_SHADE, CONTACT_REACH, 0, NULL, contact);
    blur(job, contact, plan->contact_blur, NULL, contact);
    draw_step(job, STEP_AMBIENT_SHADE, AMBIENT_REACH, 0, NULL, ambient);
    blur(job, ambient, plan->ambient_blur, NULL, ambient);
    draw_step(job, STEP_FLOOR_LIGHT, 0, 0, (const target *[3]){key, contact, ambient}, &job->shadows->floor_light);
}

static void make_shadow_map(shadow_job *job, int light, const target *output)
{
    const shadow_plan *plan = job->plan;
    begin_map(job, plan->lights[light].grid);
    programs_set(job->pass->programs, UNIFORM_CASTER,
                 vec((float)(TILE_LIGHTS + light), plan->bounds.low.y, 1 / box_extent(plan->bounds).y), 0);
    draw_step(job, STEP_MOMENTS, 0, 0, NULL, job->shadows->scratch);
    blur(job, job->shadows->scratch, plan->lights[light].blur, NULL, output);
}

static void make_shadow_maps(shadow_job *job)
{
    card_shadows *shadows = job->shadows;
    if (job->plan->needs_key)
        make_shadow_map(job, 0, &shadows->key_map);
    if (job->plan->needs_tint) {
        draw_step(job, STEP_TINT, 0, 0, NULL, shadows->scratch);
        blur(job, shadows->scratch, job->plan->lights[0].blur, NULL, &shadows->key_tint);
    }
    for (int i = 1; i < job->plan->light_count; i++) {
        make_shadow_map(job, i, shadows->scratch);
        bind_texture(UNIT_SKY_SHADOW, GL_TEXTURE_2D_ARRAY, shadows->sky_maps);
        glCopyTexSubImage3D(GL_TEXTURE_2D_ARRAY, 0, 0, 0, i - 1, 0, 0, SKY_SIDE, SKY_SIDE);
    }
}

bool card_shadows_draw(card_shadows *shadows, const pass *pass, shadow_plan *plan)
{
    glDisable(GL_BLEND);
    bool drawn =
        make_targets(shadows, pass, plan) && draw_heights(shadows, pass, plan) && pass_use(pass, SHADER_SHADOWS, 0);
    if (drawn) {
        _Static_assert(sizeof(shadow_caster) == 4 * sizeof(float4), "a caster is a row of four texels");
        bind_texture(UNIT_CASTERS, GL_TEXTURE_2D, shadows->casters);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32F, 4, (GLsizei)pass->scene->drawables.count + 1, 0, GL_RGBA, GL_FLOAT,
                     plan->casters);
        bind_texture(UNIT_HEIGHTS, GL_TEXTURE_2D, shadows->heights.color);
        pass_bind_no_vertices(pass);
        shadow_job job = {shadows, pass, plan, {0}};
        light_floor(&job);
        make_shadow_maps(&job);
        bind_texture(UNIT_FLOOR_LIGHT, GL_TEXTURE_2D, shadows->floor_light.color);
        bind_texture(UNIT_KEY_SHADOW, GL_TEXTURE_2D, shadows->key_map.color);
        bind_texture(UNIT_KEY_TINT, GL_TEXTURE_2D, shadows->key_tint.color);
        plan->floor.columns = plan->floor.rows = shadows->floor_light.width;
    }
    glEnable(GL_BLEND);
    return drawn;
}
