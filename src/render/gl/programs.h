/* Shader programs, compiled when first used, in as many variants as there are sets of features. */
#ifndef GELATIN_RENDER_GL_PROGRAMS_H
#define GELATIN_RENDER_GL_PROGRAMS_H

#include "control/view.h"
#include "render/gl/bindings.h"
#include "render/scene/host.h"
#include "render/scene/shading_params.h"

/* The first four are not programs: they are prepended to those that need them. */
typedef enum shader {
    SHADER_COMMON,
    SHADER_LIGHTING,
    SHADER_FACES_COMMON,
    SHADER_FINISHES,
    SHADER_FLOOR,
    SHADER_GRID,
    SHADER_THICKNESS,
    SHADER_FACES,
    SHADER_FACES_LOW,
    SHADER_LINES,
    SHADER_POINTS,
    SHADER_DRAW2D,
    SHADER_COUNT
} shader;

/* These bits follow those of shading_feature. Each of both sets is defined in the shader, without its prefix. Software
 * GL runs both sides of a branch, which is why they are not uniforms. */
typedef enum shader_feature {
    FEATURE_BEHIND = 1 << SHADING_FEATURE_COUNT, /* jelly shows the opaque things behind it */
    FEATURE_VERTEX_COLORS = FEATURE_BEHIND << 1,
    FEATURE_TEXTURED = FEATURE_BEHIND << 2,
    FEATURE_CUTOUT = FEATURE_BEHIND << 3, /* the texture has holes */
    FEATURE_THIN_LINES = FEATURE_BEHIND << 4,
    FEATURE_GROUND = FEATURE_BEHIND << 5,      /* the floor differs from the backdrop */
    FEATURE_TRANSPARENT = FEATURE_BEHIND << 6, /* the background is */
    FEATURE_FILM = FEATURE_BEHIND << 7         /* the texture's alpha is an opacity */
} shader_feature;

typedef enum uniform {
    UNIFORM_TINT,
    UNIFORM_BODY,
    UNIFORM_GLOSS,
    UNIFORM_SCATTERING,
    UNIFORM_UV_MAP,
    UNIFORM_REST_MAP,
    UNIFORM_STROKE,
    UNIFORM_SEAM,
    UNIFORM_REFRACTION,
    UNIFORM_COUNT
} uniform;

typedef struct variant {
    shader shader;
    quality quality;
    uint32_t features;
} variant;

typedef struct program {
    variant variant;
    GLuint name;
    GLint uniforms[UNIFORM_COUNT];
} program;

typedef struct programs {
    char *constants; /* see shader_constants.h */
    char *sources[SHADER_COUNT];
    program *built;
    uint32_t count;
    program current;
} programs;

bool programs_create(programs *programs, const render_host *host, gel_error *error);
void programs_destroy(programs *programs);

/* Keeps the old programs unless the new sources compile, in the variants in use and with every feature. */
bool programs_reload(programs *programs, const render_host *host, gel_error *error);

bool programs_use(programs *programs, variant variant, gel_error *error);

/* Sets a vec4 of the program in use. */
void programs_set(const programs *programs, uniform uniform, gel_vec3 xyz, float w);

#endif
