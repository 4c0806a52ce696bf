#include "render/gl/target.h"

#include "util/text.h"

static const struct target_format {
    GLenum color;
    bool has_depth, multisampled;
} formats[] = {
    [TARGET_PLAIN] = {GL_RGBA8, .has_depth = true},
    [TARGET_MULTISAMPLE] = {GL_RGBA8, .has_depth = true, .multisampled = true},
    [TARGET_HEIGHTS] = {GL_RG32F, .has_depth = true},
    [TARGET_WORDS] = {.color = GL_RG32UI},
    [TARGET_HALF] = {.color = GL_RGBA16F},
    [TARGET_FLOAT] = {.color = GL_RGBA32F},
    [TARGET_GBUFFER] = {GL_RG32UI, .multisampled = true},
    [TARGET_WIDE_GBUFFER] = {GL_RGBA32UI, .multisampled = true},
};

static GLuint attach(const target *target, GLenum attachment)
{
    bool depth = attachment == GL_DEPTH_ATTACHMENT;
    GLenum format = depth ? GL_DEPTH_COMPONENT24 : formats[target->kind].color;
    GLuint texture = 0;
    if (formats[target->kind].multisampled) {
        GLint max_samples = 1;
        glGetIntegerv(GL_MAX_DEPTH_TEXTURE_SAMPLES, &max_samples);
        glGenTextures(1, &texture);
        bind_texture(UNIT_COLOR_MAP, GL_TEXTURE_2D_MULTISAMPLE, texture);
        glTexImage2DMultisample(GL_TEXTURE_2D_MULTISAMPLE, max_samples < 4 ? max_samples : 4, format, target->width,
                                target->height, GL_TRUE);
    } else {
        texture = new_texture(UNIT_COLOR_MAP, GL_TEXTURE_2D);
        bool integer = format == GL_RG32UI;
        GLenum channels = depth ? GL_DEPTH_COMPONENT : integer ? GL_RG_INTEGER : GL_RGBA;
        glTexImage2D(GL_TEXTURE_2D, 0, (GLint)format, target->width, target->height, 0, channels, GL_UNSIGNED_INT,
                     NULL);
        /* An integer texture that could be filtered counts as incomplete. */
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, integer ? GL_NEAREST : GL_LINEAR);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, integer ? GL_NEAREST : GL_LINEAR);
    }
    glFramebufferTexture(GL_FRAMEBUFFER, attachment, texture, 0);
    return texture;
}

static bool create(target *target, gel_error *error)
{
    GLint max_side = 0;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &max_side);
    if (target->width > max_side || target->height > max_side)
        return set_error(error, GEL_ERROR_LIMIT, "cannot draw %dx%d pixels: this driver's limit is %d a side",
                         target->width, target->height, max_side);
    glGenFramebuffers(1, &target->framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
    target->color = attach(target, GL_COLOR_ATTACHMENT0);
    if (formats[target->kind].has_depth)
        target->depth = attach(target, GL_DEPTH_ATTACHMENT);
    return (glGetError() != GL_OUT_OF_MEMORY && glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE) ||
           set_error(error, GEL_ERROR_MEMORY, "not enough graphics memory to draw %dx%d pixels", target->width,
                     target->height);
}

bool target_matches(const target *target, target_kind kind, int width, int height)
{
    return target->kind == kind && target->width == width && target->height == height;
}

bool target_bind(target *target, target_kind kind, int width, int height, gel_error *error)
{
    if (!target_matches(target, kind, width, height)) {
        target_destroy(target);
        *target = (struct target){.kind = kind, .width = width, .height = height};
        if (!create(target, error)) {
            target_destroy(target);
            return false;
        }
    }
    glBindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
    glViewport(0, 0, width, height);
    return true;
}

bool target_bind_with_depth(target *target, target_kind kind, const struct target *lender, gel_error *error)
{
    if (!target_bind(target, kind, lender->width, lender->height, error))
        return false;
    glFramebufferTexture(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, lender->depth, 0);
    return true;
}

void target_destroy(target *target)
{
    glDeleteFramebuffers(1, &target->framebuffer);
    glDeleteTextures(1, &target->color);
    glDeleteTextures(1, &target->depth);
    *target = (struct target){0};
}

void target_copy(const target *target, pixel_rect rect, GLuint framebuffer)
{
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, target->framebuffer);
    glBlitFramebuffer(rect.left, rect.bottom, rect.right, rect.top, rect.left, rect.bottom, rect.right, rect.top,
                      GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
}
