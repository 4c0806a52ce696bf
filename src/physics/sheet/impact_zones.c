/* Undoes crossings by taking back relative motion since the round before, when there were none. Each crossing first
 * loses half of it, a few times over. What still crosses joins an impact zone, after Provot (1997), which only
 * translates and so cannot cross itself. Zones grow until nothing crosses. Both steps keep momentum and take energy. */
#include "base/union_find.h"
#include "physics/sheet/sheets.h"

enum {
    GENTLE_PASSES = 4,
    MAX_PASSES = 48 /* after which everything is one zone */
};

typedef struct zone_motion {
    quad travel, move; /* since the round before, and in the last substep; times the mass while they are summed */
    float mass;
    float least_rise; /* that keeps it above the floor */
    uint32_t holder;  /* one more than a point of it that is pinned or fixed, which it then follows; else 0 */
} zone_motion;

static const sheet_state *sheet_of(const gel_sheets *sheets, uint32_t point)
{
    uint32_t first = 0;
    for (uint32_t count = sheets->sheet_count; count > 1; count -= count / 2)
        first += sheets->sheets[first + count / 2].first <= point ? count / 2 : 0;
    return &sheets->sheets[first];
}

static gel_particle *free_particle(const gel_sheets *sheets, uint32_t point)
{
    const sheet_state *sheet = sheet_of(sheets, point);
    gel_particle *particle = &sheet->collider.particles[point - sheet->first];
    return particle->inverse_mass * sheet->mobility > 0 ? particle : NULL;
}

static void add_motion(const gel_sheets *sheets, zone_motion *zone, uint32_t point)
{
    const gel_particle *particle = free_particle(sheets, point);
    if (!particle) {
        zone->holder = point + 1;
        return;
    }
    float mass = 1 / particle->inverse_mass;
    zone->travel += (sheets->points[point] - sheets->clear[point]) * mass;
    zone->move += sheets->moves[point] * mass;
    zone->least_rise = max_f(min_f(sheets->floor - sheets->clear[point][1], 0), zone->least_rise);
    zone->mass += mass;
}

static void finish_motion(const gel_sheets *sheets, zone_motion *zone)
{
    uint32_t holder = zone->holder - 1;
    zone->travel = zone->holder ? sheets->points[holder] - sheets->clear[holder] : zone->travel / zone->mass;
    zone->move = zone->holder ? sheets->moves[holder] : zone->move / zone->mass;
    zone->travel[1] = max_f(zone->travel[1], zone->least_rise);
}

/* Leaves a particle this fraction of its motion relative to the zone. */
static void follow_zone(gel_sheets *sheets, const zone_motion *zone, uint32_t point, float kept)
{
    gel_particle *particle = free_particle(sheets, point);
    quad rigid = sheets->clear[point] + zone->travel, place = rigid + (sheets->points[point] - rigid) * kept;
    if (!particle || quad_bits(place == sheets->points[point]) == 15)
        return;
    sheets->moves[point] = zone->move + (sheets->moves[point] - zone->move) * kept;
    particle->move = quad_xyz(sheets->moves[point]);
    particle->position = quad_xyz(place - sheets->moves[point]);
    sheets->points[point] = quad_drop_w(quad_place(particle));
    sheets->marks[point] = true;
}

static void ease_crossing(gel_sheets *sheets, const crossing *found)
{
    zone_motion zone = {.least_rise = -FLT_MAX};
    for (uint32_t k = 0; k < 5; k++)
        add_motion(sheets, &zone, found->points[k]);
    finish_motion(sheets, &zone);
    for (uint32_t k = 0; k < 5; k++)
        follow_zone(sheets, &zone, found->points[k], 0.5f);
}

/* `zone_members` links each zone's particles in a ring, and then says which roots have changed. Returns whether two
 * zones were joined. */
static bool join_zones(gel_sheets *sheets, uint32_t a, uint32_t b)
{
    uint32_t *next = sheets->zone_members, *changed = next + sheets->particle_count;
    if (sets_root(sheets->zones, a) == sets_root(sheets->zones, b))
        return false;
    sets_join(sheets->zones, a, b);
    uint32_t after = next[a];
    next[a] = next[b];
    next[b] = after;
    changed[sets_root(sheets->zones, a)] = true;
    return true;
}

static void move_changed_zones(gel_sheets *sheets)
{
    uint32_t *next = sheets->zone_members, *changed = next + sheets->particle_count;
    for (uint32_t root = 0; root < sheets->particle_count; root++) {
        if (changed[root] && sheets->zones[root] == root) {
            zone_motion zone = {.least_rise = -FLT_MAX};
            add_motion(sheets, &zone, root);
            for (uint32_t point = next[root]; point != root; point = next[point])
                add_motion(sheets, &zone, point);
            finish_motion(sheets, &zone);
            follow_zone(sheets, &zone, root, 0);
            for (uint32_t point = next[root]; point != root; point = next[point])
                follow_zone(sheets, &zone, point, 0);
        }
        changed[root] = false;
    }
}

static void start_zones(gel_sheets *sheets)
{
    for (uint32_t i = 0; i < sheets->particle_count; i++) {
        sheets->zones[i] = sheets->zone_members[i] = i;
        sheets->zone_members[sheets->particle_count + i] = false;
    }
}

/* Returns whether there was anything to do. */
static bool correct(gel_sheets *sheets, bool gently)
{
    bool any = false;
    memset(sheets->marks, 0, sheets->particle_count);
    for (size_t chunk = 0; chunk < sheets->chunk_count; chunk++) {
        const crossing *found = chunk_crossings(sheets, chunk);
        for (const crossing *end = found + sheets->chunks[chunk].crossing_count; found < end; found++) {
            if (gently)
                ease_crossing(sheets, found);
            for (uint32_t k = 1; k < 5; k++)
                any |= gently || join_zones(sheets, found->points[0], found->points[k]);
        }
        sheets->chunks[chunk].crossing_count = 0;
    }
    if (!gently)
        move_changed_zones(sheets);
    return any;
}

static void test_again(gel_sheets *sheets, uint32_t own, uint32_t other)
{
    if (geli_lie_smoothly(sheets, own, other))
        return;
    geli_find_crossings(sheets, own / CHUNK, own, other);
    if (!sheets->fits[other].retested)
        geli_find_crossings(sheets, own / CHUNK, other, own);
}

/* Refits the patches that have moved, and marks them, with any whose crossings were dropped, to be tested again. */
static void refit_moved(gel_sheets *sheets)
{
    for (uint32_t i = 0; i < sheets->patch_count; i++) {
        const patch_bounds *bounds = &sheets->bounds[i];
        const uint8_t *moved = sheets->marks + sheets->sheets[bounds->sheet].first;
        uint8_t any = 0;
        for (uint32_t k = 0; k < PATCH_SIZE; k++)
            any |= moved[bounds->patch->particles[k]];
        patch_fit *fit = &sheets->fits[i];
        fit->retested = any || fit->suspect;
        fit->suspect = false;
        if (any)
            geli_fit_patch(sheets, i);
    }
}

bool geli_undo_crossings(gel_sheets *sheets)
{
    bool crossed = false;
    for (uint32_t pass = 0; geli_keep_new_crossings(sheets); pass++) {
        crossed = true;
        if (pass == GENTLE_PASSES)
            start_zones(sheets);
        for (uint32_t i = 1; pass == MAX_PASSES && i < sheets->particle_count; i++)
            join_zones(sheets, 0, i);
        bool any = correct(sheets, pass < GENTLE_PASSES);
        refit_moved(sheets);
        if (!any || pass == MAX_PASSES)
            break;
        geli_fit_patch_tree(sheets, 0);
        for (uint32_t i = 0; i < sheets->patch_count; i++)
            if (sheets->fits[i].retested)
                geli_visit_partners(sheets, i, sheets->bounds[i].box, test_again);
    }
    return crossed;
}
