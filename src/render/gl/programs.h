/* Shader programs, compiled when first used, in as many variants as there are sets of features. */
#ifndef GELATIN_RENDER_GL_PROGRAMS_H
#define GELATIN_RENDER_GL_PROGRAMS_H

#include <GL/glew.h>

#include "control/view.h"
#include "render/scene/host.h"

/* The first three are not programs, but come before those that need them. */
typedef enum shader {
    SHADER_COMMON,
    SHADER_STUDIO,
    SHADER_SURFACE,
    SHADER_FLOOR,
    SHADER_GRID,
    SHADER_DEPTHS,
    SHADER_FACES,
    SHADER_QUICK,
    SHADER_LINES,
    SHADER_POINTS,
    SHADER_DRAW2D,
    SHADER_COUNT
} shader;

/* Each is defined in the shader, without its prefix. Software GL runs both sides of a branch, hence so many. */
typedef enum feature {
    FEATURE_JELLY = 1 << 0,
    FEATURE_BEHIND = 1 << 1, /* jelly shows the things behind it */
    FEATURE_COAT = 1 << 2,
    FEATURE_GRAIN = 1 << 3,
    FEATURE_WEAVE = 1 << 4,
    FEATURE_GHOST = 1 << 5,
    FEATURE_SCENERY = 1 << 6, /* is cut off at the floor */
    FEATURE_PAINTED = 1 << 7, /* has vertex colours */
    FEATURE_TEXTURED = 1 << 8,
    FEATURE_CUT = 1 << 9, /* the texture has holes */
    FEATURE_THIN = 1 << 10,
    FEATURE_CLEAR = 1 << 11 /* the background is transparent */
} feature;

typedef enum uniform {
    UNIFORM_TINT,
    UNIFORM_BODY,
    UNIFORM_GLOSS,
    UNIFORM_SOFTNESS,
    UNIFORM_UV_MAP,
    UNIFORM_REST_MAP,
    UNIFORM_MARKS,
    UNIFORM_COUNT
} uniform;

/* Each sampler keeps one texture unit. */
typedef enum unit {
    UNIT_PICTURE,
    UNIT_FLOOR_LIGHT,
    UNIT_KEY_SHADOW,
    UNIT_KEY_TINT,
    UNIT_SKY_SHADOW,
    UNIT_DEPTHS,
    UNIT_BEHIND,
    UNIT_BEHIND_DEPTH,
    UNIT_COUNT
} unit;

typedef enum attribute {
    ATTRIBUTE_POSITION,
    ATTRIBUTE_NORMAL,
    ATTRIBUTE_COLOR,
    ATTRIBUTE_UV,
    ATTRIBUTE_REST,
    ATTRIBUTE_COUNT
} attribute;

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

/* GL takes an offset into a buffer as a pointer. */
static inline const void *buffer_offset(size_t bytes)
{
    return (const void *)bytes; /* NOLINT(performance-no-int-to-ptr) */
}

/* Binds a texture to its unit, and leaves that unit active. */
void bind_texture(unit unit, GLenum target, GLuint texture);

/* The same for a new texture, which is filtered linearly and clamped. */
GLuint new_texture(unit unit, GLenum target);

#endif
