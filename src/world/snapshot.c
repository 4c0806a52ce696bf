/* Saving, restoring and hashing the world's state. */
#include "base/alloc.h"
#include "base/error.h"
#include "base/hash.h"
#include "world/body/regions.h"
#include "world/body_list.h"
#include "world/obstacles.h"

struct gel_snapshot {
    geli_arena arena;
    gel_world_def def;
    uint64_t clock;
    uint32_t body_count, obstacle_count;
    geli_state *states;
    geli_obstacle *obstacles;
};

static void share_obstacles(geli_obstacle *to, const geli_obstacle *from, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        to[i] = geli_obstacle_copy(&from[i]);
}

gel_status gel_world_save(const gel_world *world, gel_snapshot **saved, gel_error *error)
{
    gel_snapshot *snapshot = geli_allocate(&world->context, 1, sizeof *snapshot);
    if (!snapshot)
        return geli_out_of_memory(error);
    *snapshot = (gel_snapshot){.arena = geli_arena_start(&world->context), .def = world->def, .clock = world->clock};
    snapshot->states = geli_arena_alloc(&snapshot->arena, world->body_count, sizeof(geli_state));
    snapshot->obstacles = geli_arena_alloc(&snapshot->arena, world->obstacle_count, sizeof(geli_obstacle));
    bool complete = !snapshot->arena.failed;
    for (; complete && snapshot->body_count < world->body_count; snapshot->body_count++)
        complete =
            geli_state_copy(&world->bodies[snapshot->body_count]->state, &snapshot->states[snapshot->body_count]);
    if (!complete) {
        gel_snapshot_destroy(snapshot);
        return geli_out_of_memory(error);
    }
    snapshot->obstacle_count = world->obstacle_count;
    share_obstacles(snapshot->obstacles, world->obstacles, world->obstacle_count);
    *saved = snapshot;
    return GEL_OK;
}

gel_status gel_world_restore(gel_world *world, const gel_snapshot *snapshot, gel_error *error)
{
    for (uint32_t i = 0; i < snapshot->body_count; i++) {
        world->work_list[i] = geli_body_copy(&snapshot->states[i]);
        if (!world->work_list[i] || !geli_grade_body(world->work_list[i]))
            return geli_abandon_work_list(world, i + 1, error);
    }
    gel_world_clear_obstacles(world);
    geli_adopt_work_list(world, snapshot->body_count);
    world->obstacle_count = snapshot->obstacle_count;
    share_obstacles(world->obstacles, snapshot->obstacles, snapshot->obstacle_count);
    world->def = snapshot->def;
    world->clock = snapshot->clock;
    return GEL_OK;
}

void gel_snapshot_destroy(gel_snapshot *snapshot)
{
    if (!snapshot)
        return;
    for (uint32_t i = 0; i < snapshot->body_count; i++)
        geli_state_clear(&snapshot->states[i]);
    for (uint32_t i = 0; i < snapshot->obstacle_count; i++)
        geli_obstacle_clear(&snapshot->obstacles[i], &snapshot->arena.context);
    gel_context context = snapshot->arena.context;
    geli_arena_clear(&snapshot->arena);
    geli_free(&context, snapshot);
}

size_t gel_snapshot_size(const gel_snapshot *snapshot)
{
    size_t bytes = sizeof *snapshot + snapshot->arena.bytes;
    for (uint32_t i = 0; i < snapshot->body_count; i++) {
        const geli_state *state = &snapshot->states[i];
        /* A tearing body leaves a new shape behind in each snapshot. */
        bytes +=
            state->arena.bytes + state->pinning.arena.bytes + (state->shape->untorn ? state->shape->arena.bytes : 0);
    }
    return bytes;
}

uint64_t gel_world_hash(const gel_world *world)
{
    const gel_world_def *def = &world->def;
    uint64_t hash = geli_hash_number(1, world->clock);
    hash = geli_hash_words(hash, &def->gravity, sizeof def->gravity);
    hash = geli_hash_words(hash, &def->wind, sizeof def->wind);
    hash = geli_hash_words(hash, &def->damping, sizeof def->damping);
    const float fields[] = {def->attractor.x, def->attractor.y, def->attractor.z, def->attraction, def->turbulence};
    hash = geli_hash_words(hash, fields, sizeof fields);
    hash = geli_hash_number(hash, (uint64_t)def->seed << 32 | (uint32_t)def->substeps);
    hash = geli_hash_number(hash, 2u * def->floor + def->sleep);
    hash = geli_hash_number(hash, (uint64_t)world->obstacle_count << 32 | world->body_count);
    for (uint32_t i = 0; i < world->obstacle_count; i++)
        hash = geli_obstacle_hash(&world->obstacles[i], hash);
    for (uint32_t i = 0; i < world->body_count; i++) {
        const geli_state *state = &world->bodies[i]->state;
        hash = geli_state_hash(state, hash);
        hash = geli_hash_number(hash, geli_index_of(world, state->sleep_island));
        for (uint32_t set = 0; set < GEL_MAX_PIN_SETS; set++)
            hash = geli_hash_number(hash, geli_index_of(world, state->attached[set]));
        /* A shape follows from its mesh and the definition. */
        hash = geli_hash_number(hash, gel_mesh_hash(state->shape->mesh));
    }
    return hash;
}
