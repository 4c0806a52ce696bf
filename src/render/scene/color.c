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

float color_luma(gel_vec3 color)
{
    return vec_dot(color, vec(0.3f, 0.6f, 0.1f));
}
