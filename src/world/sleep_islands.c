#include "world/sleep_islands.h"

#include "world/body_list.h"

/* In body sizes: more than any gap or padding. */
#define TOUCH_MARGIN 0.05f

enum {
    FRAMES_TO_SLEEP = 45
};

void geli_wake_all(gel_world *world)
{
    for (uint32_t i = 0; i < world->body_count; i++) {
        world->bodies[i]->state.sleep_timer = 0;
        world->bodies[i]->state.sleep_island = 0;
        world->bodies[i]->valid_parts &= ~(uint32_t)VIEW_CLIPPED;
    }
}

void geli_wake_within(gel_world *world, gel_box box)
{
    for (uint32_t i = 0; i < world->body_count; i++) {
        geli_body *body = world->bodies[i];
        if (box_overlaps(box_widen(body->state.bounds, TOUCH_MARGIN * body->state.size), box)) {
            body->state.sleep_timer = 0;
            body->valid_parts &= ~(uint32_t)VIEW_CLIPPED;
        }
    }
}

static void update_islands(gel_world *world, const uint32_t *touching, uint32_t pair_count, bool may_sleep)
{
    for (uint32_t i = 0; i < world->body_count; i++) {
        const geli_state *state = &world->bodies[i]->state;
        world->sleepers[i] = (gel_sleeper){may_sleep || state->sleep_island ? state->sleep_timer : 0,
                                           geli_index_of(world, state->sleep_island)};
    }
    gel_update_sleep(world->sleepers, world->body_count, touching, pair_count,
                     world->def.sleep ? FRAMES_TO_SLEEP : UINT32_MAX, world->scratch);
    for (uint32_t i = 0; i < world->body_count; i++) {
        geli_state *state = &world->bodies[i]->state;
        gel_body island = gel_world_body(world, world->sleepers[i].island);
        if (island && !state->sleep_island) {
            gel_change_moves(state->particles, state->shape->slot_count, 0, vec_all(0));
            world->bodies[i]->valid_parts = 0;
        }
        /* A woken body gets time to find that its support has gone. */
        if (!island && state->sleep_island && state->sleep_timer > FRAMES_TO_SLEEP / 2)
            state->sleep_timer = FRAMES_TO_SLEEP / 2;
        state->sleep_island = island;
    }
}

void geli_wake_islands(gel_world *world)
{
    update_islands(world, NULL, 0, false);
}

void geli_update_sleep_islands(gel_world *world, const uint32_t *touching, uint32_t pair_count)
{
    update_islands(world, touching, pair_count, true);
}
