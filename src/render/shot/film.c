#include "render/shot/film.h"

#include <stdlib.h>
#include <string.h>

#include "base/vector.h"
#include "util/srgb.h"

/* Enough to be within a hundredth of a level. */
#define ROOT_STEPS 512

bool film_clear(film *film, size_t pixel_count, gel_error *error)
{
    film->pixel_count = pixel_count;
    if (!buffer_reserve(&film->sums, pixel_count * sizeof(float[4]), error) ||
        !buffer_reserve(&film->pixels, pixel_count * 4, error))
        return false;
    memset(film->sums.data, 0, pixel_count * sizeof(float[4]));
    return true;
}

void film_free(film *film)
{
    free(film->sums.data);
    free(film->pixels.data);
}

void film_add(film *film, const uint8_t *pixels, float weight)
{
    float linear[256];
    for (int i = 0; i < 256; i++)
        linear[i] = srgb_to_linear_channel((float)i / 255);
    float *sums = film->sums.data;
    for (size_t i = 0; i < 4 * film->pixel_count; i += 4) {
        float cover = (float)pixels[i + 3] * (weight / 255);
        for (size_t channel = 0; channel < 3; channel++)
            sums[i + channel] += cover * linear[pixels[i + channel]];
        sums[i + 3] += cover;
    }
}

static uint8_t to_byte(float value)
{
    return (uint8_t)(clamp(value, 0, 255) + 0.5f);
}

/* From the root of a linear value, so that the table is as fine in the shadows as it needs to be. */
static float encode(const float levels[ROOT_STEPS + 2], float linear)
{
    float place = sqrtf(saturate(linear)) * ROOT_STEPS;
    int below = (int)place;
    return levels[below] + (levels[below + 1] - levels[below]) * (place - (float)below);
}

const uint8_t *film_develop(film *film, const uint8_t *overlay)
{
    float levels[ROOT_STEPS + 2];
    for (int i = 0; i < ROOT_STEPS + 2; i++)
        levels[i] = 255 * linear_to_srgb_channel((float)(i * i) / (ROOT_STEPS * ROOT_STEPS));
    const float *sum = film->sums.data;
    uint8_t *pixel = film->pixels.data;
    for (size_t i = 0; i < film->pixel_count; i++, sum += 4, pixel += 4, overlay += 4) {
        gel_vec3 mean = vec_scale(vec(sum[0], sum[1], sum[2]), 1 / max_f(sum[3], FLT_MIN));
        gel_vec3 color = vec(encode(levels, mean.x), encode(levels, mean.y), encode(levels, mean.z));
        float over = (float)overlay[3] / 255, alpha = over + sum[3] * (1 - over);
        color = vec_mix(color, vec(overlay[0], overlay[1], overlay[2]), over / max_f(alpha, FLT_MIN));
        pixel[0] = to_byte(color.x);
        pixel[1] = to_byte(color.y);
        pixel[2] = to_byte(color.z);
        pixel[3] = to_byte(255 * alpha);
    }
    return film->pixels.data;
}
