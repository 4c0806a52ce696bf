/* The state of a gel_sheets, and the steps of a round. A round takes the particles' places, pairs up the patches that
 * are near, undoes any crossing since the round before, and finds contacts for the next few substeps. */
#ifndef GELATIN_PHYSICS_SHEET_SHEETS_H
#define GELATIN_PHYSICS_SHEET_SHEETS_H

#include "physics/sheet/patches.h"
#include "physics/simd/kernels.h"

/* Patches are worked on in chunks. Each has room for this many things a patch, on average, and drops the rest. */
enum {
    CHUNK = 32,
    PARTNERS_PER_PATCH = 96,
    CONTACTS_PER_PATCH = 96,
    CROSSINGS_PER_PATCH = 16
};

/* In gaps: how far past the gap contacts are sought, for motion that was not foreseen. */
#define SLACK 0.5f

/* The safety factor on a speed. */
#define HEADROOM 1.2f

/* In gaps. What is this near at rest is taken to be joined, and never collides. */
#define JOINED 0.05f

typedef struct quad_box {
    quad low, high; /* w is 0 */
} quad_box;

/* A collider, and its part of the arrays over all particles. */
typedef struct sheet_state {
    gel_sheet_collider collider;
    const gel_vec3 *rest;
    uint32_t first;
    float mobility; /* 0 if it is fixed, else 1 */
} sheet_state;

/* What the search for partners reads of a patch. */
typedef struct patch_bounds {
    quad_box box, moves;
    quad axes[3];          /* of an oriented box, the first along its mean normal; of unit length or zero */
    float low[3], high[3]; /* its vertices' heights along those */
    float tilt;            /* the sine of the widest angle from the first to a facet's normal */
    uint32_t sheet, index; /* the second is within the sheet */
    const patch *patch;
} patch_bounds;

/* The rest of a patch as it now lies. */
typedef struct patch_fit {
    quad points[PATCH_SIZE];
    quad3 columns[PATCH_QUADS]; /* the same points */
    facet_frames frames;
    uint32_t first_partner, partner_count; /* in its chunk */
    uint32_t sharp_edges, creases;         /* as bits; only set if it has partners */
    uint32_t old_crossings;                /* of its edges, from before this round */
    bool suspect;                          /* some of its crossings found no room */
    bool retested;                         /* in this pass of undoing them */
} patch_fit;

/* Keeps the weighted sum of four particles `gap` along the normal. The first sheet has a vertex, or the two ends of an
 * edge, and the second has the rest. */
typedef struct sheet_contact {
    uint32_t particles[4];
    float weights[4];
    float shares[4]; /* of a correction, by weight and inverse mass */
    gel_vec3 normal;
    float gap;                /* m */
    gel_vec4 anchor;          /* the sum, where static friction holds it */
    float full_gap, friction; /* of the two sheets */
    uint16_t first_sheet, second_sheet;
    bool of_edges, pushed;
    uint8_t idle; /* sweeps that may pass it over */
} sheet_contact;

/* An edge's two ends and then a facet's corners, counted over all sheets. */
typedef struct crossing {
    uint32_t points[5], patches[2];
    bool slid;
} crossing;

typedef struct sheet_chunk {
    uint32_t partner_count, contact_count, crossing_count;
    float horizon; /* substeps that its patches' contacts can be found for */
} sheet_chunk;

struct gel_sheets {
    uint32_t sheet_count, particle_count, patch_count, chunk_count;
    float dt, floor;
    float min_gap, min_spacing;
    uint32_t substeps_left, age, horizon; /* the last two count from the round */
    bool tangled;                         /* when the frame began */
    gel_pose_state poses_state;
    bool swept;       /* in this substep */
    quad common_move; /* that the tree's boxes are swept relative to */

    const geli_kernels *kernels;
    sheet_state *sheets;
    quad *points, *moves; /* of each particle, at the round */
    quad *clear;          /* its points at the round before */
    uint32_t *zones, *zone_members;
    uint8_t *marks; /* scratch */

    patch_bounds *bounds;
    patch_fit *fits;
    sorted_facet *order; /* the tree's patches, each as a first corner */
    bvh_node *nodes;
    uint32_t level_count, level_start[MAX_LEVELS + 1];

    sheet_chunk *chunks;
    uint32_t *partners;
    sheet_contact *contacts;
    crossing *crossings;
};

/* It has more old crossings than edges. */
static inline bool is_tangled(const patch_fit *fit)
{
    return fit->old_crossings > MAX_PATCH_EDGES;
}

/* How much of its chunk's room a patch and those before it may fill. Half is kept back, so the last get some too. */
static inline size_t room_so_far(uint32_t index, size_t per_patch)
{
    return (index % CHUNK + 1 + CHUNK) * per_patch / 2;
}

static inline sheet_contact *chunk_contacts(const gel_sheets *sheets, size_t chunk)
{
    return sheets->contacts + chunk * CHUNK * CONTACTS_PER_PATCH;
}

static inline uint32_t *chunk_partners(const gel_sheets *sheets, size_t chunk)
{
    return sheets->partners + chunk * CHUNK * PARTNERS_PER_PATCH;
}

static inline crossing *chunk_crossings(const gel_sheets *sheets, size_t chunk)
{
    return sheets->crossings + chunk * CHUNK * CROSSINGS_PER_PATCH;
}

static inline bool quad_boxes_overlap(quad_box a, quad_box b)
{
    return quad_bits((a.low <= b.high) & (b.low <= a.high)) == 15;
}

static inline quad_box quad_box_widen(quad_box box, float margin)
{
    quad by = {margin, margin, margin, 0};
    return (quad_box){box.low - by, box.high + by};
}

static inline float quad_length(quad a)
{
    return sqrtf(quad_dot(a, a));
}

/* The most that a point of one patch moves relative to one of another in a substep. */
static inline float relative_speed(const patch_bounds *a, const patch_bounds *b)
{
    return quad_length(quad_max(a->moves.high - b->moves.low, b->moves.high - a->moves.low));
}

static inline float gap_between(const gel_sheets *sheets, const patch_bounds *a, const patch_bounds *b)
{
    return min_f(sheets->sheets[a->sheet].collider.gap, sheets->sheets[b->sheet].collider.gap);
}

/* The facets of a patch whose prisms may hold some of the line between two points, as bits. */
static inline uint32_t facets_between(const patch *of, outcode a, outcode b)
{
    uint64_t beyond = a.beyond & b.beyond;
    beyond |= beyond >> 2 * FRAME_COUNT;
    return (uint32_t) ~(beyond | beyond >> FRAME_COUNT | (a.last & b.last)) & ((1u << of->facet_count) - 1);
}

static inline quad3 frame_normals(const facet_frames *frames, size_t q)
{
    return (quad3){quad_load(frames->height[0] + 4 * q), quad_load(frames->height[1] + 4 * q),
                   quad_load(frames->height[2] + 4 * q)};
}

/* Which of a patch's vertices lie over a side of another's oriented box, widened by a margin, and which under it. */
typedef struct vertex_sides {
    uint32_t over, under;
} vertex_sides;

static inline vertex_sides classify_vertices(const patch_fit *fit, size_t quads, const patch_bounds *other,
                                             uint32_t axis, float margin)
{
    quad3 along = quad3_all(quad_xyz(other->axes[axis]));
    vertex_sides sides = {0, 0};
#pragma GCC unroll 4
    for (size_t q = 0; q < quads; q++) {
        quad heights = quad3_dot(fit->columns[q], along);
        sides.over |= quad_bits(heights > other->high[axis] + margin) << 4 * q;
        sides.under |= quad_bits(heights < other->low[axis] - margin) << 4 * q;
    }
    return sides;
}

/* Brings a patch up to date with `points` and `moves`. */
void geli_fit_patch(gel_sheets *sheets, uint32_t index);

/* Fits the tree to the patches, each swept over this many substeps. */
void geli_fit_patch_tree(gel_sheets *sheets, float substeps);

/* Calls `visit` for each patch that one may collide with, itself included, whose swept box overlaps `box`. */
typedef void partner_fn(gel_sheets *sheets, uint32_t own, uint32_t other);
void geli_visit_partners(gel_sheets *sheets, uint32_t own, quad_box box, partner_fn *visit);

/* Lists a chunk's partners for `horizon` substeps, and marks its sharp edges. */
void geli_list_partners(gel_sheets *sheets, uint32_t chunk, bool find_crossings);

/* Whether two patches are one smooth piece of a sheet, which cannot touch itself. */
bool geli_lie_smoothly(const gel_sheets *sheets, uint32_t a, uint32_t b);

/* Adds to a chunk's list where the edges of one patch have newly crossed the facets of another. */
void geli_find_crossings(gel_sheets *sheets, uint32_t chunk, uint32_t of_edges, uint32_t of_facets);

/* Drops those that are old ones moved along, and has the patches of the rest seek contacts for all their edges. Returns
 * whether any is left. */
bool geli_keep_new_crossings(gel_sheets *sheets);

/* Corrects the particles until the chunks' crossings, and any that this causes, are gone. Returns whether there were
 * any. */
bool geli_undo_crossings(gel_sheets *sheets);

/* Marks a patch's sharp edges and creases; and then, over all patches, the edges that leave a crease as sharp too. */
void geli_mark_sharp_edges(gel_sheets *sheets, uint32_t index);
void geli_sharpen_creases(gel_sheets *sheets);

void geli_find_sheet_contacts(gel_sheets *sheets, uint32_t chunk);

/* The round before the first substep. With `has_their_contacts`, those of the poses are in memory already. */
void geli_run_first_round(const gel_context *context, gel_sheets *sheets, bool has_poses, bool has_their_contacts);
void geli_run_later_round(const gel_context *context, gel_sheets *sheets);

/* Makes the contacts as they were when they were found. */
void geli_restart_contacts(gel_sheets *sheets);

#endif
