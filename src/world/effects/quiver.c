#include "world/effects/quiver.h"

#include "world/body/pin_distances.h"
#include "world/body/surface.h"

/* The amplitude over the distance to the pins. It is halved at HALF_SLOPE_EDGES from a pin, and less still nearer, so
 * that the surface leaves a pin with no crease, and a gap of a few edges does not turn jagged. */
#define MAX_SLOPE 0.7f
#define HALF_SLOPE_EDGES 4.0f

#define MAX_AMPLITUDE 0.06f /* body units */

/* In spacings of the pins: a point further than this from all of them moves no more for it. */
#define PIN_RANGE 1.5f

/* The longest wave, in spacings of the pins and in edges. Neighbouring gaps then move out of step. */
#define WAVELENGTH_SPACINGS 6.0f
#define WAVELENGTH_EDGES 12.0f

/* What the amplitudes are multiplied by levels off at this, however great the strength. */
#define MAX_GAIN 4.0f

/* Average pins that have been edited one by one are a list, which keeps their step. Cloth that can tear would be torn
 * by the quiver's strain. */
bool geli_can_quiver(const geli_body *body)
{
    const geli_state *state = &body->state;
    const geli_pin_selection *selection = &state->pin_sets[0].selection;
    bool average = selection->set == GEL_PINS_AVERAGE || (selection->set == GEL_PINS_LIST && selection->step > 1);
    bool tears = state->def.tear > 0 && geli_can_tear(body->params.material);
    return average && geli_is_anchored(state) && state->shape->edge_count > 0 && !tears;
}

static bool is_quivering(const geli_body *body)
{
    const geli_state *state = &body->state;
    return (state->def.jiggle || state->shake.x > 0) && state->def.strength > 0 && geli_can_quiver(body);
}

static bool has_died_away(const geli_state *state)
{
    for (uint32_t i = 0; i < state->shape->mesh->particle_count; i++)
        if (!vec_is_zero(state->quiver[i].offset) || !vec_is_zero(state->quiver[i].velocity))
            return false;
    return true;
}

/* In body units. */
static float mean_mesh_edge(const geli_shape *shape)
{
    const gel_mesh *mesh = shape->mesh;
    size_t count = (size_t)mesh->edge_count + mesh->segment_count;
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += vec_distance(mesh->positions[mesh->edges[2 * i]], mesh->positions[mesh->edges[2 * i + 1]]);
    return max_f(count > 0 ? (float)(sum / (double)count) / shape->longest : 0, 1e-6f);
}

static bool find_amplitudes(geli_body *body)
{
    const geli_state *state = &body->state;
    geli_quiver_field *field = &body->quiver_field;
    uint32_t count = state->shape->mesh->particle_count;
    float edge = mean_mesh_edge(state->shape), spacing = edge * sqrtf((float)count / (float)state->pinning.pin_count);
    field->wavelength = WAVELENGTH_SPACINGS * spacing + WAVELENGTH_EDGES * edge;
    for (uint32_t i = 0; i < count; i++)
        field->rest[i] = geli_rest_point(state->shape, i);
    if (!geli_find_pin_distances(state, field->rest, PIN_RANGE * spacing, field->amplitudes))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        float distance = field->amplitudes[i];
        float fraction = MAX_SLOPE * distance * distance / (distance + HALF_SLOPE_EDGES * edge) / MAX_AMPLITUDE;
        field->amplitudes[i] = MAX_AMPLITUDE * fraction / sqrtf(1 + fraction * fraction);
    }
    return true;
}

bool geli_reserve_quiver(geli_body *body)
{
    geli_state *state = &body->state;
    geli_quiver_field *field = &body->quiver_field;
    uint32_t count = state->shape->mesh->particle_count;
    if (!is_quivering(body)) {
        if (state->quiver && has_died_away(state)) {
            geli_arena_free(&state->arena, state->quiver);
            state->quiver = NULL;
        }
        return true;
    }
    if (!field->rest)
        field->rest = geli_arena_alloc(&body->scratch, count, sizeof *field->rest);
    if (!field->amplitudes)
        field->amplitudes = geli_arena_alloc(&body->scratch, count, sizeof *field->amplitudes);
    if (!field->offsets)
        field->offsets = geli_arena_alloc(&body->scratch, count, sizeof *field->offsets);
    if (!state->quiver)
        state->quiver = geli_arena_zeroed(&state->arena, count, sizeof *state->quiver);
    field->valid = !body->scratch.failed && (field->valid || find_amplitudes(body));
    return field->valid;
}

/* Pressed against the floor, the quiver would dent the shape under it. */
static void keep_above_floor(geli_body *body, const gel_context *context, gel_vec3 *offsets)
{
    const geli_state *state = &body->state;
    const gel_vec3 *positions = geli_body_positions(body, context);
    for (uint32_t i = 0; i < state->shape->mesh->particle_count; i++) {
        float height = geli_steady_position(state, positions, i).y / state->size;
        offsets[i].y = max_f(offsets[i].y, min_f(-height, 0));
    }
    body->valid_parts = 0;
}

static const gel_vec3 *find_offsets(geli_body *body, const geli_step_context *step, gel_modes modes)
{
    const geli_quiver_field *field = &body->quiver_field;
    modes.jiggle *= MAX_GAIN / (MAX_GAIN - 1 + modes.jiggle);
    gel_quiver_particles(step->context, &modes, field->wavelength, field->rest, field->amplitudes,
                         body->state.shape->mesh->particle_count, field->offsets);
    if (step->def->floor)
        keep_above_floor(body, step->context, field->offsets);
    return field->offsets;
}

static void displace(gel_particle *particle, gel_vec3 position, gel_vec3 move)
{
    particle->position = vec_add(particle->position, position);
    particle->move = vec_add(particle->move, move);
}

void geli_plan_quiver(geli_body *body, const geli_step_context *step, const gel_modes *modes)
{
    geli_state *state = &body->state;
    if (!state->quiver)
        return;
    const gel_vec3 *offsets = modes->jiggle > 0 && is_quivering(body) ? find_offsets(body, step, *modes) : NULL;
    for (uint32_t i = 0; i < state->shape->mesh->particle_count; i++) {
        geli_quiver before = state->quiver[i], *now = &state->quiver[i];
        now->offset = offsets ? offsets[i] : vec_all(0);
        now->velocity = vec_scale(vec_sub(now->offset, before.offset), state->size / FRAME_SECONDS);
        gel_vec3 change = vec_scale(vec_sub(now->velocity, before.velocity), state->dt);
        if (!geli_has_core(state->shape))
            displace(&state->particles[state->shape->slots[i]], vec_scale(change, -1), change);
    }
    body->frame.driven = true;
}

/* Adds to a shell `sign` times the quiver, as it is once this many substeps are done. */
static void add_quiver(geli_body *body, uint32_t substeps_done, float sign)
{
    const geli_state *state = &body->state;
    const geli_shape *shape = state->shape;
    if (!state->quiver || geli_has_core(shape))
        return;
    float moves_left = (float)(body->plan.substeps - substeps_done + 1);
    for (uint32_t i = 0; i < shape->mesh->particle_count; i++) {
        gel_vec3 move = vec_scale(state->quiver[i].velocity, sign * state->dt);
        displace(&state->particles[shape->slots[i]],
                 vec_add_scaled(vec_scale(state->quiver[i].offset, sign * state->size), move, -moves_left), move);
    }
}

void geli_remove_quiver(geli_body *body, uint32_t substep)
{
    add_quiver(body, substep, -1);
}

void geli_restore_quiver(geli_body *body, uint32_t substep)
{
    add_quiver(body, substep + 1, 1);
}
