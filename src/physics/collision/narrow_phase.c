/* The narrow phase: picks the search for each meeting, and writes its contacts. */
#include <gelatin/kinematic.h>

#include "base/rotation.h"
#include "base/schedule.h"
#include "base/sizes.h"
#include "physics/collision/particle_self.h"
#include "physics/collision/searches.h"

/* The gap between the layers of a folded sheet is at least the smaller of these fractions of its mean edge and of its
 * size. */
#define FOLD_GAP_PER_EDGE 0.2f
#define FOLD_GAP_PER_SIZE 0.012f
#define FOLD_MAX_PENETRATION 0.3f /* in gaps */

/* Of the smaller surface's size, so that a small body does not hover over a large one. */
#define MAX_GAP_PER_SIZE 0.01f

#define MAX_SOLID_PADDING 1.5f /* in radii, where neither side is a sheet */

/* Of the skins' gap. It is less, so that where the two agree the skins' few contacts bear the load. */
#define DRAWN_GAP 0.8f

/* Of the smaller body's size. */
#define MAX_DRAWN_MARGIN 0.006f

enum {
    BOX_SURFACE_QUADS = 256 /* enough memory for the surface of a box */
};

typedef struct narrow_job {
    const gel_collider *colliders;
    const gel_drawn_surface *drawn;
    const gel_quat *rotations;
    gel_meeting *meetings;
} narrow_job;

static void search_surfaces(contact_search *search)
{
    const gel_surface *first = search->sides[0].header;
    const gel_surface *second = search->sides[1].header;
    if (!box_overlaps(box_widen(first->bounds, search->max_distance), second->bounds))
        return;
    geli_search_patches(search);
    if (!search->self && !search->drawn)
        geli_find_overlap_contacts(search);
}

/* Only the part near the body is kept, so that a box a mile wide is as exact as a small one. False if there is none. */
static bool find_near_corners(const contact_search *search, const gel_surface *body, gel_box box, gel_quat rotation,
                              gel_vec3 corners[8])
{
    gel_vec3 centre = box_centre(box);
    gel_box seen = box_empty(); /* the body's bounds, turned back about the box's centre */
    for (uint32_t k = 0; k < 8; k++)
        seen = box_with(seen, rotate_about(quat_inverse(rotation), centre, box_vertex(body->bounds, k)));
    if (!box_overlaps(box_widen(seen, search->max_distance), box))
        return false;
    box = box_intersection(box, box_widen(seen, 2 * (search->max_distance + body->size)));
    for (uint32_t k = 0; k < 8; k++)
        corners[k] = rotate_about(rotation, centre, box_vertex(box, k));
    return true;
}

static void search_box(contact_search *search, uint32_t side, gel_box box, gel_quat rotation)
{
    static const uint32_t triangles[] = {0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5, 0, 1, 5, 0, 5, 4,
                                         2, 6, 7, 2, 7, 3, 0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6};
    gel_vec3 corners[8];
    if (!find_near_corners(search, search->sides[1 - side].header, box, rotation, corners))
        return;
    gel_surface_def def = {sizeof def, 8, corners, triangles, 12, 0, NULL, true, true};
    _Alignas(max_align_t) char memory[BOX_SURFACE_QUADS * sizeof(quad)];
    const gel_surface *surface = gel_surface_size(&def) <= sizeof memory ? gel_surface_build(memory, &def) : NULL;
    if (!surface)
        return;
    search->sides[side] = geli_surface_view(surface);
    search_surfaces(search);
}

static void choose_gap(contact_search *search, const gel_collider *pair[2])
{
    search->gap = pair[0]->radius + pair[1]->radius;
    for (uint32_t side = 0; side < 2; side++) {
        const gel_surface *surface = search->sides[side].header;
        if (surface && surface->edge_count && surface->size > 0)
            search->gap = min_f(search->gap, max_f(2 * pair[side]->radius, MAX_GAP_PER_SIZE * surface->size));
    }
    if (search->self && search->sheet_count)
        search->gap =
            max_f(search->gap, min_f(FOLD_GAP_PER_EDGE * pair[0]->surface->spacing, FOLD_GAP_PER_SIZE * search->size));
    /* A bump that pokes through cloth is obvious, so sheets get the full padding. Against a solid it looks pressed
     * flat, and a gap looks worse. */
    for (uint32_t side = 0; side < 2 && !search->sheet_count; side++)
        search->paddings[side] =
            min_f(search->paddings[side], MAX_SOLID_PADDING * min_f(pair[side]->radius, search->gap));
    search->max_distance = search->gap + search->margin + search->paddings[0] + search->paddings[1];
}

static contact_search begin_search(const gel_collider *pair[2], const gel_meeting *meeting)
{
    contact_search search = {.self = meeting->a == meeting->b, .margin = meeting->margin, .size = FLT_MAX};
    for (uint32_t side = 0; side < 2; side++) {
        if (pair[side]->shape != GEL_SHAPE_SURFACE)
            continue;
        const gel_surface *surface = pair[side]->surface;
        search.sides[side] = geli_surface_view(surface);
        search.dynamic[side] = pair[side]->particles != NULL;
        search.size = min_f(max_f(surface->size, pair[0]->radius + pair[1]->radius), search.size);
        search.paddings[side] = search.self ? 0 : surface->max_padding;
        search.sheet_count += !surface->solid && !surface->rigid;
    }
    choose_gap(&search, pair);
    if (meeting->room > sizeof(contact_header)) {
        search.contacts = (void *)((contact_header *)meeting->memory + 1);
        search.capacity = (meeting->room - sizeof(contact_header)) / sizeof(contact);
    }
    return search;
}

static void search_shapes(contact_search *search, const narrow_job *job, const gel_meeting *meeting)
{
    uint32_t fixed = search->dynamic[0] ? 1 : 0, index = fixed ? meeting->b : meeting->a;
    const gel_collider *collider = &job->colliders[index];
    gel_quat rotation = job->rotations ? job->rotations[index] : NO_ROTATION;
    if (collider->shape == GEL_SHAPE_SPHERE)
        geli_find_sphere_contacts(search, 1 - fixed, collider->bounds);
    else if (collider->shape == GEL_SHAPE_CYLINDER)
        geli_find_cylinder_contacts(search, 1 - fixed, collider->bounds, rotation);
    else if (collider->shape == GEL_SHAPE_BOX)
        search_box(search, fixed, collider->bounds, rotation);
    else if (search->sides[0].header && search->sides[1].header)
        search_surfaces(search);
}

/* The skins' padding stands for what is drawn, so here they do without it. */
static void search_skins_and_drawn(contact_search *search, const gel_collider *pair[2],
                                   const gel_drawn_surface *drawn[2])
{
    search->paddings[0] = search->paddings[1] = 0;
    search->max_distance = search->gap + search->margin;
    search_surfaces(search);
    if (search->deep)
        return;
    search->drawn = true;
    search->gap *= DRAWN_GAP;
    search->margin = min_f(search->margin, MAX_DRAWN_MARGIN * search->size);
    for (uint32_t side = 0; side < 2; side++) {
        search->sides[side] = geli_surface_view(drawn[side]->surface);
        search->bindings[side] = drawn[side]->bindings;
        search->particles[side] = pair[side]->particles;
        search->paddings[side] = drawn[side]->surface->max_padding;
    }
    search->max_distance = search->gap + search->margin + search->paddings[0] + search->paddings[1];
    search_surfaces(search);
}

static void find_meeting_contacts(void *data, uint32_t index)
{
    const narrow_job *job = data;
    gel_meeting *meeting = &job->meetings[index];
    const gel_collider *pair[2] = {&job->colliders[meeting->a], &job->colliders[meeting->b]};
    contact_search search = begin_search(pair, meeting);
    meeting->contact_count = meeting->touching_count = 0;
    meeting->needed = 0;
    if (!search.dynamic[0] && !search.dynamic[1])
        return;
    contact_header header = {.gap = search.gap,
                             .thickness = search.max_distance - search.margin,
                             .depenetration_speed = DEPENETRATION_SPEED * sqrtf(search.size),
                             .max_penetration = FLT_MAX};
    /* Faces that rock under a load penetrate a little between searches. Undoing that quickly would keep them
     * rocking. */
    if (!search.sheet_count)
        header.linear_slop = header.thickness;
    /* A sheet that crosses itself stays crossed, so deep penetration between its layers is undone at once. */
    if (search.self && search.sheet_count)
        header.max_penetration = FOLD_MAX_PENETRATION * search.gap;
    uint32_t count = 0;
    size_t bytes = 0;
    if (search.self && pair[0]->surface->particle_diameter > 0) {
        header.has_particle_pairs = true;
        header.gap = pair[0]->surface->particle_diameter;
        bytes = geli_find_particle_pairs(&search.sides[0], meeting->margin, search.contacts,
                                         search.contacts ? meeting->room - sizeof header : 0, &count);
    } else {
        if (job->drawn && gel_meet_as_drawn(job->drawn, meeting))
            search_skins_and_drawn(&search, pair,
                                   (const gel_drawn_surface *[]){&job->drawn[meeting->a], &job->drawn[meeting->b]});
        else
            search_shapes(&search, job, meeting);
        count = (uint32_t)search.count;
        bytes = size_with(0, search.count, sizeof(contact));
    }
    meeting->needed = bytes ? size_with(bytes, 1, sizeof header) : 0;
    if (count && meeting->memory && meeting->needed <= meeting->room) {
        memcpy(meeting->memory, &header, sizeof header);
        meeting->contact_count = count;
    }
}

bool gel_find_contacts(const gel_context *context, const gel_collider *colliders, gel_meeting *meetings, uint32_t count)
{
    return gel_find_drawn_contacts(context, colliders, NULL, meetings, count);
}

bool gel_find_drawn_contacts(const gel_context *context, const gel_collider *colliders, const gel_drawn_surface *drawn,
                             gel_meeting *meetings, uint32_t count)
{
    return gel_search_colliders(context, &(gel_collider_set){sizeof(gel_collider_set), colliders, drawn, NULL},
                                meetings, count);
}

bool gel_search_colliders(const gel_context *context, const gel_collider_set *set, gel_meeting *meetings,
                          uint32_t count)
{
    narrow_job job = {set->colliders, set->drawn, set->rotations, meetings};
    run_tasks(context, find_meeting_contacts, &job, count);
    for (uint32_t i = 0; i < count; i++)
        if (meetings[i].needed > meetings[i].room)
            return false;
    return true;
}
