#include "world/shape_cache.h"

#include "base/error.h"
#include "world/shape/standing.h"

static bool same_model(const geli_shape_key *a, const geli_shape_key *b)
{
    return a->source == b->source && a->remesh == b->remesh && a->subdivide == b->subdivide && a->z_up == b->z_up &&
           a->glue == b->glue;
}

bool geli_same_shape_key(const geli_shape_key *a, const geli_shape_key *b)
{
    return same_model(a, b) && a->detail == b->detail && a->structure == b->structure;
}

/* Bodies of one model share a shape, which saves set-up and keeps a pile's batches in the cache. */
gel_status geli_find_shape(gel_world *world, geli_shape_key key, geli_shape **shape, gel_error *error)
{
    const gel_mesh *mesh = NULL;
    for (uint32_t i = 0; i < world->body_count; i++) {
        geli_shape *known = world->bodies[i]->state.shape;
        if (!known->untorn && geli_same_shape_key(&known->key, &key)) {
            *shape = geli_shape_retain(known);
            return GEL_OK;
        }
        mesh = !known->untorn && same_model(&known->key, &key) ? known->mesh : mesh;
    }
    return geli_shape_create(&world->context, &(geli_shape_def){key, ++world->last_id, mesh, NULL}, shape, error);
}

/* The trials run at the automatic detail, so that `detail` does not change the modulus; `shape` may be the one. */
gel_status geli_find_standing_stiffness(gel_world *world, geli_state *state, geli_shape *shape, gel_error *error)
{
    geli_shape_key key = geli_shape_key_for(&state->def, shape->key.source);
    key.detail = GEL_AUTO;
    state->standing_stiffness = 0;
    for (uint32_t i = 0; i < world->body_count && state->standing_stiffness == 0; i++)
        if (same_model(&world->bodies[i]->state.shape->key, &key))
            state->standing_stiffness = world->bodies[i]->state.standing_stiffness;
    if (state->standing_stiffness > 0 || !geli_needs_standing_stiffness(&state->def, key.source))
        return GEL_OK;
    geli_shape *usual = !shape->untorn && geli_same_shape_key(&shape->key, &key) ? geli_shape_retain(shape) : NULL;
    gel_status status = usual ? GEL_OK : geli_find_shape(world, key, &usual, error);
    if (status != GEL_OK)
        return status;
    state->standing_stiffness = geli_standing_stiffness(usual);
    geli_shape_release(usual);
    return state->standing_stiffness > 0 ? GEL_OK : geli_out_of_memory(error);
}
