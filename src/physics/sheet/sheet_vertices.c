/* Contacts of vertices with the facets that they lie over, or just beside. */
#include "physics/sheet/patch_search.h"

/* In gaps: how far beside a facet a vertex still meets it, which closes the wedge over a blunt ridge. */
#define FACET_OVERHANG 0.45f

/* The cosines within which a vertex's contact stands for another: one over its facet, and one beside it. */
#define SAME_PLANE 0.99f
#define SAME_SIDE 0.5f

enum {
    MAX_CANDIDATES = 15 /* of each kind, for one vertex */
};

/* The facets that a vertex lies over, or beside: a partner's index times PATCH_SIZE, plus the facet's. */
typedef struct candidate_list {
    uint32_t count, items[MAX_CANDIDATES];
} candidate_list;

static inline void add_candidates(candidate_list *list, uint32_t partner, uint32_t facets)
{
    while (facets && list->count < MAX_CANDIDATES)
        list->items[list->count++] = partner * PATCH_SIZE + pop_lowest_bit(&facets);
}

static void list_candidates(const patch_search *search, uint32_t partner, candidate_list *over, candidate_list *beside)
{
    float range = search_range(search, partner);
    const patch *own = search->bounds->patch;
    const patch_bounds *other = &search->sheets->bounds[partner];
    const gel_sheet_collider *collider = &search->sheets->sheets[other->sheet].collider;
    uint32_t vertices = (1u << own->owned_count) - 1;
    for (uint32_t axis = 0; axis < 3; axis++) {
        float margin = axis == 0 ? range : range * other->tilt + FACET_OVERHANG * collider->gap;
        vertex_sides sides = classify_vertices(search->fit, (own->owned_count + 3) / 4, other, axis, margin);
        vertices &= ~(sides.over | sides.under);
    }
    if (!vertices)
        return;
    outcode codes[PATCH_SIZE];
    search->sheets->kernels->outcodes(&(outcode_job){&search->sheets->fits[partner].frames, search->fit->points,
                                                     vertices, range,
                                                     FACET_OVERHANG * collider->gap / collider->sheet->spacing, codes});
    while (vertices) {
        uint32_t vertex = pop_lowest_bit(&vertices),
                 facets = facets_between(other->patch, codes[vertex], codes[vertex]);
        if (other->sheet == search->bounds->sheet)
            facets &= ~facets_with(other->patch, own->particles[vertex]);
        if (!facets)
            continue;
        add_candidates(&over[vertex], partner, facets & ~codes[vertex].outside);
        add_candidates(&beside[vertex], partner, facets & codes[vertex].outside);
    }
}

static inline quad function_at(const float function[4][FRAME_COUNT], uint32_t facet)
{
    return (quad){function[0][facet], function[1][facet], function[2][facet], 0};
}

/* Adds a vertex's contact with a facet's plane, unless one of its contacts from `first` on stands for it. */
static inline void add_vertex_contact(patch_search *search, uint32_t vertex, uint32_t candidate,
                                      const sheet_contact *first, float cosine)
{
    const patch_bounds *other = &search->sheets->bounds[candidate / PATCH_SIZE];
    const patch_fit *fit = &search->sheets->fits[candidate / PATCH_SIZE];
    uint32_t index = candidate % PATCH_SIZE;
    const uint32_t *corners = other->patch->facets[index].corners, *particles = other->patch->particles;
    quad offset = search->fit->points[vertex] - fit->points[corners[0]],
         normal = function_at(fit->frames.height, index);
    float height = quad_dot(offset, normal);
    normal *= copysignf(1, height);
    float u = quad_dot(offset, function_at(fit->frames.u, index)),
          v = quad_dot(offset, function_at(fit->frames.v, index));
    const gel_sheet_collider *collider = &search->sheets->sheets[other->sheet].collider;
    float outside =
        max_f(max_f(max_f(-u, -v), u + v - 1), 0) * collider->sheet->spacing / (FACET_OVERHANG * collider->gap);

    /* The gap tapers beside the facet, so that no contact comes or goes with a jump. */
    float fraction = 1 - outside * outside, clearance = fabsf(height) - fraction * collider->gap;
    for (const sheet_contact *known = first; known < search->next; known++)
        if (quad_dot(quad_load(&known->normal), normal) > cosine &&
            quad_dot(quad_load(&known->anchor), quad_load(&known->normal)) - known->gap < clearance)
            return;
    sheet_contact added = {.particles = {search->bounds->patch->particles[vertex], particles[corners[0]],
                                         particles[corners[1]], particles[corners[2]]},
                           .weights = {1, u + v - 1, -u, -v},
                           .normal = quad_xyz(normal)};
    geli_add_sheet_contact(search, other, &added, fabsf(height), fraction);
}

void geli_search_vertices(patch_search *search)
{
    candidate_list over[PATCH_SIZE], beside[PATCH_SIZE];
    for (uint32_t vertex = 0; vertex < PATCH_SIZE; vertex++)
        over[vertex].count = beside[vertex].count = 0;
    for (uint32_t i = 0; i < search->fit->partner_count; i++)
        if (may_touch(search, search->partners[i]))
            list_candidates(search, search->partners[i], over, beside);
    for (uint32_t vertex = 0; vertex < search->bounds->patch->owned_count; vertex++) {
        const sheet_contact *first = search->next;
        for (uint32_t i = 0; i < over[vertex].count; i++)
            add_vertex_contact(search, vertex, over[vertex].items[i], first, SAME_PLANE);
        for (uint32_t i = 0; i < beside[vertex].count; i++)
            add_vertex_contact(search, vertex, beside[vertex].items[i], first, SAME_SIDE);
    }
}
