#include "world/body/state.h"

#include "base/alloc.h"
#include "base/hash.h"

/* Every field of geli_state is in one of these two lists, which copying and hashing both go by; test_lib_state.c checks
 * that. Only handles and revisions are left out, since they differ between a run and its replay. */
// clang-format off
#define STATE_VALUES(X) \
    X(def.size) X(def.base) X(def.keep_clear) X(def.z_up) X(def.subdivide) X(def.detail) \
    X(def.material) X(def.young) X(def.poisson) X(def.density) X(def.friction) X(def.thickness) \
    X(def.self_collision) X(def.tear) X(def.inflate) X(def.strength) X(def.jiggle) X(def.puff) X(def.experiment) \
    X(def.viscosity) X(def.cling) X(def.glue) X(def.bend) X(def.pressure) X(def.angles) \
    X(def.remesh) X(def.clip) X(def.follow) X(clip_frame) \
    X(base) X(start_rotation) X(start_box) X(built_size) X(size) X(contact_size) X(standing_stiffness) X(dt) \
    X(strained_substeps) X(substep_rises) X(posed_at) X(tangled) \
    X(pin_set_count) X(pin_sets) X(pinning.tie_ends) X(region_count) X(regions) X(max_stiffening) X(force) \
    X(inflation.level) X(inflation.volume_feedback) X(inflation.gas) X(inflation.gas_on) \
    X(inflation.torn_frames) X(inflation.edge_scale) X(inflation.pressure) \
    X(shake) X(press) X(grab) X(settling_frames) X(crushed_frames) X(knotted_looks) X(mean_kinetic) X(untangled) X(was_crushed) \
    X(sleep_timer) X(plane_contacts) X(supported) X(recovered) X(bounds)

/* The field, which may be NULL; the arena that it is in; and its length. */
#define STATE_ARRAYS(X) \
    X(particles,       arena,         shape->slot_count) \
    X(targets,         arena,         shape->slot_count) \
    X(rests,           arena,         shape->core.lattice.cell_count) \
    X(plastic_strain,  arena,         shape->core.lattice.cell_count) \
    X(quiver,          arena,         shape->mesh->particle_count) \
    X(contact_pose,    arena,         shape->skin_count) \
    X(resting_places,  arena,         shape->skin_count) \
    X(region_marks,    arena,         shape->mesh->particle_count) \
    X(point_forces,    arena,         shape->skin_count) \
    X(pinning.pins,    pinning.arena, state->pinning.pin_count) \
    X(pinning.fixed,   pinning.arena, state->pinning.fixed_count) \
    X(pinning.anchors, pinning.arena, state->pinning.anchor_count) \
    X(pinning.owners,  pinning.arena, geli_held_count(&state->pinning)) \
    X(pinning.homes,   pinning.arena, geli_held_count(&state->pinning)) \
    X(pinning.ties,    pinning.arena, state->pinning.tie_count) \
    X(pinning.tethers, pinning.arena, state->pinning.tie_count) \
    X(pinning.mass_factors, pinning.arena, shape->skin_count)
// clang-format on

bool geli_state_start(const gel_context *context, const geli_state *settings, geli_shape *shape, geli_state *state)
{
    *state = *settings;
    state->arena = geli_arena_start(context);
    state->shape = geli_shape_retain(shape);
    state->particles = geli_arena_zeroed(&state->arena, shape->slot_count, sizeof *state->particles);
    geli_whole_retain(state->whole);
    state->targets = NULL;
    state->rests = NULL;
    state->plastic_strain = NULL;
    state->contact_pose = state->resting_places = state->point_forces = NULL;
    state->region_marks = NULL;
    state->posed_at = 0;
    state->quiver = NULL;
    state->pinning = (geli_pinning){.arena = geli_arena_start(context)};
    state->grab = (geli_grab){0};
    return !state->arena.failed;
}

bool geli_state_copy(const geli_state *source, geli_state *state)
{
    *state = *source;
    state->arena = state->pinning.arena = geli_arena_start(&source->arena.context);
    const geli_shape *shape = geli_shape_retain(source->shape);
    geli_whole_retain(state->whole);
#define COPY(field, arena, count)                                                                                      \
    if (source->field)                                                                                                 \
        state->field = geli_arena_copy(&state->arena, source->field, count, sizeof *state->field);
    STATE_ARRAYS(COPY)
#undef COPY
    return !state->arena.failed && !state->pinning.arena.failed;
}

void geli_state_clear(geli_state *state)
{
    geli_arena_clear(&state->arena);
    geli_arena_clear(&state->pinning.arena);
    geli_shape_release(state->shape);
    geli_whole_release(state->whole);
    state->shape = NULL;
    state->whole = NULL;
}

geli_whole *geli_whole_create(const geli_state *state)
{
    geli_whole *whole = geli_allocate_zeroed(&state->arena.context, 1, sizeof *whole);
    if (!whole)
        return NULL;
    atomic_init(&whole->ref_count, 1);
    whole->hash = geli_state_hash(state, gel_mesh_hash(state->shape->mesh));
    if (geli_state_copy(state, &whole->state))
        return whole;
    geli_whole_release(whole);
    return NULL;
}

geli_whole *geli_whole_retain(geli_whole *whole)
{
    if (whole)
        atomic_fetch_add(&whole->ref_count, 1);
    return whole;
}

void geli_whole_release(geli_whole *whole)
{
    if (!whole || atomic_fetch_sub(&whole->ref_count, 1) > 1)
        return;
    gel_context context = whole->state.arena.context;
    geli_state_clear(&whole->state);
    geli_free(&context, whole);
}

/* A value is a bool, or is made of 32-bit words with no padding. */
static uint64_t hash_value(uint64_t hash, const void *value, size_t size)
{
    return size == sizeof(bool) ? geli_hash_number(hash, *(const bool *)value) : geli_hash_words(hash, value, size);
}

uint64_t geli_state_hash(const geli_state *state, uint64_t hash)
{
    const geli_shape *shape = state->shape;
#define HASH_VALUE(field) hash = hash_value(hash, &state->field, sizeof state->field);
#define HASH_ARRAY(field, arena, count) hash = geli_hash_array(hash, state->field, count, sizeof *state->field);
    STATE_VALUES(HASH_VALUE)
    STATE_ARRAYS(HASH_ARRAY)
#undef HASH_VALUE
#undef HASH_ARRAY
    return geli_hash_number(hash, state->whole ? state->whole->hash : 0);
}

void geli_turn_to_start(geli_state *state, const geli_shape *shape)
{
    gel_vec3 half = vec_scale(shape->extent, 0.5f);
    state->start_rotation = NO_ROTATION;
    state->start_box = (gel_box){vec_scale(half, -1), half};
    if (vec_is_zero(state->def.angles))
        return;
    state->start_rotation = gel_quat_from_angles(state->def.angles);
    state->start_box = box_empty();
    for (uint32_t i = 0; i < shape->mesh->particle_count; i++)
        state->start_box = box_with(state->start_box, quat_rotate(state->start_rotation, geli_rest_point(shape, i)));
}
