#include "world/contacts.h"

#include "mesh/support.h"

struct geli_contacts {
    gel_context context;
    bool profile;
};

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
    geli_free(&context, contacts);
}

gel_status geli_contacts_begin_frame(geli_contacts *contacts, const geli_collider *bodies, uint32_t body_count,
                                     const geli_obstacle *obstacles, uint32_t obstacle_count, const gel_box *reach,
                                     uint32_t *group)
{
    (void)contacts, (void)obstacles, (void)obstacle_count, (void)reach;
    for (uint32_t i = 0; i < body_count; i++)
        group[i] = bodies[i].asleep ? GEL_NONE : i;
    return GEL_OK;
}

bool geli_contacts_group_is_busy(const geli_contacts *contacts, uint32_t group)
{
    (void)contacts, (void)group;
    return false;
}

gel_status geli_contacts_substep(geli_contacts *contacts, uint32_t group, uint32_t substep, uint32_t substeps)
{
    (void)contacts, (void)group, (void)substep, (void)substeps;
    return GEL_OK;
}

uint32_t geli_contacts_touching(const geli_contacts *contacts, const uint32_t **pairs)
{
    (void)contacts;
    *pairs = NULL;
    return 0;
}

uint32_t geli_contacts_points(const geli_contacts *contacts, gel_vec3 *points, uint32_t room)
{
    (void)contacts, (void)points, (void)room;
    return 0;
}

void geli_contacts_profile(geli_contacts *contacts, bool on)
{
    contacts->profile = on;
}

double geli_contacts_detect_seconds(const geli_contacts *contacts)
{
    (void)contacts;
    return 0;
}
