/* Stitches, which hold a garment's pieces together. */
#include <gelatin/shell.h>

#include "base/vector.h"

void gel_solve_stitches(gel_particle *particles, const gel_stitch *stitches, uint32_t count, float scale)
{
    for (const gel_stitch *stitch = stitches; stitch < stitches + count; stitch++) {
        gel_particle *own = &particles[stitch->particle];
        gel_vec3 span = vec_all(0);
        float inverse_effective_mass = own->inverse_mass;
        for (uint32_t k = 0; k < 3; k++) {
            const gel_particle *corner = &particles[stitch->corners[k]];
            span = vec_add_scaled(span,
                                  vec_add(vec_sub(corner->position, own->position), vec_sub(corner->move, own->move)),
                                  stitch->weights[k]);
            inverse_effective_mass += stitch->weights[k] * stitch->weights[k] * corner->inverse_mass;
        }
        float length = vec_length(span), excess = length - stitch->length * scale;
        if (!(excess > 0 && inverse_effective_mass > 0))
            continue;
        gel_vec3 impulse = vec_scale(span, excess / (length * inverse_effective_mass));
        own->move = vec_add_scaled(own->move, impulse, own->inverse_mass);
        for (uint32_t k = 0; k < 3; k++) {
            gel_particle *corner = &particles[stitch->corners[k]];
            corner->move = vec_add_scaled(corner->move, impulse, -stitch->weights[k] * corner->inverse_mass);
        }
    }
}
