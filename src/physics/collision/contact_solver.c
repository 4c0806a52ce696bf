/* The contact solver: Gauss-Seidel sweeps over positions, with Coulomb friction. */
#include <gelatin/kinematic.h>

#include "base/mass_sum.h"
#include "base/schedule.h"
#include "physics/collision/contact.h"
#include "physics/collision/particle_self.h"

/* A meeting is swept again while a correction exceeds this fraction of its gap. */
#define CONVERGED_PER_GAP 0.2f

enum {
    MAX_SWEEPS = 6,
    MAX_ACTIVE = 2048,
    PAIR_BATCH = 512,
    MAX_PARALLEL_MEETINGS = 32,
    MIN_PARALLEL_CONTACTS = 256 /* besides the largest meeting's; fewer are quicker on one thread */
};

typedef struct solver_state {
    gel_particle *sides[2];
    contact_header header;
    float friction;
    float depenetration_step; /* m of penetration undone in this substep */
    bool first;               /* sweep of this substep */
    float max_correction;     /* along a normal, in this sweep */
    uint32_t touching;
} solver_state;

typedef struct active_list {
    uint32_t count;
    uint32_t indices[MAX_ACTIVE];
} active_list;

typedef struct solve_job {
    const gel_collider *colliders;
    gel_meeting *meetings;
    float dt;
} solve_job;

static inline gel_particle *particle_of(gel_particle *const sides[2], const contact *c, uint32_t k)
{
    return &sides[signbit(c->weights[k]) != 0][c->particles[k]];
}

/* The part of a slip that friction undoes. `limit` is the friction coefficient times the normal lambda. */
static inline quad clamp_to_friction_cone(quad slip, float limit)
{
    float squared = quad_dot(slip, slip);
    return squared > limit * limit ? slip * (limit / sqrtf(squared)) : slip;
}

/* How much of the penetration that a contact was found with must be undone by now. */
static inline float depenetration(const contact_header *header, float depth)
{
    float ramp = depth < header->linear_slop ? depth / header->linear_slop : 1;
    return clamp(header->depenetrated * ramp * ramp, depth - header->max_penetration, depth);
}

static inline quad tangent_part(quad vector, quad normal)
{
    return vector - normal * quad_dot(vector, normal);
}

/* How far an anchor has been carried in this substep. */
static inline quad carried_by(const anchor_carry *carry, gel_vec3 anchor)
{
    gel_vec3 arm = vec_sub(vec_sub(anchor, carry->shift), carry->centre);
    return quad_from(vec_sub(carry->shift, quat_displacement(quat_inverse(carry->rotation), arm)));
}

/* The lambdas accumulate over a substep and are clamped as totals, so a later sweep may take back what an earlier one
 * applied. Otherwise a contact that is only passed through on the way to the solution would leave an impulse, and a
 * pile would never rest. Returns the normal lambda, or the distance from touching as a negative number. */
static inline __attribute__((always_inline)) float solve_contact(solver_state *state, contact *c, uint32_t count)
{
    gel_particle *particles[CONTACT_PARTICLES];
    quad start = quad_all(0);
    quad move = quad_all(0);
#pragma GCC unroll 8
    for (uint32_t k = 0; k < count; k++) {
        particles[k] = particle_of(state->sides, c, k);
        start += quad_position(particles[k]) * c->weights[k];
        move += quad_move(particles[k]) * c->weights[k];
    }
    quad normal = quad_drop_w(quad_load((const char *)c + offsetof(contact, normal)));
    quad anchor = quad_load((const char *)c + offsetof(contact, anchor));
    quad offset = quad_drop_w(start - anchor) + move;
    float old_normal_lambda = state->first ? 0 : c->normal_lambda;
    float min_normal_offset = c->separation >= 0 ? -c->separation : depenetration(&state->header, -c->separation);
    float normal_lambda = old_normal_lambda + min_normal_offset - quad_dot(offset, normal);
    bool was_sticking = c->normal_lambda > 0 && c->sticks;
    if (!(normal_lambda > 0 || old_normal_lambda > 0)) {
        c->normal_lambda = 0;
        return normal_lambda;
    }

    mass_sum masses = {0};
#pragma GCC unroll 8
    for (uint32_t k = 0; k < count; k++)
        masses = mass_sum_with(masses, c->weights[k], particles[k]->inverse_mass);
    float inverse_effective_mass = mass_sum_total(masses);
    if (!(inverse_effective_mass > 0))
        return normal_lambda;
    /* While it sticks, slip is measured from the anchor, so that what one substep leaves is not lost as creep. */
    if (old_normal_lambda == 0 && !was_sticking) {
        quad own = state->header.is_carried ? move - carried_by(&state->header.carry, c->anchor) : move;
        quad slid = tangent_part(offset - own, normal);
        c->anchor = quad_xyz(anchor + slid);
        offset -= slid;
    }
    normal_lambda = max_f(normal_lambda, 0);
    quad old_friction_lambda = old_normal_lambda > 0 ? quad_from(c->friction_lambda) : quad_all(0);
    quad slip = old_friction_lambda + tangent_part(offset, normal);
    float limit = c->separation < -state->header.thickness ? 0 : state->friction * normal_lambda;
    quad friction_lambda = clamp_to_friction_cone(slip, limit);
    quad change = quad_drop_w((normal * (normal_lambda - old_normal_lambda) - (friction_lambda - old_friction_lambda)) *
                              (1 / inverse_effective_mass));
#pragma GCC unroll 8
    for (uint32_t k = 0; k < count; k++)
        quad_nudge(particles[k], change * (c->weights[k] * particles[k]->inverse_mass));
    c->friction_lambda = quad_xyz(friction_lambda);
    c->sticks = quad_dot(slip, slip) <= limit * limit;
    c->normal_lambda = normal_lambda;
    state->touching += (uint32_t)((normal_lambda > 0) - (old_normal_lambda > 0));
    state->max_correction = max_f(fabsf(normal_lambda - old_normal_lambda), state->max_correction);
    return normal_lambda;
}

/* Solves the listed contacts, and keeps on the list those that are close. */
static void sweep_list(solver_state *shared, contact *contacts, active_list *list)
{
    solver_state state = *shared;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < list->count; i++) {
        // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.ArraySubscript): an entry is written before it is counted
        contact *c = &contacts[list->indices[i]];
        float normal_lambda = c->weights[1] == 0                ? solve_contact(&state, c, 1)
                              : c->weights[SKIN_PARTICLES] == 0 ? solve_contact(&state, c, SKIN_PARTICLES)
                                                                : solve_contact(&state, c, CONTACT_PARTICLES);
        list->indices[kept] = list->indices[i];
        kept += normal_lambda > -state.header.gap;
    }
    list->count = kept;
    *shared = state;
}

/* Takes the contacts a list at a time, and sweeps the close ones again while corrections are large. Returns false if a
 * later list may have disturbed an earlier one. */
static bool sweep_contacts(solver_state *state, contact *contacts, uint32_t count)
{
    bool first = state->first;
    bool converged = true;
    for (uint32_t next = 0, lists = 0; next < count; lists++) {
        active_list list;
        for (list.count = 0; next < count && list.count < MAX_ACTIVE; next++) {
            list.indices[list.count] = next;
            list.count += contacts[next].separation <= state->header.max_distance;
        }
        state->first = first;
        for (uint32_t round = 0; round < MAX_SWEEPS; round++) {
            state->max_correction = 0;
            sweep_list(state, contacts, &list);
            state->first = false;
            if (state->max_correction <= CONVERGED_PER_GAP * state->header.gap)
                break;
            converged &= lists == 0;
        }
    }
    return converged;
}

/* The normal is taken at the start of the substep, so particles that would pass through each other are sent back. */
static void solve_particle_pair(solver_state *state, gel_particle *a, gel_particle *b)
{
    quad start = quad_drop_w(quad_position(a) - quad_position(b));
    quad move = quad_move(a) - quad_move(b);
    float distance = sqrtf(quad_dot(start, start));
    float inverse_effective_mass = a->inverse_mass + b->inverse_mass;
    quad normal = start * (1 / distance);
    float closing = quad_dot(move, normal);
    float normal_lambda = min_f(state->header.gap - distance, state->depenetration_step) - closing;
    if (!(normal_lambda > 0 && inverse_effective_mass > 0 && distance > 0))
        return;
    quad change = quad_drop_w(
        (normal * normal_lambda - clamp_to_friction_cone(move - normal * closing, state->friction * normal_lambda)) *
        (1 / inverse_effective_mass));
    quad_nudge(a, change * a->inverse_mass);
    quad_nudge(b, change * -b->inverse_mass);
    state->touching += state->first;
    state->max_correction = max_f(normal_lambda, state->max_correction);
}

static inline bool particles_touch(const gel_particle *a, const gel_particle *b, float diameter)
{
    quad start = quad_position(a) - quad_position(b);
    quad end = start + (quad_move(a) - quad_move(b));
    bool passed = quad_dot(end, start) < 0, close = quad_dot(end, end) < diameter * diameter;
    return passed | close;
}

/* Returns whether the corrections were small. */
static bool sweep_particle_pairs(solver_state *state, const particle_pair *pairs, uint32_t count)
{
    gel_particle *particles = state->sides[0];
    float diameter = state->header.gap;
    state->max_correction = 0;
    for (uint32_t next = 0; next < count;) {
        particle_pair close[PAIR_BATCH];
        uint32_t listed = 0;
        for (uint32_t end = count - next < PAIR_BATCH ? count : next + PAIR_BATCH; next < end; next++) {
            close[listed] = pairs[next];
            listed += particles_touch(&particles[pairs[next].first], &particles[pairs[next].second], diameter);
        }
        /* Neighbours in the list share particles, so every eighth is taken, and none waits for the one before. */
        for (uint32_t first = 0; first < 8; first++)
            for (uint32_t i = first; i < listed; i += 8)
                // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.ArraySubscript): as in sweep_list
                solve_particle_pair(state, &particles[close[i].first], &particles[close[i].second]);
    }
    state->first = false;
    return state->max_correction <= CONVERGED_PER_GAP * diameter;
}

static void solve_meeting(void *data, uint32_t index)
{
    const solve_job *job = data;
    gel_meeting *meeting = &job->meetings[index];
    if (job->dt > 0 || !meeting->contact_count)
        meeting->touching_count = 0;
    if (!meeting->contact_count)
        return;
    const gel_collider *a = &job->colliders[meeting->a];
    const gel_collider *b = &job->colliders[meeting->b];
    contact_header *header = meeting->memory;
    header->depenetrated += header->depenetration_speed * job->dt;
    header->max_distance = max_f(meeting->margin - meeting->spare + header->gap, header->max_distance);
    solver_state state = {.sides = {a->particles, b->particles},
                          .header = *header,
                          .friction = sqrtf(a->friction * b->friction),
                          .depenetration_step = header->depenetration_speed * job->dt,
                          .first = !meeting->touching_count,
                          .touching = meeting->touching_count};
    for (uint32_t pass = 0; pass < MAX_SWEEPS; pass++)
        if (header->has_particle_pairs ? sweep_particle_pairs(&state, (void *)(header + 1), meeting->contact_count)
                                       : sweep_contacts(&state, (void *)(header + 1), meeting->contact_count))
            break;
    meeting->touching_count = state.touching;
}

static bool is_moved_by(const gel_collider *colliders, const gel_meeting *meeting, uint32_t collider)
{
    return meeting->contact_count && colliders[collider].particles &&
           (meeting->a == collider || meeting->b == collider);
}

/* How many meetings from the first on move no collider in common, and so may run in any order. */
static uint32_t count_independent(const gel_collider *colliders, const gel_meeting *meetings, uint32_t count)
{
    uint32_t length = 1;
    for (; length < count && length < MAX_PARALLEL_MEETINGS; length++)
        for (uint32_t i = 0; i < length && meetings[length].contact_count; i++)
            if (is_moved_by(colliders, &meetings[i], meetings[length].a) ||
                is_moved_by(colliders, &meetings[i], meetings[length].b))
                return length;
    return length;
}

void gel_solve_contacts(const gel_context *context, const gel_collider *colliders, gel_meeting *meetings,
                        uint32_t count, float dt)
{
    for (uint32_t done = 0, length = 0; done < count; done += length) {
        solve_job job = {colliders, meetings + done, dt};
        length = count_independent(colliders, job.meetings, count - done);
        uint64_t total = 0, largest = 0;
        for (uint32_t i = 0; i < length; i++) {
            total += job.meetings[i].contact_count;
            largest = job.meetings[i].contact_count > largest ? job.meetings[i].contact_count : largest;
        }
        run_tasks(total - largest >= MIN_PARALLEL_CONTACTS ? context : NULL, solve_meeting, &job, length);
    }
}

void gel_carry_contacts(gel_meeting *meeting, const gel_transform *from, const gel_transform *to)
{
    contact_header *header = meeting->memory;
    if (!meeting->contact_count || header->has_particle_pairs)
        return;
    contact *contacts = (void *)(header + 1);
    float sign = signbit(contacts->weights[0]) ? -1 : 1; /* the anchors of the second side are negated */
    anchor_carry carry = {vec_scale(from->position, sign), vec_scale(vec_sub(to->position, from->position), sign),
                          quat_equal(from->rotation, to->rotation)
                              ? NO_ROTATION
                              : quat_product(to->rotation, quat_inverse(from->rotation))};
    for (contact *c = contacts; c < contacts + meeting->contact_count; c++) {
        gel_vec3 swing = quat_displacement(carry.rotation, vec_sub(c->anchor, carry.centre));
        c->anchor = vec_add(c->anchor, vec_add(carry.shift, swing));
        c->normal = quat_rotate(carry.rotation, c->normal);
    }
    header->carry = carry;
    header->is_carried = true;
}

/* The predicted position of the contact on the first moving side. */
static gel_vec3 contact_point(gel_particle *const sides[2], const contact *c)
{
    gel_vec3 sum = vec_all(0);
    for (uint32_t k = 0; k < CONTACT_PARTICLES; k++)
        if (c->weights[k] * c->weights[0] > 0)
            sum = vec_add_scaled(sum, gel_particle_place(particle_of(sides, c, k)), fabsf(c->weights[k]));
    return sum;
}

uint32_t gel_contact_points(const gel_collider *colliders, const gel_meeting *meeting, gel_vec3 *points,
                            uint32_t capacity)
{
    if (!meeting->contact_count || !meeting->touching_count)
        return 0;
    gel_particle *const sides[2] = {colliders[meeting->a].particles, colliders[meeting->b].particles};
    const contact_header *header = meeting->memory;
    const contact *contacts = (const void *)(header + 1);
    const particle_pair *pairs = (const void *)(header + 1);
    uint32_t count = 0;
    for (uint32_t i = 0; i < meeting->contact_count; i++) {
        if (header->has_particle_pairs) {
            /* Pairs store no lambda, so those that still touch stand for those that pushed. */
            const gel_particle *a = &sides[0][pairs[i].first];
            const gel_particle *b = &sides[0][pairs[i].second];
            if (particles_touch(a, b, 1.001f * header->gap) && count++ < capacity)
                points[count - 1] = vec_mix(gel_particle_place(a), gel_particle_place(b), 0.5f);
        } else if (contacts[i].normal_lambda > 0 && count++ < capacity) {
            points[count - 1] = contact_point(sides, &contacts[i]);
        }
    }
    return count;
}

gel_contact_sums gel_sum_contacts(const gel_collider *colliders, const gel_meeting *meeting)
{
    gel_contact_sums sums = {0};
    if (!meeting->contact_count || !meeting->touching_count || meeting->a == meeting->b)
        return sums;
    gel_particle *const sides[2] = {colliders[meeting->a].particles, colliders[meeting->b].particles};
    const contact *contacts = (const void *)((const contact_header *)meeting->memory + 1);
    for (const contact *c = contacts; c < contacts + meeting->contact_count; c++) {
        if (!(c->normal_lambda > 0))
            continue;
        mass_sum masses = {0};
        for (uint32_t k = 0; k < CONTACT_PARTICLES; k++)
            masses = mass_sum_with(masses, c->weights[k], particle_of(sides, c, k)->inverse_mass);
        float inverse_effective_mass = mass_sum_total(masses);
        float load = c->normal_lambda / inverse_effective_mass;
        sums.impulse = vec_add_scaled(vec_add_scaled(sums.impulse, c->normal, load), c->friction_lambda,
                                      -1 / inverse_effective_mass);
        sums.normal_impulse = vec_add_scaled(sums.normal_impulse, c->normal, load);
        sums.moment = vec_add_scaled(sums.moment, contact_point(sides, c), load);
        sums.load += load;
    }
    return sums;
}
