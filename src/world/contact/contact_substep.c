/* A group's substep. Contacts are found within a margin, and found again only when movement has used it up: once a
 * frame at rest, every substep at speed. Movement is measured after the solve, because before it a particle under load
 * is headed far into what bears it. So each substep is foreseen from the pace so far, and checked afterwards. */
#include <gelatin/physics.h>

#include "base/alloc.h"
#include "base/clock.h"
#include "base/schedule.h"
#include "base/vector.h"
#include "world/contact/contact_state.h"

/* Margins, as shares of the smaller body's size. A substep that needs more than the usual most gets it. */
#define MIN_MARGIN 0.002f
#define MAX_MARGIN 0.02f
#define MAX_SOLID_MARGIN 0.045f

/* How much faster than of late a substep is expected to be. */
#define HEADROOM 1.25f

/* m/s at which a solid rises to make room for a sheet. */
#define LIFT_SPEED 0.02f

/* A body that moves further than this in a substep, in metres, has blown up, and must not take others with it. */
#define WILD_MOVE 1000.0f

enum {
    MAX_ROUNDS = 3,   /* of finding and solving in one substep */
    FIRST_SIZE = 4096 /* bytes for a meeting */
};

typedef struct group_step {
    geli_contacts *contacts;
    contact_party *parties;
    const gel_collider *colliders;
    contact_link *links;
    gel_meeting *meetings;
    uint32_t link_count, lapsed_count, substep, substeps;
} group_step;

static const gel_box STILL = {{0, 0, 0}, {0, 0, 0}};

static gel_box box_sum(gel_box a, gel_box b)
{
    return (gel_box){vec_add(a.low, b.low), vec_add(a.high, b.high)};
}

static gel_box box_difference(gel_box a, gel_box b)
{
    return (gel_box){vec_sub(a.low, b.high), vec_sub(a.high, b.low)};
}

/* The longest displacement in a box of them. */
static float furthest(gel_box box)
{
    return vec_length(vec_max(box.high, vec_scale(box.low, -1)));
}

static void list_members(const group_step *step)
{
    geli_contacts *contacts = step->contacts;
    uint32_t *members = contacts->members.data;
    contacts->member_count = 0;
    for (uint32_t end = 0; end < 2 * step->link_count; end++) {
        uint32_t index = end % 2 ? step->meetings[end / 2].b : step->meetings[end / 2].a;
        contact_party *party = &step->parties[index];
        if (party->listed)
            continue;
        party->listed = true;
        party->fitted = GEL_NONE;
        party->shift = party->drift = STILL;
        if (step->colliders[index].particles && party->surface)
            members[contacts->member_count++] = index;
    }
}

static void fit_due(void *job, uint32_t place)
{
    const group_step *step = job;
    uint32_t index = ((const uint32_t *)step->contacts->due.data)[place];
    contact_party *party = &step->parties[index];
    party->shift = gel_surface_fit(party->surface, step->colliders[index].particles);
}

static void survey_member(void *job, uint32_t member)
{
    const group_step *step = job;
    uint32_t index = ((const uint32_t *)step->contacts->members.data)[member];
    contact_party *party = &step->parties[index];
    party->drift = gel_surface_drift(party->surface, step->colliders[index].particles);
}

static gel_box swept_bounds(const group_step *step, uint32_t index)
{
    const gel_collider *collider = &step->colliders[index];
    gel_box drift = step->parties[index].drift;
    if (collider->shape != GEL_SHAPE_SURFACE)
        return collider->bounds;
    if (!collider->surface || !(furthest(drift) < WILD_MOVE))
        return box_empty();
    return box_widen(box_sum(gel_surface_bounds(collider->surface), box_union(drift, STILL)), collider->radius);
}

static float relative_drift(const group_step *step, const gel_meeting *meeting, gel_box spent)
{
    return furthest(box_sum(spent, box_difference(step->parties[meeting->a].drift, step->parties[meeting->b].drift)));
}

/* Drops a meeting's contacts, and lists it to be found again unless the two are plainly apart. */
static void lapse(group_step *step, uint32_t index)
{
    gel_meeting *meeting = &step->meetings[index];
    step->links[index].found = false;
    meeting->contact_count = 0;
    if (box_overlaps(swept_bounds(step, meeting->a), swept_bounds(step, meeting->b)))
        ((uint32_t *)step->contacts->lapsed.data)[step->lapsed_count++] = index;
}

/* The meetings of the parties that are fitted carry on from the new fit. */
static void fit_listed(group_step *step, uint32_t count)
{
    const uint32_t *due = step->contacts->due.data;
    run_tasks(&step->contacts->context, fit_due, step, count);
    for (uint32_t i = 0; i < step->link_count && count; i++) {
        const gel_meeting *meeting = &step->meetings[i];
        gel_box shift = box_difference(step->parties[meeting->a].shift, step->parties[meeting->b].shift);
        step->links[i].spent = box_sum(step->links[i].spent, shift);
    }
    for (uint32_t i = 0; i < count; i++)
        step->parties[due[i]].shift = STILL;
}

/* Returns how many parties were due. */
static uint32_t fit_lapsed(group_step *step)
{
    const uint32_t *lapsed = step->contacts->lapsed.data;
    uint32_t *due = step->contacts->due.data;
    uint32_t count = 0;
    for (uint32_t end = 0; end < 2 * step->lapsed_count; end++) {
        const gel_meeting *meeting = &step->meetings[lapsed[end / 2]];
        uint32_t index = end % 2 ? meeting->b : meeting->a;
        if (step->colliders[index].particles && step->parties[index].fitted != step->substep) {
            step->parties[index].fitted = step->substep;
            due[count++] = index;
        }
    }
    fit_listed(step, count);
    return count;
}

/* Enough for the rest of the frame, if that is not too much. */
static float choose_margin(const group_step *step, const gel_meeting *meeting, float pace)
{
    const contact_party *a = &step->parties[meeting->a];
    const contact_party *b = &step->parties[meeting->b];
    float size = min_f(a->size, b->size);
    float most = (a->solid && b->solid ? MAX_SOLID_MARGIN : MAX_MARGIN) * size;
    if (a == b) /* short of each particle's own neighbours */
        most = min_f((a->solid ? 0.35f : 0.82f) * a->spacing, most);
    float wanted = HEADROOM * pace * (float)(step->substeps - step->substep) + MIN_MARGIN * size;
    return max_f(HEADROOM * pace, min_f(wanted, most));
}

static bool give_room(const gel_context *context, gel_meeting *meeting, size_t needed)
{
    if (meeting->room >= needed)
        return true;
    geli_free(context, meeting->memory);
    meeting->memory = geli_allocate(context, needed + needed / 2, 1);
    meeting->room = meeting->memory ? needed + needed / 2 : 0;
    return meeting->memory != NULL;
}

/* Works the list down to none: a meeting that was short of room stays on it. */
static bool find_lapsed(const group_step *step)
{
    uint32_t *lapsed = step->contacts->lapsed.data;
    uint32_t count = step->lapsed_count;
    const gel_context *context = &step->contacts->context;
    gel_meeting *searches = step->contacts->searches.data;
    while (count) {
        for (uint32_t i = 0; i < count; i++) {
            gel_meeting *meeting = &step->meetings[lapsed[i]];
            if (!give_room(context, meeting, meeting->needed > FIRST_SIZE ? meeting->needed : FIRST_SIZE))
                return false;
            searches[i] = *meeting;
        }
        gel_find_contacts(context, step->colliders, searches, count);
        uint32_t left = 0;
        for (uint32_t i = 0; i < count; i++) {
            step->meetings[lapsed[i]] = searches[i];
            if (searches[i].needed > searches[i].room)
                lapsed[left++] = lapsed[i];
        }
        count = left;
    }
    return true;
}

/* Finds new contacts for the lapsed meetings. After a solve, this substep's movement is known. */
static bool renew(group_step *step, bool solved)
{
    const uint32_t *lapsed = step->contacts->lapsed.data;
    const uint32_t *due = step->contacts->due.data;
    uint32_t due_count = fit_lapsed(step);
    for (uint32_t i = 0; solved && i < due_count; i++)
        step->parties[due[i]].drift =
            gel_surface_drift(step->parties[due[i]].surface, step->colliders[due[i]].particles);
    for (uint32_t i = 0; i < step->lapsed_count; i++) {
        contact_link *link = &step->links[lapsed[i]];
        gel_meeting *meeting = &step->meetings[lapsed[i]];
        link->spent = STILL;
        link->found = true;
        link->found_at = step->substep;
        if (solved)
            link->moved = link->pace = relative_drift(step, meeting, STILL);
        meeting->margin = choose_margin(step, meeting, link->pace);
        meeting->spare = meeting->margin - HEADROOM * link->pace;
    }
    return find_lapsed(step);
}

static void begin_group(group_step *step)
{
    list_members(step);
    const uint32_t *members = step->contacts->members.data;
    uint32_t *due = step->contacts->due.data;
    for (uint32_t i = 0; i < step->contacts->member_count; i++) {
        due[i] = members[i];
        step->parties[due[i]].fitted = 0;
        step->parties[due[i]].drift = step->parties[due[i]].pace;
    }
    fit_listed(step, step->contacts->member_count);
    for (uint32_t i = 0; i < step->link_count; i++)
        step->links[i].pace = relative_drift(step, &step->meetings[i], STILL);
}

/* Before the solve: renews the contacts that this substep is likely to outrun. */
static bool look_ahead(group_step *step)
{
    step->lapsed_count = 0;
    for (uint32_t i = 0; i < step->link_count; i++) {
        const contact_link *link = &step->links[i];
        gel_meeting *meeting = &step->meetings[i];
        meeting->spare = meeting->margin - link->moved - HEADROOM * link->pace;
        if (link->found ? meeting->spare < 0 : step->substep == 0)
            lapse(step, i);
    }
    return renew(step, false);
}

/* After the solve: renews the contacts that were outrun all the same, and says whether to solve again. */
static bool look_back(group_step *step, bool *again)
{
    run_tasks(&step->contacts->context, survey_member, step, step->contacts->member_count);
    step->lapsed_count = 0;
    *again = false;
    for (uint32_t i = 0; i < step->link_count; i++) {
        contact_link *link = &step->links[i];
        gel_meeting *meeting = &step->meetings[i];
        link->touched |= meeting->touching_count > 0;
        if (link->found) {
            float gap = step->colliders[meeting->a].radius + step->colliders[meeting->b].radius;
            link->moved = relative_drift(step, meeting, link->spent);
            link->pace = link->moved / (float)(step->substep + 1 - link->found_at);
            *again |= meeting->contact_count && link->moved > meeting->margin - meeting->spare + gap;
            meeting->spare = meeting->margin - link->moved;
        }
        if (!link->found || !(meeting->spare >= 0))
            lapse(step, i);
    }
    if (!renew(step, true))
        return false;
    for (uint32_t i = 0; i < step->link_count && step->lapsed_count; i++)
        *again |= step->meetings[i].contact_count && step->links[i].found_at == step->substep;
    return true;
}

/* A sheet is too light to hold a solid off the floor, so the floor holds the solid a gap higher, and the sheet keeps a
 * side of its own. */
static void keep_room_on_the_floor(const group_step *step, float dt)
{
    const uint32_t *members = step->contacts->members.data;
    for (uint32_t i = 0; i < step->contacts->member_count; i++) {
        contact_party *party = &step->parties[members[i]];
        const gel_collider *collider = &step->colliders[members[i]];
        if (!party->sandwiched || swept_bounds(step, members[i]).low.y > 0.1f * party->size)
            continue;
        gel_plane floor = {vec(0, 1, 0), party->solid ? 1.5f * collider->radius : 0, collider->friction,
                           LIFT_SPEED * dt};
        party->grounded |= gel_collide_plane(NULL, collider->particles, party->particle_count, &floor) > 0;
    }
}

static void solve(const group_step *step, float dt)
{
    geli_contacts *contacts = step->contacts;
    contacts->detect_seconds += contacts->profile ? seconds_now() : 0;
    gel_solve_contacts(&contacts->context, step->colliders, step->meetings, step->link_count, dt);
    keep_room_on_the_floor(step, dt);
    contacts->detect_seconds -= contacts->profile ? seconds_now() : 0;
}

static bool collide(group_step *step)
{
    if (step->substep == 0)
        begin_group(step);
    if (!look_ahead(step))
        return false;
    solve(step, 1 / (GEL_FRAME_RATE * (float)step->substeps));
    bool again = true;
    for (uint32_t round = 0; again && round < MAX_ROUNDS; round++) {
        if (!look_back(step, &again))
            return false;
        if (again)
            solve(step, 0);
    }
    return true;
}

static bool keep_points(const group_step *step, const gel_meeting *meeting)
{
    geli_contacts *contacts = step->contacts;
    if (!meeting->touching_count)
        return true;
    if (!geli_contacts_reserve(contacts, &contacts->points, (size_t)contacts->point_count + meeting->contact_count,
                               sizeof(gel_vec3)))
        return false;
    gel_vec3 *points = contacts->points.data;
    contacts->point_count +=
        gel_contact_points(step->colliders, meeting, points + contacts->point_count, meeting->contact_count);
    return true;
}

static void note_touch(geli_contacts *contacts, uint32_t body, uint32_t other)
{
    uint32_t *pair = (uint32_t *)contacts->touching.data + 2 * (size_t)contacts->touching_count++;
    pair[0] = body;
    pair[1] = other < contacts->body_count ? other : GEL_NONE;
}

static bool report(const group_step *step)
{
    const uint32_t *members = step->contacts->members.data;
    for (uint32_t i = 0; i < step->contacts->member_count; i++)
        if (step->parties[members[i]].grounded)
            note_touch(step->contacts, members[i], GEL_NONE);
    for (uint32_t i = 0; i < step->link_count; i++) {
        const gel_meeting *meeting = &step->meetings[i];
        if (!keep_points(step, meeting))
            return false;
        if (step->links[i].touched && meeting->a != meeting->b)
            note_touch(step->contacts, meeting->a, meeting->b);
    }
    return true;
}

gel_status geli_contacts_substep(geli_contacts *contacts, uint32_t group, uint32_t substep, uint32_t substeps)
{
    if (!geli_contacts_group_is_busy(contacts, group))
        return GEL_OK;
    contact_party *parties = contacts->parties.data;
    uint32_t first = parties[group].first_link;
    group_step step = {.contacts = contacts,
                       .parties = parties,
                       .colliders = contacts->colliders.data,
                       .links = (contact_link *)contacts->links.data + first,
                       .meetings = (gel_meeting *)contacts->meetings.data + first,
                       .link_count = parties[group].end_link - first,
                       .substep = substep,
                       .substeps = substeps};
    /* All but the solves counts as detecting. */
    contacts->detect_seconds -= contacts->profile ? seconds_now() : 0;
    bool done = collide(&step) && (substep + 1 < substeps || report(&step));
    contacts->detect_seconds += contacts->profile ? seconds_now() : 0;
    return done ? GEL_OK : GEL_ERROR_MEMORY;
}
