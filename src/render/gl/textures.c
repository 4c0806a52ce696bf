#include "render/gl/textures.h"

#include "render/gl/bindings.h"
#include "util/text.h"

static void release(uint32_t handle)
{
    glDeleteTextures(1, &handle);
}

static uint32_t upload(const image *image, const char *path, gel_error *error)
{
    GLuint name = new_texture(UNIT_COLOR_MAP, GL_TEXTURE_2D);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, (GLsizei)image->width, (GLsizei)image->height, 0, GL_RGBA,
                 GL_UNSIGNED_BYTE, image->pixels);
    glGenerateMipmap(GL_TEXTURE_2D);
    if (glGetError() != GL_OUT_OF_MEMORY)
        return name;
    release(name);
    set_error(error, GEL_ERROR_MEMORY, "%s: not enough graphics memory for this texture", path);
    return 0;
}

texture_uploader textures_uploader(void)
{
    GLint max_side = 0;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &max_side);
    return (texture_uploader){(uint32_t)max_side, upload, release};
}
