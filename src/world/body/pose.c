#include "world/body/pose.h"

#include "world/body/pins.h"
#include "world/body/surface.h"

enum {
    CORE_FITTING_STEPS = 150
};

geli_body *geli_body_at_start(const gel_context *context, const geli_state *state, geli_shape *shape,
                              const geli_body *from)
{
    geli_body *body = geli_body_create(context, state, shape);
    if (!body)
        return NULL;
    geli_body_place_at_start(body);
    if (geli_restore_pins(body, from, false))
        return body;
    geli_body_destroy(body);
    return NULL;
}

static gel_particle particle_at(gel_vec3 place, gel_vec3 move)
{
    return (gel_particle){.position = vec_sub(place, move), .move = move};
}

/* Lets the core follow the skin, which has no inverse mass yet and so stays where it is. */
static void fit_core(geli_body *body, gel_vec3 move)
{
    geli_state *state = &body->state;
    const geli_shape *shape = state->shape;
    const gel_context *context = &state->arena.context;
    uint32_t node_count = shape->slot_count - shape->skin_count;
    gel_particle *nodes = state->particles + shape->skin_count;
    gel_frame frame = gel_fit_rigid_frame(state->particles, shape->rest, shape->skin_count,
                                          state->size * state->inflation.edge_scale);
    for (uint32_t i = 0; i < node_count; i++)
        nodes[i] =
            (gel_particle){.position = frame_apply(&frame, shape->rest[shape->skin_count + i]), .inverse_mass = 1};

    /* With unit masses and a unit step, this modulus is soft beside the ties, and still smooths between them. */
    float cell_size = shape->core.cell_size * state->size;
    gel_solid solid = {1, cell_size, 0.05f / cell_size, 0.1f, NULL};
    for (uint32_t step = 0; step < CORE_FITTING_STEPS; step++) {
        gel_integrate(context, nodes, node_count, &(gel_motion){.dt = 1, .damping = 0.15f});
        gel_solve_cells(context, shape->core.batches, state->particles, &solid);
    }
    gel_change_moves(nodes, node_count, 0, move);
}

void geli_transfer_pose(geli_body *body, geli_body *from)
{
    geli_state *state = &body->state;
    const geli_shape *shape = state->shape;
    const gel_vec3 *positions = geli_body_positions(from, &state->arena.context);
    const uint32_t *old_slots = from->state.shape->slots;
    const gel_particle *old = from->state.particles;
    if (!geli_has_core(shape)) {
        for (uint32_t i = 0; i < shape->mesh->particle_count; i++)
            state->particles[shape->slots[i]] = particle_at(positions[i], old[old_slots[i]].move);
        return;
    }
    gel_vec3 mean_move = vec_all(0);
    for (uint32_t slot = 0; slot < shape->skin_count; slot++) {
        const geli_barycentric *point = &shape->core.skin_points[slot];
        gel_vec3 place = vec_all(0), move = old[old_slots[point->particles[0]]].move;
        for (uint32_t k = 0; k < 3; k++)
            place = vec_add_scaled(place, positions[point->particles[k]], point->weights[k]);
        state->particles[slot] = particle_at(place, move);
        mean_move = vec_add_scaled(mean_move, move, 1 / (float)shape->skin_count);
    }
    fit_core(body, mean_move);
}
