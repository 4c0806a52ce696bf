/* Starts a frame's collision: the broad phase, the islands, and the order in which pairs are solved. */
#include <stdlib.h>

#include "base/clock.h"
#include "base/union_find.h"
#include "base/vector.h"
#include "world/contact/contact_state.h"

/* In the order of the solve. Fixed colliders come last, so that nothing pushes a body back into them. So where
 * one that moves leaves a body no room, the body stays on the one that stands still, and is there when it withdraws. */
typedef enum pair_kind {
    PAIR_BODIES,
    PAIR_MOVING,
    PAIR_FIXED
} pair_kind;

static contact_proxy *proxy_at(const frame_input *frame, uint32_t index)
{
    return (contact_proxy *)frame->contacts->proxies.items + index;
}

static bool is_awake(const frame_input *frame, uint32_t proxy)
{
    return proxy_at(frame, proxy)->awake;
}

static bool find_overlaps(frame_input *frame)
{
    geli_contacts *contacts = frame->contacts;
    const gel_hash *hash = gel_hash_fill(contacts->hash.items, contacts->boxes.items, contacts->proxies.count);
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

/* A part that a fast one strikes goes further than its own speed predicts. Returns whether any box grew. */
static bool expand_struck_bounds(const frame_input *frame)
{
    gel_box *boxes = frame->contacts->boxes.items;
    const uint32_t *overlaps = frame->contacts->overlaps.items;
    bool grew = false;
    for (size_t end = 0; end < 2 * frame->overlap_count; end++) {
        const contact_proxy *striker = proxy_at(frame, overlaps[end]), *struck = proxy_at(frame, overlaps[end ^ 1]);
        if (!striker->awake || !struck->awake)
            continue;
        gel_box push = {vec_sub(striker->reach.low, striker->bounds.low),
                        vec_sub(striker->reach.high, striker->bounds.high)};
        if (!(box_longest(push) > 0.15f * box_longest(struck->reach)))
            continue;
        boxes[overlaps[end ^ 1]] = box_union(boxes[overlaps[end ^ 1]], box_sum(fattened(struck->reach), push));
        grew = true;
    }
    return grew;
}

static bool run_broad_phase(frame_input *frame)
{
    geli_contacts *contacts = frame->contacts;
    uint32_t count = contacts->proxies.count;
    if (!geli_contacts_reserve(contacts, &contacts->boxes, count, sizeof(gel_box)) ||
        !geli_contacts_reserve(contacts, &contacts->hash, gel_hash_size(count), 1))
        return false;
    gel_box *boxes = contacts->boxes.items;
    for (uint32_t i = 0; i < count; i++)
        boxes[i] = i < frame->part_count ? fattened(proxy_at(frame, i)->reach) : proxy_at(frame, i)->reach;
    return find_overlaps(frame) && (!expand_struck_bounds(frame) || find_overlaps(frame));
}

static void build_islands(const frame_input *frame)
{
    const uint32_t *overlaps = frame->contacts->overlaps.items;
    for (size_t i = 0; i < 2 * frame->overlap_count; i += 2)
        if (is_awake(frame, overlaps[i]) && is_awake(frame, overlaps[i + 1]))
            sets_join(frame->islands, proxy_at(frame, overlaps[i])->body, proxy_at(frame, overlaps[i + 1])->body);
    for (size_t i = 0; i < frame->link_count; i++)
        if (frame->islands[frame->links[2 * i]] != GEL_NONE)
            sets_join(frame->islands, frame->links[2 * i], frame->links[2 * i + 1]);
    for (uint32_t i = 0; i < frame->body_count; i++)
        if (frame->islands[i] != GEL_NONE)
            frame->islands[i] = sets_root(frame->islands, i);
    for (size_t i = 0; i < frame->link_count; i++)
        if (frame->islands[frame->links[2 * i]] != GEL_NONE)
            ((contact_body *)frame->contacts->bodies.items)[frame->islands[frame->links[2 * i]]].leads_links = true;
}

/* `a` is awake. */
static pair_state make_pair(const frame_input *frame, uint32_t a, uint32_t b)
{
    const geli_obstacle_input *obstacle = proxy_at(frame, b)->obstacle;
    pair_kind kind = is_awake(frame, b) ? PAIR_BODIES : obstacle && obstacle->moves ? PAIR_MOVING : PAIR_FIXED;
    uint32_t body = proxy_at(frame, a)->body;
    pair_state pair = {.island = frame->islands[body], .kind = kind, .a = a, .b = b};
    if (kind == PAIR_BODIES) {
        const gel_box *boxes = frame->contacts->boxes.items;
        pair.height = box_centre(boxes[geli_is_solid(frame->bodies[body]) ? a : b]).y;
    }
    return pair;
}

static int compare_numbers(uint32_t a, uint32_t b)
{
    return (a > b) - (a < b);
}

static int compare_proxies(const pair_state *first, const pair_state *second)
{
    if (first->island != second->island)
        return compare_numbers(first->island, second->island);
    if (first->kind != second->kind)
        return compare_numbers(first->kind, second->kind);
    return first->b != second->b ? compare_numbers(first->b, second->b) : compare_numbers(first->a, second->a);
}

static int compare_heights(const void *a, const void *b)
{
    const pair_state *first = a;
    const pair_state *second = b;
    if (first->island == second->island && first->kind == second->kind && first->height != second->height)
        return first->height > second->height ? -1 : 1;
    return compare_proxies(first, second);
}

static int compare_colours(const void *a, const void *b)
{
    const pair_state *first = a;
    const pair_state *second = b;
    if (first->island == second->island && first->colour != second->colour)
        return compare_numbers(first->colour, second->colour);
    return compare_proxies(first, second);
}

/* Colours the pairs, so that those which share no moving part are adjacent and can be solved in parallel. Each part's
 * own pairs keep their order. */
static void sort_by_colour(const frame_input *frame, pair_state *pairs, uint32_t count)
{
    for (pair_state *pair = pairs; pair < pairs + count; pair++) {
        contact_proxy *a = proxy_at(frame, pair->a);
        contact_proxy *b = is_awake(frame, pair->b) ? proxy_at(frame, pair->b) : a;
        pair->colour = a->next_colour > b->next_colour ? a->next_colour : b->next_colour;
        a->next_colour = b->next_colour = pair->colour + 1;
    }
    qsort(pairs, count, sizeof *pairs, compare_colours);
}

static bool collides_with_itself(const geli_body *body)
{
    return !geli_is_asleep(body) && body->params.def.self_collision;
}

static void add_sheet(const frame_input *frame, uint32_t body, uint32_t island)
{
    contact_body *bodies = frame->contacts->bodies.items;
    bool shared = bodies[body].sheet_island != GEL_NONE && bodies[body].sheet_island != island;
    bodies[body].sheet_island = shared ? SEVERAL_ISLANDS : island;
    bodies[island].leads_sheets = true;
}

/* A shell full of gas meets others as a solid does, so that what gets inside is pushed out. */
static bool is_open_sheet(const frame_input *frame, uint32_t proxy)
{
    uint32_t body = proxy_at(frame, proxy)->body;
    return body != GEL_NONE && geli_is_sheet(frame->bodies[body]) && !geli_is_solid(frame->bodies[body]);
}

/* Sheets that may meet are marked as their island's, and make no pairs. */
static uint32_t list_pairs(const frame_input *frame)
{
    pair_state *pairs = frame->contacts->pairs.items;
    const uint32_t *overlaps = frame->contacts->overlaps.items;
    uint32_t count = 0;
    for (uint32_t i = 0; i < frame->body_count; i++)
        if (collides_with_itself(frame->bodies[i]) && geli_is_sheet(frame->bodies[i]))
            add_sheet(frame, i, frame->islands[i]);
    for (size_t i = 0; i < 2 * frame->overlap_count; i += 2) {
        uint32_t a = overlaps[i + !is_awake(frame, overlaps[i])], b = overlaps[i] ^ overlaps[i + 1] ^ a;
        if (!is_awake(frame, a))
            continue;
        if (is_open_sheet(frame, a) && is_open_sheet(frame, b)) {
            uint32_t body = proxy_at(frame, a)->body;
            add_sheet(frame, body, frame->islands[body]);
            add_sheet(frame, proxy_at(frame, b)->body, frame->islands[body]);
        } else {
            pairs[count++] = make_pair(frame, a, b);
        }
    }
    qsort(pairs, count, sizeof *pairs, compare_heights);
    sort_by_colour(frame, pairs, count);
    return count;
}

static bool has_drawn_surface(const frame_input *frame, const contact_proxy *proxy)
{
    return proxy->part && proxy->solid && !proxy->fast && geli_has_core(frame->bodies[proxy->body]->state.shape);
}

static bool prepare_pair(const frame_input *frame, const pair_state *pair)
{
    if (!geli_prepare_proxy(frame, pair->a) || !geli_prepare_proxy(frame, pair->b))
        return false;
    contact_body *bodies = frame->contacts->bodies.items;
    contact_proxy *a = proxy_at(frame, pair->a), *b = proxy_at(frame, pair->b);
    bodies[a->body].paired = true;
    if (!b->part)
        return true;
    bodies[b->body].paired = true;
    if (frame->world->floor && a->solid != b->solid)
        a->sandwiched = b->sandwiched = true;
    return !has_drawn_surface(frame, a) || !has_drawn_surface(frame, b) ||
           (geli_prepare_drawn(frame, pair->a) && geli_prepare_drawn(frame, pair->b));
}

static bool build_meetings(const frame_input *frame)
{
    geli_contacts *contacts = frame->contacts;
    size_t max_pairs = frame->overlap_count;
    if (!geli_contacts_reserve(contacts, &contacts->pairs, max_pairs, sizeof(pair_state)) ||
        !geli_contacts_reserve(contacts, &contacts->meetings, max_pairs, sizeof(gel_meeting)) ||
        !geli_contacts_reserve(contacts, &contacts->invalid, max_pairs, sizeof(uint32_t)) ||
        !geli_contacts_reserve(contacts, &contacts->searches, max_pairs, sizeof(gel_meeting)) ||
        !geli_contacts_reserve(contacts, &contacts->members, frame->part_count, sizeof(uint32_t)) ||
        !geli_contacts_reserve(contacts, &contacts->to_refit, frame->part_count, sizeof(uint32_t)) ||
        !geli_contacts_reserve(contacts, &contacts->to_carry, frame->part_count, sizeof(uint32_t)))
        return false;
    uint32_t count = list_pairs(frame);
    const pair_state *pairs = contacts->pairs.items;
    gel_meeting *meetings = contacts->meetings.items;
    for (; contacts->meetings.count < count; contacts->meetings.count++)
        meetings[contacts->meetings.count] = (gel_meeting){0};
    for (uint32_t i = 0; i < count; i++) {
        if (!prepare_pair(frame, &pairs[i]))
            return false;
        meetings[i] =
            (gel_meeting){.a = pairs[i].a, .b = pairs[i].b, .memory = meetings[i].memory, .room = meetings[i].room};
        contact_body *root = (contact_body *)contacts->bodies.items + pairs[i].island;
        if (!root->end_pair)
            root->first_pair = i;
        root->end_pair = i + 1;
    }
    contacts->pairs.count = count;
    return true;
}

gel_status geli_contacts_begin_frame(geli_contacts *contacts, const geli_contact_scene *scene, uint32_t *islands)
{
    frame_input frame = {.contacts = contacts,
                         .world = scene->world,
                         .bodies = scene->bodies,
                         .obstacles = scene->obstacles,
                         .body_count = scene->body_count,
                         .obstacle_count = scene->obstacle_count,
                         .islands = islands,
                         .links = scene->links,
                         .link_count = scene->link_count};
    contacts->pairs.count = contacts->touching.count = contacts->points.count = 0;
    contacts->recording = scene->world->record_contacts;
    contacts->detect_seconds = 0;
    contacts->sheets_resume &= scene->continues;
    for (uint32_t i = 0; i < scene->body_count; i++)
        islands[i] = geli_is_asleep(scene->bodies[i]) ? GEL_NONE : i;
    for (size_t i = 0; i < scene->link_count; i++)
        if (!geli_record_touch(contacts, scene->links[2 * i], scene->links[2 * i + 1]))
            return GEL_ERROR_MEMORY;
    double start = contacts->profile ? seconds_now() : 0;
    if (!geli_list_proxies(&frame) || !run_broad_phase(&frame))
        return GEL_ERROR_MEMORY;
    build_islands(&frame);
    if (!build_meetings(&frame))
        return GEL_ERROR_MEMORY;
    for (uint32_t i = 0; i < scene->body_count; i++)
        if (collides_with_itself(scene->bodies[i]) && geli_has_core(scene->bodies[i]->state.shape) &&
            !geli_prepare_self(&frame, i))
            return GEL_ERROR_MEMORY;
    contacts->detect_seconds = contacts->profile ? seconds_now() - start : 0;
    return GEL_OK;
}
