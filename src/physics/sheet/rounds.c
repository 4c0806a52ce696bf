/* Runs a round of a gel_sheets. */
#include "base/schedule.h"
#include "physics/sheet/sheets.h"

/* In mean edges: the most that one part of the sheets may move against another between two rounds. */
#define MAX_TRAVEL 8.0f

/* In gaps: how far a particle may be from its pose, and may be set to go in the frame, for the pose to stand for it. */
#define MAX_POSE_DRIFT 1.1f
#define MAX_POSE_TRAVEL 8.0f

typedef struct round_job {
    gel_sheets *sheets;
    bool find_crossings;
} round_job;

/* Returns the bounds of the moves. */
static quad_box take_places(gel_sheets *sheets)
{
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
    for (uint32_t i = 0; i < sheets->patch_count; i++) {
        const patch *own = sheets->bounds[i].patch;
        quad at = sheets->points[sheets->sheets[sheets->bounds[i].sheet].first +
                                 own->particles[own->facets[own->facet_count / 4].corners[0]]];
        at = quad_max(quad_min(at, quad_all(FLT_MAX)), quad_all(-FLT_MAX));
        sheets->order[i] = (sorted_facet){{at[0], at[1], at[2]}, {{i, 0, 0}}};
    }
    geli_sort_by_place(sheets->order, sheets->patch_count);
}

static void fit_task(void *data, uint32_t chunk)
{
    gel_sheets *sheets = ((const round_job *)data)->sheets;
    for (uint32_t i = chunk * CHUNK; i < chunk_end(sheets->patch_count, CHUNK, chunk); i++) {
        geli_fit_patch(sheets, i);
        sheets->fits[i].old_crossings = 0;
        sheets->fits[i].suspect = false;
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

/* Fits the patches to the points, and pairs them up. `moves` bounds those of the particles. Returns how many substeps
 * contacts can be found for. */
static uint32_t pair_patches(const gel_context *context, round_job *job, quad_box moves)
{
    gel_sheets *sheets = job->sheets;
    float horizon = MAX_TRAVEL * sheets->min_spacing / max_f(quad_length(moves.high - moves.low), FLT_MIN);
    sheets->horizon = (uint32_t)min_f(max_f(horizon, 1), (float)sheets->substeps_left);
    sheets->common_move = quad_max(quad_min(quad_all(0), moves.high), moves.low);
    sheets->age = 0;
    sheets->kernels = geli_kernels_for(context);
    run_tasks(context, fit_task, job, sheets->chunk_count);
    geli_fit_patch_tree(sheets, (float)sheets->horizon);
    run_tasks(context, partner_task, job, sheets->chunk_count);
    for (const sheet_chunk *chunk = sheets->chunks; chunk < sheets->chunks + sheets->chunk_count; chunk++)
        horizon = min_f(chunk->horizon, horizon);
    return (uint32_t)min_f(max_f(horizon, 1), (float)sheets->horizon);
}

/* What is left of the frame is shared evenly among the rounds that it needs. */
static void find_contacts(const gel_context *context, round_job *job, uint32_t max_horizon)
{
    gel_sheets *sheets = job->sheets;
    sheets->horizon = chunk_count(sheets->substeps_left, chunk_count(sheets->substeps_left, max_horizon));
    geli_sharpen_creases(sheets);
    run_tasks(context, contact_task, job, sheets->chunk_count);
}

static bool are_near_poses(const gel_sheets *sheets, quad_box moves)
{
    quad off = quad_max(moves.high, -moves.low) * ((float)sheets->substeps_left * (MAX_POSE_DRIFT / MAX_POSE_TRAVEL));
    for (const sheet_state *sheet = sheets->sheets; sheet < sheets->sheets + sheets->sheet_count; sheet++) {
        for (uint32_t i = 0; !sheet->collider.fixed && i < sheet->collider.sheet->particle_count; i++) {
            quad apart = sheets->points[sheet->first + i] - quad_from(sheet->collider.pose[i]);
            off = quad_max(quad_max(apart, -apart), off);
        }
    }
    return quad_bits(off < MAX_POSE_DRIFT * sheets->min_gap) == 15;
}

/* Puts the poses in place of the points, at rest, or else writes the points to the poses. */
static void exchange_poses(gel_sheets *sheets, bool kept)
{
    sheets->poses_state = kept ? GEL_POSES_KEPT : GEL_POSES_WRITTEN;
    for (const sheet_state *sheet = sheets->sheets; sheet < sheets->sheets + sheets->sheet_count; sheet++) {
        gel_vec3 *pose = sheet->collider.fixed ? NULL : sheet->collider.pose;
        for (uint32_t i = 0; pose && i < sheet->collider.sheet->particle_count; i++) {
            if (kept)
                sheets->points[sheet->first + i] = quad_from(pose[i]);
            else
                pose[i] = quad_xyz(sheets->points[sheet->first + i]);
        }
    }
    if (kept)
        memset(sheets->moves, 0, sheets->particle_count * sizeof *sheets->moves);
}

static void mark_clear(gel_sheets *sheets)
{
    memcpy(sheets->clear, sheets->points, sheets->particle_count * sizeof *sheets->clear);
}

void geli_run_first_round(const gel_context *context, gel_sheets *sheets, bool has_poses, bool has_their_contacts)
{
    round_job job = {sheets, sheets->tangled};
    quad_box moves = take_places(sheets);
    mark_clear(sheets);
    bool kept = has_poses && are_near_poses(sheets, moves);
    exchange_poses(sheets, kept);
    if (kept && has_their_contacts) {
        sheets->horizon = sheets->substeps_left;
        geli_restart_contacts(sheets);
        return;
    }
    order_patches(sheets);
    quad *clear = sheets->clear;
    sheets->clear = sheets->points; /* so that every crossing counts as old */
    find_contacts(context, &job, pair_patches(context, &job, kept ? (quad_box){{0}, {0}} : moves));
    sheets->clear = clear;
}

void geli_run_later_round(const gel_context *context, gel_sheets *sheets)
{
    round_job job = {sheets, true};
    uint32_t max_horizon = pair_patches(context, &job, take_places(sheets));
    if (geli_undo_crossings(sheets) || sheets->substeps_left > 0)
        sheets->poses_state = GEL_POSES_STALE;
    if (sheets->substeps_left == 0)
        return;
    mark_clear(sheets);
    find_contacts(context, &job, max_horizon);
}
