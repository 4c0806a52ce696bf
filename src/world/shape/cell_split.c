/* Cuts the material into pieces, one or more a cell, and gives two pieces the same nodes only where they really join.
 */
#include "base/union_find.h"
#include "world/shape/builder.h"

/* A lump with less than this share of a neighbour's material is a detail of it, such as an eye or a button. */
#define DETAIL_SHARE 0.1

/* The voxels on a cell's low face along each axis, and the bit distance between layers. */
static const uint64_t low_face[3] = {0x1111111111111111u, 0x000F000F000F000Fu, 0x000000000000FFFFu};
static const uint32_t layer[3] = {1, 4, 16};

static uint64_t flood(uint64_t material)
{
    uint64_t reached = material & (~material + 1), before = 0;
    while (reached != before) {
        before = reached;
        for (uint32_t axis = 0; axis < 3; axis++)
            reached |= (((reached << layer[axis]) & ~low_face[axis]) | ((reached & ~low_face[axis]) >> layer[axis])) &
                       material;
    }
    return reached;
}

static bool cut_cells(geli_arena *scratch, const geli_voxels *voxels, geli_pieces *pieces)
{
    uint32_t cell_count = voxels->cells[0] * voxels->cells[1] * voxels->cells[2];
    pieces->first = geli_arena_alloc(scratch, cell_count + 1, sizeof *pieces->first);
    if (!pieces->first)
        return false;
    geli_list found = {0};
    for (uint32_t cell = 0; cell < cell_count; cell++) {
        pieces->first[cell] = found.count;
        geli_piece piece = {.at = {cell % voxels->cells[0], cell / voxels->cells[0] % voxels->cells[1],
                                   cell / voxels->cells[0] / voxels->cells[1]}};
        for (uint64_t left = voxels->material[cell]; left; left &= ~piece.voxels) {
            piece.voxels = flood(left);
            piece.fill = (float)__builtin_popcountll(piece.voxels & voxels->inside[cell]) / 64;
            geli_append(scratch, &found, &piece, sizeof piece);
        }
    }
    pieces->first[cell_count] = pieces->count = found.count;
    pieces->items = found.items;
    return !scratch->failed;
}

typedef struct joining {
    const geli_voxels *voxels;
    const geli_pieces *pieces;
    uint32_t *corners;    /* sets of 8 * piece + corner */
    uint32_t *lumps;      /* sets of pieces */
    uint32_t *lump_sizes; /* voxels, at each lump's root */
} joining;

/* `axis` 3 stands for two pieces of one cell. */
static void share_nodes(const joining *work, uint32_t piece, uint32_t next, uint32_t axis)
{
    uint32_t bit = 1u << axis & 7;
    for (uint32_t corner = 0; corner < 8; corner++)
        if (!(corner & bit))
            sets_join(work->corners, 8 * piece + (corner | bit), 8 * next + corner);
}

static void join_if_touching(const joining *work, uint32_t piece, uint32_t next, uint32_t axis)
{
    const geli_piece *items = work->pieces->items;
    if (axis < 3 && (items[piece].voxels >> 3 * layer[axis] & items[next].voxels & low_face[axis])) {
        share_nodes(work, piece, next, axis);
        sets_join(work->lumps, piece, next);
    }
}

static void join_if_detail(const joining *work, uint32_t piece, uint32_t next, uint32_t axis)
{
    double a = work->lump_sizes[sets_root(work->lumps, piece)], b = work->lump_sizes[sets_root(work->lumps, next)];
    if (a < DETAIL_SHARE * b || b < DETAIL_SHARE * a)
        share_nodes(work, piece, next, axis);
}

static void for_neighbours(const joining *work, void (*join)(const joining *, uint32_t, uint32_t, uint32_t))
{
    const uint32_t *cells = work->voxels->cells, *first = work->pieces->first;
    const uint32_t stride[4] = {1, cells[0], cells[0] * cells[1], 0};
    for (uint32_t piece = 0; piece < work->pieces->count; piece++) {
        const uint32_t *at = work->pieces->items[piece].at;
        for (uint32_t axis = 0; axis < 4; axis++) {
            if (axis < 3 && at[axis] + 1 == cells[axis])
                continue;
            uint32_t cell = at[0] + stride[1] * at[1] + stride[2] * at[2] + stride[axis];
            for (uint32_t next = first[cell]; next < first[cell + 1]; next++)
                join(work, piece, next, axis);
        }
    }
}

bool geli_find_pieces(const geli_building *building, const geli_voxels *voxels, geli_pieces *pieces)
{
    geli_arena *scratch = building->scratch;
    if (!cut_cells(scratch, voxels, pieces))
        return false;
    joining work = {voxels, pieces, NULL, NULL, NULL};
    work.corners = geli_arena_alloc(scratch, pieces->count, 8 * sizeof(uint32_t));
    work.lumps = geli_arena_alloc(scratch, pieces->count, sizeof(uint32_t));
    work.lump_sizes = geli_arena_zeroed(scratch, pieces->count, sizeof(uint32_t));
    if (scratch->failed)
        return false;
    sets_start(work.corners, 8 * pieces->count);
    sets_start(work.lumps, pieces->count);
    for_neighbours(&work, join_if_touching);
    for (uint32_t piece = 0; piece < pieces->count; piece++)
        work.lump_sizes[sets_root(work.lumps, piece)] += (uint32_t)__builtin_popcountll(pieces->items[piece].voxels);
    for_neighbours(&work, join_if_detail);

    pieces->node_count = 0;
    for (uint32_t corner = 0; corner < 8 * pieces->count; corner++) {
        uint32_t root = sets_root(work.corners, corner);
        pieces->items[corner / 8].nodes[corner % 8] =
            root == corner ? pieces->node_count++ : pieces->items[root / 8].nodes[root % 8];
    }
    return true;
}
