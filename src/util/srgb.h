/* The sRGB transfer function, for one channel. */
#ifndef GELATIN_UTIL_SRGB_H
#define GELATIN_UTIL_SRGB_H

#include <math.h>

static inline float srgb_to_linear_channel(float value)
{
    return value < 0.04045f ? value / 12.92f : powf((value + 0.055f) / 1.055f, 2.4f);
}

static inline float linear_to_srgb_channel(float value)
{
    return value < 0.0031308f ? value * 12.92f : 1.055f * powf(value, 1 / 2.4f) - 0.055f;
}

#endif
