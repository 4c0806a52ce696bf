/* One substep of an island's pairs: solving the contacts that contact_substep.c has found, and noting what touched. */
#ifndef GELATIN_WORLD_CONTACT_ISLAND_STEP_H
#define GELATIN_WORLD_CONTACT_ISLAND_STEP_H

#include "world/contact/contact_state.h"

typedef struct island_step {
    geli_contacts *contacts;
    contact_proxy *proxies;
    const gel_collider *colliders;
    pair_state *pairs;
    gel_meeting *meetings;
    uint32_t first_pair, pair_count, invalid_count, substep, substeps;
} island_step;

/* Bounds a proxy from its last fit to the end of this substep. */
gel_box geli_swept_bounds(const island_step *step, uint32_t index);

/* `dt` is 0 when the same substep is solved again. */
void geli_solve_island(const island_step *step, float dt);

/* After the last substep. False if memory runs out. */
bool geli_record_island(const island_step *step);

#endif
