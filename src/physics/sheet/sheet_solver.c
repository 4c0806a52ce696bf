/* Solves the contacts of sheets by Gauss-Seidel, with Coulomb friction. */
#include "physics/collision/contact.h"
#include "physics/sheet/sheets.h"

/* In gaps. Layers that have sunk further into each other's gaps are pushed out at once, and the rest gently. */
#define MAX_PENETRATION 0.6f

static inline void find_particles(const gel_sheets *sheets, const sheet_contact *c, gel_particle *particles[4])
{
    gel_particle *first = sheets->sheets[c->first_sheet].collider.particles;
    gel_particle *second = sheets->sheets[c->second_sheet].collider.particles;
    particles[0] = first + c->particles[0];
    particles[1] = (c->of_edges ? first : second) + c->particles[1];
    particles[2] = second + c->particles[2];
    particles[3] = second + c->particles[3];
}

/* Returns the correction along the normal, in gaps. `max_step` is how far penetration is undone in a substep. */
static inline float solve_sheet_contact(const gel_sheets *sheets, sheet_contact *c, float max_step)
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
    float lambda = max_f(min_f(depth, max_step), depth - MAX_PENETRATION * c->gap) - quad_dot(move, normal);
    bool was_pushed = c->pushed;
    c->pushed = lambda > 0 || (sheets->swept && was_pushed);
    if (!(lambda > 0))
        return 0;

    const sheet_state *first = &sheets->sheets[c->first_sheet], *second = &sheets->sheets[c->second_sheet];
    quad weights = quad_load(c->weights);
    quad shares = weights * (quad){first->mobility, (c->of_edges ? first : second)->mobility, second->mobility, second->mobility} *
                  (quad){particles[0]->inverse_mass, particles[1]->inverse_mass, particles[2]->inverse_mass, particles[3]->inverse_mass};
    float inverse_effective_mass = quad_dot(shares, weights) + shares[3] * weights[3];
    if (!(inverse_effective_mass > 0))
        return 0;

    /* Slip is measured from the anchor, so that what one substep leaves is not lost as creep. */
    quad anchor = was_pushed ? quad_load(&c->anchor) : start, slip = quad_drop_w(start - anchor) + move;
    slip -= normal * quad_dot(slip, normal);
    float limit = first->friction_root * second->friction_root * lambda, squared = quad_dot(slip, slip);
    float held = squared > limit * limit ? limit / sqrtf(squared) : 1;
    c->anchor = quad_xyz(anchor + slip * (1 - held));
    quad change = (normal * lambda - slip * held) * (1 / inverse_effective_mass);
#pragma GCC unroll 4
    for (uint32_t k = 0; k < 4; k++)
        quad_nudge(particles[k], change * shares[k]);
    return lambda / c->gap;
}

extern long dbg[16] __attribute__((weak));
float gel_sheets_solve(gel_sheets *sheets)
{
    if (dbg) dbg[8]++;
    float largest = 0, max_step = DEPENETRATION_SPEED * sqrtf(sheets->min_size) * sheets->dt;
    for (size_t chunk = 0; chunk < sheets->chunk_count; chunk++) {
        sheet_contact *contacts = sheets->contacts + chunk * CHUNK * CONTACTS_PER_PATCH;
        for (uint32_t i = 0, count = sheets->chunks[chunk].contact_count; i < count; i++)
            largest = max_f(solve_sheet_contact(sheets, &contacts[i], max_step), largest);
    }
    sheets->swept = true;
    return largest;
}

uint32_t gel_sheets_touches(const gel_sheets *sheets, gel_sheet_touch *touches, uint32_t capacity)
{
    uint32_t count = 0;
    for (size_t chunk = 0; chunk < sheets->chunk_count; chunk++) {
        const sheet_contact *c = sheets->contacts + chunk * CHUNK * CONTACTS_PER_PATCH;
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
