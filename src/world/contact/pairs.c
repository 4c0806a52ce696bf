/* Starts a frame's collision: the broad phase, the islands, and the order in which pairs are solved. */
#include <stdlib.h>

#include <gelatin/physics.h>

#include "base/clock.h"
#include "base/union_find.h"
#include "base/vector.h"
#include "world/contact/contact_state.h"

enum {
    PROXY_BITS = 20 /* of each index in a pair's key */
};

/* In the order of the solve. Fixed colliders come last, so that nothing pushes a body back into them. */
typedef enum pair_kind {
    PAIR_SELF,
    PAIR_BODIES,
    PAIR_FIXED
} pair_kind;

static bool is_awake(const frame_input *frame, uint32_t proxy)
{
    return proxy < frame->body_count && !frame->bodies[proxy].asleep;
}

static bool find_overlaps(frame_input *frame)
{
    geli_contacts *contacts = frame->contacts;
    const gel_hash *hash = gel_hash_fill(contacts->hash.items, contacts->boxes.items, frame->proxy_count);
    size_t capacity = contacts->overlaps.capacity;
    frame->overlap_count = gel_hash_pairs(hash, contacts->overlaps.items, capacity);
    if (frame->overlap_count <= capacity)
        return true;
    if (!geli_contacts_reserve(contacts, &contacts->overlaps, frame->overlap_count, 2 * sizeof(uint32_t)))
        return false;
    gel_hash_pairs(hash, contacts->overlaps.items, frame->overlap_count);
    return true;
}

/* Adds a margin for the gap and for the padding of a drawn surface. */
static gel_box fattened(gel_box reach)
{
    return box_widen(reach, 0.02f * box_longest(reach));
}

/* A body that a fast one strikes goes further than its own speed predicts. Returns whether any box grew. */
static bool expand_struck_bounds(const frame_input *frame, const gel_box *reach)
{
    geli_contacts *contacts = frame->contacts;
    contact_proxy *proxies = contacts->proxies.items;
    gel_box *boxes = contacts->boxes.items;
    const uint32_t *overlaps = contacts->overlaps.items;
    bool grew = false;
    for (size_t end = 0; end < 2 * frame->overlap_count; end++) {
        uint32_t striker = overlaps[end];
        uint32_t struck = overlaps[end ^ 1];
        if (!is_awake(frame, striker) || !is_awake(frame, struck))
            continue;
        contact_proxy *proxy = &proxies[striker];
        if (!proxy->listed) {
            const geli_body_input *body = &frame->bodies[striker];
            gel_box bounds = gel_survey_particles(NULL, body->particles, body->particle_count, NULL).bounds;
            proxy->displacement =
                (gel_box){vec_sub(reach[striker].low, bounds.low), vec_sub(reach[striker].high, bounds.high)};
            proxy->listed = true;
        }
        if (!(box_longest(proxy->displacement) > 0.15f * box_longest(reach[struck])))
            continue;
        gel_box own = fattened(reach[struck]);
        boxes[struck] = box_union(boxes[struck], (gel_box){vec_add(own.low, proxy->displacement.low),
                                                           vec_add(own.high, proxy->displacement.high)});
        grew = true;
    }
    for (uint32_t i = 0; i < frame->body_count; i++)
        proxies[i].listed = false;
    return grew;
}

static bool run_broad_phase(frame_input *frame, const gel_box *reach)
{
    geli_contacts *contacts = frame->contacts;
    if (!geli_contacts_reserve(contacts, &contacts->boxes, frame->proxy_count, sizeof(gel_box)) ||
        !geli_contacts_reserve(contacts, &contacts->hash, gel_hash_size(frame->proxy_count), 1))
        return false;
    gel_box *boxes = contacts->boxes.items;
    for (uint32_t i = 0; i < frame->proxy_count; i++)
        boxes[i] = i < frame->body_count ? fattened(reach[i]) : frame->obstacles[i - frame->body_count].bounds;
    return find_overlaps(frame) && (!expand_struck_bounds(frame, reach) || find_overlaps(frame));
}

static void build_islands(const frame_input *frame)
{
    const uint32_t *overlaps = frame->contacts->overlaps.items;
    for (size_t i = 0; i < 2 * frame->overlap_count; i += 2)
        if (is_awake(frame, overlaps[i]) && is_awake(frame, overlaps[i + 1]))
            sets_join(frame->islands, overlaps[i], overlaps[i + 1]);
    for (uint32_t i = 0; i < frame->body_count; i++)
        if (is_awake(frame, i))
            frame->islands[i] = sets_root(frame->islands, i);
}

/* `a` is awake. */
static pair_state make_pair(const frame_input *frame, pair_kind kind, uint32_t a, uint32_t b)
{
    uint64_t key = (uint64_t)frame->islands[a] << 2 | kind;
    pair_state pair = {.key = (key << PROXY_BITS | b) << PROXY_BITS | a};
    if (kind == PAIR_BODIES) {
        const gel_box *boxes = frame->contacts->boxes.items;
        pair.height = box_centre(boxes[frame->bodies[a].solid ? a : b]).y;
    }
    return pair;
}

static int compare_heights(const void *a, const void *b)
{
    const pair_state *first = a;
    const pair_state *second = b;
    if (first->key >> 2 * PROXY_BITS == second->key >> 2 * PROXY_BITS && first->height != second->height)
        return first->height > second->height ? -1 : 1;
    return (first->key > second->key) - (first->key < second->key);
}

static uint32_t proxy_in(const pair_state *pair, uint32_t side)
{
    return (uint32_t)(pair->key >> side * PROXY_BITS) & ((1U << PROXY_BITS) - 1);
}

static int compare_colours(const void *a, const void *b)
{
    const pair_state *first = a;
    const pair_state *second = b;
    bool same_island = first->key >> (2 * PROXY_BITS + 2) == second->key >> (2 * PROXY_BITS + 2);
    if (same_island && first->colour != second->colour)
        return first->colour < second->colour ? -1 : 1;
    return (first->key > second->key) - (first->key < second->key);
}

/* Colours the pairs, so that those which share no moving body are adjacent and can be solved in parallel. Each body's
 * own pairs keep their order. */
static void sort_by_colour(const frame_input *frame, pair_state *pairs, uint32_t count)
{
    contact_proxy *proxies = frame->contacts->proxies.items;
    for (pair_state *pair = pairs; pair < pairs + count; pair++) {
        contact_proxy *a = &proxies[proxy_in(pair, 0)];
        contact_proxy *b = is_awake(frame, proxy_in(pair, 1)) ? &proxies[proxy_in(pair, 1)] : a;
        pair->colour = a->next_colour > b->next_colour ? a->next_colour : b->next_colour;
        a->next_colour = b->next_colour = pair->colour + 1;
    }
    qsort(pairs, count, sizeof *pairs, compare_colours);
}

static uint32_t list_pairs(const frame_input *frame)
{
    pair_state *pairs = frame->contacts->pairs.items;
    const uint32_t *overlaps = frame->contacts->overlaps.items;
    uint32_t count = 0;
    for (uint32_t i = 0; i < frame->body_count; i++)
        if (is_awake(frame, i) && frame->bodies[i].self_collision)
            pairs[count++] = make_pair(frame, PAIR_SELF, i, i);
    for (size_t i = 0; i < 2 * frame->overlap_count; i += 2) {
        uint32_t a = overlaps[i];
        uint32_t b = overlaps[i + 1];
        if (is_awake(frame, a))
            pairs[count++] = make_pair(frame, is_awake(frame, b) ? PAIR_BODIES : PAIR_FIXED, a, b);
        else if (is_awake(frame, b))
            pairs[count++] = make_pair(frame, PAIR_FIXED, b, a);
    }
    qsort(pairs, count, sizeof *pairs, compare_heights);
    sort_by_colour(frame, pairs, count);
    return count;
}

static bool build_meetings(const frame_input *frame)
{
    geli_contacts *contacts = frame->contacts;
    size_t max_pairs = frame->overlap_count + frame->body_count;
    if (!geli_contacts_reserve(contacts, &contacts->pairs, max_pairs, sizeof(pair_state)) ||
        !geli_contacts_reserve(contacts, &contacts->meetings, max_pairs, sizeof(gel_meeting)) ||
        !geli_contacts_reserve(contacts, &contacts->invalid, max_pairs, sizeof(uint32_t)) ||
        !geli_contacts_reserve(contacts, &contacts->searches, max_pairs, sizeof(gel_meeting)) ||
        !geli_contacts_reserve(contacts, &contacts->touching, max_pairs + frame->body_count, 2 * sizeof(uint32_t)) ||
        !geli_contacts_reserve(contacts, &contacts->colliders, frame->proxy_count, sizeof(gel_collider)) ||
        !geli_contacts_reserve(contacts, &contacts->members, frame->body_count, sizeof(uint32_t)) ||
        !geli_contacts_reserve(contacts, &contacts->to_refit, frame->body_count, sizeof(uint32_t)))
        return false;
    uint32_t count = list_pairs(frame);
    const pair_state *pairs = contacts->pairs.items;
    gel_meeting *meetings = contacts->meetings.items;
    contact_proxy *proxies = contacts->proxies.items;
    for (; contacts->meetings.count < count; contacts->meetings.count++)
        meetings[contacts->meetings.count] = (gel_meeting){0};
    for (uint32_t i = 0; i < count; i++) {
        uint32_t a = proxy_in(&pairs[i], 0);
        uint32_t b = proxy_in(&pairs[i], 1);
        if (!geli_prepare_proxy(frame, a) || !geli_prepare_proxy(frame, b))
            return false;
        meetings[i] = (gel_meeting){.a = a, .b = b, .memory = meetings[i].memory, .room = meetings[i].room};
        if (proxies[a].floor && b < frame->body_count && proxies[a].solid != proxies[b].solid)
            proxies[a].sandwiched = proxies[b].sandwiched = true;
        contact_proxy *root = &proxies[frame->islands[a]];
        if (!root->end_pair)
            root->first_pair = i;
        root->end_pair = i + 1;
    }
    contacts->pairs.count = count;
    return true;
}

gel_status geli_contacts_begin_frame(geli_contacts *contacts, const geli_body_input *bodies, uint32_t body_count,
                                     const geli_obstacle_input *obstacles, uint32_t obstacle_count,
                                     const gel_box *reach, uint32_t *islands)
{
    frame_input frame = {contacts, bodies, obstacles, body_count, body_count + obstacle_count, 0, islands};
    contacts->body_count = body_count;
    contacts->pairs.count = contacts->touching.count = contacts->points.count = 0;
    contacts->detect_seconds = 0;
    bool any_awake = false;
    for (uint32_t i = 0; i < body_count; i++) {
        islands[i] = bodies[i].asleep ? GEL_NONE : i;
        any_awake |= !bodies[i].asleep;
    }
    if (!any_awake)
        return GEL_OK;
    double start = contacts->profile ? seconds_now() : 0;
    if (!geli_match_proxies(&frame) || !run_broad_phase(&frame, reach))
        return GEL_ERROR_MEMORY;
    build_islands(&frame);
    if (!build_meetings(&frame))
        return GEL_ERROR_MEMORY;
    contacts->detect_seconds = contacts->profile ? seconds_now() - start : 0;
    return GEL_OK;
}
