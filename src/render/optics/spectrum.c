#include "render/optics/spectrum.h"

#include "base/vector.h"

#define SHORTEST 415.0f /* nm */
#define LONGEST 665.0f

/* Cauchy's B, in nm², relative to n² - 1. It gives an Abbe number of about 20. */
#define CAUCHY_COEFFICIENT 30000.0f

static float lobe(float wavelength, float peak, float width)
{
    float away = (wavelength - peak) / width;
    return expf(-away * away / 2);
}

/* The sRGB primaries' response, without its negative parts. Red's second lobe makes violet. */
static gel_vec3 response(float wavelength)
{
    return vec(lobe(wavelength, 615, 32) + 0.2f * lobe(wavelength, 420, 16), lobe(wavelength, 540, 32),
               lobe(wavelength, 452, 28));
}

void spectrum_weigh(spectral_band *bands, uint32_t count)
{
    gel_vec3 sum = vec_all(0);
    for (uint32_t i = 0; i < count; i++) {
        float wavelength = bands[i].wavelength;
        float shift = 1 / (wavelength * wavelength) - 1 / (REFERENCE_WAVELENGTH * REFERENCE_WAVELENGTH);
        bands[i] = (spectral_band){wavelength, CAUCHY_COEFFICIENT * shift, response(wavelength)};
        sum = vec_add(sum, bands[i].color);
    }
    for (uint32_t i = 0; i < count; i++)
        bands[i].color = vec_multiply(bands[i].color, vec(1 / sum.x, 1 / sum.y, 1 / sum.z));
}

void spectrum_split(spectral_band *bands, uint32_t count, float offset)
{
    for (uint32_t i = 0; i < count; i++)
        bands[i].wavelength = SHORTEST + (LONGEST - SHORTEST) * ((float)i + offset) / (float)count;
    spectrum_weigh(bands, count);
}
