/* The contact solve: Gauss-Seidel sweeps over positions, with Coulomb friction. */
#include "base/schedule.h"
#include "physics/collision/contact.h"

/* A meeting is swept again while a push passes this share of its gap. */
#define SETTLED 0.2f

enum {
    MAX_SWEEPS = 6,
    MAX_LISTED = 2048,
    BEAD_BATCH = 512,
    MAX_WAVE = 32,          /* meetings run side by side */
    THREADED_CONTACTS = 256 /* beside the largest meeting's; fewer are quicker on one thread */
};

typedef struct sweep {
    gel_particle *sides[2];
    contact_header header;
    float friction;
    float step;    /* m of overlap undone in this substep */
    bool first;    /* of this call */
    float largest; /* push */
    uint32_t touching;
} sweep;

typedef struct shortlist {
    uint32_t count;
    uint32_t indices[MAX_LISTED];
} shortlist;

typedef struct solve_job {
    const gel_collider *colliders;
    gel_meeting *meetings;
    float dt;
} solve_job;

static inline gel_particle *particle_of(gel_particle *const sides[2], const contact *touch, uint32_t k)
{
    return &sides[signbit(touch->weights[k]) != 0][touch->particles[k]];
}

/* The part of a slip that friction takes back, given the push along the normal. */
static inline quad grip_of(quad slip, float limit)
{
    float squared = quad_dot(slip, slip);
    return squared > limit * limit ? slip * (limit / sqrtf(squared)) : slip;
}

/* How much of the overlap that a contact was found with must be undone by now. */
static inline float owed(const contact_header *header, float overlap)
{
    float urgency = overlap < header->slack ? overlap / header->slack : 1;
    return clamp(header->recovered * urgency * urgency, overlap - header->patience, overlap);
}

static inline quad along_plane(quad vector, quad normal)
{
    return vector - normal * quad_dot(vector, normal);
}

/* A substep's push and grip are totals, which later sweeps may take back. Otherwise a contact that is only passed
 * through on the way to the answer would leave its mark, and a pile would never rest. Returns how far it is from
 * touching, negative, or else the push. */
static inline __attribute__((always_inline)) float solve_contact(sweep *state, contact *touch, uint32_t count)
{
    gel_particle *particles[4];
    quad start = quad_all(0);
    quad move = quad_all(0);
#pragma GCC unroll 4
    for (uint32_t k = 0; k < count; k++) {
        particles[k] = particle_of(state->sides, touch, k);
        start += quad_position(particles[k]) * touch->weights[k];
        move += quad_move(particles[k]) * touch->weights[k];
    }
    quad normal = quad_drop_w(quad_load((const char *)touch + offsetof(contact, normal)));
    quad anchor = quad_load((const char *)touch + offsetof(contact, anchor));
    quad offset = quad_drop_w(start - anchor) + move;
    float pushed = state->first ? 0 : touch->push;
    float least_rise = touch->clearance >= 0 ? -touch->clearance : owed(&state->header, -touch->clearance);
    float push = pushed + least_rise - quad_dot(offset, normal);
    bool held = touch->push > 0 && touch->sticks;
    if (!(push > 0 || pushed > 0)) {
        touch->push = 0;
        return push;
    }

    float softness = 0;
#pragma GCC unroll 4
    for (uint32_t k = 0; k < count; k++)
        softness += touch->weights[k] * touch->weights[k] * particles[k]->inverse_mass;
    if (!(softness > 0))
        return push;
    /* While it sticks, slip is measured from the anchor, so that what one substep leaves is not lost as creep. */
    if (pushed == 0 && !held) {
        quad slid = along_plane(offset - move, normal);
        touch->anchor = quad_xyz(anchor + slid);
        offset -= slid;
    }
    push = max_f(push, 0);
    quad gripped = pushed > 0 ? quad_from(touch->grip) : quad_all(0);
    quad slip = gripped + along_plane(offset, normal);
    float limit = touch->clearance < -state->header.thickness ? 0 : state->friction * push;
    quad grip = grip_of(slip, limit);
    quad change = quad_drop_w((normal * (push - pushed) - (grip - gripped)) * (1 / softness));
#pragma GCC unroll 4
    for (uint32_t k = 0; k < count; k++)
        quad_nudge(particles[k], change * (touch->weights[k] * particles[k]->inverse_mass));
    touch->grip = quad_xyz(grip);
    touch->sticks = quad_dot(slip, slip) <= limit * limit;
    touch->push = push;
    state->touching += (uint32_t)((push > 0) - (pushed > 0));
    state->largest = max_f(fabsf(push - pushed), state->largest);
    return push;
}

/* Solves the listed contacts, and keeps on the list those that are close. */
static void sweep_list(sweep *shared, contact *contacts, shortlist *list)
{
    sweep state = *shared;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < list->count; i++) {
        // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.ArraySubscript): a place is written before it is counted
        contact *touch = &contacts[list->indices[i]];
        float push = touch->weights[1] == 0 ? solve_contact(&state, touch, 1) : solve_contact(&state, touch, 4);
        list->indices[kept] = list->indices[i];
        kept += push > -state.header.gap;
    }
    list->count = kept;
    *shared = state;
}

/* Takes the contacts a listful at a time, and sweeps the close ones again while pushes are large. Returns false if the
 * lists may have upset each other. */
static bool sweep_contacts(sweep *state, contact *contacts, uint32_t count)
{
    bool first = state->first;
    bool settled = true;
    for (uint32_t next = 0, lists = 0; next < count; lists++) {
        shortlist list;
        for (list.count = 0; next < count && list.count < MAX_LISTED; next++) {
            list.indices[list.count] = next;
            list.count += contacts[next].clearance <= state->header.reach;
        }
        state->first = first;
        for (uint32_t round = 0; round < MAX_SWEEPS; round++) {
            state->largest = 0;
            sweep_list(state, contacts, &list);
            state->first = false;
            if (state->largest <= SETTLED * state->header.gap)
                break;
            settled &= lists == 0;
        }
    }
    return settled;
}

/* The normal is taken at the start of the substep, so beads that would pass through each other go back. */
static void part_beads(sweep *state, gel_particle *a, gel_particle *b)
{
    quad start = quad_drop_w(quad_position(a) - quad_position(b));
    quad move = quad_move(a) - quad_move(b);
    float distance = sqrtf(quad_dot(start, start));
    float softness = a->inverse_mass + b->inverse_mass;
    quad normal = start * (1 / distance);
    float closing = quad_dot(move, normal);
    float push = min_f(state->header.gap - distance, state->step) - closing;
    if (!(push > 0 && softness > 0 && distance > 0))
        return;
    quad change =
        quad_drop_w((normal * push - grip_of(move - normal * closing, state->friction * push)) * (1 / softness));
    quad_nudge(a, change * a->inverse_mass);
    quad_nudge(b, change * -b->inverse_mass);
    state->touching += state->first;
    state->largest = max_f(push, state->largest);
}

static inline bool beads_meet(const gel_particle *a, const gel_particle *b, float width)
{
    quad start = quad_position(a) - quad_position(b);
    quad end = start + (quad_move(a) - quad_move(b));
    bool passed = quad_dot(end, start) < 0, close = quad_dot(end, end) < width * width;
    return passed | close;
}

/* Returns whether the pushes were small. */
static bool sweep_beads(sweep *state, const bead_pair *pairs, uint32_t count)
{
    gel_particle *particles = state->sides[0];
    float width = state->header.gap;
    state->largest = 0;
    for (uint32_t next = 0; next < count;) {
        bead_pair meeting[BEAD_BATCH];
        uint32_t listed = 0;
        for (uint32_t end = count - next < BEAD_BATCH ? count : next + BEAD_BATCH; next < end; next++) {
            meeting[listed] = pairs[next];
            listed += beads_meet(&particles[pairs[next].first], &particles[pairs[next].second], width);
        }
        /* Neighbours in the list share particles, so every eighth is taken, and none waits for the one before. */
        for (uint32_t first = 0; first < 8; first++)
            for (uint32_t i = first; i < listed; i += 8)
                // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.ArraySubscript): as in sweep_list
                part_beads(state, &particles[meeting[i].first], &particles[meeting[i].second]);
    }
    state->first = false;
    return state->largest <= SETTLED * width;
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
    header->recovered += header->speed * job->dt;
    header->reach = max_f(meeting->margin - meeting->spare + header->gap, header->reach);
    sweep state = {.sides = {a->particles, b->particles},
                   .header = *header,
                   .friction = sqrtf(a->friction * b->friction),
                   .step = header->speed * job->dt,
                   .first = !meeting->touching_count,
                   .touching = meeting->touching_count};
    for (uint32_t pass = 0; pass < MAX_SWEEPS; pass++)
        if (header->beads ? sweep_beads(&state, (void *)(header + 1), meeting->contact_count)
                          : sweep_contacts(&state, (void *)(header + 1), meeting->contact_count))
            break;
    meeting->touching_count = state.touching;
}

static bool moves_in(const gel_collider *colliders, const gel_meeting *meeting, uint32_t collider)
{
    return meeting->contact_count && colliders[collider].particles &&
           (meeting->a == collider || meeting->b == collider);
}

/* How many meetings from the first on move no collider in common, and so may run in any order. */
static uint32_t wave_length(const gel_collider *colliders, const gel_meeting *meetings, uint32_t count)
{
    uint32_t length = 1;
    for (; length < count && length < MAX_WAVE; length++)
        for (uint32_t i = 0; i < length && meetings[length].contact_count; i++)
            if (moves_in(colliders, &meetings[i], meetings[length].a) ||
                moves_in(colliders, &meetings[i], meetings[length].b))
                return length;
    return length;
}

void gel_solve_contacts(const gel_context *context, const gel_collider *colliders, gel_meeting *meetings,
                        uint32_t count, float dt)
{
    for (uint32_t done = 0, length = 0; done < count; done += length) {
        solve_job job = {colliders, meetings + done, dt};
        length = wave_length(colliders, job.meetings, count - done);
        uint64_t total = 0, most = 0;
        for (uint32_t i = 0; i < length; i++) {
            total += job.meetings[i].contact_count;
            most = job.meetings[i].contact_count > most ? job.meetings[i].contact_count : most;
        }
        run_tasks(total - most >= THREADED_CONTACTS ? context : NULL, solve_meeting, &job, length);
    }
}

/* Where the first moving side's point is headed. */
static gel_vec3 contact_point(gel_particle *const sides[2], const contact *touch)
{
    gel_vec3 point = vec_all(0);
    for (uint32_t k = 0; k < 4; k++)
        if (touch->weights[k] * touch->weights[0] > 0)
            point = vec_add_scaled(point, gel_particle_place(particle_of(sides, touch, k)), fabsf(touch->weights[k]));
    return point;
}

uint32_t gel_contact_points(const gel_collider *colliders, const gel_meeting *meeting, gel_vec3 *points, uint32_t room)
{
    if (!meeting->contact_count || !meeting->touching_count)
        return 0;
    gel_particle *const sides[2] = {colliders[meeting->a].particles, colliders[meeting->b].particles};
    const contact_header *header = meeting->memory;
    const contact *contacts = (const void *)(header + 1);
    const bead_pair *pairs = (const void *)(header + 1);
    uint32_t count = 0;
    for (uint32_t i = 0; i < meeting->contact_count; i++) {
        if (header->beads) {
            /* Pairs keep no record, so those that are still against each other stand for those that pushed. */
            const gel_particle *a = &sides[0][pairs[i].first];
            const gel_particle *b = &sides[0][pairs[i].second];
            if (beads_meet(a, b, 1.001f * header->gap) && count++ < room)
                points[count - 1] = vec_mix(gel_particle_place(a), gel_particle_place(b), 0.5f);
        } else if (contacts[i].push > 0 && count++ < room) {
            points[count - 1] = contact_point(sides, &contacts[i]);
        }
    }
    return count;
}
