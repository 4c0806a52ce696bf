#include "world/body/pins.h"

#include "base/alloc.h"
#include "world/body/mass_scaling.h"
#include "world/body/pin_sets.h"
#include "world/body/surface.h"

uint8_t *geli_pin_map(const geli_body *body, uint32_t count)
{
    const geli_pinning *pinning = &body->state.pinning;
    uint8_t *map = geli_allocate_zeroed(&body->scratch.context, count, sizeof *map);
    for (uint32_t i = 0; map && i < pinning->pin_count; i++)
        if (pinning->pins[i].particle < count)
            map[pinning->pins[i].particle] = (uint8_t)(pinning->owners[i] + 1);
    return map;
}

/* A skin particle between vertices is fixed when all of the edge or face that it lies on is in one set. This gives its
 * number in a pin map. */
static uint8_t owner_of_point(const geli_state *state, const geli_barycentric *point, const uint8_t *map)
{
    uint8_t owner = 0;
    for (uint32_t k = 0; k < 3; k++) {
        if (!(point->weights[k] > 0))
            continue;
        if (!map[point->particles[k]] || (owner && owner != map[point->particles[k]]))
            return 0;
        owner = map[point->particles[k]];
    }
    return owner && !state->attached[owner - 1] ? owner : 0;
}

gel_anchor geli_anchor_for(const geli_state *state, uint32_t particle)
{
    const geli_shape *shape = state->shape;
    gel_anchor anchor = {0};
    for (uint32_t k = 0; k < 4; k++) {
        anchor.particles[k] = geli_has_core(shape) ? shape->core.riders[particle].frames[k] : shape->slots[particle];
        anchor.weights[k] = geli_has_core(shape) ? shape->core.riders[particle].weights[k] : k == 0 ? 1 : 0;
        anchor.target = vec_add_scaled(anchor.target, gel_particle_place(&state->particles[anchor.particles[k]]),
                                       anchor.weights[k]);
    }
    return anchor;
}

/* Each skin particle is fixed or gets one anchor at most, however many pins lie round it. */
static bool pin_skin(const geli_state *state, const uint8_t *map, geli_pinning *pinning)
{
    const geli_shape *shape = state->shape;
    uint8_t *taken = geli_arena_alloc(&pinning->arena, shape->skin_count, sizeof *taken);
    if (!taken)
        return false;
    uint32_t fixed_count = 0, *owner = pinning->owners + pinning->pin_count;
    for (uint32_t slot = 0; slot < shape->skin_count; slot++) {
        taken[slot] = owner_of_point(state, &shape->core.skin_points[slot], map);
        fixed_count += taken[slot] > 0;
    }
    pinning->fixed = geli_arena_alloc(&pinning->arena, fixed_count, sizeof(gel_pin));
    pinning->anchors = geli_arena_alloc(&pinning->arena,
                                        pinning->pin_count < shape->skin_count ? pinning->pin_count : shape->skin_count,
                                        sizeof(gel_anchor));
    if (pinning->arena.failed)
        return false;
    for (uint32_t slot = 0; slot < shape->skin_count; slot++) {
        if (taken[slot]) {
            pinning->fixed[pinning->fixed_count++] = (gel_pin){slot, gel_particle_place(&state->particles[slot])};
            *owner++ = taken[slot] - 1u;
        }
    }
    for (uint32_t i = 0; i < pinning->pin_count; i++) {
        uint32_t particle = pinning->pins[i].particle;
        if (taken[shape->slots[particle]] || geli_pin_is_attached(state, pinning->owners[i]))
            continue;
        pinning->anchors[pinning->anchor_count++] = geli_anchor_for(state, particle);
        taken[shape->slots[particle]] = map[particle];
        *owner++ = pinning->owners[i];
    }
    geli_arena_free(&pinning->arena, taken);
    return true;
}

static bool pin_slots(const geli_state *state, geli_pinning *pinning)
{
    pinning->fixed = geli_arena_alloc(&pinning->arena, pinning->pin_count, sizeof(gel_pin));
    if (!pinning->fixed)
        return false;
    for (uint32_t i = 0; i < pinning->pin_count; i++) {
        if (geli_pin_is_attached(state, pinning->owners[i]))
            continue;
        pinning->owners[pinning->pin_count + pinning->fixed_count] = pinning->owners[i];
        pinning->fixed[pinning->fixed_count++] =
            (gel_pin){state->shape->slots[pinning->pins[i].particle], pinning->pins[i].target};
    }
    return !state->shape->plate || pinning->fixed_count == 0 || geli_scale_masses(state->shape, pinning);
}

static bool build_pinning(geli_body *body, const uint8_t *map, uint32_t count, geli_pinning *pinning)
{
    const geli_state *state = &body->state;
    const geli_shape *shape = state->shape;
    body->valid_parts = 0; /* a view was taken with the attachments as they were, and must not affect a step */
    const gel_vec3 *positions = geli_body_positions(body, &state->arena.context);
    pinning->pins = geli_arena_alloc(&pinning->arena, count, sizeof(gel_pin));
    pinning->owners = geli_arena_alloc(&pinning->arena, (size_t)count + shape->skin_count, sizeof(uint32_t));
    if (pinning->arena.failed)
        return false;
    for (uint32_t i = 0; i < shape->mesh->particle_count; i++) {
        if (map[i]) {
            pinning->owners[pinning->pin_count] = map[i] - 1u;
            pinning->pins[pinning->pin_count++] = (gel_pin){i, geli_steady_position(state, positions, i)};
        }
    }
    if (!(geli_has_core(shape) ? pin_skin(state, map, pinning) : pin_slots(state, pinning)))
        return false;
    pinning->homes = geli_arena_alloc(&pinning->arena, geli_held_count(pinning), sizeof(gel_vec3));
    return pinning->homes != NULL;
}

/* A set that has not moved yet takes the centre of the pins that it now has. */
static void centre_sets(geli_state *state)
{
    const geli_pinning *pinning = &state->pinning;
    for (uint32_t set = 0; set < state->pin_set_count; set++) {
        geli_mover *mover = &state->pin_sets[set].mover;
        gel_box bounds = box_empty();
        for (uint32_t i = 0; i < pinning->pin_count; i++)
            bounds = pinning->owners[i] == set ? box_with(bounds, pinning->pins[i].target) : bounds;
        if (transform_equal(&mover->pose, &(gel_transform){mover->origin, NO_ROTATION}))
            mover->pose.position = mover->origin = box_centre(bounds);
    }
}

static void find_homes(geli_state *state)
{
    geli_pinning *pinning = &state->pinning;
    for (uint32_t i = 0; i < geli_held_count(pinning); i++) {
        gel_vec3 target = *geli_held_target(pinning, i);
        if (geli_pin_is_attached(state, pinning->owners[i])) {
            const gel_particle *nearest = &state->particles[state->shape->slots[pinning->pins[i].particle]];
            pinning->homes[i] = vec_sub(target, gel_particle_place(nearest));
        } else {
            pinning->homes[i] = transform_back(&state->pin_sets[pinning->owners[i]].mover.pose, target);
        }
    }
}

bool geli_pin_particles(geli_body *body, const uint8_t *map)
{
    geli_state *state = &body->state;
    uint32_t count = 0;
    for (uint32_t i = 0; i < state->shape->mesh->particle_count; i++)
        count += map[i] > 0;
    geli_pinning pinning = {.arena = geli_arena_start(&state->arena.context)};
    if (count > 0 && !build_pinning(body, map, count, &pinning)) {
        geli_arena_clear(&pinning.arena);
        return false;
    }
    geli_arena_clear(&state->pinning.arena);
    state->pinning = pinning;
    centre_sets(state);
    find_homes(state);
    for (uint32_t i = 0; state->quiver && i < pinning.pin_count; i++)
        state->quiver[pinning.pins[i].particle] = (geli_quiver){0};
    geli_body_refresh(body);
    return true;
}

bool geli_pin_again(geli_body *body)
{
    uint8_t *map = geli_pin_map(body, body->state.shape->mesh->particle_count);
    bool held = map && geli_pin_particles(body, map);
    geli_free(&body->scratch.context, map);
    return held;
}

/* Later sets take their particles from earlier ones. */
static bool select_sets(const geli_body *body, const uint8_t *inherited, bool keep, uint8_t *map)
{
    const geli_state *state = &body->state;
    for (uint32_t set = 0; set < state->pin_set_count; set++) {
        const geli_pin_selection *selection = &state->pin_sets[set].selection;
        if (inherited && (keep || selection->set == GEL_PINS_LIST)) {
            for (uint32_t i = 0; i < state->shape->mesh->particle_count; i++)
                map[i] = inherited[i] == set + 1 ? inherited[i] : map[i];
        } else if (!geli_mark_selection(body, selection, (uint8_t)(set + 1), map)) {
            return false;
        }
    }
    return true;
}

bool geli_restore_pins(geli_body *body, const geli_body *from, bool keep)
{
    const gel_context *context = &body->scratch.context;
    uint32_t count = body->state.shape->mesh->particle_count;
    uint8_t *map = geli_allocate_zeroed(context, count, sizeof *map);
    uint8_t *inherited = from ? geli_pin_map(from, count) : NULL;
    bool held = map && (inherited || !from) && select_sets(body, inherited, keep, map) && geli_pin_particles(body, map);
    geli_free(context, map);
    geli_free(context, inherited);
    return held;
}

void geli_begin_pins(geli_body *body)
{
    const geli_state *state = &body->state;
    for (uint32_t set = 0; set < state->pin_set_count; set++) {
        const geli_kinematic *motion = &body->pin_motions[set];
        body->pin_motions[set] = geli_mover_motion(&state->pin_sets[set].mover);
        if (kinematic_moves(motion) && !geli_pin_is_attached(state, set) && geli_is_anchored(state)) {
            body->frame.moving_pins |= 1u << set;
            geli_expect_push(body, geli_kinematic_travel(motion, state->bounds));
        }
    }
}

void geli_plan_pins(geli_body *body)
{
    geli_pinning *pinning = &body->state.pinning;
    if (pinning->anchor_count > 0)
        geli_plan_add_anchors(&body->plan,
                              (geli_anchor_group){.anchors = pinning->anchors, .count = pinning->anchor_count});
    if (body->frame.moving_pins)
        body->plan.pins = (geli_pin_plan){.moving = body->frame.moving_pins,
                                          .motions = body->pin_motions,
                                          .fixed = pinning->fixed,
                                          .anchors = pinning->anchors,
                                          .fixed_count = pinning->fixed_count,
                                          .anchor_count = pinning->anchor_count,
                                          .owners = pinning->owners + pinning->pin_count,
                                          .homes = pinning->homes + pinning->pin_count};
}

void geli_end_pins(geli_body *body)
{
    geli_state *state = &body->state;
    geli_pinning *pinning = &state->pinning;
    for (uint32_t set = 0; set < state->pin_set_count; set++)
        geli_advance_mover(&state->pin_sets[set].mover);
    for (uint32_t i = 0; i < pinning->pin_count; i++) {
        gel_pin *pin = &pinning->pins[i];
        uint32_t set = pinning->owners[i];
        if (geli_pin_is_attached(state, set))
            pin->target =
                vec_add(gel_particle_place(&state->particles[state->shape->slots[pin->particle]]), pinning->homes[i]);
        else if (body->frame.moving_pins >> set & 1)
            pin->target = transform_point(&state->pin_sets[set].mover.pose, pinning->homes[i]);
    }
}
