/* A group's substep. Contacts are found within a margin, and found again only when movement has used it up: once a
 * frame at rest, every substep at speed. */
#include "mesh/support.h"
#include "physics/schedule.h"
#include "physics/vector.h"
#include "world/clock.h"
#include "world/contact_state.h"

/* Margins, as shares of the smaller body's size. A substep that needs more than the usual most gets it. */
#define LEAST_MARGIN 0.002f
#define MOST_MARGIN 0.02f

/* A body that moves further than this in a substep, in metres, has blown up, and must not take others with it. */
#define WILD_MOVE 1000.0f

enum {
    MAX_ROUNDS = 3,   /* of finding and solving in one substep */
    FIRST_ROOM = 4096 /* bytes for a meeting */
};

typedef struct group_step {
    geli_contacts *contacts;
    contact_party *parties;
    const gel_collider *colliders;
    contact_link *links;
    gel_meeting *meetings;
    uint32_t link_count, substep, substeps;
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

static void fit_party(const group_step *step, uint32_t index)
{
    contact_party *party = &step->parties[index];
    party->shift = gel_surface_fit(party->surface, step->colliders[index].particles);
    party->drift = gel_surface_drift(party->surface, step->colliders[index].particles);
    party->fitted = step->substep;
}

static void fit_due(void *job, uint32_t index)
{
    const group_step *step = job;
    fit_party(step, ((const uint32_t *)step->contacts->due.data)[index]);
}

static void survey_member(void *job, uint32_t member)
{
    const group_step *step = job;
    uint32_t index = ((const uint32_t *)step->contacts->members.data)[member];
    contact_party *party = &step->parties[index];
    if (party->fitted == GEL_NONE)
        fit_party(step, index);
    else
        party->drift = gel_surface_drift(party->surface, step->colliders[index].particles);
    party->shift = STILL;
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

static gel_box relative_drift(const group_step *step, const gel_meeting *meeting)
{
    return box_difference(step->parties[meeting->a].drift, step->parties[meeting->b].drift);
}

/* Drops the contacts that no longer hold. Returns whether the meeting needs new ones. */
static bool has_lapsed(const group_step *step, uint32_t index)
{
    contact_link *link = &step->links[index];
    gel_meeting *meeting = &step->meetings[index];
    if (link->found) {
        float moved = furthest(box_sum(link->spent, relative_drift(step, meeting)));
        if (moved <= meeting->margin)
            return false;
        link->pace = moved / (float)(step->substep + 1 - link->found_at);
    }
    link->found = false;
    meeting->contact_count = 0;
    return box_overlaps(swept_bounds(step, meeting->a), swept_bounds(step, meeting->b));
}

/* Fits the parties of the lapsed meetings. Their other meetings carry on from the new fit. */
static void fit_lapsed(group_step *step, const uint32_t *lapsed, uint32_t count)
{
    uint32_t *due = step->contacts->due.data;
    uint32_t due_count = 0;
    for (uint32_t end = 0; end < 2 * count; end++) {
        const gel_meeting *meeting = &step->meetings[lapsed[end / 2]];
        uint32_t index = end % 2 ? meeting->b : meeting->a;
        if (step->colliders[index].particles && step->parties[index].fitted != step->substep) {
            step->parties[index].fitted = step->substep;
            due[due_count++] = index;
        }
    }
    run_tasks(&step->contacts->context, fit_due, step, due_count);
    for (uint32_t i = 0; i < step->link_count && due_count; i++) {
        const gel_meeting *meeting = &step->meetings[i];
        gel_box shift = box_difference(step->parties[meeting->a].shift, step->parties[meeting->b].shift);
        step->links[i].spent = box_sum(step->links[i].spent, shift);
    }
}

/* Enough for the rest of the frame, if that is not too much. The present move overstates the speed, since it holds the
 * whole load that the contacts are about to take back. */
static float choose_margin(const group_step *step, uint32_t index)
{
    const gel_meeting *meeting = &step->meetings[index];
    const contact_party *a = &step->parties[meeting->a];
    const contact_party *b = &step->parties[meeting->b];
    float size = lesser(a->size, b->size);
    float move = furthest(relative_drift(step, meeting));
    float most = MOST_MARGIN * size;
    if (a == b) /* short of each particle's own neighbours */
        most = lesser((a->solid ? 0.35f : 0.65f) * a->spacing, most);
    float pace = lesser(greater(furthest(box_difference(a->pace, b->pace)), step->links[index].pace), move);
    float wanted = move + 1.1f * pace * (float)(step->substeps - step->substep - 1) + LEAST_MARGIN * size;
    return greater(1.25f * move, lesser(wanted, most));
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
static bool find_lapsed(const group_step *step, uint32_t *lapsed, uint32_t count)
{
    const gel_context *context = &step->contacts->context;
    gel_meeting *searches = step->contacts->searches.data;
    while (count) {
        for (uint32_t i = 0; i < count; i++) {
            gel_meeting *meeting = &step->meetings[lapsed[i]];
            if (!give_room(context, meeting, meeting->needed > FIRST_ROOM ? meeting->needed : FIRST_ROOM))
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

static bool detect(group_step *step)
{
    geli_contacts *contacts = step->contacts;
    run_tasks(&contacts->context, survey_member, step, contacts->member_count);
    uint32_t *lapsed = contacts->lapsed.data;
    uint32_t count = 0;
    for (uint32_t i = 0; i < step->link_count; i++)
        if (has_lapsed(step, i))
            lapsed[count++] = i;
    fit_lapsed(step, lapsed, count);
    for (uint32_t i = 0; i < count; i++) {
        contact_link *link = &step->links[lapsed[i]];
        step->meetings[lapsed[i]].margin = choose_margin(step, lapsed[i]);
        link->spent = STILL;
        link->found = true;
        link->found_at = step->substep;
    }
    return find_lapsed(step, lapsed, count);
}

/* Returns whether a push was hard enough to have sent something through a third party. */
static bool solve(const group_step *step, float dt)
{
    gel_solve_contacts(&step->contacts->context, step->colliders, step->meetings, step->link_count, dt);
    bool hard = false;
    for (uint32_t i = 0; i < step->link_count; i++) {
        const gel_meeting *meeting = &step->meetings[i];
        step->links[i].touched |= meeting->touching_count > 0;
        hard |= meeting->correction > step->colliders[meeting->a].radius + step->colliders[meeting->b].radius;
    }
    return hard && step->link_count > 1;
}

static bool keep_points(const group_step *step, const gel_meeting *meeting)
{
    geli_contacts *contacts = step->contacts;
    if (!geli_contacts_reserve(contacts, &contacts->points, (size_t)contacts->point_count + meeting->contact_count,
                               sizeof(gel_vec3)))
        return false;
    gel_vec3 *points = contacts->points.data;
    contacts->point_count +=
        gel_contact_points(step->colliders, meeting, points + contacts->point_count, meeting->contact_count);
    return true;
}

static bool report(const group_step *step)
{
    geli_contacts *contacts = step->contacts;
    for (uint32_t i = 0; i < step->link_count; i++) {
        const gel_meeting *meeting = &step->meetings[i];
        if (!step->links[i].touched)
            continue;
        if (!keep_points(step, meeting))
            return false;
        if (meeting->a == meeting->b)
            continue;
        uint32_t *pair = (uint32_t *)contacts->touching.data + 2 * (size_t)contacts->touching_count++;
        pair[0] = meeting->a;
        pair[1] = meeting->b < contacts->body_count ? meeting->b : GEL_NONE;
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
    if (substep == 0)
        list_members(&step);
    for (uint32_t round = 0; round < MAX_ROUNDS; round++) {
        double start = contacts->profile ? seconds_now() : 0;
        if (!detect(&step))
            return GEL_ERROR_MEMORY;
        contacts->detect_seconds += contacts->profile ? seconds_now() - start : 0;
        if (!solve(&step, round ? 0 : 1 / (GEL_FRAME_RATE * (float)substeps)))
            break;
    }
    return substep + 1 < substeps || report(&step) ? GEL_OK : GEL_ERROR_MEMORY;
}
