/* The narrow phase: picks the search for each meeting, and writes its contacts. */
#include "base/schedule.h"
#include "physics/collision/contact.h"

/* Overlap is undone at this speed for a body of 1 m, and by the square root of the size for others, as falls are. */
#define RECOVERY_SPEED 0.4f

/* The layers of a folded sheet lie at least the lesser of these shares, of an edge and of its size, apart. */
#define FOLD_EDGES 0.2f
#define FOLD_SIZE 0.012f
#define FOLD_PATIENCE 0.3f

/* Of the smaller surface's size, so that a small body does not hover over a large one. */
#define MAX_GAP 0.01f

#define SOLID_PAD_RADII 1.5f

enum {
    BOX_SURFACE_QUADS = 256 /* room for the surface of a box */
};

typedef struct narrow_job {
    const gel_collider *colliders;
    gel_meeting *meetings;
} narrow_job;

static uint32_t add_end(const contact_search *search, contact *made, uint32_t count, const contact_end *end)
{
    if (!search->moves[end->side])
        return count;
    quad anchor = quad_from(made->anchor);
    for (uint32_t k = 0; k < end->count; k++) {
        float weight = end->side == 0 ? end->weights[k] : -end->weights[k];
        made->particles[count] = end->particles[k];
        made->weights[count] = weight;
        if (end->weights[k] > 0) {
            anchor += search->sides[end->side].points[end->particles[k]] * weight;
            count++;
        }
    }
    made->anchor = quad_xyz(anchor);
    return count;
}

static float pad_at(const contact_search *search, const contact_end *end)
{
    float pad = 0;
    for (uint32_t k = 0; k < end->count; k++)
        pad += search->sides[end->side].rest[end->particles[k]][3] * end->weights[k];
    return min_f(pad, search->pads[end->side]);
}

void geli_add_contact(contact_search *search, const contact_end *to, const contact_end *from, gel_vec3 normal,
                      float distance)
{
    float clearance = distance - search->gap - pad_at(search, to) - pad_at(search, from);
    if (vec_is_zero(normal) || !(clearance <= search->margin))
        return;
    search->deepest = max_f(-distance, search->deepest);
    if (search->count++ >= search->room)
        return;
    contact *made = &search->contacts[search->count - 1];
    *made = (contact){.normal = to->side == 0 ? normal : vec_scale(normal, -1), .clearance = clearance};
    for (uint32_t k = add_end(search, made, add_end(search, made, 0, to), from); k < 4; k++) {
        made->particles[k] = made->particles[0];
        made->weights[k] = made->weights[0] * 0;
    }
}

/* Vertices of one side against the other's faces, and its edges too if asked. */
static void search_side(contact_search *search, uint32_t side, bool with_edges)
{
    const surface_view *own = &search->sides[side];
    const surface_view *other = &search->sides[1 - side];
    float range = geli_vertex_range(search);
    tree_starts root = tree_root(own);
    tree_walk walk;
    walk_begin(&walk, own, &root, box_widen(other->head->bounds, range), PATCH_LEVEL);
    for (uint32_t patch = walk_next(&walk); patch != GEL_NONE; patch = walk_next(&walk)) {
        tree_starts starts;
        geli_surface_starts(other, box_widen(node_bounds(node_at(own, node_name(PATCH_LEVEL, patch))), range), &starts);
        if (!starts.count)
            continue;
        geli_find_vertex_contacts(search, side, patch, &starts);
        if (with_edges)
            geli_find_edge_contacts(search, side, patch, &starts);
    }
}

static void search_surfaces(contact_search *search)
{
    const gel_surface *first = search->sides[0].head;
    const gel_surface *second = search->sides[1].head;
    if (!box_overlaps(box_widen(first->bounds, search->reach), second->bounds))
        return;
    bool first_is_finer = first->spacing <= second->spacing;
    search_side(search, 0, first_is_finer);
    if (search->self)
        return;
    search_side(search, 1, !first_is_finer);
    geli_find_overlap_contacts(search);
}

static void search_box(contact_search *search, uint32_t side, gel_box box)
{
    static const uint32_t triangles[] = {0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5, 0, 1, 5, 0, 5, 4,
                                         2, 6, 7, 2, 7, 3, 0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6};
    /* Only the part near the body is kept, so that a box a mile wide is as exact as a small one. */
    const gel_surface *body = search->sides[1 - side].head;
    gel_box near = box_widen(body->bounds, 2 * (search->reach + body->size));
    if (!box_overlaps(box_widen(body->bounds, search->reach), box))
        return;
    box = (gel_box){vec_max(box.low, near.low), vec_min(box.high, near.high)};
    gel_vec3 corners[8];
    for (uint32_t k = 0; k < 8; k++)
        corners[k] =
            vec(k & 1 ? box.high.x : box.low.x, k & 2 ? box.high.y : box.low.y, k & 4 ? box.high.z : box.low.z);
    gel_surface_def def = {sizeof def, 8, corners, triangles, 12, 0, NULL, true, true};
    _Alignas(max_align_t) char memory[BOX_SURFACE_QUADS * sizeof(quad)];
    const gel_surface *surface = gel_surface_size(&def) <= sizeof memory ? gel_surface_build(memory, &def) : NULL;
    if (!surface)
        return;
    search->sides[side] = geli_surface_open(surface);
    search_surfaces(search);
}

static void add_sphere_contact(contact_search *search, const contact_end *end, gel_vec3 from_centre, float radius)
{
    float distance = vec_length(from_centre);
    if (!(distance < radius + search->reach))
        return;
    contact_end sphere = {.side = 1 - end->side};
    geli_add_contact(search, end, &sphere, distance > 0 ? vec_scale(from_centre, 1 / distance) : vec(0, 1, 0),
                     distance - radius);
}

/* A face or edge gets a contact of its own where the sphere would bulge through it between the vertices. */
static void search_sphere_pack(contact_search *search, uint32_t side, uint32_t pack, uint32_t lanes, gel_box sphere)
{
    const surface_view *body = &search->sides[side];
    gel_vec3 centre = box_centre(sphere);
    pack_nearest near;
    geli_pack_nearest(&body->facets[4 * (size_t)pack], body->points, centre, &near);
    while (lanes) {
        uint32_t lane = take_bit(&lanes);
        contact_end end = facet_end(side, &body->facets[4 * pack + lane], near.u[lane], near.v[lane]);
        float corner = FLT_MAX;
        for (uint32_t k = 0; k < 3; k++)
            corner = min_f(vec_distance_squared(surface_point(body, end.particles[k]), centre), corner);
        if (sqrtf(corner) - sqrtf(near.distance_squared[lane]) > 0.5f * search->gap)
            add_sphere_contact(search, &end, vec_scale(quad3_lane(&near.away, lane), -1), box_longest(sphere) / 2);
    }
}

static void search_sphere(contact_search *search, uint32_t side, gel_box sphere)
{
    const surface_view *body = &search->sides[side];
    float radius = box_longest(sphere) / 2;
    for (uint32_t i = 0; i < body->head->particle_count; i++) {
        gel_vec3 from_centre = vec_sub(surface_point(body, i), box_centre(sphere));
        if (vec_dot(from_centre, from_centre) < (radius + search->reach) * (radius + search->reach)) {
            contact_end end = vertex_end(side, i);
            add_sphere_contact(search, &end, from_centre, radius);
        }
    }
    /* An edge of length L is a chord L²/8r deep, and a face at most a third more. */
    if (body->head->extremes.length * body->head->extremes.length < 3 * radius * search->gap)
        return;
    tree_starts root = tree_root(body);
    tree_walk walk;
    walk_begin(&walk, body, &root, box_widen(sphere, search->reach), PACK_LEVEL);
    for (uint32_t pack = walk_next(&walk); pack != GEL_NONE; pack = walk_next(&walk))
        search_sphere_pack(search, side, pack, walk_lanes(&walk, pack), sphere);
}

static void choose_gap(contact_search *search, const gel_collider *pair[2])
{
    search->gap = pair[0]->radius + pair[1]->radius;
    for (uint32_t side = 0; side < 2; side++) {
        const gel_surface *surface = search->sides[side].head;
        if (surface && surface->edge_count && surface->size > 0)
            search->gap = min_f(search->gap, max_f(2 * pair[side]->radius, MAX_GAP * surface->size));
    }
    if (search->self && search->sheet_count)
        search->gap = max_f(search->gap, min_f(FOLD_EDGES * pair[0]->surface->spacing, FOLD_SIZE * search->size));
    /* A bump that shows through cloth is plain to see. Against a solid it looks pressed flat, and a gap looks worse. */
    for (uint32_t side = 0; side < 2 && !search->sheet_count; side++)
        search->pads[side] = min_f(search->pads[side], SOLID_PAD_RADII * min_f(pair[side]->radius, search->gap));
    search->reach = search->gap + search->margin + search->pads[0] + search->pads[1];
}

static contact_search begin_search(const gel_collider *pair[2], const gel_meeting *meeting)
{
    contact_search search = {.self = meeting->a == meeting->b, .margin = meeting->margin, .size = FLT_MAX};
    for (uint32_t side = 0; side < 2; side++) {
        if (pair[side]->shape != GEL_SHAPE_SURFACE)
            continue;
        const gel_surface *surface = pair[side]->surface;
        search.sides[side] = geli_surface_open(surface);
        search.moves[side] = pair[side]->particles != NULL;
        search.size = min_f(max_f(surface->size, pair[0]->radius + pair[1]->radius), search.size);
        search.pads[side] = search.self ? 0 : surface->most_pad;
        search.sheet_count += !surface->solid && !surface->rigid;
    }
    choose_gap(&search, pair);
    if (meeting->room > sizeof(contact_header)) {
        search.contacts = (void *)((contact_header *)meeting->memory + 1);
        search.room = (meeting->room - sizeof(contact_header)) / sizeof(contact);
    }
    return search;
}

static void find_meeting(void *data, uint32_t index)
{
    const narrow_job *job = data;
    gel_meeting *meeting = &job->meetings[index];
    const gel_collider *pair[2] = {&job->colliders[meeting->a], &job->colliders[meeting->b]};
    contact_search search = begin_search(pair, meeting);
    meeting->contact_count = meeting->touching_count = 0;
    meeting->needed = 0;
    if (!search.moves[0] && !search.moves[1])
        return;
    contact_header header = {.gap = search.gap,
                             .thickness = search.reach - search.margin,
                             .speed = RECOVERY_SPEED * sqrtf(search.size),
                             .patience = FLT_MAX};
    /* Faces that rock under a load sink a little between searches. Pushing that back briskly would keep them rocking.
     */
    if (!search.sheet_count)
        header.slack = header.thickness;
    /* A sheet that crosses itself stays crossed, so its layers cannot wait to be parted gently. */
    if (search.self && search.sheet_count)
        header.patience = FOLD_PATIENCE * search.gap;
    uint32_t fixed = search.moves[0] ? 1 : 0;
    uint32_t count = 0;
    size_t bytes = 0;
    if (search.self && pair[0]->surface->bead > 0) {
        header.beads = true;
        header.gap = pair[0]->surface->bead;
        bytes = geli_find_bead_pairs(&search.sides[0], meeting->margin, search.contacts,
                                     search.contacts ? meeting->room - sizeof header : 0, &count);
    } else {
        if (pair[fixed]->shape == GEL_SHAPE_SPHERE)
            search_sphere(&search, 1 - fixed, pair[fixed]->bounds);
        else if (pair[fixed]->shape == GEL_SHAPE_BOX)
            search_box(&search, fixed, pair[fixed]->bounds);
        else if (search.sides[0].head && search.sides[1].head)
            search_surfaces(&search);
        count = (uint32_t)search.count;
        bytes = search.count * sizeof(contact);
    }
    meeting->needed = bytes ? sizeof header + bytes : 0;
    if (count && meeting->memory && meeting->needed <= meeting->room) {
        memcpy(meeting->memory, &header, sizeof header);
        meeting->contact_count = count;
    }
}

bool gel_find_contacts(const gel_context *context, const gel_collider *colliders, gel_meeting *meetings, uint32_t count)
{
    narrow_job job = {colliders, meetings};
    run_tasks(context, find_meeting, &job, count);
    for (uint32_t i = 0; i < count; i++)
        if (meetings[i].needed > meetings[i].room)
            return false;
    return true;
}
