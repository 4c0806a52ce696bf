/* Polarised light in stressed material. Light enters circularly polarised, and what has changed hand is seen: where the
 * stress is even, sin²(πN) of it, for a retardation of N wavelengths. */
#ifndef GELATIN_RENDER_OPTICS_BIREFRINGENCE_H
#define GELATIN_RENDER_OPTICS_BIREFRINGENCE_H

#include "base/quad.h"
#include "render/scene/scene.h"

#define POLARIMETER_QUADS 2 /* of wavelengths */

typedef struct polarimeter {
    quad frequencies[POLARIMETER_QUADS]; /* relative to that at REFERENCE_WAVELENGTH */
    quad colors[3][POLARIMETER_QUADS];
} polarimeter;

polarimeter polarimeter_make(void);

/* For each wavelength, the real and imaginary amplitudes of the hand that entered, then those of the other. */
typedef struct jones_vectors {
    quad parts[POLARIMETER_QUADS][4];
} jones_vectors;

jones_vectors jones_start(void);

/* Passes the light through a slice. Its retardation at REFERENCE_WAVELENGTH, in fringes, is split into that from the
 * difference of the normal stresses and that from the shear. */
void jones_retard(jones_vectors *light, const polarimeter *polarimeter, float normal, float shear);

/* What passes the analyser, in linear light. */
gel_vec3 jones_analyse(const jones_vectors *light, const polarimeter *polarimeter);

/* The material fringe value, N/m: the difference of principal stresses, times the thickness, for one fringe. It is set
 * so that the heaviest solid shows a few fringes under its own weight. 0 if there is no solid. */
float fringe_value(const scene *scene, float sensitivity);

#endif
