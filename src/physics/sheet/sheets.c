/* A frame of sheets: its memory, and when to run a round. */
#include "physics/sheet/sheets.h"

#include "base/schedule.h"

/* In mean edges: the most that one part of the sheets may move against another between two rounds. */
#define MAX_TRAVEL 4.0f

/* In gaps: how far particles may stray from the paths that a round foresaw. */
#define MAX_STRAY (0.6f + SLACK)

typedef struct round_job {
    gel_sheets *sheets;
    bool find_crossings;
} round_job;

static void count_items(const gel_sheets_def *def, gel_sheets *sheets)
{
    *sheets = (gel_sheets){.sheet_count = def->count, .min_gap = FLT_MAX, .min_spacing = FLT_MAX, .min_size = FLT_MAX};
    for (const gel_sheet_collider *each = def->colliders; each < def->colliders + def->count; each++) {
        sheets->particle_count += each->sheet->particle_count;
        sheets->patch_count += each->sheet->patch_count;
        sheets->min_gap = min_f(each->gap, sheets->min_gap);
        sheets->min_spacing = min_f(each->sheet->spacing, sheets->min_spacing);
        sheets->min_size = min_f(each->sheet->size, sheets->min_size);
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
    size_t end = 0, places = (size_t)sheets->chunk_count * CHUNK;
    carve(base, &end, 1, sizeof *sheets);
    sheets->sheets = carve(base, &end, def->count, sizeof *sheets->sheets);
    sheets->points = carve(base, &end, sheets->particle_count, sizeof(quad));
    sheets->moves = carve(base, &end, sheets->particle_count, sizeof(quad));
    sheets->clear = carve(base, &end, sheets->particle_count, sizeof(quad));
    sheets->zones = carve(base, &end, sheets->particle_count, sizeof(uint32_t));
    sheets->zone_members = carve(base, &end, sheets->particle_count, 2 * sizeof(uint32_t));
    sheets->moved = carve(base, &end, sheets->particle_count, 1);
    sheets->bounds = carve(base, &end, sheets->patch_count, sizeof *sheets->bounds);
    sheets->poses = carve(base, &end, sheets->patch_count, sizeof *sheets->poses);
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

/* Returns the bounds of the moves. */
static quad_box take_places(gel_sheets *sheets)
{
    quad *before = sheets->points;
    sheets->points = sheets->clear;
    sheets->clear = before;
    quad_box moves = {quad_all(FLT_MAX), quad_all(-FLT_MAX)};
    for (const sheet_state *sheet = sheets->sheets; sheet < sheets->sheets + sheets->sheet_count; sheet++) {
        const gel_particle *particles = sheet->collider.particles;
        quad *points = sheets->points + sheet->first, *own_moves = sheets->moves + sheet->first;
        for (uint32_t i = 0, count = sheet->collider.sheet->particle_count; i < count; i++) {
            points[i] = quad_drop_w(quad_place(&particles[i]));
            own_moves[i] = quad_move(&particles[i]);
            moves = (quad_box){quad_min(own_moves[i], moves.low), quad_max(own_moves[i], moves.high)};
        }
    }
    return moves;
}

/* Patches that now lie together are put together, so the tree suits layers and heaps as well as flat cloth. */
static void order_patches(gel_sheets *sheets)
{
    sorted_facet *next = sheets->order;
    for (uint32_t s = 0; s < sheets->sheet_count; s++) {
        const gel_sheet *sheet = sheets->sheets[s].collider.sheet;
        for (uint32_t i = 0; i < sheet->patch_count; i++) {
            const patch *own = &sheet->patches[i];
            quad at = sheets->points[sheets->sheets[s].first + own->particles[own->facets[own->facet_count / 4].corners[0]]];
            at = quad_max(quad_min(at, quad_all(FLT_MAX)), quad_all(-FLT_MAX));
            *next++ = (sorted_facet){{at[0], at[1], at[2]}, {{s, i, 0}}};
        }
    }
    geli_sort_by_place(sheets->order, sheets->patch_count);
    for (uint32_t i = 0; i < sheets->patch_count; i++) {
        patch_bounds *bounds = &sheets->bounds[i];
        bounds->sheet = sheets->order[i].facet.corners[0];
        bounds->index = sheets->order[i].facet.corners[1];
        bounds->patch = &sheets->sheets[bounds->sheet].collider.sheet->patches[bounds->index];
    }
}

static void fit_task(void *data, uint32_t chunk)
{
    gel_sheets *sheets = ((const round_job *)data)->sheets;
    for (uint32_t i = chunk * CHUNK; i < chunk_end(sheets->patch_count, CHUNK, chunk); i++) {
        geli_fit_patch(sheets, i);
        sheets->poses[i].crossed = sheets->poses[i].suspect = false;
    }
}

static void partner_task(void *data, uint32_t chunk)
{
    const round_job *job = data;
    geli_list_partners(job->sheets, chunk, job->find_crossings);
}

static void contact_task(void *data, uint32_t chunk)
{
    geli_find_sheet_contacts(((const round_job *)data)->sheets, chunk);
}

static void run_round(const gel_context *context, gel_sheets *sheets, bool first)
{
    round_job job = {sheets, !first};
    sheets->kernels = geli_kernels_for(context);
    quad_box moves = take_places(sheets);
    if (first)
        order_patches(sheets);
    float horizon = MAX_TRAVEL * sheets->min_spacing / max_f(quad_length(moves.high - moves.low), FLT_MIN);
    sheets->horizon = (uint32_t)min_f(max_f(horizon, 1), (float)sheets->substeps_left);
    sheets->common_move = quad_max(quad_min(quad_all(0), moves.high), moves.low);
    sheets->age = 0;
    run_tasks(context, fit_task, &job, sheets->chunk_count);
    geli_fit_patch_tree(sheets, (float)sheets->horizon);
    run_tasks(context, partner_task, &job, sheets->chunk_count);
    for (const sheet_chunk *chunk = sheets->chunks; chunk < sheets->chunks + sheets->chunk_count; chunk++)
        horizon = min_f(chunk->horizon, horizon);
    geli_undo_crossings(sheets);
    if (sheets->substeps_left == 0)
        return;
    /* What is left of the frame is shared evenly among the rounds that it needs. */
    uint32_t rounds = chunk_count(sheets->substeps_left, (uint32_t)min_f(max_f(horizon, 1), (float)sheets->horizon));
    sheets->horizon = chunk_count(sheets->substeps_left, rounds);
    run_tasks(context, contact_task, &job, sheets->chunk_count);
}

gel_sheets *gel_sheets_begin(const gel_context *context, const gel_sheets_def *def, void *memory)
{
    gel_sheets *sheets = memory;
    lay_out(def, memory, sheets);
    sheets->dt = def->dt;
    sheets->floor = def->floor;
    sheets->substeps_left = sheets->patch_count ? def->substeps : 0;
    for (uint32_t i = 0, first = 0; i < def->count; first += def->colliders[i++].sheet->particle_count) {
        const gel_sheet_collider *own = &def->colliders[i];
        sheets->sheets[i] = (sheet_state){*own, sheet_rest(own->sheet), first, own->fixed ? 0 : 1, sqrtf(own->friction)};
    }
    memset(sheets->chunks, 0, sheets->chunk_count * sizeof *sheets->chunks);
    if (sheets->substeps_left > 0)
        run_round(context, sheets, true);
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

extern long dbg[16] __attribute__((weak));
void gel_sheets_review(const gel_context *context, gel_sheets *sheets)
{
    sheets->swept = false;
    if (sheets->substeps_left == 0)
        return;
    sheets->substeps_left--;
    if (dbg) dbg[0]++;
    if (++sheets->age >= sheets->horizon || measure_stray(sheets) > MAX_STRAY * sheets->min_gap) {
        if (dbg) dbg[1+(sheets->age < sheets->horizon)]++;
        run_round(context, sheets, false);
    }
}
