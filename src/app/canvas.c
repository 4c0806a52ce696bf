#include "app/canvas.h"

#include <stdlib.h>

#include "app/assets.h"
#include "util/files.h"
#include "util/path.h"

#define MAX_SHADER_BYTES (1U << 20)

static const void *find_asset(void *user, const char *name, size_t *size)
{
    canvas *canvas = user;
    if (canvas->shader_folder && text_ends_with(name, ".glsl")) {
        gel_error ignored;
        char *path = path_join(canvas->shader_folder, name);
        model_cache_track_input(canvas->cache, path, INPUT_SHADER);
        free(canvas->shader);
        canvas->shader = path_is_file(path) ? file_read(path, MAX_SHADER_BYTES, size, &ignored) : NULL;
        free(path);
        if (canvas->shader)
            return canvas->shader;
    }
    const asset *found = asset_find(name, "");
    *size = found ? found->size : 0;
    return found ? found->data : NULL;
}

static void warn(void *user, const char *message)
{
    const canvas *canvas = user;
    log_message(canvas->cache->logger, LOG_WARNING, "%s", message);
}

bool canvas_start(canvas *canvas, gel_error *error)
{
    if (canvas->lost)
        return set_error(error, GEL_ERROR_FILE, "the last picture could not be drawn without the display");
    if (!canvas->windowed && !canvas->offscreen)
        canvas->offscreen = offscreen_create(error);
    if (!canvas->renderer && (canvas->windowed || canvas->offscreen))
        canvas->renderer = renderer_create(&(render_host){find_asset, warn, canvas}, error);
    return canvas->renderer != NULL;
}

void canvas_free(canvas *canvas)
{
    if (canvas->renderer)
        renderer_destroy(canvas->renderer);
    if (canvas->offscreen)
        offscreen_destroy(canvas->offscreen);
    free(canvas->shader);
    free(canvas->pixels.data);
    *canvas = (struct canvas){0};
}

const uint8_t *canvas_read(canvas *canvas, const picture *picture, gel_error *error)
{
    uint8_t *pixels = buffer_reserve(&canvas->pixels, (size_t)picture->width * (size_t)picture->height * 4, error);
    return pixels && canvas_start(canvas, error) && renderer_read(canvas->renderer, picture, pixels, error) ? pixels
                                                                                                            : NULL;
}
