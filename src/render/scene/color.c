#include "render/scene/color.h"

#include "base/vector.h"
#include "util/srgb.h"

gel_vec3 srgb_to_linear(gel_vec3 color)
{
    return vec(srgb_to_linear_channel(color.x), srgb_to_linear_channel(color.y), srgb_to_linear_channel(color.z));
}

gel_vec3 linear_to_srgb(gel_vec3 color)
{
    return vec(linear_to_srgb_channel(color.x), linear_to_srgb_channel(color.y), linear_to_srgb_channel(color.z));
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
