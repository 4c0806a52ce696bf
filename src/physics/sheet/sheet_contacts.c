/* Finds a chunk's contacts, and gives each its gap and masses. */
#include "base/mass_sum.h"
#include "base/schedule.h"
#include "physics/sheet/patch_search.h"

/* Two places on one sheet keep at most this fraction of their distance at rest, so that a small face's neighbours, and
 * layers that start close, are not forced apart. */
#define REST_FRACTION 0.6f

/* They still keep this much of the gap, or of an edge if that is less, or the two sides of a seam would cross. */
#define MIN_GAP 0.5f
#define MIN_GAP_PER_EDGE 0.25f

/* The gap for two places on one sheet, or 0 if they are joined. */
static inline float gap_within(const gel_vec3 *rest, const sheet_contact *c, float gap)
{
    quad offset = quad_all(0);
    for (uint32_t k = 0; k < 4; k++)
        offset += quad_from(rest[c->particles[k]]) * c->weights[k];
    float apart = quad_length(offset), side = vec_distance(rest[c->particles[2]], rest[c->particles[3]]);
    float least = min_f(MIN_GAP * gap, MIN_GAP_PER_EDGE * side);
    return apart < JOINED * gap ? 0 : min_f(max_f(REST_FRACTION * apart, least), gap);
}

void geli_add_sheet_contact(patch_search *search, const patch_bounds *other, sheet_contact *added, float distance,
                            float fraction)
{
    const sheet_state *first = &search->sheets->sheets[search->bounds->sheet];
    const sheet_state *second = &search->sheets->sheets[other->sheet];
    added->full_gap = gap_between(search->sheets, search->bounds, other);
    float gap = first == second ? gap_within(first->rest, added, added->full_gap) : added->full_gap;
    if (search->next == search->end || !(gap > 0 && distance > 0 && distance < added->full_gap + search->margin))
        return;
    added->gap = gap * fraction;
    added->friction = sqrtf(first->collider.friction * second->collider.friction);
    added->anchor = vec_widen(vec_scale(added->normal, distance));
    added->first_sheet = (uint16_t)search->bounds->sheet;
    added->second_sheet = (uint16_t)other->sheet;
    mass_sum masses = {0};
    for (uint32_t k = 0; k < 4; k++) {
        const sheet_state *of = k <= added->of_edges ? first : second;
        float own = of->mobility * of->collider.particles[added->particles[k]].inverse_mass;
        added->shares[k] = added->weights[k] * own;
        masses = mass_sum_with(masses, added->weights[k], own);
    }
    float inverse_mass = mass_sum_total(masses);
    if (!(inverse_mass > 0))
        return;
    quad_store(added->shares, quad_load(added->shares) / inverse_mass);
    *search->next++ = *added;
}

/* A blow is passed on, so a patch looks as far toward all of its partners as it must toward the fastest. */
static float choose_margin(const patch_search *search)
{
    const gel_sheets *sheets = search->sheets;
    float travel = quad_length(search->bounds->moves.low), gap = sheets->sheets[search->bounds->sheet].collider.gap;
    for (uint32_t i = 0; i < search->fit->partner_count; i++) {
        const patch_bounds *other = &sheets->bounds[search->partners[i]];
        float reach = HEADROOM * relative_speed(search->bounds, other) * (float)sheets->horizon;
        if (reach > travel && quad_boxes_overlap(quad_box_widen(search->bounds->box, gap + reach), other->box))
            travel = reach;
    }
    return SLACK * gap + travel;
}

void geli_find_sheet_contacts(gel_sheets *sheets, uint32_t chunk)
{
    sheet_contact *first = chunk_contacts(sheets, chunk);
    patch_search search = {.sheets = sheets, .next = first};
    for (search.index = chunk * CHUNK; search.index < chunk_end(sheets->patch_count, CHUNK, chunk); search.index++) {
        search.bounds = &sheets->bounds[search.index];
        search.fit = &sheets->fits[search.index];
        if (!search.fit->partner_count)
            continue;
        search.partners = chunk_partners(sheets, chunk) + search.fit->first_partner;
        search.end = first + room_so_far(search.index, CONTACTS_PER_PATCH);
        search.margin = choose_margin(&search);
        geli_search_vertices(&search);
        geli_search_edges(&search);
    }
    sheets->chunks[chunk].contact_count = (uint32_t)(search.next - first);
}
