/* A frame of sheets: its memory, and when to run a round. */
#include "physics/sheet/sheets.h"

#include "base/schedule.h"

/* In gaps: how far particles may stray from the paths that a round foresaw. */
#define MAX_STRAY 1.7f

static void count_items(const gel_sheets_def *def, gel_sheets *sheets)
{
    *sheets = (gel_sheets){.sheet_count = def->count, .min_gap = FLT_MAX, .min_spacing = FLT_MAX};
    for (const gel_sheet_collider *each = def->colliders; each < def->colliders + def->count; each++) {
        sheets->particle_count += each->sheet->particle_count;
        sheets->patch_count += each->sheet->patch_count;
        sheets->min_gap = min_f(each->gap, sheets->min_gap);
        sheets->min_spacing = min_f(each->sheet->spacing, sheets->min_spacing);
    }
    sheets->chunk_count = chunk_count(sheets->patch_count, CHUNK);
    for (uint32_t nodes = sheets->patch_count; nodes > (sheets->level_count > 0); sheets->level_count++) {
        nodes = chunk_count(nodes, 4);
        sheets->level_start[sheets->level_count + 1] = sheets->level_start[sheets->level_count] + nodes;
    }
}

static size_t lay_out(const gel_sheets_def *def, char *base, gel_sheets *sheets)
{
    count_items(def, sheets);
    size_t end = 0;
    uint64_t places = (uint64_t)sheets->chunk_count * CHUNK;
    carve(base, &end, 1, sizeof *sheets);
    sheets->sheets = carve(base, &end, def->count, sizeof *sheets->sheets);
    sheets->points = carve(base, &end, sheets->particle_count, sizeof(quad));
    sheets->moves = carve(base, &end, sheets->particle_count, sizeof(quad));
    sheets->clear = carve(base, &end, sheets->particle_count, sizeof(quad));
    sheets->zones = carve(base, &end, sheets->particle_count, sizeof(uint32_t));
    sheets->zone_members = carve(base, &end, sheets->particle_count, 2 * sizeof(uint32_t));
    sheets->marks = carve(base, &end, sheets->particle_count, 1);
    sheets->bounds = carve(base, &end, sheets->patch_count, sizeof *sheets->bounds);
    sheets->fits = carve(base, &end, sheets->patch_count, sizeof *sheets->fits);
    sheets->order = carve(base, &end, sheets->patch_count, sizeof *sheets->order);
    sheets->nodes = carve(base, &end, sheets->level_start[sheets->level_count], sizeof *sheets->nodes);
    sheets->chunks = carve(base, &end, sheets->chunk_count, sizeof *sheets->chunks);
    sheets->partners = carve(base, &end, places * PARTNERS_PER_PATCH, sizeof *sheets->partners);
    sheets->crossings = carve(base, &end, places * CROSSINGS_PER_PATCH, sizeof *sheets->crossings);
    sheets->contacts = carve(base, &end, places * CONTACTS_PER_PATCH, sizeof *sheets->contacts);
    return end;
}

size_t gel_sheets_size(const gel_sheets_def *def)
{
    gel_sheets sheets;
    return lay_out(def, NULL, &sheets);
}

static bool are_same(const gel_sheet_collider *a, const gel_sheet_collider *b)
{
    return a->sheet == b->sheet && a->particles == b->particles && a->pose == b->pose && a->gap == b->gap &&
           a->meets_itself == b->meets_itself && a->meets_others == b->meets_others && !a->fixed && !b->fixed;
}

/* Whether the last frame in this memory left the contacts of the same poses. */
static bool holds_posed_contacts(const gel_sheets_def *def, const gel_sheets *last)
{
    if (!def->resumes || last->poses_state != GEL_POSES_KEPT || last->sheet_count != def->count ||
        last->tangled != def->tangled)
        return false;
    for (uint32_t i = 0; i < def->count; i++)
        if (!are_same(&last->sheets[i].collider, &def->colliders[i]))
            return false;
    return true;
}

gel_sheets *gel_sheets_begin(const gel_context *context, const gel_sheets_def *def, void *memory)
{
    gel_sheets *sheets = memory;
    bool resumed = holds_posed_contacts(def, sheets);
    lay_out(def, memory, sheets);
    sheets->poses_state = GEL_POSES_STALE;
    sheets->tangled = def->tangled;
    sheets->dt = def->dt;
    sheets->floor = def->floor;
    sheets->substeps_left = sheets->patch_count ? def->substeps : 0;
    patch_bounds *next = sheets->bounds;
    for (uint32_t i = 0, first = 0; i < def->count; first += def->colliders[i++].sheet->particle_count) {
        const gel_sheet_collider *own = &def->colliders[i];
        sheets->sheets[i] = (sheet_state){*own, sheet_rest(own->sheet), first, own->fixed ? 0 : 1};
        for (uint32_t k = 0; k < own->sheet->patch_count; k++)
            *next++ = (patch_bounds){.sheet = i, .index = k, .patch = &own->sheet->patches[k]};
    }
    if (sheets->substeps_left > 0)
        geli_run_first_round(context, sheets, def->has_poses, resumed);
    return sheets;
}

static float measure_stray(const gel_sheets *sheets)
{
    quad_box stray = {quad_all(FLT_MAX), quad_all(-FLT_MAX)};
    float age = (float)sheets->age;
    for (const sheet_state *sheet = sheets->sheets; sheet < sheets->sheets + sheets->sheet_count; sheet++) {
        const gel_particle *particles = sheet->collider.particles;
        const quad *points = sheets->points + sheet->first, *moves = sheets->moves + sheet->first;
        for (uint32_t i = 0, count = sheet->collider.sheet->particle_count; i < count; i++) {
            quad off = quad_place(&particles[i]) - points[i] - moves[i] * age;
            stray = (quad_box){quad_min(off, stray.low), quad_max(off, stray.high)};
        }
    }
    return box_longest((gel_box){quad_xyz(stray.low), quad_xyz(stray.high)});
}

void gel_sheets_review(const gel_context *context, gel_sheets *sheets)
{
    sheets->swept = false;
    if (sheets->substeps_left == 0)
        return;
    sheets->substeps_left--;
    if (++sheets->age >= sheets->horizon || measure_stray(sheets) > MAX_STRAY * sheets->min_gap)
        geli_run_later_round(context, sheets);
}

gel_pose_state gel_sheets_poses(const gel_sheets *sheets)
{
    return sheets->poses_state;
}

bool gel_sheets_are_tangled(const gel_sheets *sheets)
{
    for (uint32_t i = 0; i < sheets->patch_count; i++)
        if (is_tangled(&sheets->fits[i]))
            return true;
    return false;
}
