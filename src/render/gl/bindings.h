/* The texture units and vertex attributes that the shaders expect, and helpers for binding to them. */
#ifndef GELATIN_RENDER_GL_BINDINGS_H
#define GELATIN_RENDER_GL_BINDINGS_H

#include <GL/glew.h>
#include <stddef.h>

/* Each sampler keeps one texture unit. */
typedef enum texture_unit {
    UNIT_COLOR_MAP,
    UNIT_FLOOR_LIGHT,
    UNIT_KEY_SHADOW,
    UNIT_KEY_TINT,
    UNIT_SKY_SHADOW,
    UNIT_THICKNESS,
    UNIT_BEHIND,
    UNIT_BEHIND_DEPTH,
    UNIT_GBUFFER,
    UNIT_COVERAGE,
    UNIT_DRAWN_OVER,
    UNIT_HEIGHTS,
    UNIT_CASTERS,
    UNIT_FIRST_INPUT,
    UNIT_SECOND_INPUT,
    UNIT_THIRD_INPUT,
    UNIT_COUNT
} texture_unit;

typedef enum attribute {
    ATTRIBUTE_POSITION,
    ATTRIBUTE_NORMAL,
    ATTRIBUTE_COLOR,
    ATTRIBUTE_UV,
    ATTRIBUTE_REST,
    ATTRIBUTE_TANGENT,
    ATTRIBUTE_COUNT
} attribute;

/* GL takes an offset into a buffer as a pointer. */
static inline const void *buffer_offset(size_t bytes)
{
    return (const void *)bytes; /* NOLINT(performance-no-int-to-ptr) */
}

/* Binds a texture to its unit, and leaves that unit active. */
void bind_texture(texture_unit unit, GLenum target, GLuint texture);

/* The same for a new texture, which is filtered linearly and clamped. */
GLuint new_texture(texture_unit unit, GLenum target);

#endif
