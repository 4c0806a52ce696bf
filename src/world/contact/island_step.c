#include "world/contact/island_step.h"

#include "base/clock.h"

/* m/s at which a solid rises to leave a gap for a sheet. */
#define LIFT_SPEED 0.02f

/* A body that moves further than this in a substep, in metres, has blown up, and must not take others with it. */
#define MAX_SANE_MOVE 1000.0f

gel_box geli_swept_bounds(const island_step *step, uint32_t index)
{
    const gel_collider *collider = &step->colliders[index];
    gel_box displacement = step->proxies[index].displacement;
    const geli_obstacle_input *obstacle = step->proxies[index].obstacle;
    if (obstacle && !obstacle->moves)
        return obstacle->reach;
    if (obstacle && !obstacle->ways) {
        geli_kinematic motion = kinematic_during(&obstacle->motion, step->substep, step->substeps);
        return geli_obstacle_sweep(obstacle, &motion);
    }
    if (!collider->surface || !(max_length(displacement) < MAX_SANE_MOVE))
        return box_empty();
    return box_widen(box_sum(gel_surface_bounds(collider->surface), box_with(displacement, vec_all(0))),
                     collider->radius);
}

/* A sheet is too light to hold a solid off the floor, so the floor holds the solid a gap higher, and the sheet stays
 * between the two. */
static void lift_solids_off_sheets(const island_step *step, float dt)
{
    const uint32_t *members = step->contacts->members.items;
    for (uint32_t i = 0; i < step->contacts->members.count; i++) {
        contact_proxy *proxy = &step->proxies[members[i]];
        const gel_collider *collider = &step->colliders[members[i]];
        if (!proxy->sandwiched || geli_swept_bounds(step, members[i]).low.y > 0.1f * proxy->size)
            continue;
        gel_plane floor = {vec(0, 1, 0), proxy->solid ? 1.5f * collider->radius : 0, collider->friction,
                           LIFT_SPEED * dt};
        const contact_part *part = proxy->part;
        uint32_t run = part->slots ? 1 : part->particle_count;
        geli_body *body = ((const contact_body *)step->contacts->bodies.items)[proxy->body].body;
        uint32_t recorded = body->plan.plane_sums ? body->state.shape->skin_count : 0;
        geli_momentum before = geli_sum_momentum(collider->particles, recorded, floor.normal);
        for (uint32_t k = 0; k < part->particle_count; k += run)
            proxy->grounded |= gel_collide_plane(NULL, &collider->particles[geli_part_slot(part, k)], run, &floor) > 0;
        if (recorded)
            geli_add_load(body->plan.plane_sums, &before, collider->particles, recorded, floor.normal);
    }
}

/* A solve with no time adds to the impulses of the one before, so those are taken off the tally first. */
static void solve_pairs(geli_contacts *contacts, const gel_context *context, uint32_t first, uint32_t count, float dt)
{
    for (uint32_t i = first; contacts->recording && dt == 0 && i < first + count; i++)
        geli_tally_pair(contacts, i, -1);
    gel_solve_contacts(context, contacts->colliders.items, (gel_meeting *)contacts->meetings.items + first, count, dt);
    for (uint32_t i = first; contacts->recording && i < first + count; i++)
        geli_tally_pair(contacts, i, 1);
}

void geli_solve_island(const island_step *step, float dt)
{
    geli_contacts *contacts = step->contacts;
    contacts->detect_seconds += contacts->profile ? seconds_now() : 0;
    solve_pairs(contacts, &contacts->arena.context, step->first_pair, step->pair_count, dt);
    lift_solids_off_sheets(step, dt);
    contacts->detect_seconds -= contacts->profile ? seconds_now() : 0;
}

bool geli_record_island(const island_step *step)
{
    const uint32_t *members = step->contacts->members.items;
    for (uint32_t i = 0; i < step->contacts->members.count; i++)
        if (step->proxies[members[i]].grounded &&
            !geli_record_touch(step->contacts, step->proxies[members[i]].body, GEL_NONE))
            return false;
    for (uint32_t i = 0; i < step->pair_count; i++) {
        const gel_meeting *meeting = &step->meetings[i];
        if (!geli_record_points(step->contacts, step->colliders, meeting))
            return false;
        uint32_t a = step->proxies[meeting->a].body, b = step->proxies[meeting->b].body;
        const geli_obstacle_input *obstacle = step->proxies[meeting->b].obstacle;
        if (step->pairs[i].touched && obstacle)
            geli_note_support(((const contact_body *)step->contacts->bodies.items)[a].body, &obstacle->motion);
        if (step->pairs[i].touched && a != b && !geli_record_touch(step->contacts, a, b))
            return false;
    }
    return true;
}

void geli_contacts_solve_fixed(geli_contacts *contacts, uint32_t island)
{
    const contact_body *root = (const contact_body *)contacts->bodies.items + island;
    const contact_proxy *proxies = contacts->proxies.items;
    const gel_meeting *meetings = contacts->meetings.items;
    for (uint32_t i = root->first_pair; i < root->end_pair; i++)
        if (!proxies[meetings[i].b].awake)
            solve_pairs(contacts, NULL, i, 1, 0);
}
