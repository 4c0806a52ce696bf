/* A plate's forces. They are explicit, so that bending is as stiff as asked whatever the substep, and are held for a
 * few substeps, so that a shell at rest sees no ripple. */
#include "base/quad.h"
#include "base/vector.h"
#include "physics/shell/plate.h"

/* Curvature is measured this fraction of the holding time further ahead than keeps energy, which damps short waves. */
#define DAMPING 0.15f

/* (ω t)², where t is the holding time. The stable limit is 4 / (1 + 2 DAMPING). */
#define MAX_STIFFNESS 2.8f

static float stiffness_of(const gel_bending *bending)
{
    return bending->rigidity / (bending->length * bending->length);
}

float gel_bending_max_time(const gel_plate *plate, const gel_bending *bending)
{
    return sqrtf(MAX_STIFFNESS * bending->mass * plate->allowance / max_f(stiffness_of(bending), FLT_MIN));
}

static bending_job start_job(const gel_plate *plate, const gel_particle *particles, const gel_bending *bending,
                             float substeps_ahead, gel_vec4 *scratch)
{
    for (uint32_t i = 0; i < plate->particle_count; i++)
        quad_store(&scratch[i], quad_position(&particles[i]) + quad_move(&particles[i]) * (1 + substeps_ahead));
    memset(scratch + plate->particle_count, 0, plate->particle_count * sizeof *scratch);
    return (bending_job){.points = scratch,
                         .forces = scratch + plate->particle_count,
                         .stiffness = stiffness_of(bending),
                         .length = bending->length};
}

static void add_forces(const geli_kernels *kernels, const gel_plate *plate, bending_job job)
{
    job.blocks = plate->blocks;
    job.curved = plate->curved;
    kernels->bending(&job, 0, plate->particle_count);
}

void gel_find_bending(const gel_context *context, const gel_plate *plate, const gel_plate *wide,
                      const gel_particle *particles, const gel_bending *bending, gel_vec4 *scratch,
                      gel_vec3 *accelerations)
{
    float substeps = (float)bending->substeps, time = substeps * bending->dt;
    bending_job job = start_job(plate, particles, bending, (substeps - 1) / 2 + DAMPING * substeps, scratch);
    job.max_stiffness = MAX_STIFFNESS * bending->mass / (time * time) / (wide ? 2.0f : 1.0f);
    add_forces(geli_kernels_for(context), plate, job);
    if (wide)
        add_forces(geli_kernels_for(context), wide, job);
    for (uint32_t i = 0; i < plate->particle_count; i++)
        accelerations[i] = vec_add_scaled(accelerations[i], vec_narrow(job.forces[i]), particles[i].inverse_mass);
}

double gel_bending_energy(const gel_plate *plate, const gel_particle *particles, const gel_bending *bending,
                          gel_vec4 *scratch)
{
    double energy = 0;
    bending_job job = start_job(plate, particles, bending, 0, scratch);
    job.max_stiffness = FLT_MAX;
    job.energy = &energy;
    add_forces(&geli_kernels_scalar, plate, job);
    return energy;
}
