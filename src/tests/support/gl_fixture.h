/* For the tests that draw: one offscreen renderer for a whole group, and pictures to compare. */
#ifndef GELATIN_TESTS_SUPPORT_GL_FIXTURE_H
#define GELATIN_TESTS_SUPPORT_GL_FIXTURE_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "render/cpu/cpu_renderer.h"
#include "render/gl/context.h"
#include "render/gl/renderer.h"
#include "tests/support/fake_bodies.h"
#include "util/image.h"

/* The state of each test in the group. */
typedef struct gl_fixture {
    offscreen *offscreen;
    renderer *renderer;
    cpu_renderer *cpu_renderer;
    const char *swapped_name, *swapped_text; /* stands in for one built-in shader */
    int warning_count;
    char warning[1024];
} gl_fixture;

int gl_fixture_set_up(void **state);
int gl_fixture_tear_down(void **state);

/* Fails the test if drawing fails or leaves a GL error. The caller frees the image. */
image gl_fixture_draw(gl_fixture *gl_fixture, picture picture);

/* Within what another driver's rounding and rasterising could explain. */
bool images_alike(const image *a, const image *b);

const uint8_t *image_pixel(const image *image, float x, float y);

/* A channel, counted from the first pixel's red, as far as its pixel is opaque. */
int image_premultiplied(const image *image, size_t channel);

#endif
