/* Creates and destroys the world's collision state, and reads its results. */
#include "base/alloc.h"
#include "world/contact/contact_state.h"

geli_contacts *geli_contacts_create(const gel_context *context)
{
    gel_context copy = geli_context_copy(context);
    geli_contacts *contacts = geli_allocate_zeroed(&copy, 1, sizeof *contacts);
    if (contacts)
        contacts->context = copy;
    return contacts;
}

void geli_contacts_destroy(geli_contacts *contacts)
{
    if (!contacts)
        return;
    gel_context context = contacts->context;
    const contact_proxy *proxies = contacts->proxies.data;
    const gel_meeting *meetings = contacts->meetings.data;
    for (uint32_t i = 0; i < contacts->proxy_count; i++)
        geli_free(&context, proxies[i].surface);
    for (uint32_t i = 0; i < contacts->meeting_count; i++)
        geli_free(&context, meetings[i].memory);
    const contact_block blocks[] = {contacts->proxies,  contacts->colliders, contacts->pairs,    contacts->meetings,
                                    contacts->boxes,    contacts->hash,      contacts->overlaps, contacts->members,
                                    contacts->to_refit, contacts->searches,  contacts->touching, contacts->points,
                                    contacts->invalid};
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++)
        geli_free(&context, blocks[i].data);
    geli_free(&context, contacts);
}

bool geli_contacts_reserve(geli_contacts *contacts, contact_block *block, size_t count, size_t size)
{
    if (block->data && count <= block->size / size)
        return true;
    size_t capacity = count + count / 2 + 8;
    void *data = geli_resize(&contacts->context, block->data, capacity, size);
    if (data)
        *block = (contact_block){data, capacity * size};
    return data != NULL;
}

bool geli_contacts_group_is_busy(const geli_contacts *contacts, uint32_t island)
{
    const contact_proxy *proxies = contacts->proxies.data;
    return contacts->pair_count && island < contacts->body_count && proxies[island].end_pair > 0;
}

uint32_t geli_contacts_touching(const geli_contacts *contacts, const uint32_t **pairs)
{
    *pairs = contacts->touching.data;
    return contacts->touching_count;
}

uint32_t geli_contacts_points(const geli_contacts *contacts, gel_vec3 *points, uint32_t capacity)
{
    const gel_vec3 *kept = contacts->points.data;
    for (uint32_t i = 0; i < contacts->point_count && i < capacity; i++)
        points[i] = kept[i];
    return contacts->point_count;
}

void geli_contacts_profile(geli_contacts *contacts, bool on)
{
    contacts->profile = on;
}

double geli_contacts_detect_seconds(const geli_contacts *contacts)
{
    return contacts->detect_seconds;
}
