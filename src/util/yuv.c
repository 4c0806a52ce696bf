#include "util/yuv.h"

/* Luma spans 219 levels and chroma 224. Weights have 16 bits of fraction. */
#define RED 0.2126
#define BLUE 0.0722
#define GREEN (1 - RED - BLUE)
#define WEIGHT(share, levels) ((int32_t)((share) * (levels) / 255 * 65536 + 0.5))

size_t yuv420_size(uint32_t width, uint32_t height)
{
    return (size_t)yuv420_side(width) * yuv420_side(height) * 3 / 2;
}

static inline uint8_t luma(const uint8_t *pixel)
{
    int32_t sum = WEIGHT(RED, 219) * pixel[0] + WEIGHT(GREEN, 219) * pixel[1] + WEIGHT(BLUE, 219) * pixel[2];
    return (uint8_t)((sum + (16 << 16) + (1 << 15)) >> 16);
}

/* `sum` is weighted, and over four pixels. */
static inline uint8_t chroma(int32_t sum)
{
    return (uint8_t)((sum + (128 << 18) + (1 << 17)) >> 18);
}

void yuv420_from_rgba(const uint8_t *pixels, uint32_t width, uint32_t height, uint8_t *planes)
{
    size_t stride = yuv420_side(width), area = stride * yuv420_side(height);
    uint8_t *cb = planes + area, *cr = cb + area / 4;
    for (size_t y = 0; y < height; y += 2) {
        const uint8_t *upper = pixels + 4 * y * width, *lower = y + 1 < height ? upper + (size_t)4 * width : upper;
        for (size_t x = 0; x < width; x += 2) {
            size_t left = 4 * x, right = x + 1 < width ? left + 4 : left;
            int32_t r = upper[left] + upper[right] + lower[left] + lower[right];
            int32_t g = upper[left + 1] + upper[right + 1] + lower[left + 1] + lower[right + 1];
            int32_t b = upper[left + 2] + upper[right + 2] + lower[left + 2] + lower[right + 2];
            const uint8_t block[] = {luma(upper + left), luma(upper + right), luma(lower + left), luma(lower + right)};
            uint8_t *out = planes + y * stride + x;
            out[0] = block[0];
            out[1] = block[1];
            out[stride] = block[2];
            out[stride + 1] = block[3];
            *cb++ = chroma(WEIGHT(RED / (1 - BLUE), 112) * (b - r) + WEIGHT(GREEN / (1 - BLUE), 112) * (b - g));
            *cr++ = chroma(WEIGHT(BLUE / (1 - RED), 112) * (r - b) + WEIGHT(GREEN / (1 - RED), 112) * (r - g));
        }
    }
}
