/* The search for one patch's contacts with its partners. */
#ifndef GELATIN_PHYSICS_SHEET_PATCH_SEARCH_H
#define GELATIN_PHYSICS_SHEET_PATCH_SEARCH_H

#include "physics/sheet/sheets.h"

typedef struct patch_search {
    gel_sheets *sheets;
    uint32_t index;
    const patch_bounds *bounds;
    const patch_fit *fit;
    const uint32_t *partners;
    sheet_contact *next, *end;
    float margin; /* m past the gap */
} patch_search;

/* m: how far from a partner contacts are sought. */
static inline float search_range(const patch_search *search, uint32_t partner)
{
    return gap_between(search->sheets, search->bounds, &search->sheets->bounds[partner]) + search->margin;
}

/* Between tangled patches nothing says which side is right. */
static inline bool may_touch(const patch_search *search, uint32_t partner)
{
    const patch_fit *other = &search->sheets->fits[partner];
    return !((is_tangled(search->fit) && other->old_crossings) || (is_tangled(other) && search->fit->old_crossings));
}

/* Completes and adds a contact whose particles, weights and normal are set. It keeps `fraction` of the usual gap. */
void geli_add_sheet_contact(patch_search *search, const patch_bounds *other, sheet_contact *added, float distance,
                            float fraction);

void geli_search_vertices(patch_search *search);
void geli_search_edges(patch_search *search);

#endif
