/* Vertex areas, the volume that a surface encloses, and the volume constraint that stands for gas. */
#include "base/quad.h"
#include "base/vector.h"
#include "physics/simd/kernels.h"

static geli_records face_records(const uint32_t *triangles, uint32_t count, uint32_t particle_count)
{
    return (geli_records){triangles, count, 3, 3, COLUMNS_OF(face_block), .particle_count = particle_count};
}

size_t gel_faces_size(uint32_t count, uint32_t particle_count)
{
    return geli_batches_size(face_records(NULL, count, particle_count));
}

gel_faces *gel_faces_build(const uint32_t *triangles, uint32_t count, uint32_t particle_count, void *memory,
                           void *scratch)
{
    return (gel_faces *)geli_batches_build(face_records(triangles, count, particle_count), memory, scratch);
}

static void clear_areas(const void *data, uint32_t first, uint32_t end)
{
    const area_job *job = data;
    memset(job->areas + first, 0, (end - first) * sizeof *job->areas);
}

void gel_find_areas(const gel_context *context, const gel_faces *faces, const gel_particle *particles, gel_vec4 *areas)
{
    area_job job = {geli_blocks((const geli_batches *)faces), particles, areas};
    geli_sweep sweep = SWEEP_OF(context, areas, faces, &job);
    sweep.prepare = clear_areas;
    sweep.prepare_job = &job;
    geli_sweep_batches(context, &sweep);
}

static void add_area(gel_vec4 *area, quad extra)
{
    quad_store(area, quad_load(area) + extra);
}

/* The cap is a fan about the mean of the rim. That centre is no particle, so its area is spread evenly over the rim. */
static void cap_hole(const gel_rim *rims, uint32_t count, const gel_particle *particles, gel_vec4 *areas)
{
    quad start = quad_place(&particles[rims[0].from]), centre = {0}, centre_area = {0};
    for (uint32_t i = 0; i < count; i++)
        centre += quad_place(&particles[rims[i].from]) - start;
    centre = start + centre / (float)count;
    for (uint32_t i = 0; i < count; i++) {
        quad area =
            quad_cross(quad_place(&particles[rims[i].to]) - centre, quad_place(&particles[rims[i].from]) - centre) / 6;
        add_area(&areas[rims[i].from], area);
        add_area(&areas[rims[i].to], area);
        centre_area += area;
    }
    for (uint32_t i = 0; i < count; i++)
        add_area(&areas[rims[i].from], centre_area / (float)count);
}

void gel_cap_holes(const gel_rim *rims, uint32_t rim_count, const gel_particle *particles, gel_vec4 *areas)
{
    for (uint32_t first = 0, end = 0; first < rim_count; first = end) {
        while (end < rim_count && rims[end].hole == rims[first].hole)
            end++;
        cap_hole(rims + first, end - first, particles, areas);
    }
}

typedef struct gas_sums {
    float volume;
    float inverse_effective_mass; /* the volume that a unit of impulse per m² adds */
    float move_squared;           /* the sum of the squared moves that it causes */
    float inverse_mass_squared;   /* the sum of the squared inverse masses */
} gas_sums;

typedef struct gas_job {
    const gel_particle *particles;
    const gel_vec4 *areas;
    gas_sums slices[MAX_SLICES];
} gas_job;

static void sum_slice(void *data, uint32_t slice, uint32_t first, uint32_t end)
{
    gas_job *job = data;
    quad origin = quad_place(job->particles), volume = {0}, inverse_effective_mass = {0}, move_squared = {0};
    float inverse_mass_squared = 0;
    for (uint32_t i = first; i < end; i++) {
        quad area = quad_load(&job->areas[i]), move = area * job->particles[i].inverse_mass;
        volume += (quad_place(&job->particles[i]) - origin) * area;
        inverse_effective_mass += move * area;
        move_squared += move * move;
        inverse_mass_squared += job->particles[i].inverse_mass * job->particles[i].inverse_mass;
    }
    job->slices[slice] = (gas_sums){quad_sum3(volume) / 3, quad_sum3(inverse_effective_mass), quad_sum3(move_squared),
                                    inverse_mass_squared};
}

static gas_sums sum_gas(const gel_context *context, const gel_particle *particles, const gel_vec4 *areas,
                        uint32_t count)
{
    gas_job job = {.particles = particles, .areas = areas};
    gas_sums sum = {0};
    uint32_t slices = geli_sweep_slices(context, sum_slice, &job, count);
    for (uint32_t i = 0; i < slices; i++) {
        sum.volume += job.slices[i].volume;
        sum.inverse_effective_mass += job.slices[i].inverse_effective_mass;
        sum.move_squared += job.slices[i].move_squared;
        sum.inverse_mass_squared += job.slices[i].inverse_mass_squared;
    }
    return sum;
}

float gel_enclosed_volume(const gel_context *context, const gel_particle *particles, const gel_vec4 *areas,
                          uint32_t count)
{
    return sum_gas(context, particles, areas, count).volume;
}

typedef struct pressure_job {
    gel_particle *particles;
    const gel_vec4 *areas;
    float impulse; /* kg m per m² */
} pressure_job;

static void apply_pressure(const void *data, uint32_t first, uint32_t end)
{
    const pressure_job job = *(const pressure_job *)data;
    for (uint32_t i = first; i < end; i++) {
        gel_particle *particle = &job.particles[i];
        quad_nudge(particle, quad_load(&job.areas[i]) * (particle->inverse_mass * job.impulse));
    }
}

void gel_solve_gas(const gel_context *context, gel_particle *particles, const gel_vec4 *areas, uint32_t count,
                   const gel_gas *gas)
{
    gas_sums sum = sum_gas(context, particles, areas, count);
    if (!(sum.inverse_effective_mass > 0 && sum.move_squared > 0))
        return;
    float min_move_squared = gas->least_area * gas->least_area * sum.inverse_mass_squared;
    float max_impulse = gas->max_move / sqrtf(max_f(sum.move_squared, min_move_squared) / (float)count) *
                        min_f(sum.move_squared / min_move_squared, 1);
    float impulse = clamp((gas->volume - sum.volume) / sum.inverse_effective_mass, -max_impulse, max_impulse);
    geli_sweep_items(context, apply_pressure, &(pressure_job){particles, areas, impulse}, count);
}

void gel_apply_pressure(const gel_context *context, gel_particle *particles, const gel_vec4 *areas, uint32_t count,
                        const gel_pressure *pressure)
{
    gas_sums sum = sum_gas(context, particles, areas, count);
    if (!(sum.inverse_effective_mass > 0))
        return;
    float impulse = clamp((pressure->max_volume - sum.volume) / sum.inverse_effective_mass, 0,
                          pressure->pascals * pressure->dt * pressure->dt);
    geli_sweep_items(context, apply_pressure, &(pressure_job){particles, areas, impulse}, count);
}
