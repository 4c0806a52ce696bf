/* The frame's contact records: one for each body and each thing that pushed it. */
#include "world/contact/contact_state.h"

typedef struct contact_record {
    gel_body body, other;
    gel_obstacle obstacle;
    gel_contact_sums sums; /* in N s */
} contact_record;

/* The record of two bodies has the older first, and the sums are turned to suit. False if memory runs out. */
static bool add_record(geli_contacts *contacts, contact_record added, float dt)
{
    if (!(added.sums.load > 0) || added.body == added.other)
        return true;
    if (added.other && added.other < added.body) {
        added = (contact_record){added.other, added.body, 0, added.sums};
        added.sums.impulse = vec_scale(added.sums.impulse, -1);
        added.sums.normal_impulse = vec_scale(added.sums.normal_impulse, -1);
    }
    if (!geli_contacts_reserve(contacts, &contacts->records, (size_t)contacts->records.count + 1, sizeof added))
        return false;
    contact_record *record = contacts->records.items, *end = record + contacts->records.count;
    while (record < end &&
           (record->body != added.body || record->other != added.other || record->obstacle != added.obstacle))
        record++;
    if (record == end) {
        *record = (contact_record){.body = added.body, .other = added.other, .obstacle = added.obstacle};
        contacts->records.count++;
    }
    geli_add_sums(&record->sums, &added.sums, 1 / dt);
    return true;
}

void geli_tally_pair(geli_contacts *contacts, uint32_t pair, float sign)
{
    gel_contact_sums sums = gel_sum_contacts(contacts->colliders.items, (gel_meeting *)contacts->meetings.items + pair);
    geli_add_sums(&((pair_state *)contacts->pairs.items)[pair].sums, &sums, sign);
}

static uint32_t count_partners(const geli_contacts *contacts, uint32_t first, gel_body body)
{
    const contact_record *records = contacts->records.items;
    uint32_t count = 0;
    for (uint32_t i = first; i < contacts->records.count; i++)
        count += records[i].body == body || records[i].other == body;
    return count;
}

static const contact_body *entry_for(const geli_contacts *contacts, gel_body body)
{
    const contact_body *entry = contacts->bodies.items;
    while (entry->id != body)
        entry++;
    return entry;
}

/* Sheets are solved all together, so only each one's total is known. That gives a pair's impulse exactly if either has
 * no other partner. Otherwise each total is shared out evenly. */
static void share_sheet_impulses(geli_contacts *contacts, uint32_t first)
{
    contact_record *records = contacts->records.items;
    for (contact_record *record = records + first; record < records + contacts->records.count; record++) {
        gel_vec3 sum = vec_all(0);
        float total = 0;
        for (uint32_t side = 0; side < 2; side++) {
            const contact_body *entry = entry_for(contacts, side ? record->other : record->body);
            float partners = (float)count_partners(contacts, first, entry->id);
            float weight = geli_is_asleep(entry->body) ? 0 : partners == 1 ? 1 : 1e-6f;
            sum = vec_add_scaled(sum, entry->sheet_sums.impulse,
                                 (side ? -weight : weight) / partners / entry->body->state.dt);
            total += weight;
        }
        record->sums.impulse = record->sums.normal_impulse = vec_scale(sum, 1 / max_f(total, FLT_MIN));
    }
}

bool geli_record_sheets(geli_contacts *contacts, const gel_sheet_touch *touches, uint32_t count)
{
    const contact_body *entries = contacts->bodies.items;
    const uint32_t *bodies = contacts->sheet_bodies.items;
    uint32_t first = contacts->records.count;
    for (const gel_sheet_touch *touch = touches; touch < touches + count; touch++) {
        contact_record added = {
            entries[bodies[touch->a]].id, entries[bodies[touch->b]].id, 0, {.load = 1, .moment = touch->point}};
        if (!add_record(contacts, added, 1))
            return false;
    }
    share_sheet_impulses(contacts, first);
    return true;
}

bool geli_record_pairs_and_planes(geli_contacts *contacts)
{
    const contact_body *entries = contacts->bodies.items;
    const contact_proxy *proxies = contacts->proxies.items;
    const pair_state *pairs = contacts->pairs.items;
    for (const pair_state *pair = pairs; pair < pairs + contacts->pairs.count; pair++) {
        const contact_proxy *other = &proxies[pair->b];
        const contact_body *own = &entries[proxies[pair->a].body];
        contact_record added = {own->id, other->obstacle ? 0 : entries[other->body].id,
                                other->obstacle ? other->obstacle->handle : 0, pair->sums};
        if (!add_record(contacts, added, own->body->state.dt))
            return false;
    }
    for (const contact_body *entry = entries; entry < entries + contacts->bodies.count; entry++) {
        const geli_body *body = entry->body;
        if (!geli_is_asleep(body) &&
            !add_record(contacts, (contact_record){.body = entry->id, .sums = body->frame.plane_sums}, body->state.dt))
            return false;
    }
    return true;
}

uint32_t geli_contacts_records(const geli_contacts *contacts, gel_contact *out, uint32_t capacity)
{
    const contact_record *records = contacts->records.items;
    for (uint32_t i = 0; i < contacts->records.count && i < capacity; i++) {
        const gel_contact_sums *sums = &records[i].sums;
        out[i] = (gel_contact){records[i].body,
                               records[i].other,
                               records[i].obstacle,
                               vec_scale(sums->moment, 1 / sums->load),
                               vec_unit(sums->normal_impulse),
                               sums->impulse};
    }
    return contacts->records.count;
}

void geli_contacts_forget_records(geli_contacts *contacts)
{
    contacts->records.count = 0;
}
