#include "world/effects/imperfection.h"

#include "base/hash.h"

/* An edge counts as compressed under this fraction of its length, and as flat under this slope. */
#define COMPRESSED 0.9f
#define FLAT_SLOPE 1e-3f

/* In mean edges: the most that a particle is lifted. */
#define UNEVENNESS 0.05f

static gel_vec3 span_of(const geli_state *state, const uint32_t *ends)
{
    return vec_sub(gel_particle_place(&state->particles[ends[1]]), gel_particle_place(&state->particles[ends[0]]));
}

static bool is_compressed(const geli_body *body, const uint32_t *ends)
{
    float limit = COMPRESSED * body->state.inflation.edge_scale;
    gel_vec3 span = span_of(&body->state, ends);
    return vec_dot(span, span) <
           limit * limit * vec_distance_squared(body->skin_rest[ends[0]], body->skin_rest[ends[1]]);
}

/* Away from whatever gravity holds it against. Its velocity stays. */
static void lift(geli_body *body, const geli_step_context *step, uint32_t slot, gel_vec3 normal)
{
    geli_state *state = &body->state;
    float share = (float)(geli_hash_number(step->def->seed, slot) >> 40) / (1 << 24);
    float height = UNEVENNESS * state->shape->spacing * state->size * share;
    gel_particle *particle = &state->particles[slot];
    if (particle->inverse_mass > 0)
        particle->position =
            vec_add_scaled(particle->position, normal, vec_dot(normal, step->def->gravity) > 0 ? -height : height);
}

void geli_seed_buckling(geli_body *body, const geli_step_context *step)
{
    const geli_state *state = &body->state;
    const geli_shape *shape = state->shape;
    bool has_normals = false;
    for (size_t i = 0; shape->plate && body->frame.pushed && i < shape->edge_count; i++) {
        const uint32_t *ends = &shape->edges[2 * i];
        if (!is_compressed(body, ends))
            continue;
        if (!has_normals)
            gel_find_areas(step->context, shape->face_batches, state->particles, body->areas);
        has_normals = true;
        gel_vec3 normal = vec_unit(vec_narrow(body->areas[ends[0]])),
                 other = vec_unit(vec_narrow(body->areas[ends[1]]));
        if (vec_length(vec_cross(normal, other)) < FLAT_SLOPE &&
            fabsf(vec_dot(vec_unit(span_of(state, ends)), normal)) < FLAT_SLOPE)
            lift(body, step, ends[0], normal);
    }
}
