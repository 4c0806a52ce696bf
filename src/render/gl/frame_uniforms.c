#include "render/gl/frame_uniforms.h"

#include <cglm/cglm.h>

#include "base/vector.h"
#include "render/scene/color.h"

/* Matches frame_block in shaders/common.glsl, which describes the fields. */
typedef struct frame_block {
    mat4 to_clip;
    float4 eye, right, up, forward, target, pixel, rig, backdrop, ground, grid, floor_map, heights;
    float4 lights[LIGHT_COUNT], maps[LIGHT_COUNT];
    float4 key, lamp;
} frame_block;

static float4 pack(gel_vec3 xyz, float w)
{
    return (float4){xyz.x, xyz.y, xyz.z, w};
}

/* The inverse of to_display in shaders/common.glsl. */
static gel_vec3 to_working_space(const scene_description *scene, gel_vec3 color)
{
    return scene->quality == QUALITY_LOW ? color : srgb_to_linear(color);
}

/* The offset and scale that take x and z to texture coordinates. */
static float4 map_transform(texel_grid grid)
{
    float across = 1 / (grid.texel * (float)grid.columns);
    float down = 1 / (grid.texel * (float)grid.rows);
    return (float4){-grid.x * across, -grid.z * down, across, down};
}

static void set_projection(const scene_description *scene, mat4 to_clip)
{
    const projection *projection = &scene->projection;
    float distance = vec_distance(projection->eye, projection->target);
    float farthest = distance + 8 * projection->radius;
    for (uint32_t i = 0; i < scene->drawables.count; i++) {
        gel_box bounds = scene->drawables.items[i].bounds;
        farthest = max_f(farthest, vec_distance(projection->eye, box_centre(bounds)) + box_longest(bounds));
    }
    mat4 view;
    mat4 perspective;
    glm_look(GLM_VEC3_ZERO, (vec3){projection->forward.x, projection->forward.y, projection->forward.z},
             (vec3){projection->up.x, projection->up.y, projection->up.z}, view);
    glm_perspective(2 * atanf(projection->slope[1]), projection->slope[0] / projection->slope[1], 0.03f * distance,
                    farthest, perspective);
    perspective[2][0] = projection->shift[0] / projection->slope[0];
    perspective[2][1] = projection->shift[1] / projection->slope[1];
    glm_mat4_mul(perspective, view, to_clip);
}

static void upload(GLuint buffer, const frame_block *frame)
{
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, buffer);
    glBufferData(GL_UNIFORM_BUFFER, sizeof *frame, frame, GL_STREAM_DRAW);
}

void frame_uniforms_upload(GLuint buffer, const scene_description *scene, const shadow_plan *shadows)
{
    const projection *projection = &scene->projection;
    const environment *environment = &scene->environment;
    float size = scene->drawables.body_size;
    float height = box_extent(shadows->bounds).y;
    frame_block frame = {
        .eye = pack(projection->eye, vec_distance(projection->eye, projection->target)),
        .right = pack(vec_scale(projection->right, projection->slope[0]), 0),
        .up =
            pack(vec_scale(projection->up, projection->slope[1]), 2 * projection->slope[1] / (float)projection->height),
        .forward = pack(projection_axis(projection), environment->spread),
        .target = pack(projection->target, projection->radius),
        .pixel = {1 / (float)projection->width, 1 / (float)projection->height, 0, 0},
        .rig = {projection->right.x, -projection->right.z, size, environment->has_grid},
        .backdrop = pack(to_working_space(scene, environment->backdrop_color), !environment->transparent),
        .ground = pack(to_working_space(scene, environment->floor_color), environment->has_floor),
        .grid = pack(to_working_space(scene, environment->grid_color), environment->grid_frequency),
        .floor_map = map_transform(shadows->floor),
        .heights = {-shadows->bounds.low.y / height, 1 / height, 0, 0},
        .key = pack(scene->lights.key.direction, 0),
        .lamp = pack(scene->lights.main_softbox.direction, 0),
    };
    set_projection(scene, frame.to_clip);
    for (int i = 0; i < LIGHT_COUNT; i++) {
        frame.lights[i] =
            pack(shadows->lights[i].direction, max_f(1.3f * shadows->lights[i].grid.texel, 0.015f * size));
        frame.maps[i] = map_transform(shadows->lights[i].grid);
    }
    upload(buffer, &frame);
}

void frame_uniforms_upload_flat(GLuint buffer, int width, int height)
{
    upload(buffer, &(frame_block){.pixel = {1 / (float)width, 1 / (float)height, 0, 0}});
}
