#include "render/traced/surroundings.h"

#include <stdlib.h>
#include <string.h>

#include "base/vector.h"
#include "render/scene/color.h"
#include "util/text.h"

#define PI 3.14159265f
#define BLURRED_WIDTH 128
#define DIFFUSE_WIDTH 32

/* The sun is what is this many times brighter than the mean, within this angle of the brightest part of the sky. */
#define SUN_CONTRAST 4.0f
#define SUN_REACH 0.25f /* radians */
#define MIN_SUN_RADIUS 0.017f
#define MIN_SUN_HEIGHT 0.03f /* the sine of its elevation */

/* The exposure is set so that an open floor gets this much light, and the whole sphere has no greater mean. */
#define FLOOR_IRRADIANCE 0.9f

static gel_vec3 texel_direction(const panorama *panorama, uint32_t index)
{
    uint32_t row = index / panorama->width;
    float yaw = (((float)(index % panorama->width) + 0.5f) / (float)panorama->width - 0.5f) * 2 * PI;
    float polar = ((float)row + 0.5f) / (float)panorama->height * PI;
    return vec(sinf(yaw) * sinf(polar), cosf(polar), -cosf(yaw) * sinf(polar));
}

static float texel_solid_angle(const panorama *panorama, gel_vec3 direction)
{
    return 2 * PI * PI * sqrtf(1 - direction.y * direction.y) / (float)(panorama->width * panorama->height);
}

gel_vec3 panorama_radiance(const panorama *panorama, gel_vec3 direction)
{
    uint32_t width = panorama->width, height = panorama->height;
    float x = clamp(atan2f(direction.x, -direction.z) / (2 * PI) + 1.5f, 1, 2) * (float)width - 0.5f;
    float y = clamp(acosf(clamp(direction.y, -1, 1)) / PI * (float)height - 0.5f, 0, (float)(height - 1));
    uint32_t left = (uint32_t)x % width, right = (left + 1) % width, top = (uint32_t)y;
    const gel_vec3 *upper = &panorama->texels[(size_t)top * width], *lower = top + 1 < height ? upper + width : upper;
    return vec_mix(vec_mix(upper[left], upper[right], x - floorf(x)), vec_mix(lower[left], lower[right], x - floorf(x)),
                   y - floorf(y));
}

/* A box filter. Its texels are NULL if memory runs out. */
static panorama resized(const panorama *from, uint32_t width)
{
    panorama to = {width, width / 2, calloc((size_t)width * width / 2, sizeof(gel_vec3))};
    for (uint32_t i = 0; to.texels && i < to.width * to.height; i++) {
        uint32_t left = i % width * from->width / width, right = (i % width + 1) * from->width / width;
        uint32_t top = i / width * from->height / to.height, bottom = (i / width + 1) * from->height / to.height;
        right += right == left;
        bottom += bottom == top;
        float share = 1 / (float)((right - left) * (bottom - top));
        for (size_t y = top; y < bottom; y++)
            for (size_t x = left; x < right; x++)
                to.texels[i] = vec_add_scaled(to.texels[i], from->texels[y * from->width + x], share);
    }
    return to;
}

typedef struct survey {
    float mean, on_floor; /* luminance over the sphere; irradiance from above, over π */
    gel_vec3 brightest;   /* a direction above the horizon */
} survey;

static survey survey_of(const panorama *panorama)
{
    survey found = {.brightest = {0, 1, 0}};
    float peak = 0;
    for (uint32_t i = 0; i < panorama->width * panorama->height; i++) {
        gel_vec3 direction = texel_direction(panorama, i);
        float luminance = color_luma(panorama->texels[i]), share = texel_solid_angle(panorama, direction) / PI;
        found.mean += luminance * share / 4;
        found.on_floor += luminance * share * max_f(direction.y, 0);
        if (luminance > peak && direction.y > MIN_SUN_HEIGHT) {
            peak = luminance;
            found.brightest = direction;
        }
    }
    return found;
}

static void take_out_sun(surroundings *surroundings, panorama *sky)
{
    survey survey = survey_of(sky);
    gel_vec3 color = vec_all(0), moment = vec_all(0);
    for (uint32_t i = 0; i < sky->width * sky->height; i++) {
        gel_vec3 direction = texel_direction(sky, i);
        float luminance = color_luma(sky->texels[i]);
        if (luminance <= SUN_CONTRAST * survey.mean || vec_dot(direction, survey.brightest) < cosf(SUN_REACH) ||
            direction.y < MIN_SUN_HEIGHT)
            continue;
        gel_vec3 excess = vec_scale(sky->texels[i], 1 - SUN_CONTRAST * survey.mean / luminance);
        sky->texels[i] = vec_sub(sky->texels[i], excess);
        excess = vec_scale(excess, texel_solid_angle(sky, direction) / PI);
        color = vec_add(color, excess);
        moment = vec_add_scaled(moment, direction, color_luma(excess));
    }
    bool found = vec_length(moment) > 0;
    surroundings->sun = (directional_light){found ? vec_unit(moment) : survey.brightest, color};
    /* The mean direction over a disc of radius r has length 1 - r²/4. */
    float radius = found ? 2 * sqrtf(max_f(1 - vec_length(moment) / color_luma(color), 0)) : 0;
    surroundings->sun_radius = max_f(radius, MIN_SUN_RADIUS);
}

static void scale_texels(panorama *panorama, float factor)
{
    for (size_t i = 0; i < (size_t)panorama->width * panorama->height; i++)
        panorama->texels[i] = vec_scale(panorama->texels[i], factor);
}

bool surroundings_load(surroundings *surroundings, const char *path, gel_error *error)
{
    if (surroundings->path && strcmp(surroundings->path, path) == 0)
        return true;
    surroundings_free(surroundings);
    if (!panorama_load(path, &surroundings->sharp, error))
        return false;
    panorama blurred = resized(&surroundings->sharp, BLURRED_WIDTH);
    if (!blurred.texels)
        return set_out_of_memory(error);
    survey survey = survey_of(&blurred);
    float exposure = FLOOR_IRRADIANCE / max_f(max_f(survey.on_floor, survey.mean), 1e-30f);
    scale_texels(&surroundings->sharp, exposure);
    scale_texels(&blurred, exposure);
    take_out_sun(surroundings, &blurred);
    surroundings->diffuse = resized(&blurred, DIFFUSE_WIDTH);
    free(blurred.texels);
    surroundings->path = surroundings->diffuse.texels ? strdup(path) : NULL;
    return surroundings->path || set_out_of_memory(error);
}

void surroundings_free(surroundings *surroundings)
{
    free(surroundings->path);
    panorama_free(&surroundings->sharp);
    free(surroundings->diffuse.texels);
    *surroundings = (struct surroundings){0};
}
