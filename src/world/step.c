/* The world's frame: which bodies are awake, which must step together, and on which threads. Start at gel_world_step.
 */
#include "base/error.h"
#include "base/schedule.h"
#include "world/attached_pins.h"
#include "world/body/clip_pose.h"
#include "world/body/substeps.h"
#include "world/body_frame.h"
#include "world/effects/fields.h"
#include "world/effects/floor.h"
#include "world/effects/tear.h"
#include "world/obstacles.h"
#include "world/sleep_islands.h"

/* A body with this many particles keeps all threads busy by itself; smaller ones get a thread each. */
enum {
    LARGE_BODY = 12000
};

/* Sheets' contacts are swept again while one corrects by more than this many gaps. */
#define SHEET_TOLERANCE 0.25f

enum {
    MAX_SHEET_SWEEPS = 4
};

/* ---- Running a function on many bodies ---- */

typedef struct body_batch body_batch;
typedef void body_fn(const body_batch *batch, uint32_t item, const geli_step_context *step);

/* The first `count` bodies of the world's work list, and what to do with each. */
struct body_batch {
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
    const body_batch *batch = data;
    const gel_world *world = batch->world;
    if (!is_large(world->work_list[index]))
        batch->run(batch, index, &(geli_step_context){&world->serial, &world->def, world->clock});
}

static void for_each_body(body_batch *batch, body_fn *run)
{
    geli_step_context step = geli_step_context_of(batch->world);
    batch->run = run;
    if (batch->count > 1)
        run_tasks(step.context, small_body_task, batch, batch->count);
    for (uint32_t i = 0; i < batch->count; i++)
        if (batch->count == 1 || is_large(batch->world->work_list[i]))
            run(batch, i, &step);
}

static body_batch list_awake(gel_world *world)
{
    body_batch batch = {.world = world};
    for (uint32_t i = 0; i < world->body_count; i++)
        if (!geli_is_asleep(world->bodies[i]))
            world->work_list[batch.count++] = world->bodies[i];
    return batch;
}

/* ---- Before the substeps ---- */

static void advance_clip(const body_batch *batch, uint32_t item, const geli_step_context *step)
{
    (void)step;
    geli_advance_clip(batch->world->work_list[item]);
}

static void begin_body(const body_batch *batch, uint32_t item, const geli_step_context *step)
{
    const gel_world *world = batch->world;
    geli_begin_frame(world->work_list[item], step, world->obstacle_inputs, world->obstacle_count);
}

/* A sleeper is woken before a moving body can reach it, so that it takes its part of the impact. */
static bool wake_those_in_reach(gel_world *world, const body_batch *awake)
{
    bool woken = false;
    for (uint32_t i = 0; i < world->body_count; i++) {
        geli_state *sleeper = &world->bodies[i]->state;
        for (uint32_t k = 0; sleeper->sleep_island && sleeper->sleep_timer && k < awake->count; k++) {
            const geli_body *mover = world->work_list[k];
            if (mover->state.sleep_timer == 0 && box_overlaps(mover->frame.reach, sleeper->bounds)) {
                sleeper->sleep_timer = 0;
                woken = true;
            }
        }
    }
    if (woken)
        geli_wake_islands(world);
    return woken;
}

static bool begin_frame(gel_world *world, body_batch awake)
{
    bool any_plays = false;
    for (uint32_t i = 0; i < awake.count; i++)
        any_plays |= geli_plays(&world->work_list[i]->state);
    if (any_plays)
        for_each_body(&awake, advance_clip);
    for_each_body(&awake, begin_body);
    if (wake_those_in_reach(world, &awake)) {
        awake = list_awake(world);
        for_each_body(&awake, begin_body);
    }
    for (uint32_t i = 0; i < awake.count; i++)
        if (!geli_reserve_frame(world->work_list[i], &world->def))
            return false;
    return true;
}

/* An island is a set of bodies that may touch each other in this frame. */
static bool find_islands(gel_world *world)
{
    geli_contacts_profile(world->contacts, world->def.profile);
    geli_contact_scene scene = {.world = &world->def,
                                .bodies = world->bodies,
                                .body_count = world->body_count,
                                .obstacles = world->obstacle_inputs,
                                .obstacle_count = world->obstacle_count,
                                .links = world->links.items,
                                .link_count = world->links.count,
                                .continues = world->contacts_valid};
    world->contacts_valid = false;
    return geli_contacts_begin_frame(world->contacts, &scene, world->islands) == GEL_OK;
}

/* ---- The substeps ---- */

static void add_to_batch(body_batch *batch, uint32_t index)
{
    batch->world->work_indices[batch->count] = index;
    batch->world->work_list[batch->count++] = batch->world->bodies[index];
}

/* A body's own constraints, and then its contacts with itself. */
static void begin_substep(const body_batch *batch, uint32_t item, const geli_step_context *step, uint32_t substep)
{
    const gel_world *world = batch->world;
    geli_body *body = world->work_list[item];
    geli_timer_start(&body->timer);
    geli_contacts_find_self(world->contacts, world->work_indices[item], substep);
    geli_timer_lap(&body->timer, GEL_STAGE_DETECT);
    geli_begin_substep(body, step, substep);
    geli_timer_start(&body->timer);
    geli_contacts_solve_self(world->contacts, world->work_indices[item]);
    geli_timer_lap(&body->timer, GEL_STAGE_CONTACTS);
}

/* For a body that can touch nothing but itself and planes. */
static void step_alone(const body_batch *batch, uint32_t item, const geli_step_context *step)
{
    geli_body *body = batch->world->work_list[item];
    uint32_t substeps = geli_frame_substeps(body, step->def, geli_is_near_floor(body, step->def));
    geli_plan_frame(body, step, substeps);
    for (uint32_t substep = 0; substep < substeps; substep++) {
        begin_substep(batch, item, step, substep);
        geli_end_substep(body, step, substep);
    }
}

/* All that a body does between two solves of its island's contacts, so that threads join only once a substep. */
static void step_between_contacts(const body_batch *batch, uint32_t item, const geli_step_context *step)
{
    geli_body *body = batch->world->work_list[item];
    if (batch->substep == 0)
        geli_plan_frame(body, step, batch->substeps);
    else
        geli_end_substep(body, step, batch->substep - 1);
    if (batch->substep < batch->substeps)
        begin_substep(batch, item, step, batch->substep);
}

/* An island's bodies all take the most substeps that any of them needs. */
static body_batch list_island(gel_world *world, uint32_t island)
{
    body_batch batch = {.world = world};
    for (uint32_t i = island; i < world->body_count; i++) {
        if (world->islands[i] != island)
            continue;
        bool may_hit =
            geli_contacts_island_is_busy(world->contacts, island) || geli_is_near_floor(world->bodies[i], &world->def);
        uint32_t needed = geli_frame_substeps(world->bodies[i], &world->def, may_hit);
        batch.substeps = needed > batch.substeps ? needed : batch.substeps;
        add_to_batch(&batch, i);
    }
    return batch;
}

static bool solve_pairs(const body_batch *batch, uint32_t island)
{
    gel_world *world = batch->world;
    geli_timer_start(&world->timer);
    geli_solve_attachments(world, world->work_list, batch->count);
    gel_status status = geli_contacts_substep(world->contacts, island, batch->substep, batch->substeps);
    geli_timer_lap(&world->timer, GEL_STAGE_CONTACTS);
    return status == GEL_OK;
}

static bool step_island(gel_world *world, uint32_t island)
{
    for (body_batch batch = list_island(world, island);; batch.substep++) {
        for_each_body(&batch, step_between_contacts);
        if (batch.substep == batch.substeps)
            return true;
        if (!solve_pairs(&batch, island))
            return false;
    }
}

static void plan_body(const body_batch *batch, uint32_t item, const geli_step_context *step)
{
    geli_plan_frame(batch->world->work_list[item], step, batch->substeps);
}

static void advance_body(const body_batch *batch, uint32_t item, const geli_step_context *step)
{
    begin_substep(batch, item, step, batch->substep);
}

static void finish_body(const body_batch *batch, uint32_t item, const geli_step_context *step)
{
    geli_end_substep(batch->world->work_list[item], step, batch->substep);
}

/* Sheets have the last word over other bodies, or a heavy one would crush all the layers under it into one. What is
 * fixed takes turns with them, so that it bears a stack of layers through the lowest. */
static void solve_sheets(const body_batch *batch, uint32_t island)
{
    gel_world *world = batch->world;
    geli_step_context step = geli_step_context_of(world);
    bool settled = !geli_contacts_sheets_may_touch(world->contacts);
    for (uint32_t sweep = 0; sweep < MAX_SHEET_SWEEPS && !settled; sweep++) {
        for (uint32_t i = 0; i < batch->count; i++)
            geli_support_shell(world->work_list[i], &step, batch->substep);
        geli_timer_start(&world->timer);
        settled = !(geli_contacts_solve_sheets(world->contacts) > SHEET_TOLERANCE);
        geli_contacts_solve_fixed(world->contacts, island);
        geli_timer_lap(&world->timer, GEL_STAGE_CONTACTS);
    }
}

/* Sheets are reviewed between two substeps, when every other correction has been made. */
static bool step_island_with_sheets(gel_world *world, uint32_t island)
{
    body_batch batch = list_island(world, island);
    for_each_body(&batch, plan_body);
    geli_timer_start(&world->timer);
    if (geli_contacts_begin_sheets(world->contacts, island, batch.substeps, world->def.floor) != GEL_OK)
        return false;
    geli_timer_lap(&world->timer, GEL_STAGE_CONTACTS);
    for (; batch.substep < batch.substeps; batch.substep++) {
        for_each_body(&batch, advance_body);
        if (!solve_pairs(&batch, island))
            return false;
        solve_sheets(&batch, island);
        for_each_body(&batch, finish_body);
        geli_timer_start(&world->timer);
        geli_contacts_review_sheets(world->contacts);
        geli_timer_lap(&world->timer, GEL_STAGE_CONTACTS);
    }
    return geli_contacts_end_sheets(world->contacts, world->clock) == GEL_OK;
}

static bool is_alone(const gel_world *world, uint32_t island)
{
    return !geli_contacts_island_is_busy(world->contacts, island) &&
           !geli_contacts_has_sheets(world->contacts, island) &&
           !geli_contacts_island_is_linked(world->contacts, island);
}

static bool step_islands(gel_world *world)
{
    for (uint32_t i = 0; i < world->body_count; i++)
        if (world->islands[i] == i && !is_alone(world, i) &&
            !(geli_contacts_has_sheets(world->contacts, i) ? step_island_with_sheets : step_island)(world, i))
            return false;
    body_batch alone = {.world = world};
    for (uint32_t i = 0; i < world->body_count; i++)
        if (world->islands[i] != GEL_NONE && is_alone(world, world->islands[i]))
            add_to_batch(&alone, i);
    for_each_body(&alone, step_alone);
    return geli_contacts_end_frame(world->contacts) == GEL_OK;
}

/* ---- After the substeps ---- */

static void end_body(const body_batch *batch, uint32_t item, const geli_step_context *step)
{
    geli_end_frame(batch->world->work_list[item], step);
}

/* Detection is timed within the contacts' stage, and is shown apart from it. */
static void gather_times(gel_world *world, const body_batch *awake)
{
    double *seconds = world->timer.seconds, detecting = geli_contacts_detect_seconds(world->contacts);
    seconds[GEL_STAGE_DETECT] = detecting;
    seconds[GEL_STAGE_CONTACTS] = seconds[GEL_STAGE_CONTACTS] > detecting ? seconds[GEL_STAGE_CONTACTS] - detecting : 0;
    for (uint32_t i = 0; i < awake->count; i++) {
        for (uint32_t stage = 0; stage < GEL_STAGE_COUNT; stage++) {
            seconds[stage] += world->work_list[i]->timer.seconds[stage];
            world->work_list[i]->timer.seconds[stage] = 0;
        }
    }
}

static void end_frame(gel_world *world)
{
    const uint32_t *touching = NULL;
    uint32_t pair_count = geli_contacts_touching(world->contacts, &touching);
    body_batch awake = list_awake(world);
    for (uint32_t i = 0; i < awake.count; i++)
        world->work_list[i]->state.supported = false;
    for (size_t i = 2 * (size_t)world->links.count; i < 2 * (size_t)pair_count; i++) {
        if (touching[i] != GEL_NONE && touching[i] != touching[i ^ 1]) {
            world->bodies[touching[i]]->state.supported = true;
            world->bodies[touching[i]]->frame.touched = true;
            world->bodies[touching[i]]->frame.grounded |= touching[i ^ 1] == GEL_NONE;
        }
    }
    for_each_body(&awake, end_body);
    for (uint32_t i = 0; i < awake.count; i++)
        geli_clear_forces(&world->work_list[i]->state);
    if (world->def.profile)
        gather_times(world, &awake);
    geli_update_sleep_islands(world, touching, pair_count);
    world->contacts_valid = true;
}

static gel_status tear_bodies(gel_world *world, gel_error *error)
{
    for (uint32_t i = 0; i < world->body_count; i++) {
        if (geli_is_asleep(world->bodies[i]))
            continue;
        geli_body *torn = NULL;
        gel_status status = geli_tear_body(world->bodies[i], world->last_id + 1, &torn, error);
        if (status != GEL_OK)
            return status;
        if (torn) {
            world->last_id++;
            geli_body_destroy(world->bodies[i]);
            world->bodies[i] = torn;
        }
    }
    return GEL_OK;
}

/* ---- The frame ---- */

static gel_status step_awake(gel_world *world, body_batch awake, gel_error *error)
{
    if (!begin_frame(world, awake) || !find_islands(world) || !step_islands(world)) {
        for (uint32_t i = 0; i < world->body_count; i++)
            world->bodies[i]->valid_parts = 0;
        return geli_out_of_memory(error);
    }
    end_frame(world);
    return tear_bodies(world, error);
}

/* What moves or holds bodies from outside, and the sleepers that it disturbs. */
static bool prepare_movers(gel_world *world)
{
    if (!geli_plan_obstacles(world) || !geli_update_attachments(world))
        return false;
    for (uint32_t i = 0; i < world->obstacle_count; i++)
        if (world->obstacle_inputs[i].moves)
            geli_wake_within(world, world->obstacle_inputs[i].reach);
    return true;
}

gel_status gel_world_step(gel_world *world, gel_error *error)
{
    world->timer = (geli_stage_timer){.on = world->def.profile};
    geli_contacts_forget_records(world->contacts);
    if (!prepare_movers(world))
        return geli_out_of_memory(error);
    geli_wake_islands(world);
    body_batch awake = list_awake(world);
    gel_status status = awake.count > 0 ? step_awake(world, awake, error) : GEL_OK;
    if (status != GEL_OK)
        return status;
    geli_advance_obstacles(world);
    world->clock++;
    return GEL_OK;
}

const char *gel_stage_name(gel_stage stage)
{
    static const char *const names[GEL_STAGE_COUNT] = {"edges", "core", "volume", "detect", "contacts", "other"};
    return (unsigned)stage < GEL_STAGE_COUNT ? names[stage] : NULL;
}
