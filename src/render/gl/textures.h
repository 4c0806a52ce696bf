/* Keeps the texture cache's images on the GPU. A texture's handle is its GL name. */
#ifndef GELATIN_RENDER_GL_TEXTURES_H
#define GELATIN_RENDER_GL_TEXTURES_H

#include "render/scene/texture_cache.h"

texture_uploader textures_uploader(void);

#endif
