/* Linear blend skinning of embedded vertices. */
#include "physics/simd/kernels.h"

void gel_carry(const gel_context *context, const gel_rider *riders, uint32_t count, const gel_frame *frames,
               gel_vec3 *positions, gel_vec3 *normals)
{
    geli_sweep_items(context, geli_kernels_for(context)->skinning, &(skinning_job){riders, frames, positions, normals},
                     count);
}
