/* Splits each cell's material into connected subcells. Two subcells share nodes only where their material joins. */
#include "base/union_find.h"
#include "world/shape/builder.h"

/* A component with less than this fraction of a neighbour's material is a detail, such as an eye or a button, and is
 * joined to it. */
#define DETAIL_FRACTION 0.1

/* The voxels on a cell's low face along each axis, and the bit distance between layers. */
static const uint64_t low_face[3] = {0x1111111111111111u, 0x000F000F000F000Fu, 0x000000000000FFFFu};
static const uint32_t layer[3] = {1, 4, 16};

/* The voxels connected to the lowest one. */
static uint64_t flood_fill(uint64_t material)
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

static bool cut_cells(geli_arena *scratch, const geli_voxels *voxels, geli_subcells *subcells)
{
    uint32_t cell_count = voxels->cells[0] * voxels->cells[1] * voxels->cells[2];
    subcells->first = geli_arena_alloc(scratch, cell_count + 1, sizeof *subcells->first);
    if (!subcells->first)
        return false;
    geli_list found = {0};
    for (uint32_t cell = 0; cell < cell_count; cell++) {
        subcells->first[cell] = found.count;
        geli_subcell subcell = {.at = {cell % voxels->cells[0], cell / voxels->cells[0] % voxels->cells[1],
                                       cell / voxels->cells[0] / voxels->cells[1]}};
        for (uint64_t remaining = voxels->material[cell]; remaining; remaining &= ~subcell.voxels) {
            subcell.voxels = flood_fill(remaining);
            subcell.fill = (float)__builtin_popcountll(subcell.voxels & voxels->inside[cell]) / 64;
            geli_append(scratch, &found, &subcell, sizeof subcell);
        }
    }
    subcells->first[cell_count] = subcells->count = found.count;
    subcells->items = found.items;
    return !scratch->failed;
}

typedef struct join_state {
    const geli_voxels *voxels;
    const geli_subcells *subcells;
    uint32_t *corners;         /* sets of 8 * subcell + corner */
    uint32_t *components;      /* sets of subcells */
    uint32_t *component_sizes; /* voxels, at each component's root */
} join_state;

/* `axis` 3 stands for two subcells of one cell. */
static void share_nodes(const join_state *work, uint32_t subcell, uint32_t next, uint32_t axis)
{
    uint32_t bit = 1u << axis & 7;
    for (uint32_t corner = 0; corner < 8; corner++)
        if (!(corner & bit))
            sets_join(work->corners, 8 * subcell + (corner | bit), 8 * next + corner);
}

static void join_if_touching(const join_state *work, uint32_t subcell, uint32_t next, uint32_t axis)
{
    const geli_subcell *items = work->subcells->items;
    if (axis < 3 && (items[subcell].voxels >> 3 * layer[axis] & items[next].voxels & low_face[axis])) {
        share_nodes(work, subcell, next, axis);
        sets_join(work->components, subcell, next);
    }
}

static void join_if_detail(const join_state *work, uint32_t subcell, uint32_t next, uint32_t axis)
{
    double a = work->component_sizes[sets_root(work->components, subcell)],
           b = work->component_sizes[sets_root(work->components, next)];
    if (a < DETAIL_FRACTION * b || b < DETAIL_FRACTION * a)
        share_nodes(work, subcell, next, axis);
}

static void for_neighbours(const join_state *work, void (*join)(const join_state *, uint32_t, uint32_t, uint32_t))
{
    const uint32_t *cells = work->voxels->cells, *first = work->subcells->first;
    const uint32_t stride[4] = {1, cells[0], cells[0] * cells[1], 0};
    for (uint32_t subcell = 0; subcell < work->subcells->count; subcell++) {
        const uint32_t *at = work->subcells->items[subcell].at;
        for (uint32_t axis = 0; axis < 4; axis++) {
            if (axis < 3 && at[axis] + 1 == cells[axis])
                continue;
            uint32_t cell = at[0] + stride[1] * at[1] + stride[2] * at[2] + stride[axis];
            for (uint32_t next = first[cell]; next < first[cell + 1]; next++)
                join(work, subcell, next, axis);
        }
    }
}

bool geli_split_cells(const geli_builder *builder, const geli_voxels *voxels, geli_subcells *subcells)
{
    geli_arena *scratch = builder->scratch;
    if (!cut_cells(scratch, voxels, subcells))
        return false;
    join_state work = {voxels, subcells, NULL, NULL, NULL};
    work.corners = geli_arena_alloc(scratch, subcells->count, 8 * sizeof(uint32_t));
    work.components = geli_arena_alloc(scratch, subcells->count, sizeof(uint32_t));
    work.component_sizes = geli_arena_zeroed(scratch, subcells->count, sizeof(uint32_t));
    if (scratch->failed)
        return false;
    sets_start(work.corners, 8 * subcells->count);
    sets_start(work.components, subcells->count);
    for_neighbours(&work, join_if_touching);
    for (uint32_t subcell = 0; subcell < subcells->count; subcell++)
        work.component_sizes[sets_root(work.components, subcell)] +=
            (uint32_t)__builtin_popcountll(subcells->items[subcell].voxels);
    for_neighbours(&work, join_if_detail);

    subcells->node_count = 0;
    for (uint32_t corner = 0; corner < 8 * subcells->count; corner++) {
        uint32_t root = sets_root(work.corners, corner);
        subcells->items[corner / 8].nodes[corner % 8] =
            root == corner ? subcells->node_count++ : subcells->items[root / 8].nodes[root % 8];
    }
    return true;
}
