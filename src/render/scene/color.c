#include "render/scene/color.h"

#include "base/vector.h"

static float channel_to_linear(float value)
{
    return value < 0.04045f ? value / 12.92f : powf((value + 0.055f) / 1.055f, 2.4f);
}

gel_vec3 srgb_to_linear(gel_vec3 color)
{
    return vec(channel_to_linear(color.x), channel_to_linear(color.y), channel_to_linear(color.z));
}

static float channel_to_srgb(float value)
{
    return value < 0.0031308f ? value * 12.92f : 1.055f * powf(value, 1 / 2.4f) - 0.055f;
}

gel_vec3 linear_to_srgb(gel_vec3 color)
{
    return vec(channel_to_srgb(color.x), channel_to_srgb(color.y), channel_to_srgb(color.z));
}

void color_to_bytes(gel_vec3 color, float alpha, uint8_t bytes[4])
{
    color = linear_to_srgb(vec_scale(color, 1 / max_f(alpha, 1e-6f)));
    const float straight[4] = {color.x, color.y, color.z, 1};
    for (int c = 0; c < 4; c++)
        bytes[c] = (uint8_t)(255 * clamp(straight[c], 0, 1) * clamp(alpha, 0, 1) + 0.5f);
}

void unpremultiply_alpha(uint8_t *pixels, size_t count)
{
    for (uint8_t *p = pixels; p < pixels + 4 * count; p += 4)
        for (int c = 0; c < 3 && p[3] < 255; c++)
            p[c] = (uint8_t)(!p[3] ? 0 : p[c] >= p[3] ? 255 : (p[c] * 255 + p[3] / 2) / p[3]);
}

float color_luma(gel_vec3 color)
{
    return vec_dot(color, vec(0.3f, 0.6f, 0.1f));
}
