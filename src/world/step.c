/* The world's frame: who is awake, who must step together, and on which threads. */
#include <string.h>

#include "base/clock.h"
#include "base/schedule.h"
#include "world/world.h"

/* A body with this many particles keeps all threads busy by itself; smaller ones get a thread each. */
enum {
    LARGE_BODY = 12000
};

#define OBSTACLE_FRICTION 0.6f

typedef struct batch batch;
typedef void body_fn(geli_body *body, const geli_step_context *step, const batch *work);

/* The bodies in world->listed, and what to do with each. */
struct batch {
    gel_world *world;
    uint32_t count;
    uint32_t substeps, substep;
    body_fn *run;
};

static bool is_large(const geli_body *body)
{
    return body->state.shape->slot_count >= LARGE_BODY;
}

static void small_body_task(void *data, uint32_t index)
{
    const batch *work = data;
    const gel_world *world = work->world;
    if (!is_large(world->listed[index]))
        work->run(world->listed[index], &(geli_step_context){&world->serial, &world->def, world->clock}, work);
}

static void run_batch(batch *work, body_fn *run)
{
    geli_step_context step = geli_step_context_of(work->world);
    work->run = run;
    if (work->count > 1)
        run_tasks(step.context, small_body_task, work, work->count);
    for (uint32_t i = 0; i < work->count; i++)
        if (work->count == 1 || is_large(work->world->listed[i]))
            run(work->world->listed[i], &step, work);
}

static uint32_t substeps_for(const geli_body *body, const gel_world_def *def)
{
    return def->substeps == GEL_AUTO ? body->params.substeps : (uint32_t)def->substeps;
}

static void begin_frame(geli_body *body, const geli_step_context *step, const batch *work)
{
    (void)work;
    geli_begin_frame(body, step);
}

static void end_frame(geli_body *body, const geli_step_context *step, const batch *work)
{
    (void)work;
    geli_end_frame(body, step);
}

static void step_alone(geli_body *body, const geli_step_context *step, const batch *work)
{
    (void)work;
    uint32_t substeps = substeps_for(body, step->def);
    geli_plan_frame(body, step, substeps);
    for (uint32_t substep = 0; substep < substeps; substep++) {
        geli_solve_inside(body, step, substep);
        geli_solve_bounds(body, step, substep);
    }
}

/* All that a body does between two solves of its group's contacts. */
static void step_between_contacts(geli_body *body, const geli_step_context *step, const batch *work)
{
    if (work->substep == 0)
        geli_plan_frame(body, step, work->substeps);
    else
        geli_solve_bounds(body, step, work->substep - 1);
    if (work->substep < work->substeps)
        geli_solve_inside(body, step, work->substep);
}

static gel_status step_group(gel_world *world, uint32_t group)
{
    batch work = {.world = world};
    for (uint32_t i = group; i < world->body_count; i++) {
        if (world->groups[i] != group)
            continue;
        uint32_t needed = substeps_for(world->bodies[i], &world->def);
        work.substeps = needed > work.substeps ? needed : work.substeps;
        world->listed[work.count++] = world->bodies[i];
    }
    for (;; work.substep++) {
        run_batch(&work, step_between_contacts);
        if (work.substep == work.substeps)
            return GEL_OK;
        double started = world->def.profile ? seconds_now() : 0;
        gel_status status = geli_contacts_substep(world->contacts, group, work.substep, work.substeps);
        world->stage_seconds[GEL_STAGE_CONTACTS] += world->def.profile ? seconds_now() - started : 0;
        if (status != GEL_OK)
            return status;
    }
}

static batch list_awake(gel_world *world)
{
    batch work = {.world = world};
    for (uint32_t i = 0; i < world->body_count; i++)
        if (!geli_is_asleep(world->bodies[i]))
            world->listed[work.count++] = world->bodies[i];
    return work;
}

/* A sleeper is woken before a moving body can reach it, so that it takes its share of the blow. */
static bool wake_those_in_reach(gel_world *world, const batch *awake)
{
    bool woken = false;
    for (uint32_t i = 0; i < world->body_count; i++) {
        geli_state *sleeper = &world->bodies[i]->state;
        for (uint32_t k = 0; sleeper->sleep_island && sleeper->sleep_timer && k < awake->count; k++) {
            if (world->listed[k]->state.sleep_timer == 0 &&
                box_overlaps(world->listed[k]->plan.reach, sleeper->bounds)) {
                sleeper->sleep_timer = 0;
                woken = true;
            }
        }
    }
    if (woken)
        geli_wake_islands(world);
    return woken;
}

static geli_body_input collider_of(const geli_body *body)
{
    const geli_state *state = &body->state;
    const geli_shape *shape = state->shape;
    return (geli_body_input){
        .id = state->id,
        .revision = state->rest_revision,
        .particles = state->particles,
        .particle_count = shape->skin_count,
        .rest = body->skin_rest,
        .triangles = shape->skin.triangles,
        .triangle_count = shape->skin.triangle_count,
        .edges = shape->edges,
        .edge_count = shape->edge_count,
        .spacing = shape->spacing * state->size,
        .friction = body->params.def.friction,
        .solid = !shape->mesh->flat && (geli_has_core(shape) || (shape->mesh->closed && state->inflation.gas_on)),
        .riders = shape->core.riders,
        .rider_count = shape->mesh->particle_count,
        .rider_scale = state->size,
        .self_collision = body->params.def.self_collision != 0,
        .asleep = geli_is_asleep(body),
    };
}

static geli_obstacle_input obstacle_of(const geli_obstacle *obstacle)
{
    return (geli_obstacle_input){obstacle->view.kind, obstacle->view.bounds, obstacle->surface, OBSTACLE_FRICTION};
}

static gel_status find_groups(gel_world *world)
{
    for (uint32_t i = 0; i < world->body_count; i++) {
        const geli_body *body = world->bodies[i];
        world->colliders[i] = collider_of(body);
        world->colliders[i].floor = world->def.floor;
        world->reach[i] = geli_is_asleep(body) ? body->state.bounds : body->plan.reach;
    }
    for (uint32_t i = 0; i < world->obstacle_count; i++)
        world->fixed[i] = obstacle_of(world->obstacles[i]);
    geli_contacts_profile(world->contacts, world->def.profile);
    return geli_contacts_begin_frame(world->contacts, world->colliders, world->body_count, world->fixed,
                                     world->obstacle_count, world->reach, world->groups);
}

static gel_status step_groups(gel_world *world)
{
    gel_status status = find_groups(world);
    for (uint32_t i = 0; status == GEL_OK && i < world->body_count; i++)
        if (world->groups[i] == i && geli_contacts_group_is_busy(world->contacts, i))
            status = step_group(world, i);
    if (status != GEL_OK)
        return status;
    batch alone = {.world = world};
    for (uint32_t i = 0; i < world->body_count; i++)
        if (world->groups[i] != GEL_NONE && !geli_contacts_group_is_busy(world->contacts, world->groups[i]))
            world->listed[alone.count++] = world->bodies[i];
    run_batch(&alone, step_alone);
    return GEL_OK;
}

static void gather_times(gel_world *world, const batch *awake)
{
    double detecting = geli_contacts_detect_seconds(world->contacts);
    world->stage_seconds[GEL_STAGE_DETECT] = detecting;
    world->stage_seconds[GEL_STAGE_CONTACTS] =
        world->stage_seconds[GEL_STAGE_CONTACTS] > detecting ? world->stage_seconds[GEL_STAGE_CONTACTS] - detecting : 0;
    for (uint32_t i = 0; i < awake->count; i++) {
        for (uint32_t stage = 0; stage < GEL_STAGE_COUNT; stage++) {
            world->stage_seconds[stage] += world->listed[i]->stage_seconds[stage];
            world->listed[i]->stage_seconds[stage] = 0;
        }
    }
}

static gel_status finish_frame(gel_world *world, gel_error *error)
{
    const uint32_t *touching = NULL;
    uint32_t pair_count = geli_contacts_touching(world->contacts, &touching);
    batch awake = list_awake(world);
    for (uint32_t i = 0; i < awake.count; i++)
        world->listed[i]->state.supported = false;
    for (size_t i = 0; i < 2 * (size_t)pair_count; i++) {
        if (touching[i] != GEL_NONE && touching[i] != touching[i ^ 1]) {
            world->bodies[touching[i]]->state.supported = true;
            world->bodies[touching[i]]->plan.grounded |= touching[i ^ 1] == GEL_NONE;
        }
    }
    run_batch(&awake, end_frame);
    if (world->def.profile)
        gather_times(world, &awake);
    geli_update_islands(world, touching, pair_count);
    world->contacts_fresh = true;

    for (uint32_t i = 0; i < world->body_count; i++) {
        geli_body *torn = NULL;
        gel_status status = geli_is_asleep(world->bodies[i])
                                ? GEL_OK
                                : geli_tear(world->bodies[i], world->last_number + 1, &torn, error);
        if (status != GEL_OK)
            return status;
        if (torn) {
            world->last_number++;
            geli_body_destroy(world->bodies[i]);
            world->bodies[i] = torn;
        }
    }
    return GEL_OK;
}

static gel_status step_awake(gel_world *world, gel_error *error)
{
    batch awake = list_awake(world);
    if (awake.count == 0)
        return GEL_OK;
    run_batch(&awake, begin_frame);
    if (wake_those_in_reach(world, &awake)) {
        awake = list_awake(world);
        run_batch(&awake, begin_frame);
    }
    for (uint32_t i = 0; i < awake.count; i++) {
        world->listed[i]->state.pin_choice.set = geli_pin_set_in_force(world->listed[i]);
        if (!geli_provide_drive(world->listed[i], &world->def))
            return geli_out_of_memory(error);
    }
    world->contacts_fresh = false;
    if (step_groups(world) == GEL_OK)
        return finish_frame(world, error);
    for (uint32_t i = 0; i < world->body_count; i++)
        world->bodies[i]->fresh_parts = 0;
    return geli_out_of_memory(error);
}

gel_status gel_world_step(gel_world *world, gel_error *error)
{
    memset(world->stage_seconds, 0, sizeof world->stage_seconds);
    geli_wake_islands(world);
    gel_status status = step_awake(world, error);
    world->clock += status == GEL_OK;
    return status;
}

const char *gel_stage_name(gel_stage stage)
{
    static const char *const names[GEL_STAGE_COUNT] = {"edges", "core", "volume", "detect", "contacts", "other"};
    return (unsigned)stage < GEL_STAGE_COUNT ? names[stage] : NULL;
}
