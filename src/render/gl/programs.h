/* Shader programs, compiled when first used, in as many variants as there are sets of features. */
#ifndef GELATIN_RENDER_GL_PROGRAMS_H
#define GELATIN_RENDER_GL_PROGRAMS_H

#include "control/view.h"
#include "render/gl/bindings.h"
#include "render/scene/host.h"
#include "render/scene/shading_params.h"

/* The first five are not programs: they are prepended to those that need them. */
typedef enum shader {
    SHADER_COMMON,
    SHADER_LIGHTING,
    SHADER_FACES_COMMON,
    SHADER_FINISHES,
    SHADER_GBUFFER,
    SHADER_FLOOR,
    SHADER_GRID,
    SHADER_THICKNESS,
    SHADER_FACES,
    SHADER_FACES_LOW,
    SHADER_CLASSIFY,
    SHADER_LINES,
    SHADER_POINTS,
    SHADER_DRAW2D,
    SHADER_HEIGHTS,
    SHADER_SHADOWS,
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
    FEATURE_FILM = FEATURE_BEHIND << 7,        /* the texture's alpha is an opacity */

    /* These only save time, so a shader may ignore them. */
    FEATURE_FLAT_UNIFORMS = FEATURE_BEHIND << 8, /* uniforms reach the fragment stage as flat inputs */
    FEATURE_UNSHADOWED = FEATURE_BEHIND << 9,    /* no shadow falls on this part of the floor */
    FEATURE_UNCLOUDED = FEATURE_BEHIND << 10,    /* the jelly's cloudiness is 0 */
    FEATURE_UNTINTED = FEATURE_BEHIND << 11,     /* there is no jelly to tint the key light */
    FEATURE_FULL_DEPTHS = FEATURE_BEHIND << 12,  /* jelly's thickness has a texel for each pixel */
    FEATURE_NO_HORIZON = FEATURE_BEHIND << 13,   /* the floor is a round pool */
    FEATURE_BACKDROP = FEATURE_BEHIND << 14,     /* no floor shows in this part of the picture */
    FEATURE_FRONT_ONLY = FEATURE_BEHIND << 15,   /* back faces are culled */

    /* For deferred.h. Only the built-in shaders are asked for these. */
    FEATURE_STORE = FEATURE_BEHIND << 16,
    FEATURE_LIGHT = FEATURE_BEHIND << 17,
    FEATURE_ALL_DEFERRED = FEATURE_BEHIND << 18 /* nothing else is drawn into the samples */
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
    UNIFORM_DEFERRED,
    UNIFORM_CASTER,
    UNIFORM_TILES,
    UNIFORM_STEP,
    UNIFORM_MAP,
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
void programs_set_array(const programs *programs, uniform uniform, const float *vectors, int count);

#endif
