#include "world/attached_pins.h"

#include <string.h>

#include "base/union_find.h"
#include "world/body/pins.h"
#include "world/body/tie_tethers.h"
#include "world/body_list.h"

/* How much a corner's distance from the pin counts against it, beside how far it is from making an even triangle. */
#define NEARNESS_WEIGHT 0.5f

/* The body that pins are being tied to. */
typedef struct tie_host {
    const geli_state *state;
    uint32_t *parts; /* a union-find of its skin, so that no triangle spans two loose parts */
} tie_host;

static gel_vec3 place_of(const tie_host *host, uint32_t slot)
{
    return gel_particle_place(&host->state->particles[slot]);
}

static uint32_t nearest_slot(const tie_host *host, gel_vec3 point)
{
    uint32_t best = 0;
    float least = FLT_MAX;
    for (uint32_t slot = 0; slot < host->state->shape->skin_count; slot++) {
        float squared = vec_distance_squared(place_of(host, slot), point);
        best = squared < least ? slot : best;
        least = min_f(squared, least);
    }
    return best;
}

/* The next corner: about `side` metres, at rest, from each of the `count` that are chosen. */
static uint32_t next_corner(const tie_host *host, const uint32_t *corners, uint32_t count, float side, gel_vec3 point)
{
    const geli_state *state = host->state;
    uint32_t best = corners[0], part = sets_root(host->parts, corners[0]);
    float least = FLT_MAX;
    for (uint32_t slot = 0; slot < state->shape->skin_count; slot++) {
        if (slot == corners[0] || slot == corners[count - 1] || sets_root(host->parts, slot) != part)
            continue;
        float cost = NEARNESS_WEIGHT * vec_distance(place_of(host, slot), point);
        for (uint32_t k = 0; k < count; k++)
            cost += fabsf(vec_distance(state->shape->rest[slot], state->shape->rest[corners[k]]) * state->size - side);
        best = cost < least ? slot : best;
        least = min_f(cost, least);
    }
    return best;
}

/* The triangle is as wide as the pin is far from it, or the pin would have too long a lever on it. A rope has only its
 * nearest particle to offer. */
static gel_surface_tie make_tie(const geli_state *own, uint32_t particle, const tie_host *host)
{
    gel_anchor anchor = geli_anchor_for(own, particle);
    gel_surface_tie tie = {0};
    memcpy(tie.particles, anchor.particles, sizeof tie.particles);
    memcpy(tie.weights, anchor.weights, sizeof tie.weights);
    const geli_shape *shape = host->state->shape;
    tie.corners[0] = tie.corners[1] = tie.corners[2] = nearest_slot(host, anchor.target);
    float side = max_f(vec_distance(place_of(host, tie.corners[0]), anchor.target), shape->spacing * host->state->size);
    for (uint32_t k = 1; k < 3 && shape->skin.triangle_count > 0; k++)
        tie.corners[k] = next_corner(host, tie.corners, k, side, anchor.target);
    gel_fit_surface_tie(&tie, own->particles, host->state->particles);
    return tie;
}

/* One tie for each skin particle at most, however many pins lie round it. */
static bool tie_set(geli_state *state, uint32_t set, const geli_state *other)
{
    geli_pinning *pinning = &state->pinning;
    geli_arena scratch = geli_arena_start(&state->arena.context);
    tie_host host = {other, geli_arena_alloc(&scratch, other->shape->skin_count, sizeof(uint32_t))};
    bool *taken = geli_arena_zeroed(&scratch, state->shape->skin_count, sizeof *taken);
    if (scratch.failed)
        return geli_arena_clear(&scratch);
    sets_start(host.parts, other->shape->skin_count);
    for (size_t i = 0; i < other->shape->edge_count; i++)
        sets_join(host.parts, other->shape->edges[2 * i], other->shape->edges[2 * i + 1]);
    for (uint32_t i = 0; i < pinning->pin_count; i++) {
        uint32_t particle = pinning->pins[i].particle, slot = state->shape->slots[particle];
        if (pinning->owners[i] == set && !taken[slot]) {
            pinning->ties[pinning->tie_count++] = make_tie(state, particle, &host);
            taken[slot] = true;
        }
    }
    state->tied_revisions[set] = other->rest_revision;
    return geli_arena_clear(&scratch);
}

static void drop_ties(geli_pinning *pinning)
{
    geli_arena_free(&pinning->arena, pinning->ties);
    geli_arena_free(&pinning->arena, pinning->tethers);
    pinning->ties = NULL;
    pinning->tethers = NULL;
    pinning->tie_count = 0;
    pinning->arena.failed = false; /* so that a later step can try again */
}

static bool tie_body(const gel_world *world, geli_state *state)
{
    geli_pinning *pinning = &state->pinning;
    drop_ties(pinning);
    pinning->ties = geli_arena_alloc(&pinning->arena, pinning->pin_count, sizeof *pinning->ties);
    bool tied = pinning->ties != NULL;
    for (uint32_t set = 0; tied && set < state->pin_set_count; set++) {
        const geli_body *other = geli_find_body(world, state->attached[set]);
        tied = !other || tie_set(state, set, &other->state);
        pinning->tie_ends[set] = pinning->tie_count;
    }
    tied = tied && (state->shape->key.structure != STRUCTURE_EDGES || geli_find_tie_tethers(state));
    if (!tied)
        drop_ties(pinning);
    state->sleep_timer = 0;
    return tied;
}

static bool let_go_of_the_gone(const gel_world *world, geli_body *body)
{
    for (uint32_t set = 0; set < body->state.pin_set_count; set++) {
        gel_body other = body->state.attached[set];
        if (!other || geli_find_body(world, other))
            continue;
        body->state.attached[set] = 0;
        if (!geli_pin_again(body)) {
            body->state.attached[set] = other;
            return false;
        }
    }
    return true;
}

static bool update_body(gel_world *world, uint32_t index)
{
    geli_state *state = &world->bodies[index]->state;
    bool stale = false;
    if (!let_go_of_the_gone(world, world->bodies[index]))
        return false;
    for (uint32_t set = 0; set < state->pin_set_count && geli_is_anchored(state); set++) {
        if (!geli_pin_is_attached(state, set))
            continue;
        const uint32_t link[2] = {index, geli_index_of(world, state->attached[set])};
        geli_state *other = &world->bodies[link[1]]->state;
        if (!state->pinning.ties || state->tied_revisions[set] != other->rest_revision) {
            stale = true;
            other->sleep_timer = 0;
        }
        if (!geli_append(&world->arena, &world->links, link, sizeof link))
            return false;
    }
    return !stale || tie_body(world, state);
}

bool geli_update_attachments(gel_world *world)
{
    world->links.count = 0;
    world->arena.failed = false;
    for (uint32_t i = 0; i < world->body_count; i++)
        if (!update_body(world, i))
            return false;
    return true;
}

static gel_particle *host_particles(const gel_world *world, const geli_state *state, uint32_t set)
{
    return geli_find_body(world, state->attached[set])->state.particles;
}

/* A fixed particle stands in as a tie to itself. */
static void solve_tether(const gel_world *world, const geli_state *state, uint32_t tie, gel_particle *host)
{
    const geli_tie_tether *tether = &state->pinning.tethers[tie];
    if (tether->reach == FLT_MAX)
        return;
    gel_surface_tie fixed = {.corners = {tether->index, tether->index, tether->index}, .shares = {1, 0, 0}};
    bool is_fixed = tether->set == GEL_NONE;
    gel_tether_surface_ties(&state->pinning.ties[tie], host, is_fixed ? &fixed : &state->pinning.ties[tether->index],
                            is_fixed ? state->particles : host_particles(world, state, tether->set),
                            tether->reach * state->size * state->inflation.edge_scale);
}

void geli_solve_attachments(const gel_world *world, geli_body *body)
{
    const geli_state *state = &body->state;
    const geli_pinning *pinning = &state->pinning;
    bool tethered = pinning->tethers && body->params.edge_compliance == 0;
    for (uint32_t set = 0, first = 0; first < pinning->tie_count; first = pinning->tie_ends[set++]) {
        if (!geli_pin_is_attached(state, set))
            continue;
        gel_particle *host = host_particles(world, state, set);
        for (uint32_t i = first; tethered && i < pinning->tie_ends[set]; i++)
            solve_tether(world, state, i, host);
        gel_solve_surface_ties(pinning->ties + first, pinning->tie_ends[set] - first, state->particles, host);
    }
}
