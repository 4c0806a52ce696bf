/* Joins what is loose in a piece with bridges: rows of empty cells. A breadth-first search spreads from all of its
 * islands at once, and the places where two meet give a minimum spanning tree. Every meeting that is about as short as
 * the tree's is bridged too, so a bridge is as broad as the faces that it joins and does not hinge. */
#include <string.h>

#include "base/union_find.h"
#include "world/shape/piece.h"

enum {
    MAX_FOOTING = 3, /* subcells */
    JOINT_SAMPLES = 8
};

/* Two cells that face each other, or two subcells of one cell, which are nearest to different islands. */
typedef struct meeting {
    uint32_t cells[2], sources[2];
} meeting;

typedef struct bridging {
    geli_piece *piece;
    uint32_t cell_count;
    uint32_t *islands;                                 /* of each subcell */
    uint32_t *sources, *distances, *parents, *bridges; /* of each cell */
    geli_list meetings, lengths;
} bridging;

/* The cell beside another, on side 0 to 5, or GEL_NONE. */
static uint32_t cell_beside(const geli_voxels *voxels, uint32_t cell, uint32_t side)
{
    const uint32_t *cells = voxels->cells, strides[3] = {1, cells[0], cells[0] * cells[1]};
    uint32_t axis = side / 2, at = cell / strides[axis] % cells[axis];
    if (side % 2)
        return at + 1 < cells[axis] ? cell + strides[axis] : GEL_NONE;
    return at > 0 ? cell - strides[axis] : GEL_NONE;
}

/* A bridge that ended on a sliver of material would hinge there, so it goes on to where there is more. */
static void lay_footing(const geli_piece *piece, uint32_t subcell)
{
    for (uint32_t step = 0; step < MAX_FOOTING; step++) {
        geli_subcell *own = geli_piece_subcell(piece, subcell);
        own->bridge = true;
        float most = 2 * own->solid.amount;
        for (uint32_t k = piece->linked.start[subcell], end = piece->linked.start[subcell + 1]; k < end; k++) {
            float amount = geli_piece_subcell(piece, piece->linked.list[k])->solid.amount;
            subcell = amount > most ? piece->linked.list[k] : subcell;
            most = max_f(most, amount);
        }
    }
}

void geli_stiffen_joint(const geli_piece *piece, geli_joint joint)
{
    for (uint32_t i = 0; i <= JOINT_SAMPLES; i++) {
        uint32_t subcell = geli_subcell_at(piece, vec_mix(joint.from, joint.to, (float)i / (float)JOINT_SAMPLES));
        if (subcell != GEL_NONE)
            lay_footing(piece, subcell);
    }
}

static void add_meeting(bridging *work, meeting found, uint32_t length)
{
    if (work->islands[found.sources[0]] == work->islands[found.sources[1]])
        return;
    geli_append(work->piece->arena, &work->meetings, &found, sizeof found);
    geli_append(work->piece->arena, &work->lengths, &length, sizeof length);
}

/* The cell's fullest subcell stands for it, and meets the others. */
static void find_source(bridging *work, uint32_t cell)
{
    const geli_piece *piece = work->piece;
    uint32_t source = GEL_NONE;
    for (uint32_t i = piece->first[cell]; i < piece->first[cell + 1]; i++)
        if (!piece->dropped[i] && (source == GEL_NONE || geli_piece_subcell(piece, i)->solid.amount >
                                                             geli_piece_subcell(piece, source)->solid.amount))
            source = i;
    for (uint32_t i = piece->first[cell]; i < piece->first[cell + 1]; i++)
        if (!piece->dropped[i])
            add_meeting(work, (meeting){{cell, cell}, {source, i}}, 0);
    work->sources[cell] = source;
}

static void find_meetings(bridging *work, uint32_t *queue)
{
    uint32_t count = 0;
    for (uint32_t cell = 0; cell < work->cell_count; cell++) {
        find_source(work, cell);
        if (work->sources[cell] != GEL_NONE)
            queue[count++] = cell;
    }
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t side = 0, cell = queue[i]; side < 6; side++) {
            uint32_t next = cell_beside(&work->piece->voxels, cell, side);
            if (next == GEL_NONE)
                continue;
            if (work->sources[next] == GEL_NONE) {
                work->sources[next] = work->sources[cell];
                work->distances[next] = work->distances[cell] + 1;
                work->parents[next] = cell;
                queue[count++] = next;
            } else if (side % 2) {
                add_meeting(work, (meeting){{cell, next}, {work->sources[cell], work->sources[next]}},
                            work->distances[cell] + work->distances[next] + 1);
            }
        }
    }
}

static void link_subcells(geli_piece *piece, uint32_t a, uint32_t b)
{
    geli_append(piece->arena, &piece->links, &(geli_link){a, b}, sizeof(geli_link));
}

/* Lays a bridge from a cell back to its source. Returns the subcell that it starts with. */
static uint32_t lay_bridge(const bridging *work, uint32_t start, uint32_t source)
{
    geli_piece *piece = work->piece;
    const uint32_t *cells = piece->voxels.cells;
    lay_footing(piece, source);
    for (uint32_t cell = start; work->distances[cell] > 0 && work->bridges[cell] == GEL_NONE;
         cell = work->parents[cell]) {
        geli_subcell added = {.at = {cell % cells[0], cell / cells[0] % cells[1], cell / cells[0] / cells[1]},
                              .bridge = true};
        work->bridges[cell] = piece->subcells.count;
        geli_append(piece->arena, &piece->subcells, &added, sizeof added);
        if (work->distances[cell] == 1)
            link_subcells(piece, work->bridges[cell], source);
    }
    return work->distances[start] > 0 ? work->bridges[start] : source;
}

static bool bridge_meetings(const bridging *work, uint32_t island_count)
{
    geli_piece *piece = work->piece;
    const uint32_t *cells = piece->voxels.cells, *lengths = work->lengths.items;
    const uint32_t *order =
        geli_sort_by_key(piece->arena, lengths, work->lengths.count, 2 * (cells[0] + cells[1] + cells[2]));
    uint32_t *joined = geli_arena_alloc(piece->arena, island_count, sizeof *joined);
    if (piece->arena->failed)
        return false;
    sets_start(joined, island_count);
    geli_table limits = {0}; /* for two islands, the length that their meetings must be under */
    for (uint32_t i = 0; i < work->meetings.count; i++) {
        const meeting *at = (const meeting *)work->meetings.items + order[i];
        uint32_t a = work->islands[at->sources[0]], b = work->islands[at->sources[1]], length = lengths[order[i]];
        bool needed = sets_root(joined, a) != sets_root(joined, b);
        const uint32_t *limit =
            geli_table_at(piece->arena, &limits, a < b ? a : b, a < b ? b : a, needed ? length + 2 : 0);
        if (!limit)
            return false;
        if (length >= *limit)
            continue;
        sets_join(joined, a, b);
        uint32_t from = lay_bridge(work, at->cells[0], at->sources[0]);
        link_subcells(piece, from, lay_bridge(work, at->cells[1], at->sources[1]));
    }
    for (uint32_t cell = 0; cell < work->cell_count; cell++) {
        for (uint32_t side = 1; side < 6 && work->bridges[cell] != GEL_NONE; side += 2) {
            uint32_t next = cell_beside(&piece->voxels, cell, side);
            if (next != GEL_NONE && work->bridges[next] != GEL_NONE)
                link_subcells(piece, work->bridges[cell], work->bridges[next]);
        }
    }
    return !piece->arena->failed;
}

bool geli_build_bridges(geli_piece *piece)
{
    geli_arena *arena = piece->arena;
    const uint32_t *cells = piece->voxels.cells;
    bridging work = {.piece = piece, .cell_count = cells[0] * cells[1] * cells[2]};
    work.islands = geli_arena_alloc(arena, piece->subcells.count, sizeof *work.islands);
    if (!work.islands)
        return false;
    sets_start(work.islands, piece->subcells.count);
    const geli_link *links = piece->links.items;
    for (uint32_t i = 0; i < piece->links.count; i++)
        sets_join(work.islands, links[i].a, links[i].b);
    uint32_t island_count = sets_number(work.islands, piece->subcells.count), dropped = 0;
    for (uint32_t i = 0; i < piece->subcells.count; i++)
        dropped += piece->dropped[i];
    if (island_count == dropped + 1)
        return true;

    uint32_t *queue = geli_arena_alloc(arena, work.cell_count, sizeof *queue);
    work.sources = geli_arena_alloc(arena, work.cell_count, sizeof(uint32_t));
    work.distances = geli_arena_zeroed(arena, work.cell_count, sizeof(uint32_t));
    work.parents = geli_arena_alloc(arena, work.cell_count, sizeof(uint32_t));
    work.bridges = geli_arena_alloc(arena, work.cell_count, sizeof(uint32_t));
    if (arena->failed)
        return false;
    memset(work.bridges, 0xFF, work.cell_count * sizeof(uint32_t));
    find_meetings(&work, queue);
    return !arena->failed && bridge_meetings(&work, island_count);
}
