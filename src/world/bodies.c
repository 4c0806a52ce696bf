/* Adding, rebuilding, changing and removing bodies. */
#include <string.h>

#include "base/error.h"
#include "world/body/pose.h"
#include "world/body_list.h"
#include "world/defs.h"
#include "world/effects/grab.h"
#include "world/effects/press.h"
#include "world/effects/settling.h"
#include "world/placement.h"
#include "world/shape_cache.h"
#include "world/sleep_islands.h"

static gel_status size_in_metres(const gel_body_def *def, const gel_mesh *mesh, float *size, gel_error *error)
{
    double longest = geli_longest_side(mesh);
    *size = def->size != GEL_AUTO ? def->size : longest > 0 ? (float)(longest < FLT_MAX ? longest : FLT_MAX) : 1;
    return geli_check_range("the model's size in metres", *size, 1e-3f, 1e3f, error);
}

/* Builds a body from the definition in `state`, at its start. `body` starts as the one that it replaces, or NULL. */
static gel_status build_body(gel_world *world, geli_state state, const gel_mesh *mesh, geli_body **body,
                             gel_error *error)
{
    const geli_body *from = *body;
    geli_shape *shape = NULL;
    gel_status status = size_in_metres(&state.def, mesh, &state.built_size, error);
    if (status == GEL_OK)
        status = geli_check_clip(mesh, state.def.clip, error);
    if (status == GEL_OK)
        status = geli_find_shape(world, geli_shape_key_for(&state.def, mesh), &shape, error);
    if (status == GEL_OK)
        status = geli_find_standing_stiffness(world, &state, shape, error);
    if (status != GEL_OK) {
        geli_shape_release(shape);
        return status;
    }
    state.size = state.contact_size = state.built_size;
    state.rest_revision = ++world->last_id;
    geli_turn_to_start(&state, shape);
    state.base = state.def.keep_clear
                     ? geli_find_clear_place(world, state.def.base, geli_start_extent(&state), state.id)
                     : state.def.base;
    *body = geli_body_at_start(&world->context, &state, shape, from);
    geli_shape_release(shape);
    return *body ? GEL_OK : geli_out_of_memory(error);
}

gel_status gel_world_add_body(gel_world *world, const gel_mesh *mesh, const gel_body_def *def, gel_body *handle,
                              gel_error *error)
{
    if (!mesh || mesh->particle_count == 0)
        return geli_fail(error, GEL_ERROR_ARGUMENT, "a body needs a mesh");
    if (world->body_count == GEL_MAX_BODIES)
        return geli_fail(error, GEL_ERROR_LIMIT, "a scene holds at most %d bodies", GEL_MAX_BODIES);
    geli_state state = {
        .id = ++world->last_id, .pin_set_count = 1, .pin_sets = {{.selection = {.step = 1}}}, .max_stiffening = 1};
    geli_body *body = NULL;
    gel_status status = geli_read_body_def(def, &state.def, error);
    if (status == GEL_OK)
        status = build_body(world, state, mesh, &body, error);
    if (status != GEL_OK)
        return status;
    world->bodies[world->body_count++] = body;
    if (handle)
        *handle = state.id;
    return GEL_OK;
}

/* A body that has been rebuilt is awake, but others may still sleep in the island that is named for it. */
static bool is_in_a_sleeping_island(const gel_world *world, const geli_state *state)
{
    for (uint32_t i = 0; i < world->body_count; i++)
        if (world->bodies[i]->state.sleep_island == state->id)
            return true;
    return state->sleep_island != 0;
}

gel_status gel_world_remove_body(gel_world *world, gel_body handle, gel_error *error)
{
    uint32_t index = geli_index_of(world, handle);
    if (index == GEL_NONE)
        return geli_no_such_body(error);
    if (is_in_a_sleeping_island(world, &world->bodies[index]->state)) {
        world->bodies[index]->state.sleep_timer = 0;
        geli_wake_islands(world);
    }
    geli_body_destroy(world->bodies[index]);
    world->body_count--;
    memmove(&world->bodies[index], &world->bodies[index + 1], (world->body_count - index) * sizeof(geli_body *));
    world->contacts_valid = false;
    return GEL_OK;
}

gel_status gel_body_get_def(const gel_world *world, gel_body handle, bool resolved, gel_body_def *def)
{
    const geli_body *body = geli_find_body(world, handle);
    if (!body)
        return GEL_ERROR_ARGUMENT;
    geli_copy_def(def, resolved ? &body->params.def : &body->state.def);
    return GEL_OK;
}

static bool needs_rebuild(const gel_body_def *a, const gel_body_def *b)
{
    return a->size != b->size || !vec_is_zero(vec_sub(a->base, b->base)) || a->keep_clear != b->keep_clear ||
           a->z_up != b->z_up || a->subdivide != b->subdivide || a->detail != b->detail || a->glue != b->glue ||
           a->remesh != b->remesh || !vec_is_zero(vec_sub(a->angles, b->angles));
}

/* A copy of the body, on the structure that the new definition needs, in the same pose, or NULL if memory runs out.
 * Tears stay. */
static gel_status rebuild_keeping_pose(gel_world *world, geli_state state, geli_body **body, gel_error *error)
{
    geli_body *from = *body;
    const geli_shape *old = from->state.shape;
    geli_shape_def shape_def = {geli_shape_key_for(&state.def, old->key.source), 0, old->mesh, NULL};
    geli_shape *shape = NULL;
    gel_status status = geli_find_shape(world, shape_def.key, &shape, error);
    if (status == GEL_OK && old->untorn) {
        shape_def.untorn = shape;
        shape_def.revision = ++world->last_id;
        status = geli_shape_create(&world->context, &shape_def, &shape, error);
        geli_shape_release(shape_def.untorn);
    }
    if (status != GEL_OK)
        return status;
    state.rest_revision = ++world->last_id;
    state.inflation.volume_feedback = 1;
    state.inflation.gas_on = false;
    *body = geli_body_create(&world->context, &state, shape);
    geli_shape_release(shape);
    if (*body)
        geli_transfer_pose(*body, from);
    return GEL_OK;
}

/* The body with the material and the clip of `state`, in the same pose and with the same pins. */
static gel_status change_material(gel_world *world, geli_state state, geli_body **body, gel_error *error)
{
    geli_body *from = *body;
    if (geli_shape_key_for(&state.def, state.shape->key.source).structure != state.shape->key.structure) {
        gel_status status = rebuild_keeping_pose(world, state, body, error);
        if (status != GEL_OK)
            return status;
    } else {
        if (state.plastic_strain &&
            geli_material_for(&state.def, state.shape->key.source) != from->params.def.material) {
            state.plastic_strain = NULL;
            state.rests = NULL;
        }
        *body = geli_body_copy(&state);
    }
    if (!*body || !geli_restore_selections(*body, from, from->state.pin_sets[0].selection.set != GEL_PINS_DEFAULT)) {
        geli_body_destroy(*body);
        return geli_out_of_memory(error);
    }
    if (!geli_plays(&state))
        geli_settle_if_strained(*body);
    if (geli_is_grabbed(&from->state)) {
        geli_grab_begin(*body, from->state.grab.particle);
        (*body)->state.grab.target = from->state.grab.target;
    }
    return GEL_OK;
}

/* `mesh` is NULL for the one that it has. */
static gel_status change_body(gel_world *world, gel_body handle, const gel_body_def *given, bool rebuilds,
                              const gel_mesh *mesh, gel_error *error)
{
    uint32_t index = geli_index_of(world, handle);
    if (index == GEL_NONE)
        return geli_no_such_body(error);
    geli_body *old = world->bodies[index], *body = old;
    geli_state state = old->state;
    const geli_shape_key *key = &state.shape->key;
    gel_status status = geli_read_body_def(given, &state.def, error);
    rebuilds |= needs_rebuild(&state.def, &old->state.def);
    if (status == GEL_OK && !rebuilds)
        status = geli_check_clip(key->source, state.def.clip, error);
    if (status == GEL_OK && !rebuilds)
        status = geli_find_standing_stiffness(world, &state, state.shape, error);
    if (status != GEL_OK)
        return status;
    bool new_clip = state.def.clip != old->state.def.clip;
    if (new_clip) {
        state.targets = NULL;
        state.clip_frame = 0;
    }
    if (rebuilds) {
        state.whole = mesh ? NULL : state.whole;
        status = build_body(world, state, mesh ? mesh : key->source, &body, error);
    } else if (new_clip || geli_material_for(&state.def, key->source) != old->params.def.material ||
               geli_shape_key_for(&state.def, key->source).structure != key->structure) {
        status = change_material(world, state, &body, error);
    } else {
        bool same_mass = state.def.density == old->state.def.density && state.def.thickness == old->state.def.thickness;
        old->state = state;
        (same_mass ? geli_body_retune : geli_body_refresh)(old);
    }
    if (status == GEL_OK && body != old) {
        geli_body_destroy(old);
        world->bodies[index] = body;
    }
    return status;
}

gel_status gel_body_set_def(gel_world *world, gel_body handle, const gel_body_def *def, gel_error *error)
{
    return change_body(world, handle, def, false, NULL, error);
}

gel_status gel_body_replace_mesh(gel_world *world, gel_body handle, const gel_mesh *mesh, const gel_body_def *def,
                                 gel_error *error)
{
    const geli_body *body = geli_find_body(world, handle);
    return change_body(world, handle, def || !body ? def : &body->state.def, true, mesh, error);
}

gel_status gel_body_rebuild(gel_world *world, gel_body handle, const gel_body_def *def, gel_error *error)
{
    return gel_body_replace_mesh(world, handle, NULL, def, error);
}

gel_status gel_body_scale(gel_world *world, gel_body handle, float factor, gel_error *error)
{
    geli_body *body = geli_find_body(world, handle);
    if (!body)
        return geli_no_such_body(error);
    gel_status status = geli_check_range("the scaled size in metres", body->state.size * factor, 1e-3f, 1e3f, error);
    if (status != GEL_OK)
        return status;
    body->state.rest_revision = ++world->last_id;
    gel_vec3 pivot = geli_body_base(body);
    geli_scale_grab(&body->state.grab, factor);
    geli_scale_press(&body->state.press, pivot, factor);
    geli_body_scale(body, pivot, factor);
    return GEL_OK;
}

gel_status gel_body_squash(gel_world *world, gel_body handle, float fraction, gel_error *error)
{
    geli_body *body = geli_find_body(world, handle);
    if (!body)
        return geli_no_such_body(error);
    gel_status status = geli_check_range("squash", fraction, 0.01f, 1, error);
    if (status == GEL_OK)
        geli_press_begin(body, fraction);
    return status;
}
