#include "app/run/graphics.h"

#include <stdlib.h>

#include "app/inputs/assets.h"
#include "util/files.h"
#include "util/path.h"

#define MAX_SHADER_BYTES (1U << 20)

static const void *find_asset(void *user, const char *name, size_t *size)
{
    graphics *graphics = user;
    if (graphics->shader_folder && text_ends_with(name, ".glsl")) {
        gel_error ignored;
        char *path = path_join(graphics->shader_folder, name);
        model_cache_track_input(graphics->cache, path, INPUT_SHADER);
        free(graphics->shader);
        graphics->shader = path_is_file(path) ? file_read(path, MAX_SHADER_BYTES, size, &ignored) : NULL;
        free(path);
        if (graphics->shader)
            return graphics->shader;
    }
    const asset *found = asset_find(name, "");
    *size = found ? found->size : 0;
    return found ? found->data : NULL;
}

static void warn(void *user, const char *message)
{
    const graphics *graphics = user;
    log_message(graphics->cache->logger, LOG_WARNING, "%s", message);
}

bool graphics_start(graphics *graphics, gel_error *error)
{
    if (graphics->lost)
        return set_error(error, GEL_ERROR_FILE, "the last picture could not be drawn without the display");
    if (!graphics->windowed && !graphics->offscreen)
        graphics->offscreen = offscreen_create(error);
    if (!graphics->renderer && (graphics->windowed || graphics->offscreen))
        graphics->renderer = renderer_create(&(render_host){find_asset, warn, graphics}, error);
    return graphics->renderer != NULL;
}

void graphics_free(graphics *graphics)
{
    if (graphics->renderer)
        renderer_destroy(graphics->renderer);
    if (graphics->offscreen)
        offscreen_destroy(graphics->offscreen);
    free(graphics->shader);
    free(graphics->pixels.data);
    *graphics = (struct graphics){0};
}

const uint8_t *graphics_read_pixels(graphics *graphics, const picture *picture, gel_error *error)
{
    uint8_t *pixels = buffer_reserve(&graphics->pixels, (size_t)picture->width * (size_t)picture->height * 4, error);
    return pixels && graphics_start(graphics, error) && renderer_read(graphics->renderer, picture, pixels, error)
               ? pixels
               : NULL;
}
