/* Contacts among an island's shells. They all go through one gel_sheets, so that none crosses another. */
#include "base/clock.h"
#include "world/contact/contact_state.h"

static void add_collider(geli_contacts *contacts, uint32_t index)
{
    contact_body *entry = (contact_body *)contacts->bodies.items + index;
    geli_body *body = entry->body;
    ((uint32_t *)contacts->sheet_bodies.items)[contacts->sheet_colliders.count] = index;
    ((gel_sheet_collider *)contacts->sheet_colliders.items)[contacts->sheet_colliders.count++] =
        (gel_sheet_collider){.sheet = entry->parts.sheet,
                             .particles = body->state.particles,
                             .pose = body->state.contact_pose,
                             .gap = geli_layer_gap(&body->state),
                             .friction = body->params.def.friction,
                             .meets_itself = body->params.def.self_collision,
                             .meets_others = !geli_is_solid(body),
                             .fixed = geli_is_asleep(body)};
}

static bool reserve_pose(geli_state *state)
{
    if (!state->contact_pose)
        state->contact_pose = geli_arena_zeroed(&state->arena, state->shape->skin_count, sizeof *state->contact_pose);
    state->arena.failed = false; /* so that a later step can try again */
    return state->contact_pose != NULL;
}

static contact_body *sheet_entry(const geli_contacts *contacts, uint32_t sheet)
{
    return (contact_body *)contacts->bodies.items + ((const uint32_t *)contacts->sheet_bodies.items)[sheet];
}

static geli_body *sheet_body(const geli_contacts *contacts, uint32_t sheet)
{
    return sheet_entry(contacts, sheet)->body;
}

static bool share_poses(const geli_contacts *contacts)
{
    uint64_t first = UINT64_MAX, last = 0;
    for (uint32_t i = 0; i < contacts->sheet_colliders.count; i++) {
        const geli_body *body = sheet_body(contacts, i);
        if (geli_is_asleep(body))
            continue;
        first = body->state.posed_at < first ? body->state.posed_at : first;
        last = body->state.posed_at > last ? body->state.posed_at : last;
    }
    return first == last && last > 0;
}

static bool were_tangled(const geli_contacts *contacts)
{
    for (uint32_t i = 0; i < contacts->sheet_colliders.count; i++)
        if (sheet_body(contacts, i)->state.tangled)
            return true;
    return false;
}

/* The island's own sheets, and the sleeping ones beside any sheet. */
static bool list_colliders(geli_contacts *contacts, uint32_t island)
{
    contact_body *entries = contacts->bodies.items;
    contacts->sheet_colliders.count = 0;
    if (!geli_contacts_reserve(contacts, &contacts->sheet_colliders, contacts->bodies.count,
                               sizeof(gel_sheet_collider)) ||
        !geli_contacts_reserve(contacts, &contacts->sheet_bodies, contacts->bodies.count, sizeof(uint32_t)))
        return false;
    for (uint32_t i = 0; i < contacts->bodies.count; i++) {
        contact_body *entry = &entries[i];
        if (entry->sheet_island != island && entry->sheet_island != SEVERAL_ISLANDS)
            continue;
        if (!geli_build_sheet(&entry->parts, entry->body)) {
            geli_clear_parts(&entry->parts);
            return false;
        }
        if (!reserve_pose(&entry->body->state))
            return false;
        add_collider(contacts, i);
    }
    return true;
}

bool geli_contacts_has_sheets(const geli_contacts *contacts, uint32_t island)
{
    return ((const contact_body *)contacts->bodies.items)[island].leads_sheets;
}

gel_status geli_contacts_begin_sheets(geli_contacts *contacts, uint32_t island, uint32_t substeps, bool floor)
{
    if (!list_colliders(contacts, island))
        return GEL_ERROR_MEMORY;
    gel_sheets_def def = {contacts->sheet_colliders.items,
                          contacts->sheet_colliders.count,
                          substeps,
                          FRAME_SECONDS / (float)substeps,
                          floor ? 0 : -FLT_MAX,
                          share_poses(contacts),
                          were_tangled(contacts),
                          contacts->sheets_resume};
    uint32_t capacity = contacts->sheets.capacity;
    contacts->sheets_resume = false;
    if (!geli_contacts_reserve(contacts, &contacts->sheets, gel_sheets_size(&def) / SHEET_PAGE + 1, SHEET_PAGE))
        return GEL_ERROR_MEMORY;
    def.resumes &= contacts->sheets.capacity == capacity;
    contacts->detect_seconds -= contacts->profile ? seconds_now() : 0;
    gel_sheets_begin(&contacts->arena.context, &def, contacts->sheets.items);
    contacts->detect_seconds += contacts->profile ? seconds_now() : 0;
    return GEL_OK;
}

bool geli_contacts_sheets_may_touch(const geli_contacts *contacts)
{
    return gel_sheets_contact_count(contacts->sheets.items) > 0;
}

/* While recording, these two go round whatever the sheets do to each other. */
static void note_momenta(geli_contacts *contacts)
{
    for (uint32_t i = 0; contacts->recording && i < contacts->sheet_colliders.count; i++) {
        const geli_state *state = &sheet_body(contacts, i)->state;
        sheet_entry(contacts, i)->momentum = geli_sum_momentum(state->particles, state->shape->skin_count, vec_all(0));
    }
}

static void tally_momenta(geli_contacts *contacts)
{
    for (uint32_t i = 0; contacts->recording && i < contacts->sheet_colliders.count; i++) {
        contact_body *entry = sheet_entry(contacts, i);
        const geli_state *state = &entry->body->state;
        geli_add_load(&entry->sheet_sums, &entry->momentum, state->particles, state->shape->skin_count, vec_all(0));
    }
}

float geli_contacts_solve_sheets(geli_contacts *contacts)
{
    note_momenta(contacts);
    float correction = gel_sheets_solve(contacts->sheets.items);
    tally_momenta(contacts);
    return correction;
}

void geli_contacts_review_sheets(geli_contacts *contacts)
{
    contacts->detect_seconds -= contacts->profile ? seconds_now() : 0;
    note_momenta(contacts);
    gel_sheets_review(&contacts->arena.context, contacts->sheets.items);
    tally_momenta(contacts);
    contacts->detect_seconds += contacts->profile ? seconds_now() : 0;
}

gel_status geli_contacts_end_sheets(geli_contacts *contacts, uint64_t clock)
{
    contacts->sheets_resume = true;
    bool tangled = gel_sheets_are_tangled(contacts->sheets.items);
    for (uint32_t i = 0; i < contacts->sheet_colliders.count; i++)
        sheet_body(contacts, i)->state.tangled = tangled;
    gel_pose_state poses = gel_sheets_poses(contacts->sheets.items);
    for (uint32_t i = 0; poses != GEL_POSES_KEPT && i < contacts->sheet_colliders.count; i++)
        sheet_body(contacts, i)->state.posed_at =
            poses == GEL_POSES_WRITTEN && !geli_is_asleep(sheet_body(contacts, i)) ? clock + 1 : 0;

    uint32_t count = gel_sheets_touches(contacts->sheets.items, NULL, 0);
    if (!geli_contacts_reserve(contacts, &contacts->sheet_touches, count, sizeof(gel_sheet_touch)) ||
        !geli_contacts_reserve(contacts, &contacts->points, (size_t)contacts->points.count + count, sizeof(gel_vec3)))
        return GEL_ERROR_MEMORY;
    const gel_sheet_touch *touches = contacts->sheet_touches.items;
    const uint32_t *bodies = contacts->sheet_bodies.items;
    gel_sheets_touches(contacts->sheets.items, contacts->sheet_touches.items, count);
    for (uint32_t i = 0; i < count; i++) {
        ((gel_vec3 *)contacts->points.items)[contacts->points.count++] = touches[i].point;
        bool repeats = i > 0 && touches[i].a == touches[i - 1].a && touches[i].b == touches[i - 1].b;
        if (touches[i].a != touches[i].b && !repeats &&
            !geli_record_touch(contacts, bodies[touches[i].a], bodies[touches[i].b]))
            return GEL_ERROR_MEMORY;
    }
    return !contacts->recording || geli_record_sheets(contacts, touches, count) ? GEL_OK : GEL_ERROR_MEMORY;
}
