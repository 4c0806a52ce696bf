/* The setting: what every shader knows of the camera and the lights, and the backdrop and floor. */
#include <cglm/cglm.h>

#include "base/vector.h"
#include "render/gl/pass.h"

/* Vertices in shaders/grid.glsl: 13 lines each way, of 2 pieces. */
#define GRID_VERTICES (2 * 13 * 2 * 2)

/* Matches frame_block in shaders/common.glsl, which describes the fields. */
typedef struct frame_block {
    mat4 to_clip;
    quad eye, right, up, forward, target, pixel, rig, backdrop, pool, grid, floor_map, heights;
    quad lights[LIGHT_COUNT], maps[LIGHT_COUNT];
} frame_block;

/* In sRGB. */
typedef struct palette {
    gel_vec3 backdrop, pool, grid;
} palette;

static quad with(gel_vec3 xyz, float w)
{
    return (quad){xyz.x, xyz.y, xyz.z, w};
}

bool studio_is_dark(const pass *pass)
{
    const view_settings *view = pass->picture->view;
    return view->backdrop == BACKDROP_COLOR && vec_dot(view->background, vec(0.3f, 0.6f, 0.1f)) < 0.4f;
}

static palette palette_of(const pass *pass)
{
    const view_settings *view = pass->picture->view;
    palette palette = {{0.835f, 0.845f, 0.875f}, {0.965f, 0.955f, 0.94f}, {0, 0, 0}};
    if (view->backdrop == BACKDROP_COLOR)
        palette = (struct palette){view->background, vec_mix(view->background, vec_all(1), 0.14f), {0, 0, 0}};
    else if (pass->quality == QUALITY_LOW)
        palette.backdrop = vec(0.935f, 0.935f, 0.945f);
    if (pass->quality == QUALITY_LOW)
        palette.pool = palette.backdrop;
    palette.grid = studio_is_dark(pass) ? vec_mix(palette.pool, vec_all(1), 0.12f) : vec_scale(palette.pool, 0.89f);
    return palette;
}

/* The inverse of to_display in shaders/common.glsl. */
static gel_vec3 to_linear(const pass *pass, gel_vec3 color)
{
    return pass->quality == QUALITY_LOW ? color : srgb_to_linear(color);
}

static quad map_of(patch patch)
{
    float across = 1 / (patch.texel * (float)patch.columns);
    float down = 1 / (patch.texel * (float)patch.rows);
    return (quad){-patch.x * across, -patch.z * down, across, down};
}

static void set_projection(const pass *pass, mat4 to_clip)
{
    const lens *lens = &pass->lens;
    float distance = vec_distance(lens->eye, lens->target);
    float farthest = distance + 8 * lens->radius;
    for (uint32_t i = 0; i < pass->items->count; i++) {
        gel_box bounds = pass->items->all[i].bounds;
        farthest = max_f(farthest, vec_distance(lens->eye, box_centre(bounds)) + box_longest(bounds));
    }
    mat4 view;
    mat4 projection;
    glm_look(GLM_VEC3_ZERO, (vec3){lens->forward.x, lens->forward.y, lens->forward.z},
             (vec3){lens->up.x, lens->up.y, lens->up.z}, view);
    glm_perspective(2 * atanf(lens->slope[1]), lens->slope[0] / lens->slope[1], 0.03f * distance, farthest, projection);
    glm_mat4_mul(projection, view, to_clip);
}

void studio_set(const pass *pass, GLuint block)
{
    const shadows *shadows = pass->shadows;
    const lens *lens = &pass->lens;
    palette palette = palette_of(pass);
    float size = pass->items->typical_size;
    float height = box_extent(shadows->shaded).y;
    frame_block frame = {
        .eye = with(lens->eye, vec_distance(lens->eye, lens->target)),
        .right = with(vec_scale(lens->right, lens->slope[0]), 0),
        .up = with(vec_scale(lens->up, lens->slope[1]), 0),
        .forward = with(lens->forward, 0),
        .target = with(lens->target, lens->radius),
        .pixel = {1 / (float)lens->width, 1 / (float)lens->height, 0, 0},
        .rig = {lens->right.x, -lens->right.z, size, 0},
        .backdrop = with(to_linear(pass, palette.backdrop), !pass->transparent),
        .pool = with(to_linear(pass, palette.pool), pass->picture->scene->floor),
        /* Squares are 25 cm for a body of about a metre, and go by fours from there. */
        .grid = with(to_linear(pass, palette.grid), 4 / powf(4, roundf(log2f(size) / 2 + 0.1f))),
        .floor_map = map_of(shadows->floor),
        .heights = {-shadows->shaded.low.y / height, 1 / height, 0, 0},
    };
    set_projection(pass, frame.to_clip);
    for (int i = 0; i < LIGHT_COUNT; i++) {
        frame.lights[i] = with(shadows->lights[i].toward, max_f(1.3f * shadows->lights[i].patch.texel, 0.015f * size));
        frame.maps[i] = map_of(shadows->lights[i].patch);
    }
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, block);
    glBufferData(GL_UNIFORM_BUFFER, sizeof frame, &frame, GL_STREAM_DRAW);
}

void studio_clear(const pass *pass)
{
    gel_vec3 backdrop = pass->transparent ? vec_all(0) : palette_of(pass).backdrop;
    glClearColor(backdrop.x, backdrop.y, backdrop.z, !pass->transparent);
    glClear(GL_DEPTH_BUFFER_BIT | (pass->quality == QUALITY_LOW ? GL_COLOR_BUFFER_BIT : 0));
}

static bool draw_floor(const pass *pass)
{
    const shadows *shadows = pass->shadows;
    if (!pass_use(pass, SHADER_FLOOR, pass->transparent ? FEATURE_CLEAR : 0))
        return false;
    pass_stream(pass, shadows->outline, OUTLINE_SIZE);
    glDisable(GL_BLEND);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, pass->quality == QUALITY_LOW ? (GLsizei)shadows->outline_count : 4);
    glEnable(GL_BLEND);
    return true;
}

static bool draw_grid(const pass *pass)
{
    if (!pass_use(pass, SHADER_GRID, 0))
        return false;
    glDisableVertexAttribArray(ATTRIBUTE_POSITION);
    glDrawArrays(GL_LINES, 0, GRID_VERTICES);
    return true;
}

bool studio_draw(const pass *pass)
{
    bool low = pass->quality == QUALITY_LOW;
    if (low && !(pass->picture->scene->floor && pass->lens.eye.y > 0))
        return true;
    glDepthMask(GL_FALSE);
    glDepthFunc(GL_LEQUAL);
    bool drawn = draw_floor(pass) && (!low || pass->transparent || draw_grid(pass));
    glDepthFunc(GL_LESS);
    glDepthMask(GL_TRUE);
    return drawn;
}
