/* Images on the GPU, by path. */
#ifndef GELATIN_RENDER_GL_TEXTURES_H
#define GELATIN_RENDER_GL_TEXTURES_H

#include "render/gl/programs.h"

typedef struct texture {
    char *path;
    GLuint name;   /* 0 if the file could not be used */
    gel_vec3 mean; /* sRGB; it tints the shadow */
    bool holes;
    uint32_t idle; /* pictures since it was last asked for */
} texture;

/* A zeroed one is empty. */
typedef struct textures {
    texture *all;
    uint32_t count;
} textures;

/* Reads the file the first time, and warns then if it cannot be used. A NULL or empty path gives no texture. */
texture textures_find(textures *textures, const char *path, const render_host *host);

/* Call once a picture: forgets textures that have long gone unused. */
void textures_age(textures *textures);
void textures_clear(textures *textures);

#endif
