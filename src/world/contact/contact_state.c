/* Creates and destroys the world's collision state, and reads its results. */
#include "world/contact/contact_state.h"
#include "base/alloc.h"

geli_contacts *geli_contacts_create(const gel_context *context)
{
    gel_context copy = geli_context_copy(context);
    geli_contacts *contacts = geli_allocate_zeroed(&copy, 1, sizeof *contacts);
    if (contacts)
        contacts->arena = geli_arena_start(&copy);
    return contacts;
}

void geli_contacts_destroy(geli_contacts *contacts)
{
    if (!contacts)
        return;
    gel_context context = contacts->arena.context;
    contact_body *bodies = contacts->bodies.items;
    for (uint32_t i = 0; i < contacts->bodies.count; i++)
        geli_clear_parts(&bodies[i].parts);
    geli_arena_clear(&contacts->arena);
    geli_free(&context, contacts);
}

void *geli_contacts_resize(geli_contacts *contacts, void *items, size_t count, size_t size)
{
    items = geli_arena_resize(&contacts->arena, items, count, size);
    contacts->arena.failed = false;
    return items;
}

bool geli_contacts_reserve(geli_contacts *contacts, geli_list *list, size_t count, size_t size)
{
    if (list->items && count <= list->capacity)
        return true;
    uint64_t capacity = (uint64_t)count + count / 2 + 8;
    void *items = capacity <= UINT32_MAX ? geli_contacts_resize(contacts, list->items, (size_t)capacity, size) : NULL;
    if (items)
        *list = (geli_list){items, list->count, (uint32_t)capacity};
    return items != NULL;
}

bool geli_contacts_island_is_busy(const geli_contacts *contacts, uint32_t island)
{
    const contact_body *bodies = contacts->bodies.items;
    return contacts->pairs.count && island < contacts->bodies.count && bodies[island].end_pair > 0;
}

bool geli_contacts_island_is_linked(const geli_contacts *contacts, uint32_t island)
{
    return ((const contact_body *)contacts->bodies.items)[island].leads_links;
}

bool geli_record_touch(geli_contacts *contacts, uint32_t body, uint32_t other)
{
    if (!geli_contacts_reserve(contacts, &contacts->touching, (size_t)contacts->touching.count + 1,
                               2 * sizeof(uint32_t)))
        return false;
    uint32_t *pair = (uint32_t *)contacts->touching.items + 2 * (size_t)contacts->touching.count++;
    pair[0] = body;
    pair[1] = other;
    return true;
}

bool geli_record_points(geli_contacts *contacts, const gel_collider *colliders, const gel_meeting *meeting)
{
    if (!meeting->touching_count)
        return true;
    if (!geli_contacts_reserve(contacts, &contacts->points, (size_t)contacts->points.count + meeting->contact_count,
                               sizeof(gel_vec3)))
        return false;
    gel_vec3 *points = contacts->points.items;
    contacts->points.count +=
        gel_contact_points(colliders, meeting, points + contacts->points.count, meeting->contact_count);
    return true;
}

uint32_t geli_contacts_touching(const geli_contacts *contacts, const uint32_t **pairs)
{
    *pairs = contacts->touching.items;
    return contacts->touching.count;
}

uint32_t geli_contacts_points(const geli_contacts *contacts, gel_vec3 *points, uint32_t capacity)
{
    const gel_vec3 *kept = contacts->points.items;
    for (uint32_t i = 0; i < contacts->points.count && i < capacity; i++)
        points[i] = kept[i];
    return contacts->points.count;
}

void geli_contacts_profile(geli_contacts *contacts, bool on)
{
    contacts->profile = on;
}

double geli_contacts_detect_seconds(const geli_contacts *contacts)
{
    return contacts->detect_seconds;
}
