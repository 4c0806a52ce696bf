/* Energy, volume, strain, speed and contacts. */
#include <string.h>

#include "base/alloc.h"
#include "world/body/surface.h"
#include "world/body_list.h"

/* A particle this many body sizes from a plane touches it. */
#define TOUCHING 1e-5f

static void add_motion(const geli_state *state, gel_vec3 gravity, gel_measures *sum)
{
    for (uint32_t i = geli_first_inertial_slot(state->shape); i < state->shape->slot_count; i++) {
        const gel_particle *particle = &state->particles[i];
        if (!(particle->inverse_mass > 0))
            continue;
        double mass = 1.0 / particle->inverse_mass;
        sum->kinetic += mass * vec_dot(particle->move, particle->move) / (2.0 * state->dt * state->dt);
        /* Half way through the substep, which is when the move is the velocity. */
        sum->potential -=
            mass * ((double)vec_dot(gravity, particle->position) + vec_dot(gravity, particle->move) / 2.0);
    }
}

/* The sum of the strains goes in mean_strain for now. */
static void add_edges(const geli_body *body, gel_measures *sum)
{
    const geli_state *state = &body->state;
    double stiffness = body->params.edge_compliance > 0 ? 1.0 / body->params.edge_compliance : 0;
    gel_buckling buckling = body->params.buckling;
    double bearable = buckling.force * body->params.edge_compliance; /* m that an edge shortens before it buckles */
    for (size_t i = 0; i < state->shape->edge_count; i++) {
        uint32_t a = state->shape->edges[2 * i], b = state->shape->edges[2 * i + 1];
        double rest = vec_distance(body->skin_rest[a], body->skin_rest[b]);
        double length =
            vec_distance(gel_particle_place(&state->particles[a]), gel_particle_place(&state->particles[b]));
        double strain = rest > 0 ? fabs(length / rest - 1) : 0, stretch = length - rest * state->inflation.edge_scale;
        double straight = state->shape->plate && stretch < -bearable ? -bearable : stretch,
               buckled = straight - stretch;
        double jammed = buckled > buckling.slack * rest ? buckled - buckling.slack * rest : 0;
        sum->potential += stiffness * (straight * straight + jammed * jammed) / 2 +
                          buckled * (buckling.force + buckling.stiffness * buckled / 2);
        sum->mean_strain += strain;
        sum->max_strain = strain > sum->max_strain ? strain : sum->max_strain;
    }
}

static double bending_energy(const geli_body *body)
{
    const geli_state *state = &body->state;
    gel_bending bending = {.rigidity = body->params.rigidity, .length = state->size * state->inflation.edge_scale};
    return gel_bending_energy(geli_plate_of(body), state->particles, &bending, body->bend_scratch);
}

/* A skin cuts the corners of the surface embedded in it, so a dense mesh's volume is its own, in the skin's ratio. */
static double volume_of(geli_body *body, const gel_context *context)
{
    const geli_shape *shape = body->state.shape;
    if (!geli_has_core(shape)) /* a sheet may billow either way, and a limp shell turn inside out */
        return fabsf(geli_skin_volume(body, context));
    if (shape->drawn.triangle_count > 0)
        return geli_capped_volume(&shape->drawn, geli_body_positions(body, context));
    double volume = geli_skin_volume(body, context), unit = shape->mesh->unit * shape->longest;
    bool scalable = shape->mesh->closed && shape->skin.volume > 0;
    return scalable ? volume * shape->mesh->volume / (unit * unit * unit) / shape->skin.volume : volume;
}

const gel_measures *gel_world_measure(gel_world *world)
{
    gel_measures sum = {.contacts = world->contacts_valid ? geli_contacts_points(world->contacts, NULL, 0) : 0};
    double edge_count = 0;
    for (uint32_t i = 0; i < world->body_count; i++) {
        geli_body *body = world->bodies[i];
        const geli_state *state = &body->state;
        add_motion(state, world->def.gravity, &sum);
        add_edges(body, &sum);
        if (geli_has_core(state->shape))
            sum.potential += geli_core_energy(body, &world->context);
        else if (state->shape->plate)
            sum.potential += bending_energy(body);
        sum.volume += volume_of(body, &world->context);
        sum.contacts += state->plane_contacts;
        sum.awake += geli_is_active(body);
        edge_count += state->shape->edge_count;
    }
    sum.mean_strain = edge_count > 0 ? sum.mean_strain / edge_count : 0;
    world->measures = sum;
    return &world->measures;
}

uint32_t gel_world_contact_points(gel_world *world, gel_vec3 *points, uint32_t capacity)
{
    uint32_t count = world->contacts_valid ? geli_contacts_points(world->contacts, points, capacity) : 0;
    for (uint32_t i = 0; i < world->body_count; i++) {
        const geli_state *state = &world->bodies[i]->state;
        float near = TOUCHING * state->size;
        for (uint32_t slot = 0; state->plane_contacts && slot < state->shape->skin_count; slot++) {
            gel_vec3 place = gel_particle_place(&state->particles[slot]);
            if (!(world->def.floor && place.y < near) &&
                !(geli_is_pressed(state) && place.y > state->press.height - near))
                continue;
            if (count < capacity)
                points[count] = place;
            count++;
        }
    }
    return count;
}

/* Weighted by length: the sum of the changes over the sum of the rest lengths. */
static void sample_strain(geli_body *body, const gel_context *context, float *values, float *rest_sums)
{
    const geli_shape *shape = body->state.shape;
    const gel_mesh *mesh = shape->mesh;
    const gel_vec3 *positions = geli_body_positions(body, context);
    memset(values, 0, mesh->particle_count * sizeof *values);
    for (size_t i = 0; i < (size_t)mesh->edge_count + mesh->segment_count; i++) {
        const uint32_t *ends = &mesh->edges[2 * i];
        float rest = vec_distance(geli_rest_point(shape, ends[0]), geli_rest_point(shape, ends[1])) * body->state.size;
        float change = vec_distance(positions[ends[0]], positions[ends[1]]) - rest;
        for (uint32_t k = 0; k < 2; k++) {
            values[ends[k]] += change;
            rest_sums[ends[k]] += rest;
        }
    }
    for (uint32_t i = 0; i < mesh->particle_count; i++)
        values[i] = rest_sums[i] > 0 ? values[i] / rest_sums[i] : 0;
}

static void sample_speed(const geli_state *state, float *values)
{
    const geli_shape *shape = state->shape;
    for (uint32_t i = 0; i < shape->mesh->particle_count; i++) {
        gel_vec3 move = geli_has_core(shape) ? vec_all(0) : state->particles[shape->slots[i]].move;
        for (uint32_t k = 0; geli_has_core(shape) && k < 4; k++)
            move = vec_add_scaled(move, state->particles[shape->core.riders[i].frames[k]].move,
                                  shape->core.riders[i].weights[k]);
        if (geli_has_core(shape) && state->quiver)
            move = vec_add_scaled(move, state->quiver[i].velocity, state->dt);
        values[i] = vec_length(move) / state->dt;
    }
}

gel_status gel_body_sample(gel_world *world, gel_body handle, gel_field field, float *values)
{
    geli_body *body = geli_find_body(world, handle);
    if (!body || (unsigned)field > GEL_FIELD_SPEED)
        return GEL_ERROR_ARGUMENT;
    if (field == GEL_FIELD_SPEED) {
        sample_speed(&body->state, values);
        return GEL_OK;
    }
    float *rest_sums =
        geli_allocate_zeroed(&world->context, body->state.shape->mesh->particle_count, sizeof *rest_sums);
    if (!rest_sums)
        return GEL_ERROR_MEMORY;
    sample_strain(body, &world->context, values, rest_sums);
    geli_free(&world->context, rest_sums);
    return GEL_OK;
}
