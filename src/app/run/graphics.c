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

render_host graphics_host(graphics *graphics)
{
    return (render_host){find_asset, warn, graphics, graphics->shader_folder != NULL};
}

bool graphics_start(graphics *graphics, gel_error *error)
{
    if (graphics->lost)
        return set_error(error, GEL_ERROR_FILE, "the last picture could not be drawn without the display");
    if (!graphics->windowed && !graphics->offscreen)
        graphics->offscreen = offscreen_create(error);
    render_host host = graphics_host(graphics);
    if (!graphics->renderer && (graphics->windowed || graphics->offscreen))
        graphics->renderer = renderer_create(&host, error);
    return graphics->renderer != NULL;
}

void graphics_free(graphics *graphics)
{
    if (graphics->renderer)
        renderer_destroy(graphics->renderer);
    if (graphics->offscreen)
        offscreen_destroy(graphics->offscreen);
    cpu_renderer_destroy(graphics->cpu_renderer);
    free(graphics->shader);
    free(graphics->pixels.data);
    *graphics = (struct graphics){.revision = graphics->revision + 1};
}

void graphics_reload_images(graphics *graphics)
{
    graphics->images_reloaded = true;
    graphics->revision++;
    if (graphics->renderer)
        renderer_reload_textures(graphics->renderer);
    if (graphics->cpu_renderer)
        cpu_renderer_reload_images(graphics->cpu_renderer);
}

bool graphics_reload_shaders(graphics *graphics, gel_error *error)
{
    graphics->revision++;
    return !graphics->renderer || renderer_reload_shaders(graphics->renderer, error);
}

typedef struct sample_progress {
    const trace_progress *whole;
    const picture *picture;
} sample_progress;

static bool report_sample(void *user, float fraction)
{
    const sample_progress *progress = user;
    uint32_t count = progress->picture->sample_count;
    return progress_report(progress->whole,
                           count ? ((float)progress->picture->sample + fraction) / (float)count : fraction);
}

static bool read_from_cpu(graphics *graphics, const picture *picture, uint8_t *pixels, gel_error *error)
{
    render_host host = graphics_host(graphics);
    if (!graphics->cpu_renderer)
        graphics->cpu_renderer = cpu_renderer_create(&host, graphics->cache->context, error);
    sample_progress progress = {&graphics->progress, picture};
    cpu_request request = {picture, &full_effort, {report_sample, &progress}, false};
    return graphics->cpu_renderer && cpu_renderer_read(graphics->cpu_renderer, &request, pixels, error);
}

const uint8_t *graphics_read_pixels(graphics *graphics, const picture *picture, gel_error *error)
{
    uint8_t *pixels = buffer_reserve(&graphics->pixels, (size_t)picture->width * (size_t)picture->height * 4, error);
    if (pixels && cpu_renderer_draws(picture->view))
        return read_from_cpu(graphics, picture, pixels, error) ? pixels : NULL;
    return pixels && graphics_start(graphics, error) && renderer_read(graphics->renderer, picture, pixels, error)
               ? pixels
               : NULL;
}
