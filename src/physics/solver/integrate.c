/* Verlet integration, which starts a substep. */
#include "physics/simd/kernels.h"

void gel_integrate(const gel_context *context, gel_particle *particles, uint32_t count, const gel_motion *motion)
{
    geli_sweep_items(context, geli_kernels_for(context)->integrate, &(integrate_job){particles, motion}, count);
}
