/* Self-collision of bodies with a core. It concerns one body alone, so it runs in that body's task and needs no
 * island. */
#include "world/contact/contact_state.h"

/* In mean edges: how far a body that may hit something goes between two searches. */
#define MAX_TRAVEL 3.0f

/* A touch changes the speeds that a search went by, so the next comes within this fraction of a frame. */
#define TOUCHING_INTERVAL 0.3f

static uint32_t substeps_ahead(const geli_contacts *contacts, uint32_t body, const contact_proxy *proxy, uint32_t left)
{
    const contact_body *entry = (const contact_body *)contacts->bodies.items + body;
    const geli_plan *plan = &entry->body->plan;
    float travel = max_length(proxy->last_moves) * entry->moves_per_frame * (float)left / (float)plan->substeps;
    bool may_hit = plan->plane_count > 0 || entry->paired;
    if (!may_hit || !(travel > MAX_TRAVEL * proxy->spacing))
        return left;
    return (uint32_t)max_f((float)left * MAX_TRAVEL * proxy->spacing / travel, 1);
}

void geli_contacts_find_self(geli_contacts *contacts, uint32_t body, uint32_t substep)
{
    const contact_body *entry = (const contact_body *)contacts->bodies.items + body;
    uint32_t substeps = entry->body->plan.substeps;
    for (uint32_t i = entry->first_proxy; entry->self_collides && i < entry->first_proxy + entry->parts.count; i++) {
        contact_proxy *proxy = (contact_proxy *)contacts->proxies.items + i;
        self_state *self = &proxy->self;
        bool stale = self->touched && (float)(substep - self->found_at) >= TOUCHING_INTERVAL * (float)substeps;
        if (!proxy->part->self || (substep < self->valid_until && !stale))
            continue;
        uint32_t ahead = substeps_ahead(contacts, body, proxy, substeps - substep);
        *self = (self_state){gel_solid_self_find(proxy->part->self, (gel_collider *)contacts->colliders.items + i,
                                                 ahead, geli_is_forced(entry->body)),
                             substep, substep + ahead, false};
    }
}

void geli_contacts_solve_self(geli_contacts *contacts, uint32_t body)
{
    const contact_body *entry = (const contact_body *)contacts->bodies.items + body;
    for (uint32_t i = entry->first_proxy; entry->self_collides && i < entry->first_proxy + entry->parts.count; i++) {
        self_state *self = &((contact_proxy *)contacts->proxies.items)[i].self;
        if (!self->meeting.contact_count)
            continue;
        gel_solve_contacts(NULL, (gel_collider *)contacts->colliders.items + i, &self->meeting, 1,
                           entry->body->state.dt);
        self->touched |= self->meeting.touching_count > 0;
    }
}

gel_status geli_contacts_end_frame(geli_contacts *contacts)
{
    const contact_proxy *proxies = contacts->proxies.items;
    const gel_collider *colliders = contacts->colliders.items;
    for (uint32_t i = 0; i < contacts->proxies.count; i++)
        if (!geli_record_points(contacts, &colliders[i], &proxies[i].self.meeting))
            return GEL_ERROR_MEMORY;
    return !contacts->recording || geli_record_pairs_and_planes(contacts) ? GEL_OK : GEL_ERROR_MEMORY;
}
