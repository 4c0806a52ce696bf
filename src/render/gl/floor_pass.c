#include "render/gl/floor_pass.h"

#include "base/vector.h"
#include "render/gl/shader_constants.h"

#define GRID_VERTICES (2 * GRID_LINES * GRID_SEGMENTS * 2)

void floor_pass_clear(const pass *pass)
{
    const environment *environment = &pass->scene->environment;
    gel_vec3 backdrop = environment->transparent ? vec_all(0) : environment->backdrop_color;
    glClearColor(backdrop.x, backdrop.y, backdrop.z, !environment->transparent);
    glClear(GL_DEPTH_BUFFER_BIT | (environment->flat ? GL_COLOR_BUFFER_BIT : 0));
}

static bool draw_floor(const pass *pass, uint32_t features)
{
    const environment *environment = &pass->scene->environment;
    features |= (environment->transparent ? FEATURE_TRANSPARENT : 0) | (environment->flat ? 0 : FEATURE_GROUND);
    features |= environment->spread > 0 ? 0 : FEATURE_NO_HORIZON;
    if (!pass_use(pass, SHADER_FLOOR, features | (pass->frugal ? FEATURE_FLAT_UNIFORMS : 0)))
        return false;
    uint32_t count = 4;
    if (environment->flat) {
        const gel_vec3 *outline = cpu_shadows_outline(pass->cpu_shadows, &count);
        pass_stream(pass, outline, count);
    } else {
        pass_bind_no_vertices(pass);
    }
    glDrawArrays(GL_TRIANGLE_STRIP, 0, (GLsizei)count);
    return true;
}

static bool draw_grid(const pass *pass)
{
    if (!pass_use(pass, SHADER_GRID, 0))
        return false;
    pass_bind_no_vertices(pass);
    glDrawArrays(GL_LINES, 0, GRID_VERTICES);
    return true;
}

bool floor_pass_draw(const pass *pass)
{
    const environment *environment = &pass->scene->environment;
    if (environment->flat && !(environment->has_floor && pass->scene->projection.eye.y > 0))
        return true;
    glDepthMask(GL_FALSE);
    glDepthFunc(GL_LEQUAL);
    bool plain_lines = environment->flat && environment->has_grid && !environment->transparent;
    glDisable(GL_BLEND);
    bool drawn = draw_floor(pass, 0);
    glEnable(GL_BLEND);
    drawn = drawn && (!plain_lines || draw_grid(pass));
    glDepthFunc(GL_LESS);
    glDepthMask(GL_TRUE);
    return drawn;
}

/* The part of the picture that shows the floor's map of shadows. */
static pixel_rect shadowed_part(const pass *pass)
{
    if (!pass->scene->environment.has_floor)
        return (pixel_rect){0};
    texel_grid grid = pass->shadows->floor;
    float far_x = grid.x + grid.texel * (float)grid.columns, far_z = grid.z + grid.texel * (float)grid.rows;
    const gel_vec3 corners[] = {{grid.x, 0, grid.z}, {far_x, 0, grid.z}, {grid.x, 0, far_z}, {far_x, 0, far_z}};
    return pixel_rect_around(&pass->scene->projection, corners, 4, 0);
}

/* The row from which the picture is bare backdrop, as the camera is always level. */
static int floor_top(const scene_description *scene)
{
    const projection *projection = &scene->projection;
    if (!scene->environment.has_floor)
        return 0;
    gel_vec3 ahead = vec_cross(vec(0, 1, 0), projection->right);
    gel_vec3 far = vec_add_scaled(projection->target, ahead, FLOOR_FADE_RADII * projection->radius);
    float pixel[2];
    if (!project_point(projection, vec(far.x, 0, far.z), pixel))
        return projection->height;
    return (int)clamp((float)projection->height - pixel[1] + 1, 0, (float)projection->height);
}

static int max_int(int a, int b)
{
    return a > b ? a : b;
}

/* Only the shadowed middle needs the whole shader, and only that shows on a transparent background. */
static bool draw_in_parts(const pass *pass)
{
    const scene_description *scene = pass->scene;
    pixel_rect middle = shadowed_part(pass);
    int width = scene->projection.width, top = max_int(floor_top(scene), middle.top);
    const struct {
        pixel_rect rect;
        uint32_t features;
    } parts[] = {{middle, 0},
                 {{0, 0, width, middle.bottom}, FEATURE_UNSHADOWED},
                 {{0, middle.bottom, middle.left, middle.top}, FEATURE_UNSHADOWED},
                 {{middle.right, middle.bottom, width, middle.top}, FEATURE_UNSHADOWED},
                 {{0, middle.top, width, top}, FEATURE_UNSHADOWED},
                 {{0, top, width, scene->projection.height}, FEATURE_BACKDROP}};
    bool drawn = true;
    glEnable(GL_SCISSOR_TEST);
    for (size_t i = 0; drawn && i < (scene->environment.transparent ? 1 : COUNT_OF(parts)); i++) {
        pixel_rect_scissor(parts[i].rect);
        drawn = !pixel_rect_area(parts[i].rect) || draw_floor(pass, parts[i].features);
    }
    glDisable(GL_SCISSOR_TEST);
    return drawn;
}

bool floor_pass_draw_under(const pass *pass)
{
    glDisable(GL_DEPTH_TEST);
    glBlendFunc(GL_ONE_MINUS_DST_ALPHA, GL_ONE);
    bool drawn = pass->frugal ? draw_in_parts(pass) : draw_floor(pass, 0);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    glEnable(GL_DEPTH_TEST);
    return drawn;
}
