#include "world/attached_pins.h"

#include <string.h>

#include "base/union_find.h"
#include "world/body/pins.h"
#include "world/body/tie_tethers.h"
#include "world/body_list.h"

/* How much a corner's distance from the pin counts against it, beside how far it is from making an even triangle. */
#define NEARNESS_WEIGHT 0.5f

/* The sine of the least angle by which a fourth corner stands off the plane of the other three. */
#define MIN_RISE 0.05f

/* The body that pins are being tied to. */
typedef struct tie_host {
    const geli_state *state;
    uint32_t *parts; /* a union-find of its skin, so that no tie spans two loose parts */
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

/* A corner off the plane of the other three, so that a pin can stand off the surface and turn with it. It is where the
 * least ball that touches that plane meets the skin again, at rest. A flat sheet has none. */
static uint32_t last_corner(const tie_host *host, const uint32_t *corners)
{
    const geli_shape *shape = host->state->shape;
    gel_vec3 origin = shape->rest[corners[0]];
    gel_vec3 normal = vec_unit(triangle_normal(origin, shape->rest[corners[1]], shape->rest[corners[2]]));
    float side = vec_distance(origin, shape->rest[corners[1]]), least = FLT_MAX;
    uint32_t best = corners[0], part = sets_root(host->parts, corners[0]);
    for (uint32_t slot = 0; slot < shape->skin_count; slot++) {
        gel_vec3 offset = vec_sub(shape->rest[slot], origin);
        float height = fabsf(vec_dot(offset, normal)), squared = vec_dot(offset, offset);
        if (height <= MIN_RISE * sqrtf(squared) || sets_root(host->parts, slot) != part)
            continue;
        float cost = (squared + 4 * side * side) / height; /* the second term favours a ball no smaller than the rest */
        best = cost < least ? slot : best;
        least = min_f(cost, least);
    }
    return best;
}

/* The corners are as far apart as the pin is from them, or it would have too long a lever on them. */
static gel_surface_tie make_tie(const geli_state *own, uint32_t particle, const tie_host *host)
{
    gel_anchor anchor = geli_anchor_for(own, particle);
    gel_surface_tie tie = {0};
    memcpy(tie.particles, anchor.particles, sizeof tie.particles);
    memcpy(tie.weights, anchor.weights, sizeof tie.weights);
    const geli_shape *shape = host->state->shape;
    tie.corners[0] = nearest_slot(host, anchor.target);
    float side = max_f(vec_distance(place_of(host, tie.corners[0]), anchor.target), shape->spacing * host->state->size);
    for (uint32_t k = 1; k < 3; k++)
        tie.corners[k] = next_corner(host, tie.corners, k, side, anchor.target);
    tie.corners[3] = last_corner(host, tie.corners);
    gel_fit_surface_tie(&tie, anchor.target, host->state->particles);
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
    gel_surface_tie fixed = {.corners = {tether->index, tether->index, tether->index, tether->index}, .shares = {1}};
    bool is_fixed = tether->set == GEL_NONE;
    const gel_surface_tie *ties[2] = {&state->pinning.ties[tie],
                                      is_fixed ? &fixed : &state->pinning.ties[tether->index]};
    gel_particle *hosts[2] = {host, is_fixed ? state->particles : host_particles(world, state, tether->set)};
    gel_tether_surface_ties(ties, hosts, tether->reach * state->size * state->inflation.edge_scale);
}

static void sweep_set(const gel_world *world, const geli_body *body, uint32_t set, bool back)
{
    const geli_state *state = &body->state;
    const geli_pinning *pinning = &state->pinning;
    uint32_t first = set > 0 ? pinning->tie_ends[set - 1] : 0, count = pinning->tie_ends[set] - first;
    gel_particle *host = count > 0 ? host_particles(world, state, set) : NULL;
    bool tethered = pinning->tethers && body->params.edge_compliance == 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t tie = first + (back ? count - 1 - i : i);
        if (tethered)
            solve_tether(world, state, tie, host);
        gel_solve_surface_tie(&pinning->ties[tie], state->particles, host);
    }
}

static void sweep_body(const gel_world *world, const geli_body *body, bool back)
{
    uint32_t sets = body->state.pinning.tie_count > 0 ? body->state.pin_set_count : 0;
    for (uint32_t i = 0; i < sets; i++)
        sweep_set(world, body, back ? sets - 1 - i : i, back);
}

void geli_solve_attachments(const gel_world *world, geli_body *const *bodies, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        sweep_body(world, bodies[i], false);
    for (uint32_t i = count; i-- > 0;)
        sweep_body(world, bodies[i], true);
}
