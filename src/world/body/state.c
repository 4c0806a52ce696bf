#include "world/body/state.h"

#include "base/hash.h"

bool geli_state_start(const gel_context *context, const geli_state *settings, geli_shape *shape, geli_state *state)
{
    *state = *settings;
    state->arena = geli_arena_start(context);
    state->shape = geli_shape_retain(shape);
    state->particles = geli_arena_zeroed(&state->arena, shape->slot_count, sizeof *state->particles);
    state->bond_states =
        geli_arena_zeroed(&state->arena, shape->core.components.bond_group_count, sizeof *state->bond_states);
    state->rests = NULL;
    state->plastic_strain = NULL;
    state->pinning = (geli_pinning){.arena = geli_arena_start(context)};
    state->grab.slot_count = 0;
    return !state->arena.failed;
}

static void *copy_if_there(geli_arena *arena, const void *items, size_t count, size_t size)
{
    return items ? geli_arena_copy(arena, items, count, size) : NULL;
}

bool geli_state_copy(const geli_state *source, geli_state *state)
{
    *state = *source;
    geli_arena *arena = &state->arena;
    geli_pinning *pinning = &state->pinning;
    *arena = pinning->arena = geli_arena_start(&source->arena.context);
    const geli_shape *shape = geli_shape_retain(source->shape);
    state->particles = geli_arena_copy(arena, source->particles, shape->slot_count, sizeof *state->particles);
    state->bond_states = geli_arena_copy(arena, source->bond_states, shape->core.components.bond_group_count,
                                         sizeof *state->bond_states);
    state->rests = copy_if_there(arena, source->rests, shape->core.lattice.cell_count, sizeof *state->rests);
    state->plastic_strain =
        copy_if_there(arena, source->plastic_strain, shape->core.lattice.cell_count, sizeof *state->plastic_strain);
    pinning->pins = copy_if_there(&pinning->arena, pinning->pins, pinning->pin_count, sizeof(gel_pin));
    pinning->fixed = copy_if_there(&pinning->arena, pinning->fixed, pinning->fixed_count, sizeof(gel_pin));
    pinning->anchors = copy_if_there(&pinning->arena, pinning->anchors, pinning->anchor_count, sizeof(gel_anchor));
    return !arena->failed && !pinning->arena.failed;
}

void geli_state_clear(geli_state *state)
{
    geli_arena_clear(&state->arena);
    geli_arena_clear(&state->pinning.arena);
    geli_shape_release(state->shape);
    state->shape = NULL;
}

uint64_t geli_state_hash(const geli_state *state, gel_material material, uint64_t hash)
{
    const gel_body_def *def = &state->def;
    const geli_inflation *inflation = &state->inflation;
    const float floats[] = {state->size,        state->dt,
                            def->young,         def->poisson,
                            def->density,       def->friction,
                            def->thickness,     def->tear,
                            def->inflate,       def->strength,
                            inflation->level,   inflation->volume_feedback,
                            inflation->gas,     inflation->edge_scale,
                            state->shake.x,     state->shake.y,
                            state->shake.z,     state->press.fraction,
                            state->press.height};
    const uint32_t numbers[] = {(uint32_t)material,
                                (uint32_t)def->self_collision,
                                def->jiggle,
                                def->puff,
                                def->experiment,
                                inflation->torn_frames,
                                state->press.frames_left,
                                state->grab.slot_count,
                                state->settling_frames,
                                state->sleep_timer,
                                state->sleep_island != 0};
    hash = geli_hash_floats(hash, floats, sizeof floats);
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        hash = geli_hash_number(hash, numbers[i]);
    if (state->grab.slot_count)
        hash = geli_hash_floats(hash, &state->grab.target, sizeof state->grab.target);
    for (uint32_t i = 0; i < state->pinning.pin_count; i++) {
        hash = geli_hash_number(hash, state->pinning.pins[i].particle);
        hash = geli_hash_floats(hash, &state->pinning.pins[i].target, sizeof(gel_vec3));
    }
    for (uint32_t i = 0; i < state->shape->core.components.bond_group_count; i++)
        hash = geli_hash_number(hash, state->bond_states[i].strained_frames);
    size_t cells = state->shape->core.lattice.cell_count;
    hash = geli_hash_floats(hash, state->rests, cells * sizeof *state->rests);
    hash = geli_hash_floats(hash, state->plastic_strain, cells * sizeof *state->plastic_strain);
    return geli_hash_floats(hash, state->particles, state->shape->slot_count * sizeof *state->particles);
}
