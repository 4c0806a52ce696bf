/* Plans a frame's collision: who may meet whom, and in which groups. */
#include <stdlib.h>

#include <gelatin/physics.h>

#include "base/clock.h"
#include "base/union_find.h"
#include "base/vector.h"
#include "world/contact/contact_state.h"

enum {
    PARTY_BITS = 20 /* of each index in a link's order */
};

/* What cannot give way is solved last, and so has the last word. */
typedef enum link_kind {
    LINK_SELF,
    LINK_BODIES,
    LINK_FIXED
} link_kind;

static bool is_awake(const frame_plan *plan, uint32_t party)
{
    return party < plan->body_count && !plan->bodies[party].asleep;
}

static bool find_pairs(frame_plan *plan)
{
    geli_contacts *contacts = plan->contacts;
    const gel_hash *hash = gel_hash_fill(contacts->hash.data, contacts->boxes.data, plan->party_count);
    size_t room = contacts->pairs.size / (2 * sizeof(uint32_t));
    plan->pair_count = gel_hash_pairs(hash, contacts->pairs.data, room);
    if (plan->pair_count <= room)
        return true;
    if (!geli_contacts_reserve(contacts, &contacts->pairs, plan->pair_count, 2 * sizeof(uint32_t)))
        return false;
    gel_hash_pairs(hash, contacts->pairs.data, plan->pair_count);
    return true;
}

/* Room for the gap, and for what a drawn surface adds to it. */
static gel_box padded(gel_box reach)
{
    return box_widen(reach, 0.02f * box_longest(reach));
}

/* A body that a fast one strikes goes further than its own speed foretold. Returns whether any box grew. */
static bool allow_for_blows(const frame_plan *plan, const gel_box *reach)
{
    geli_contacts *contacts = plan->contacts;
    contact_party *parties = contacts->parties.data;
    gel_box *boxes = contacts->boxes.data;
    const uint32_t *pairs = contacts->pairs.data;
    bool grew = false;
    for (size_t end = 0; end < 2 * plan->pair_count; end++) {
        uint32_t striker = pairs[end];
        uint32_t struck = pairs[end ^ 1];
        if (!is_awake(plan, striker) || !is_awake(plan, struck))
            continue;
        contact_party *party = &parties[striker];
        if (!party->listed) {
            const geli_body_input *body = &plan->bodies[striker];
            gel_box bounds = gel_survey_particles(NULL, body->particles, body->particle_count, NULL).bounds;
            party->drift =
                (gel_box){vec_sub(reach[striker].low, bounds.low), vec_sub(reach[striker].high, bounds.high)};
            party->listed = true;
        }
        if (!(box_longest(party->drift) > 0.15f * box_longest(reach[struck])))
            continue;
        gel_box own = padded(reach[struck]);
        boxes[struck] = box_union(boxes[struck],
                                  (gel_box){vec_add(own.low, party->drift.low), vec_add(own.high, party->drift.high)});
        grew = true;
    }
    for (uint32_t i = 0; i < plan->body_count; i++)
        parties[i].listed = false;
    return grew;
}

static bool run_broad_phase(frame_plan *plan, const gel_box *reach)
{
    geli_contacts *contacts = plan->contacts;
    if (!geli_contacts_reserve(contacts, &contacts->boxes, plan->party_count, sizeof(gel_box)) ||
        !geli_contacts_reserve(contacts, &contacts->hash, gel_hash_size(plan->party_count), 1))
        return false;
    gel_box *boxes = contacts->boxes.data;
    for (uint32_t i = 0; i < plan->party_count; i++)
        boxes[i] = i < plan->body_count ? padded(reach[i]) : plan->obstacles[i - plan->body_count].bounds;
    return find_pairs(plan) && (!allow_for_blows(plan, reach) || find_pairs(plan));
}

static void join_groups(const frame_plan *plan)
{
    const uint32_t *pairs = plan->contacts->pairs.data;
    for (size_t i = 0; i < 2 * plan->pair_count; i += 2)
        if (is_awake(plan, pairs[i]) && is_awake(plan, pairs[i + 1]))
            sets_join(plan->group, pairs[i], pairs[i + 1]);
    for (uint32_t i = 0; i < plan->body_count; i++)
        if (is_awake(plan, i))
            plan->group[i] = sets_root(plan->group, i);
}

/* `a` is awake. */
static contact_link link_of(const frame_plan *plan, link_kind kind, uint32_t a, uint32_t b)
{
    uint64_t order = (uint64_t)plan->group[a] << 2 | kind;
    contact_link link = {.order = (order << PARTY_BITS | b) << PARTY_BITS | a};
    if (kind == LINK_BODIES) {
        const gel_box *boxes = plan->contacts->boxes.data;
        link.height = box_centre(boxes[plan->bodies[a].solid ? a : b]).y;
    }
    return link;
}

static int compare_links(const void *a, const void *b)
{
    const contact_link *first = a;
    const contact_link *second = b;
    if (first->order >> 2 * PARTY_BITS == second->order >> 2 * PARTY_BITS && first->height != second->height)
        return first->height > second->height ? -1 : 1;
    return (first->order > second->order) - (first->order < second->order);
}

static uint32_t party_in(const contact_link *link, uint32_t side)
{
    return (uint32_t)(link->order >> side * PARTY_BITS) & ((1U << PARTY_BITS) - 1);
}

static int compare_turns(const void *a, const void *b)
{
    const contact_link *first = a;
    const contact_link *second = b;
    bool same_group = first->order >> (2 * PARTY_BITS + 2) == second->order >> (2 * PARTY_BITS + 2);
    if (same_group && first->turn != second->turn)
        return first->turn < second->turn ? -1 : 1;
    return (first->order > second->order) - (first->order < second->order);
}

/* Each body meets the others in the same order as before, but links that share no moving body come together, so that
 * threads can take them side by side. */
static void sort_into_turns(const frame_plan *plan, contact_link *links, uint32_t count)
{
    contact_party *parties = plan->contacts->parties.data;
    for (contact_link *link = links; link < links + count; link++) {
        contact_party *a = &parties[party_in(link, 0)];
        contact_party *b = is_awake(plan, party_in(link, 1)) ? &parties[party_in(link, 1)] : a;
        link->turn = a->turns > b->turns ? a->turns : b->turns;
        a->turns = b->turns = link->turn + 1;
    }
    qsort(links, count, sizeof *links, compare_turns);
}

static uint32_t list_links(const frame_plan *plan)
{
    contact_link *links = plan->contacts->links.data;
    const uint32_t *pairs = plan->contacts->pairs.data;
    uint32_t count = 0;
    for (uint32_t i = 0; i < plan->body_count; i++)
        if (is_awake(plan, i) && plan->bodies[i].self_collision)
            links[count++] = link_of(plan, LINK_SELF, i, i);
    for (size_t i = 0; i < 2 * plan->pair_count; i += 2) {
        uint32_t a = pairs[i];
        uint32_t b = pairs[i + 1];
        if (is_awake(plan, a))
            links[count++] = link_of(plan, is_awake(plan, b) ? LINK_BODIES : LINK_FIXED, a, b);
        else if (is_awake(plan, b))
            links[count++] = link_of(plan, LINK_FIXED, b, a);
    }
    qsort(links, count, sizeof *links, compare_links);
    sort_into_turns(plan, links, count);
    return count;
}

static bool arrange_meetings(const frame_plan *plan)
{
    geli_contacts *contacts = plan->contacts;
    size_t most = plan->pair_count + plan->body_count;
    if (!geli_contacts_reserve(contacts, &contacts->links, most, sizeof(contact_link)) ||
        !geli_contacts_reserve(contacts, &contacts->meetings, most, sizeof(gel_meeting)) ||
        !geli_contacts_reserve(contacts, &contacts->lapsed, most, sizeof(uint32_t)) ||
        !geli_contacts_reserve(contacts, &contacts->searches, most, sizeof(gel_meeting)) ||
        !geli_contacts_reserve(contacts, &contacts->touching, most + plan->body_count, 2 * sizeof(uint32_t)) ||
        !geli_contacts_reserve(contacts, &contacts->colliders, plan->party_count, sizeof(gel_collider)) ||
        !geli_contacts_reserve(contacts, &contacts->members, plan->body_count, sizeof(uint32_t)) ||
        !geli_contacts_reserve(contacts, &contacts->due, plan->body_count, sizeof(uint32_t)))
        return false;
    uint32_t count = list_links(plan);
    const contact_link *links = contacts->links.data;
    gel_meeting *meetings = contacts->meetings.data;
    contact_party *parties = contacts->parties.data;
    for (; contacts->meeting_count < count; contacts->meeting_count++)
        meetings[contacts->meeting_count] = (gel_meeting){0};
    for (uint32_t i = 0; i < count; i++) {
        uint32_t a = party_in(&links[i], 0);
        uint32_t b = party_in(&links[i], 1);
        if (!geli_prepare_party(plan, a) || !geli_prepare_party(plan, b))
            return false;
        meetings[i] = (gel_meeting){.a = a, .b = b, .memory = meetings[i].memory, .room = meetings[i].room};
        if (parties[a].floor && b < plan->body_count && parties[a].solid != parties[b].solid)
            parties[a].sandwiched = parties[b].sandwiched = true;
        contact_party *leader = &parties[plan->group[a]];
        if (!leader->end_link)
            leader->first_link = i;
        leader->end_link = i + 1;
    }
    contacts->link_count = count;
    return true;
}

gel_status geli_contacts_begin_frame(geli_contacts *contacts, const geli_body_input *bodies, uint32_t body_count,
                                     const geli_obstacle_input *obstacles, uint32_t obstacle_count,
                                     const gel_box *reach, uint32_t *group)
{
    frame_plan plan = {contacts, bodies, obstacles, body_count, body_count + obstacle_count, 0, group};
    contacts->body_count = body_count;
    contacts->link_count = contacts->touching_count = contacts->point_count = 0;
    contacts->detect_seconds = 0;
    bool any_awake = false;
    for (uint32_t i = 0; i < body_count; i++) {
        group[i] = bodies[i].asleep ? GEL_NONE : i;
        any_awake |= !bodies[i].asleep;
    }
    if (!any_awake)
        return GEL_OK;
    double start = contacts->profile ? seconds_now() : 0;
    if (!geli_match_parties(&plan) || !run_broad_phase(&plan, reach))
        return GEL_ERROR_MEMORY;
    join_groups(&plan);
    if (!arrange_meetings(&plan))
        return GEL_ERROR_MEMORY;
    contacts->detect_seconds = contacts->profile ? seconds_now() - start : 0;
    return GEL_OK;
}
