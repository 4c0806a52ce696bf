/* An island's substep. Contacts are detected within a margin, and detected again only when movement has used it up:
 * once a frame at rest, every substep at speed. Movement is measured after the solve, because before it a particle
 * under load is predicted far inside its support. So each substep's movement is estimated from the speed so far, and
 * checked afterwards. */
#include "base/clock.h"
#include "base/schedule.h"
#include "base/sizes.h"
#include "base/vector.h"
#include "world/contact/drawn.h"
#include "world/contact/island_step.h"

/* Margins, as fractions of the smaller body's size. A single substep that needs more than the maximum gets it. */
#define MIN_MARGIN 0.002f
#define MAX_MARGIN 0.02f
#define MAX_SOLID_MARGIN 0.045f

/* The safety factor on a pair's recent speed. */
#define HEADROOM 1.25f

enum {
    MAX_ROUNDS = 3, /* of detecting and solving in one substep */
    MIN_MEETING_BYTES = 4096
};

static const gel_box ZERO_BOX = {{0, 0, 0}, {0, 0, 0}};

static gel_box box_difference(gel_box a, gel_box b)
{
    return (gel_box){vec_sub(a.low, b.high), vec_sub(a.high, b.low)};
}

static gel_box box_scale(gel_box box, float factor)
{
    return (gel_box){vec_scale(box.low, factor), vec_scale(box.high, factor)};
}

static void list_members(const island_step *step)
{
    geli_contacts *contacts = step->contacts;
    uint32_t *members = contacts->members.items;
    contacts->members.count = 0;
    for (uint32_t end = 0; end < 2 * step->pair_count; end++) {
        uint32_t index = end % 2 ? step->meetings[end / 2].b : step->meetings[end / 2].a;
        contact_proxy *proxy = &step->proxies[index];
        if (proxy->listed)
            continue;
        proxy->listed = true;
        proxy->fitted_at = GEL_NONE;
        proxy->refit_displacement = proxy->displacement = ZERO_BOX;
        if (step->colliders[index].particles && step->colliders[index].surface)
            members[contacts->members.count++] = index;
    }
    for (uint32_t i = 0; i < contacts->members.count; i++) /* islands may share an obstacle */
        step->proxies[members[i]].listed = step->proxies[members[i]].part != NULL;
}

static void bend_obstacles(const island_step *step)
{
    const uint32_t *members = step->contacts->members.items;
    for (uint32_t i = 0; i < step->contacts->members.count; i++) {
        contact_proxy *proxy = &step->proxies[members[i]];
        if (!proxy->obstacle)
            continue;
        geli_bend_obstacle(proxy->obstacle, step->substep, step->substeps);
        proxy->last_moves = box_scale(proxy->obstacle->travel, 1 / (float)step->substeps);
    }
}

static gel_surface *surface_of(const contact_proxy *proxy)
{
    return proxy->part ? proxy->part->surface : proxy->obstacle->moved->surface;
}

static void refit_task(void *job, uint32_t task)
{
    const island_step *step = job;
    uint32_t index = ((const uint32_t *)step->contacts->to_refit.items)[task];
    contact_proxy *proxy = &step->proxies[index];
    proxy->refit_displacement = gel_surface_fit(surface_of(proxy), step->colliders[index].particles);
}

static void measure_displacement_task(void *job, uint32_t member)
{
    const island_step *step = job;
    uint32_t index = ((const uint32_t *)step->contacts->members.items)[member];
    contact_proxy *proxy = &step->proxies[index];
    proxy->displacement = gel_surface_drift(surface_of(proxy), step->colliders[index].particles);
}

/* From the pair's detection to the end of this substep. */
static float relative_displacement(const island_step *step, const pair_state *pair)
{
    gel_box since_fits = box_difference(step->proxies[pair->a].displacement, step->proxies[pair->b].displacement);
    gel_box carried = box_scale(pair->carry, (float)(step->substep + 1 - pair->found_at));
    return max_length(box_difference(box_sum(pair->margin_used, since_fits), carried));
}

/* The pair's obstacle if it moves rigidly, else NULL. */
static const geli_obstacle_input *mover_of(const island_step *step, const pair_state *pair)
{
    const geli_obstacle_input *obstacle = step->proxies[pair->b].obstacle;
    return obstacle && obstacle->moves && !obstacle->ways ? obstacle : NULL;
}

/* Takes a pair's contacts through this substep with its obstacle. */
static void carry_contacts(const island_step *step, uint32_t index)
{
    const geli_obstacle_input *obstacle = mover_of(step, &step->pairs[index]);
    if (!obstacle || !step->meetings[index].contact_count)
        return;
    geli_kinematic motion = kinematic_during(&obstacle->motion, step->substep, step->substeps);
    gel_carry_contacts(&step->meetings[index], &motion.from, &motion.to);
}

/* Drops a meeting's contacts, and lists it for detection unless the swept bounds are apart. */
static void invalidate(island_step *step, uint32_t index)
{
    gel_meeting *meeting = &step->meetings[index];
    step->pairs[index].valid = false;
    meeting->contact_count = 0;
    if (box_overlaps(geli_swept_bounds(step, meeting->a), geli_swept_bounds(step, meeting->b)))
        ((uint32_t *)step->contacts->invalid.items)[step->invalid_count++] = index;
}

/* Refits the first `count` proxies of `to_refit`. The displacement that a refit absorbs is added to each pair's used
 * margin. */
static void refit_listed(island_step *step, uint32_t count)
{
    const uint32_t *to_refit = step->contacts->to_refit.items;
    run_tasks(&step->contacts->arena.context, refit_task, step, count);
    for (uint32_t i = 0; i < step->pair_count && count; i++) {
        const gel_meeting *meeting = &step->meetings[i];
        gel_box absorbed =
            box_difference(step->proxies[meeting->a].refit_displacement, step->proxies[meeting->b].refit_displacement);
        step->pairs[i].margin_used = box_sum(step->pairs[i].margin_used, absorbed);
    }
    for (uint32_t i = 0; i < count; i++)
        step->proxies[to_refit[i]].refit_displacement = ZERO_BOX;
}

/* Refits the proxies of the invalid pairs, at most once a substep, and returns how many it refitted. */
static uint32_t refit_invalid(island_step *step)
{
    const uint32_t *invalid = step->contacts->invalid.items;
    uint32_t *to_refit = step->contacts->to_refit.items;
    uint32_t count = 0;
    for (uint32_t end = 0; end < 2 * step->invalid_count; end++) {
        const gel_meeting *meeting = &step->meetings[invalid[end / 2]];
        uint32_t index = end % 2 ? meeting->b : meeting->a;
        if (step->colliders[index].particles && step->proxies[index].fitted_at != step->substep) {
            step->proxies[index].fitted_at = step->substep;
            to_refit[count++] = index;
        }
    }
    refit_listed(step, count);
    return count;
}

static void frame_task(void *job, uint32_t task)
{
    const island_step *step = job;
    const contact_proxy *proxy = &step->proxies[((const uint32_t *)step->contacts->to_carry.items)[task]];
    if (proxy->finds_frames)
        geli_find_drawn_frames(((const contact_body *)step->contacts->bodies.items)[proxy->body].body);
}

static void carry_task(void *job, uint32_t task)
{
    const island_step *step = job;
    const contact_proxy *proxy = &step->proxies[((const uint32_t *)step->contacts->to_carry.items)[task]];
    geli_fit_drawn(&proxy->part->drawn, ((const contact_body *)step->contacts->bodies.items)[proxy->body].body);
}

/* Fits the drawn surfaces that the invalid pairs will search, at most once a substep. */
static void carry_invalid(island_step *step)
{
    const uint32_t *invalid = step->contacts->invalid.items;
    const gel_drawn_surface *drawn = step->contacts->drawn.items;
    uint32_t *to_carry = step->contacts->to_carry.items;
    uint32_t count = 0;
    for (uint32_t end = 0; end < 2 * step->invalid_count; end++) {
        const gel_meeting *meeting = &step->meetings[invalid[end / 2]];
        uint32_t index = end % 2 ? meeting->b : meeting->a;
        contact_proxy *proxy = &step->proxies[index];
        if (!proxy->awake || proxy->drawn_at > step->substep || !gel_meet_as_drawn(drawn, meeting))
            continue;
        contact_body *entry = (contact_body *)step->contacts->bodies.items + proxy->body;
        proxy->finds_frames = entry->frames_at != step->substep;
        entry->frames_at = step->substep;
        proxy->drawn_at = step->substep + 1;
        to_carry[count++] = index;
    }
    run_tasks(&step->contacts->arena.context, frame_task, step, count);
    run_tasks(&step->contacts->arena.context, carry_task, step, count);
}

/* Enough for the rest of the frame, if that is not too much. */
static float choose_margin(const island_step *step, const gel_meeting *meeting, float speed)
{
    const contact_proxy *a = &step->proxies[meeting->a];
    const contact_proxy *b = &step->proxies[meeting->b];
    float size = min_f(a->size, b->size);
    float max_margin = (a->solid && b->solid ? MAX_SOLID_MARGIN : MAX_MARGIN) * size;
    float wanted = HEADROOM * speed * (float)(step->substeps - step->substep) + MIN_MARGIN * size;
    return max_f(HEADROOM * speed, min_f(wanted, max_margin));
}

static bool reserve_meeting(geli_contacts *contacts, gel_meeting *meeting, size_t needed)
{
    if (meeting->room >= needed)
        return true;
    geli_arena_free(&contacts->arena, meeting->memory);
    size_t room = size_with(needed, 1, needed / 2);
    meeting->memory = geli_contacts_resize(contacts, NULL, room, 1);
    meeting->room = meeting->memory ? room : 0;
    return meeting->memory != NULL;
}

/* Runs the narrow phase on the invalid pairs, again with more memory for any that was short of it. */
static bool find_invalid(const island_step *step)
{
    uint32_t *invalid = step->contacts->invalid.items;
    uint32_t count = step->invalid_count;
    const gel_context *context = &step->contacts->arena.context;
    gel_meeting *searches = step->contacts->searches.items;
    gel_collider_set set = {sizeof set, step->colliders, step->contacts->drawn.items, step->contacts->rotations.items};
    while (count) {
        for (uint32_t i = 0; i < count; i++) {
            gel_meeting *meeting = &step->meetings[invalid[i]];
            if (!reserve_meeting(step->contacts, meeting,
                                 meeting->needed > MIN_MEETING_BYTES ? meeting->needed : MIN_MEETING_BYTES))
                return false;
            searches[i] = *meeting;
        }
        gel_search_colliders(context, &set, searches, count);
        uint32_t left = 0;
        for (uint32_t i = 0; i < count; i++) {
            step->meetings[invalid[i]] = searches[i];
            if (searches[i].needed > searches[i].room)
                invalid[left++] = invalid[i];
            else
                carry_contacts(step, invalid[i]);
        }
        count = left;
    }
    return true;
}

/* Finds new contacts for the invalid pairs. After a solve, this substep's movement is known. */
static bool redetect(island_step *step, bool solved)
{
    const uint32_t *invalid = step->contacts->invalid.items;
    const uint32_t *to_refit = step->contacts->to_refit.items;
    uint32_t refit_count = refit_invalid(step);
    for (uint32_t i = 0; solved && i < refit_count; i++)
        step->proxies[to_refit[i]].displacement =
            gel_surface_drift(step->colliders[to_refit[i]].surface, step->colliders[to_refit[i]].particles);
    for (uint32_t i = 0; i < step->invalid_count; i++) {
        pair_state *pair = &step->pairs[invalid[i]];
        gel_meeting *meeting = &step->meetings[invalid[i]];
        pair->margin_used = ZERO_BOX;
        pair->valid = true;
        pair->found_at = step->substep;
        if (solved)
            pair->distance_moved = pair->speed = relative_displacement(step, pair);
        if (step->proxies[pair->b].obstacle)
            geli_pose_obstacle(step->contacts, pair->b, step->substep, step->substeps);
        meeting->margin = choose_margin(step, meeting, pair->speed);
        meeting->spare = meeting->margin - HEADROOM * pair->speed;
    }
    carry_invalid(step);
    return find_invalid(step);
}

static void begin_island(island_step *step)
{
    list_members(step);
    bend_obstacles(step);
    const uint32_t *members = step->contacts->members.items;
    uint32_t *to_refit = step->contacts->to_refit.items;
    for (uint32_t i = 0; i < step->contacts->members.count; i++) {
        to_refit[i] = members[i];
        step->proxies[to_refit[i]].fitted_at = 0;
        step->proxies[to_refit[i]].displacement = step->proxies[to_refit[i]].last_moves;
    }
    refit_listed(step, step->contacts->members.count);
    for (pair_state *pair = step->pairs; pair < step->pairs + step->pair_count; pair++) {
        const geli_obstacle_input *obstacle = mover_of(step, pair);
        if (obstacle)
            pair->carry = box_scale(geli_kinematic_travel(&obstacle->motion, step->proxies[pair->a].reach),
                                    1 / (float)step->substeps);
        pair->margin_used = ZERO_BOX;
        pair->speed = relative_displacement(step, pair);
    }
}

/* Detects again for the pairs whose margin this substep is likely to use up. */
static bool redetect_before_solve(island_step *step)
{
    step->invalid_count = 0;
    for (uint32_t i = 0; i < step->pair_count; i++) {
        const pair_state *pair = &step->pairs[i];
        gel_meeting *meeting = &step->meetings[i];
        meeting->spare = meeting->margin - pair->distance_moved - HEADROOM * pair->speed;
        if (pair->valid ? meeting->spare < 0 : step->substep == 0)
            invalidate(step, i);
        carry_contacts(step, i);
    }
    return redetect(step, false);
}

/* Detects again for the pairs whose margin was used up after all, and says whether to solve again. */
static bool redetect_after_solve(island_step *step, bool *again)
{
    run_tasks(&step->contacts->arena.context, measure_displacement_task, step, step->contacts->members.count);
    step->invalid_count = 0;
    *again = false;
    for (uint32_t i = 0; i < step->pair_count; i++) {
        pair_state *pair = &step->pairs[i];
        gel_meeting *meeting = &step->meetings[i];
        pair->touched |= meeting->touching_count > 0;
        if (pair->valid) {
            float gap = step->colliders[meeting->a].radius + step->colliders[meeting->b].radius;
            pair->distance_moved = relative_displacement(step, pair);
            pair->speed = pair->distance_moved / (float)(step->substep + 1 - pair->found_at);
            *again |= meeting->contact_count && pair->distance_moved > meeting->margin - meeting->spare + gap;
            meeting->spare = meeting->margin - pair->distance_moved;
        }
        if (!pair->valid || !(meeting->spare >= 0))
            invalidate(step, i);
    }
    if (!redetect(step, true))
        return false;
    for (uint32_t i = 0; i < step->pair_count && step->invalid_count; i++)
        *again |= step->meetings[i].contact_count && step->pairs[i].found_at == step->substep;
    return true;
}

static bool collide(island_step *step)
{
    if (step->substep == 0)
        begin_island(step);
    else
        bend_obstacles(step);
    if (!redetect_before_solve(step))
        return false;
    geli_solve_island(step, 1 / (GEL_FRAME_RATE * (float)step->substeps));
    bool again = true;
    for (uint32_t round = 0; again && round < MAX_ROUNDS; round++) {
        if (!redetect_after_solve(step, &again))
            return false;
        if (again)
            geli_solve_island(step, 0);
    }
    return true;
}

gel_status geli_contacts_substep(geli_contacts *contacts, uint32_t island, uint32_t substep, uint32_t substeps)
{
    if (!geli_contacts_island_is_busy(contacts, island))
        return GEL_OK;
    const contact_body *root = (const contact_body *)contacts->bodies.items + island;
    uint32_t first = root->first_pair;
    island_step step = {.contacts = contacts,
                        .proxies = contacts->proxies.items,
                        .colliders = contacts->colliders.items,
                        .pairs = (pair_state *)contacts->pairs.items + first,
                        .meetings = (gel_meeting *)contacts->meetings.items + first,
                        .first_pair = first,
                        .pair_count = root->end_pair - first,
                        .substep = substep,
                        .substeps = substeps};
    /* All but the solves counts as detecting. */
    contacts->detect_seconds -= contacts->profile ? seconds_now() : 0;
    bool done = collide(&step) && (substep + 1 < substeps || geli_record_island(&step));
    contacts->detect_seconds += contacts->profile ? seconds_now() : 0;
    return done ? GEL_OK : GEL_ERROR_MEMORY;
}
