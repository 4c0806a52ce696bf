/* Collision of particles with a plane. */
#include <gelatin/kinematic.h>

#include "base/quad.h"
#include "base/vector.h"
#include "physics/simd/kernels.h"

typedef struct plane_sweep {
    geli_kernel *kernel;
    gel_particle *particles;
    gel_plane plane;
    gel_vec3 move;
    uint32_t touching[MAX_SLICES];
} plane_sweep;

/* Whether a whole run is in front of the plane, by a lower bound on each term of the dot product. For an axis-aligned
 * plane that is exact. */
static inline bool is_clear(const gel_particle *run, quad normal, float offset)
{
    quad lowest = quad_place(run) * normal;
#pragma GCC unroll 8
    for (uint32_t i = 1; i < BLOCK; i++)
        lowest = quad_min(lowest, quad_place(&run[i]) * normal);
    return quad_sum3(lowest) > offset;
}

/* Most particles are well clear, and are skipped a run at a time. */
static void collide_slice(void *data, uint32_t slice, uint32_t first, uint32_t end)
{
    plane_sweep *sweep = data;
    const quad normal = quad_from(sweep->plane.normal);
    uint32_t touching = 0;
    plane_job job = {sweep->particles, sweep->plane, sweep->move, &touching};
    job.plane.offset -= vec_dot(job.plane.normal, job.move);
    for (uint32_t next = first; next + BLOCK <= end; next += BLOCK) {
        if (!is_clear(job.particles + next, normal, sweep->plane.offset))
            continue;
        if (first < next)
            sweep->kernel(&job, first, next);
        first = next + BLOCK;
    }
    sweep->kernel(&job, first, end);
    sweep->touching[slice] = touching;
}

uint32_t gel_collide_plane(const gel_context *context, gel_particle *particles, uint32_t count, const gel_plane *plane)
{
    return gel_collide_moving_plane(context, particles, count, plane, vec_all(0));
}

uint32_t gel_collide_moving_plane(const gel_context *context, gel_particle *particles, uint32_t count,
                                  const gel_plane *plane, gel_vec3 move)
{
    plane_sweep job = {
        .kernel = geli_kernels_for(context)->plane, .particles = particles, .plane = *plane, .move = move};
    uint32_t slices = geli_sweep_slices(context, collide_slice, &job, count), touching = 0;
    for (uint32_t i = 0; i < slices; i++)
        touching += job.touching[i];
    return touching;
}
