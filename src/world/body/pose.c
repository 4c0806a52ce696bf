#include "world/body/pose.h"

#include "base/alloc.h"
#include "world/body/clip_pose.h"
#include "world/body/pin_sets.h"
#include "world/body/pins.h"
#include "world/body/regions.h"
#include "world/body/surface.h"

/* As a fraction of the longest stable substep. */
#define FITTING_STEP 0.35f

enum {
    CORE_FITTING_STEPS = 150
};

/* A list keeps the particles that it had, and any other selection is made again. */
static bool restore_region(geli_body *body, const geli_state *old, uint32_t region)
{
    geli_state *state = &body->state;
    const geli_pin_selection *selection = &state->regions[region].selection;
    uint32_t count = state->shape->mesh->particle_count;
    uint8_t *map = geli_allocate_zeroed(&state->arena.context, count, sizeof *map);
    for (uint32_t i = 0; map && selection->set == GEL_PINS_LIST && i < count && i < old->shape->mesh->particle_count;
         i++)
        map[i] = old->region_marks[i] >> region & 1;
    bool marked = map && geli_mark_selection(body, selection, 1, map) && geli_mark_region(state, region, map);
    geli_free(&state->arena.context, map);
    return marked;
}

bool geli_restore_selections(geli_body *body, const geli_body *from, bool keep_pins)
{
    if (!geli_take_up_clip(body))
        return false;
    for (uint32_t region = 0; from && region < body->state.region_count; region++)
        if (!restore_region(body, &from->state, region))
            return false;
    return geli_grade_body(body) && geli_restore_pins(body, from, keep_pins);
}

geli_body *geli_body_at_start(const gel_context *context, const geli_state *state, geli_shape *shape,
                              const geli_body *from)
{
    geli_body *body = geli_body_create(context, state, shape);
    if (!body)
        return NULL;
    geli_body_place_at_start(body);
    if (geli_restore_selections(body, from, false))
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
    const geli_core *core = &shape->core;
    const gel_context *context = &state->arena.context;
    gel_particle *nodes = geli_nodes(state);
    gel_frame frame = gel_fit_rigid_frame(state->particles, shape->rest, shape->skin_count,
                                          state->size * state->inflation.edge_scale);
    for (uint32_t i = 0; i < core->lattice.node_count; i++) {
        nodes[i].position = frame_apply(&frame, shape->rest[shape->skin_count + i]);
        nodes[i].move = vec_all(0);
    }

    /* So short a substep leaves the core soft beside the skin's pull, and still smooths between its particles. */
    gel_spline_solid solid = geli_body_solid(body, 0);
    solid.poisson = 0.1f;
    solid.dt = FITTING_STEP * gel_spline_max_dt(&solid);
    for (uint32_t step = 0; step < CORE_FITTING_STEPS; step++) {
        gel_integrate(context, nodes, core->lattice.node_count, &(gel_motion){.dt = 1, .damping = 0.15f});
        gel_apply_elasticity(context, core->splines, nodes, &solid, body->workspace);
        gel_follow_lattice(context, &core->skin, nodes, state->particles, body->goals);
        gel_push_lattice(&core->skin, state->particles, body->goals, body->skin_masses, nodes);
    }
    gel_change_moves(nodes, core->lattice.node_count, 0, move);
    for (uint32_t i = 0; i < shape->skin_count; i++)
        state->particles[i] = particle_at(gel_particle_place(&state->particles[i]), move);
}

/* Of a particle of the mesh, less its quiver, which a solid's skin does not carry. */
static gel_vec3 steady_move(const geli_state *state, uint32_t particle)
{
    gel_vec3 move = state->particles[state->shape->slots[particle]].move;
    bool quivers = state->quiver && !geli_has_core(state->shape);
    return quivers ? vec_add_scaled(move, state->quiver[particle].velocity, -state->dt) : move;
}

void geli_transfer_pose(geli_body *body, geli_body *from)
{
    geli_state *state = &body->state;
    const geli_shape *shape = state->shape;
    const gel_vec3 *positions = geli_body_positions(from, &state->arena.context);
    const geli_state *old = &from->state;
    if (!geli_has_core(shape)) {
        for (uint32_t i = 0; i < shape->mesh->particle_count; i++)
            state->particles[shape->slots[i]] =
                particle_at(geli_steady_position(old, positions, i), steady_move(old, i));
        return;
    }
    gel_vec3 mean_move = vec_all(0);
    for (uint32_t slot = 0; slot < shape->skin_count; slot++) {
        const geli_barycentric *point = &shape->core.skin_points[slot];
        gel_vec3 place = vec_all(0), move = steady_move(old, point->particles[0]);
        for (uint32_t k = 0; k < 3; k++)
            place = vec_add_scaled(place, geli_steady_position(old, positions, point->particles[k]), point->weights[k]);
        state->particles[slot] = particle_at(place, move);
        mean_move = vec_add_scaled(mean_move, move, 1 / (float)shape->skin_count);
    }
    fit_core(body, mean_move);
}
