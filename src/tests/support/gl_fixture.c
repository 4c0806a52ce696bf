#include "tests/support/gl_fixture.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <GL/glew.h>

/* In steps of 1/255: the mean difference allowed, and how far one pixel in a hundred may be off. */
#define MEAN_TOLERANCE 0.8
#define PIXEL_TOLERANCE 24

static const void *find(void *user, const char *name, size_t *size)
{
    const gl_fixture *gl_fixture = user;
    if (!gl_fixture->swapped_name || strcmp(name, gl_fixture->swapped_name) != 0)
        return find_built_in(NULL, name, size);
    *size = strlen(gl_fixture->swapped_text);
    return gl_fixture->swapped_text;
}

static void warn(void *user, const char *message)
{
    gl_fixture *gl_fixture = user;
    gl_fixture->warning_count++;
    snprintf(gl_fixture->warning, sizeof gl_fixture->warning, "%s", message);
}

int gl_fixture_set_up(void **state)
{
    static gl_fixture shared;
    gel_error error;
    shared.offscreen = offscreen_create(&error);
    shared.renderer = shared.offscreen ? renderer_create(&(render_host){find, warn, &shared, false}, &error) : NULL;
    shared.cpu_renderer =
        shared.renderer ? cpu_renderer_create(&(render_host){find, warn, &shared, false}, NULL, &error) : NULL;
    if (!shared.cpu_renderer)
        print_error("%s\n", error.message);
    *state = &shared;
    return !shared.cpu_renderer;
}

int gl_fixture_tear_down(void **state)
{
    gl_fixture *gl_fixture = *state;
    cpu_renderer_destroy(gl_fixture->cpu_renderer);
    renderer_destroy(gl_fixture->renderer);
    offscreen_destroy(gl_fixture->offscreen);
    return 0;
}

image gl_fixture_draw(gl_fixture *gl_fixture, picture picture)
{
    image image = {(uint32_t)picture.width, (uint32_t)picture.height,
                   calloc((size_t)picture.width * (size_t)picture.height, 4)};
    gel_error error;
    assert_non_null(image.pixels);
    if (cpu_renderer_draws(picture.view)
            ? !cpu_renderer_read(gl_fixture->cpu_renderer, &(cpu_request){&picture, .effort = &full_effort},
                                 image.pixels, &error)
            : !renderer_read(gl_fixture->renderer, &picture, image.pixels, &error))
        fail_msg("%s", error.message);
    assert_int_equal(glGetError(), GL_NO_ERROR);
    return image;
}

int image_premultiplied(const image *image, size_t channel)
{
    return channel % 4 == 3 ? image->pixels[channel] : image->pixels[channel] * image->pixels[channel | 3] / 255;
}

bool images_alike(const image *a, const image *b)
{
    if (a->width != b->width || a->height != b->height)
        return false;
    size_t count = (size_t)a->width * a->height;
    size_t outliers = 0;
    double total = 0;
    for (size_t i = 0; i < count; i++) {
        int worst = 0;
        for (size_t c = 4 * i; c < 4 * i + 4; c++)
            worst = abs(image_premultiplied(a, c) - image_premultiplied(b, c)) > worst
                        ? abs(image_premultiplied(a, c) - image_premultiplied(b, c))
                        : worst;
        total += worst;
        outliers += worst > PIXEL_TOLERANCE;
    }
    return total <= MEAN_TOLERANCE * (double)count && outliers <= count / 100;
}

const uint8_t *image_pixel(const image *image, float x, float y)
{
    return &image->pixels[4 * ((size_t)y * image->width + (size_t)x)];
}
