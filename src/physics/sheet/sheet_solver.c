/* Solves the contacts of sheets by Gauss-Seidel, with Coulomb friction. */
#include "physics/sheet/sheets.h"

/* Layers that are within the gap are parted at this many gaps a second, and at once past this much of it. */
#define DEPENETRATION_RATE 67.0f
#define MAX_PENETRATION 0.8f

/* While the sheets keep their poses, a contact that is this many gaps from pushing is left alone for a few sweeps. */
#define IDLE_CLEARANCE 0.1f
#define IDLE_SWEEPS 4

/* Smaller sheets keep to one list at a time, so that a contact that comes or goes does not reorder the rest. */
enum {
    MIN_CHUNKS_IN_TURNS = 12
};

static inline void find_particles(const gel_sheets *sheets, const sheet_contact *c, gel_particle *particles[4])
{
    gel_particle *first = sheets->sheets[c->first_sheet].collider.particles;
    gel_particle *second = sheets->sheets[c->second_sheet].collider.particles;
    particles[0] = first + c->particles[0];
    particles[1] = (c->of_edges ? first : second) + c->particles[1];
    particles[2] = second + c->particles[2];
    particles[3] = second + c->particles[3];
}

/* Returns the correction along the normal, in gaps. */
static inline float solve_sheet_contact(const gel_sheets *sheets, sheet_contact *c)
{
    gel_particle *particles[4];
    find_particles(sheets, c, particles);
    quad origin = quad_position(particles[0]), start = quad_all(0), move = quad_move(particles[0]) * c->weights[0];
#pragma GCC unroll 3
    for (uint32_t k = 1; k < 4; k++) {
        start += (quad_position(particles[k]) - origin) * c->weights[k];
        move += quad_move(particles[k]) * c->weights[k];
    }
    quad normal = quad_drop_w(quad_load(&c->normal));
    float depth = c->gap - quad_dot(start, normal);
    float parted =
        max_f(min_f(depth, c->full_gap * (DEPENETRATION_RATE * sheets->dt)), depth - MAX_PENETRATION * c->gap);
    float lambda = parted - quad_dot(move, normal);
    if (!(lambda > 0)) {
        c->pushed &= sheets->swept;
        c->idle = sheets->poses_state == GEL_POSES_KEPT && lambda < -IDLE_CLEARANCE * c->full_gap ? IDLE_SWEEPS : 0;
        return 0;
    }

    /* Slip is measured from the anchor, so that what one substep leaves is not lost as creep. */
    quad anchor = c->pushed ? quad_load(&c->anchor) : start, slip = quad_drop_w(start - anchor) + move;
    slip -= normal * quad_dot(slip, normal);
    float held = min_f(c->friction * lambda / quad_length(slip), 1);
    quad_store(&c->anchor, anchor + slip * (1 - held));
    c->pushed = true;
    quad change = normal * lambda - slip * held;
#pragma GCC unroll 4
    for (uint32_t k = 0; k < 4; k++)
        quad_nudge(particles[k], change * c->shares[k]);
    return lambda / c->full_gap;
}

/* Each contact in a list must wait for the one before, which shares particles with it. So two lists take turns. */
static float solve_two_lists(const gel_sheets *sheets, size_t first, size_t second)
{
    sheet_contact *lists[2] = {chunk_contacts(sheets, first), chunk_contacts(sheets, second)};
    const uint32_t counts[2] = {sheets->chunks[first].contact_count,
                                first < second ? sheets->chunks[second].contact_count : 0};
    float largest = 0;
    for (uint32_t i = 0; i < counts[0] || i < counts[1]; i++) {
#pragma GCC unroll 2
        for (uint32_t k = 0; k < 2; k++) {
            if (i < counts[k] && lists[k][i].idle)
                lists[k][i].idle--;
            else if (i < counts[k])
                largest = max_f(solve_sheet_contact(sheets, &lists[k][i]), largest);
        }
    }
    return largest;
}

float gel_sheets_solve(gel_sheets *sheets)
{
    float largest = 0;
    bool in_turns = sheets->chunk_count >= MIN_CHUNKS_IN_TURNS;
    for (size_t chunk = 0; chunk < (in_turns ? (sheets->chunk_count + 1) / 2 : sheets->chunk_count); chunk++)
        largest = max_f(solve_two_lists(sheets, chunk, in_turns ? sheets->chunk_count - 1 - chunk : chunk), largest);
    sheets->swept = true;
    return largest;
}

void geli_restart_contacts(gel_sheets *sheets)
{
    for (size_t chunk = 0; chunk < sheets->chunk_count; chunk++) {
        sheet_contact *c = chunk_contacts(sheets, chunk);
        for (const sheet_contact *end = c + sheets->chunks[chunk].contact_count; c < end; c++) {
            c->pushed = false;
            c->idle = 0;
        }
    }
}

uint32_t gel_sheets_contact_count(const gel_sheets *sheets)
{
    uint32_t count = 0;
    for (uint32_t chunk = 0; chunk < sheets->chunk_count; chunk++)
        count += sheets->chunks[chunk].contact_count;
    return count;
}

uint32_t gel_sheets_touches(const gel_sheets *sheets, gel_sheet_touch *touches, uint32_t capacity)
{
    uint32_t count = 0;
    for (size_t chunk = 0; chunk < sheets->chunk_count; chunk++) {
        const sheet_contact *c = chunk_contacts(sheets, chunk);
        for (const sheet_contact *end = c + sheets->chunks[chunk].contact_count; c < end; c++) {
            if (!c->pushed || count++ >= capacity)
                continue;
            gel_particle *particles[4];
            find_particles(sheets, c, particles);
            quad middle = quad_all(0);
            for (uint32_t k = 0; k < 4; k++)
                middle += quad_place(particles[k]) * (fabsf(c->weights[k]) / 2);
            touches[count - 1] = (gel_sheet_touch){c->first_sheet, c->second_sheet, quad_xyz(middle)};
        }
    }
    return count;
}
