/* Contacts between edges that are sharp enough to cross before any vertex reaches a facet. */
#include "physics/sheet/patch_search.h"

/* Of the gap: what two edges keep. Blunt ones are held this far apart by their vertices already, so a contact that
 * appears as an edge grows sharp has nothing to push. */
#define EDGE_GAP 0.45f

/* An edge is sharp if the longest edge near it could sink this many gaps into it before a vertex touched. */
#define SHARP_DEPTH 0.6f

/* A fold that turns by more than this closes to less than the gap, so even the flat edges that leave it can cross. */
#define CREASE_COSINE (-0.6f)

/* The sine of the angle by which a face may rise in front of its edge, and the edge still meet what is there. */
#define WING_TOLERANCE 0.25f

/* In gaps. Edges this near get a contact whatever their faces do, or one under load would come and go. */
#define TOUCHING 1.3f

/* The squared sine under which edges count as parallel. Their nearest points would race along them. */
#define PARALLEL 0.03f

static inline quad3 edge_ends(const patch_edge *const four[4], const quad *points, uint32_t end)
{
    return quad3_gather(points[four[0]->ends[end]], points[four[1]->ends[end]], points[four[2]->ends[end]],
                        points[four[3]->ends[end]]);
}

static inline quad3 edge_wings(const patch_edge *four, const quad *points, uint32_t side)
{
    return quad3_gather(points[four[0].wings[side]], points[four[1].wings[side]], points[four[2].wings[side]],
                        points[four[3].wings[side]]);
}

/* An edge of length L sinks L tan(θ/2) / 2 into a ridge that turns by θ. */
void geli_mark_sharp_edges(gel_sheets *sheets, uint32_t index)
{
    const patch *own = sheets->bounds[index].patch;
    const sheet_state *sheet = &sheets->sheets[sheets->bounds[index].sheet];
    patch_fit *fit = &sheets->fits[index];
    float tangent = 2 * SHARP_DEPTH * sheet->collider.gap / max_f(own->longest_edge, sheet->collider.sheet->spacing);
    float cosine = (1 - tangent * tangent) / (1 + tangent * tangent);
    uint32_t sharp = 0, creased = 0;
    for (uint32_t first = 0; first < own->edge_count; first += 4) {
        const patch_edge *edges = own->edges + first, *const four[4] = {edges, edges + 1, edges + 2, edges + 3};
        quad3 start = edge_ends(four, fit->points, 0), along = quad3_sub(edge_ends(four, fit->points, 1), start);
        quad3 left = quad3_cross(along, quad3_sub(edge_wings(edges, sheets->points + sheet->first, 0), start));
        quad3 right = quad3_cross(quad3_sub(edge_wings(edges, sheets->points + sheet->first, 1), start), along);
        quad turn = quad3_dot(left, right), full = quad_sqrt(quad3_dot(left, left) * quad3_dot(right, right));
        sharp |= quad_bits(turn <= cosine * full) << first;
        creased |= quad_bits(turn < CREASE_COSINE * full) << first;
    }
    uint32_t all = (uint32_t)((1ull << own->edge_count) - 1);
    fit->sharp_edges = sharp & all;
    fit->creases = creased & all;
}

void geli_sharpen_creases(gel_sheets *sheets)
{
    memset(sheets->marks, 0, sheets->particle_count);
    for (uint32_t i = 0; i < sheets->patch_count; i++) {
        const patch *own = sheets->bounds[i].patch;
        for (uint32_t creases = sheets->fits[i].creases; creases;) {
            const patch_edge *edge = &own->edges[pop_lowest_bit(&creases)];
            for (uint32_t k = 0; k < 2; k++)
                sheets->marks[sheets->sheets[sheets->bounds[i].sheet].first + own->particles[edge->ends[k]]] = true;
        }
    }
    for (uint32_t i = 0; i < sheets->patch_count; i++) {
        const patch *own = sheets->bounds[i].patch;
        const uint8_t *marks = sheets->marks + sheets->sheets[sheets->bounds[i].sheet].first;
        uint32_t edges = 0;
        for (uint32_t k = 0; sheets->fits[i].partner_count && k < PATCH_SIZE; k++)
            edges |= own->edges_at[k] * marks[own->particles[k]];
        sheets->fits[i].sharp_edges |= edges;
    }
}

/* Whether neither of the edge's faces reaches further than it does in a direction. */
static bool is_extremal(const gel_sheets *sheets, uint32_t index, const patch_edge *edge, quad direction)
{
    const quad *points = sheets->points + sheets->sheets[sheets->bounds[index].sheet].first;
    quad start = sheets->fits[index].points[edge->ends[0]], along = sheets->fits[index].points[edge->ends[1]] - start;
    for (uint32_t k = 0; k < 2; k++) {
        quad wing = points[edge->wings[k]] - start, across = quad_cross(wing, along);
        float rise = quad_dot(wing, direction);
        if (rise > 0 &&
            rise * rise * quad_dot(along, along) > WING_TOLERANCE * WING_TOLERANCE * quad_dot(across, across) + 1e-30f)
            return false;
    }
    return true;
}

static void add_edge_contact(patch_search *search, const patch_edge *own, uint32_t partner, const patch_edge *theirs,
                             const float fractions[2])
{
    const patch_bounds *other = &search->sheets->bounds[partner];
    const uint32_t *first = search->bounds->patch->particles, *second = other->patch->particles;
    sheet_contact added = {
        .particles = {first[own->ends[0]], first[own->ends[1]], second[theirs->ends[0]], second[theirs->ends[1]]},
        .weights = {1 - fractions[0], fractions[0], -(1 - fractions[1]), -fractions[1]}};
    const uint32_t *at = added.particles;
    if (search->bounds->sheet == other->sheet && (at[0] == at[2] || at[0] == at[3] || at[1] == at[2] || at[1] == at[3]))
        return;
    const quad *a = search->fit->points, *b = search->sheets->fits[partner].points;
    quad offset = (a[own->ends[0]] - b[theirs->ends[0]]) + (a[own->ends[1]] - a[own->ends[0]]) * fractions[0] -
                  (b[theirs->ends[1]] - b[theirs->ends[0]]) * fractions[1];
    float distance = quad_length(offset);
    quad normal = offset * (1 / distance);
    added.normal = quad_xyz(normal);
    added.of_edges = true;
    if (distance < TOUCHING * gap_between(search->sheets, search->bounds, other) ||
        (is_extremal(search->sheets, search->index, own, -normal) &&
         is_extremal(search->sheets, partner, theirs, normal)))
        geli_add_sheet_contact(search, other, &added, distance, EDGE_GAP);
}

/* The sharp edges of a patch whose boxes overlap a box. Returns how many, and pads the list to a multiple of 4. */
static inline uint32_t list_sharp_edges(const gel_sheets *sheets, uint32_t index, quad_box box, const patch_edge **list)
{
    const patch_fit *fit = &sheets->fits[index];
    uint32_t count = 0;
    for (uint32_t sharp = fit->sharp_edges; sharp;) {
        list[count] = &sheets->bounds[index].patch->edges[pop_lowest_bit(&sharp)];
        quad a = fit->points[list[count]->ends[0]], b = fit->points[list[count]->ends[1]];
        count += quad_boxes_overlap((quad_box){quad_min(a, b), quad_max(a, b)}, box);
    }
    for (uint32_t i = count; i % 4; i++)
        list[i] = list[0];
    return count;
}

/* Only where the nearest points lie within both edges; the rest is left to the vertices. */
static void search_edges(patch_search *search, uint32_t partner, float range)
{
    const gel_sheets *sheets = search->sheets;
    const patch_edge *own[MAX_PATCH_EDGES + 1], *theirs[MAX_PATCH_EDGES + 1];
    uint32_t own_count =
        list_sharp_edges(sheets, search->index, quad_box_widen(sheets->bounds[partner].box, range), own);
    uint32_t count =
        own_count ? list_sharp_edges(sheets, partner, quad_box_widen(search->bounds->box, range), theirs) : 0;
    for (uint32_t first = 0; first < count; first += 4) {
        quad3 starts = edge_ends(theirs + first, sheets->fits[partner].points, 0);
        quad3 directions = quad3_sub(edge_ends(theirs + first, sheets->fits[partner].points, 1), starts);
        quad least_area = PARALLEL * quad3_dot(directions, directions);
        uint32_t used = first_lanes(count - first);
        for (const patch_edge **edge = own; edge < own + own_count; edge++) {
            quad start = search->fit->points[(*edge)->ends[0]], along = search->fit->points[(*edge)->ends[1]] - start;
            edge_approach four = approach_edges(quad_xyz(start), quad_xyz(along), starts, directions);
            uint32_t lanes =
                used & quad_bits(pass_within(&four, range, 0.001f) & (four.area > least_area * quad_dot(along, along)));
            while (lanes) {
                uint32_t lane = pop_lowest_bit(&lanes);
                if (partner != search->index || theirs[first + lane] > *edge)
                    add_edge_contact(
                        search, *edge, partner, theirs[first + lane],
                        (const float[]){four.on_own[lane] / four.area[lane], four.on_other[lane] / four.area[lane]});
            }
        }
    }
}

void geli_search_edges(patch_search *search)
{
    for (uint32_t i = 0; search->fit->sharp_edges && i < search->fit->partner_count; i++) {
        uint32_t partner = search->partners[i];
        if (partner >= search->index && search->sheets->fits[partner].sharp_edges && may_touch(search, partner))
            search_edges(search, partner, search_range(search, partner));
    }
}
