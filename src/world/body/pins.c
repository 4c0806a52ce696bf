#include "world/body/pins.h"

#include "base/alloc.h"
#include "world/body/mass_scaling.h"
#include "world/body/pin_sets.h"
#include "world/body/surface.h"

void geli_mark_pins(const geli_body *body, bool *selected, uint32_t count)
{
    const geli_pinning *pinning = &body->state.pinning;
    for (uint32_t i = 0; i < pinning->pin_count; i++)
        if (pinning->pins[i].particle < count)
            selected[pinning->pins[i].particle] = true;
}

/* A skin particle between vertices is fixed when all of the edge or face that it lies on is pinned. */
static bool point_is_pinned(const geli_barycentric *point, const bool *selected)
{
    for (uint32_t k = 0; k < 3; k++)
        if (point->weights[k] > 0 && !selected[point->particles[k]])
            return false;
    return true;
}

static gel_anchor anchor_here(const geli_state *state, const gel_rider *rider)
{
    gel_anchor anchor = {0};
    for (uint32_t k = 0; k < 4; k++) {
        anchor.particles[k] = rider->frames[k];
        anchor.weights[k] = rider->weights[k];
        anchor.target =
            vec_add_scaled(anchor.target, gel_particle_place(&state->particles[rider->frames[k]]), rider->weights[k]);
    }
    return anchor;
}

/* Each skin particle is fixed or gets one anchor at most, however many pins lie round it. */
static bool pin_skin(const geli_state *state, const bool *selected, geli_pinning *pinning)
{
    const geli_shape *shape = state->shape;
    bool *taken = geli_arena_alloc(&pinning->arena, shape->skin_count, sizeof *taken);
    if (!taken)
        return false;
    uint32_t fixed_count = 0;
    for (uint32_t slot = 0; slot < shape->skin_count; slot++) {
        taken[slot] = point_is_pinned(&shape->core.skin_points[slot], selected);
        fixed_count += taken[slot];
    }
    pinning->fixed = geli_arena_alloc(&pinning->arena, fixed_count, sizeof(gel_pin));
    pinning->anchors = geli_arena_alloc(&pinning->arena,
                                        pinning->pin_count < shape->skin_count ? pinning->pin_count : shape->skin_count,
                                        sizeof(gel_anchor));
    if (pinning->arena.failed)
        return false;
    for (uint32_t slot = 0; slot < shape->skin_count; slot++)
        if (taken[slot])
            pinning->fixed[pinning->fixed_count++] = (gel_pin){slot, gel_particle_place(&state->particles[slot])};
    for (uint32_t i = 0; i < pinning->pin_count; i++) {
        uint32_t particle = pinning->pins[i].particle;
        if (!taken[shape->slots[particle]])
            pinning->anchors[pinning->anchor_count++] = anchor_here(state, &shape->core.riders[particle]);
        taken[shape->slots[particle]] = true;
    }
    geli_arena_free(&pinning->arena, taken);
    return true;
}

static bool pin_slots(const geli_shape *shape, geli_pinning *pinning)
{
    pinning->fixed = geli_arena_alloc(&pinning->arena, pinning->pin_count, sizeof(gel_pin));
    if (!pinning->fixed)
        return false;
    for (uint32_t i = 0; i < pinning->pin_count; i++)
        pinning->fixed[pinning->fixed_count++] =
            (gel_pin){shape->slots[pinning->pins[i].particle], pinning->pins[i].target};
    return !shape->plate || geli_scale_masses(shape, pinning);
}

bool geli_pin_particles(geli_body *body, const bool *selected)
{
    geli_state *state = &body->state;
    uint32_t count = 0, particle_count = state->shape->mesh->particle_count;
    for (uint32_t i = 0; i < particle_count; i++)
        count += selected[i];
    geli_pinning pinning = {.arena = geli_arena_start(&state->arena.context)};
    if (count > 0) {
        const gel_vec3 *positions = geli_body_positions(body, &state->arena.context);
        pinning.pins = geli_arena_alloc(&pinning.arena, count, sizeof(gel_pin));
        for (uint32_t i = 0; pinning.pins && i < particle_count; i++)
            if (selected[i])
                pinning.pins[pinning.pin_count++] = (gel_pin){i, geli_steady_position(state, positions, i)};
        if (!pinning.pins ||
            !(geli_has_core(state->shape) ? pin_skin(state, selected, &pinning) : pin_slots(state->shape, &pinning))) {
            geli_arena_clear(&pinning.arena);
            return false;
        }
    }
    geli_arena_clear(&state->pinning.arena);
    state->pinning = pinning;
    for (uint32_t i = 0; state->quiver && i < pinning.pin_count; i++)
        state->quiver[pinning.pins[i].particle] = (geli_quiver){0};
    geli_body_refresh(body);
    return true;
}

bool geli_restore_pins(geli_body *body, const geli_body *from, bool keep)
{
    const gel_context *context = &body->scratch.context;
    uint32_t count = body->state.shape->mesh->particle_count;
    bool *selected = geli_allocate_zeroed(context, count, sizeof *selected);
    if (!selected)
        return false;
    bool inherits = from && (keep || body->state.pin_selection.set == GEL_PINS_LIST);
    if (inherits)
        geli_mark_pins(from, selected, count);
    bool held = (inherits || geli_select_pins(body, selected)) && geli_pin_particles(body, selected);
    geli_free(context, selected);
    return held;
}

void geli_plan_pins(geli_body *body)
{
    const geli_pinning *pinning = &body->state.pinning;
    if (pinning->anchor_count > 0)
        geli_plan_add_anchors(&body->plan,
                              (geli_anchor_group){.anchors = pinning->anchors, .count = pinning->anchor_count});
}
