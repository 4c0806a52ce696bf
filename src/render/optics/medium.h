/* The refractive index inside a translucent body: that of its lens, raised where it is compressed. */
#ifndef GELATIN_RENDER_OPTICS_MEDIUM_H
#define GELATIN_RENDER_OPTICS_MEDIUM_H

#include <gelatin/light.h>

#include "base/arena.h"
#include "render/scene/drawable.h"

typedef struct medium {
    float square;        /* n², where the index is even */
    float dispersion;    /* the body's setting */
    gel_index_grid grid; /* has no nodes if the index is even */
    bool graded;         /* by a lens, which bends rays far more than compression does */
    float step;          /* m of Verlet time: short enough for a picture */
} medium;

/* If memory runs out, the arena says so. */
medium medium_make(geli_arena *arena, const drawable *drawable);

/* A medium as light of one wavelength meets it. `shift` is as in spectrum.h. */
typedef struct tuned_medium {
    const medium *medium;
    float shift;
} tuned_medium;

/* A gel_index_fn whose data is a tuned_medium. */
gel_index_sample medium_sample(const void *tuned, gel_vec3 point);

#endif
