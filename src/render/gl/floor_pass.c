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

static bool draw_floor(const pass *pass)
{
    const shadows *shadows = pass->shadows;
    const environment *environment = &pass->scene->environment;
    if (!pass_use(pass, SHADER_FLOOR,
                  (environment->transparent ? FEATURE_TRANSPARENT : 0) | (environment->flat ? 0 : FEATURE_GROUND)))
        return false;
    pass_stream(pass, shadows->outline, OUTLINE_SIZE);
    glDisable(GL_BLEND);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, environment->flat ? (GLsizei)shadows->outline_count : 4);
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

bool floor_pass_draw(const pass *pass)
{
    const environment *environment = &pass->scene->environment;
    if (environment->flat && !(environment->has_floor && pass->scene->projection.eye.y > 0))
        return true;
    glDepthMask(GL_FALSE);
    glDepthFunc(GL_LEQUAL);
    bool plain_lines = environment->flat && environment->has_grid && !environment->transparent;
    bool drawn = draw_floor(pass) && (!plain_lines || draw_grid(pass));
    glDepthFunc(GL_LESS);
    glDepthMask(GL_TRUE);
    return drawn;
}
