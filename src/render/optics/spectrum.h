/* White light as bands of wavelengths. */
#ifndef GELATIN_RENDER_OPTICS_SPECTRUM_H
#define GELATIN_RENDER_OPTICS_SPECTRUM_H

#include <gelatin/base.h>

#define REFERENCE_WAVELENGTH 560.0f /* nm: where a body has the index that `ior` gives */

typedef struct spectral_band {
    float wavelength; /* nm */
    float shift;      /* the fraction by which n² - 1 is greater here, for each unit of `dispersion` */
    gel_vec3 color;   /* linear; those of a set of bands sum to white */
} spectral_band;

/* Fills in the rest of bands whose wavelengths are set. */
void spectrum_weigh(spectral_band *bands, uint32_t count);

/* Cuts the visible range into at least 3 equal parts, and takes the wavelength `offset` of the way through each. */
void spectrum_split(spectral_band *bands, uint32_t count, float offset);

#endif
