/* Finds the separate lumps of a core, and bonds the nodes of those that lie a cell or so apart. joints.c uses them. */
#include "base/union_find.h"
#include "world/shape/builder.h"

/* Spreads a cell's stiffness over the nine or so bonds that cross each cell's face. */
#define BOND_COMPLIANCE 12.0f

typedef struct bonding {
    const geli_building *building;
    uint32_t *lump_of; /* each slot */
    uint32_t *below;   /* the node before this one at the same point of the grid */
    geli_table points, pairs;
    geli_list bonds, joint_of;
} bonding;

static uint32_t label_lumps(const geli_shape *shape, uint32_t *labels)
{
    const gel_cell *cells = shape->core.lattice.cells;
    sets_start(labels, shape->slot_count);
    for (uint32_t i = 0; i < shape->core.lattice.cell_count; i++)
        for (uint32_t corner = 1; corner < 8; corner++)
            sets_join(labels, cells[i].nodes[0], cells[i].nodes[corner]);
    for (uint32_t slot = 0; slot < shape->skin_count; slot++)
        sets_join(labels, slot, cells[shape->core.skin_cells[slot]].nodes[0]);
    return sets_number(labels, shape->slot_count);
}

/* The last node so far at a point of the grid. */
static uint32_t *node_at(bonding *work, gel_vec3 point)
{
    const geli_shape *shape = work->building->shape;
    gel_vec3 at =
        vec_add(vec_scale(vec_sub(point, shape->rest[shape->skin_count]), 1 / shape->core.cell_size), vec_all(256.5f));
    return geli_table_at(work->building->scratch, &work->points, (uint32_t)at.x, (uint32_t)at.y << 16 | (uint32_t)at.z,
                         GEL_NONE);
}

static void bond_node(bonding *work, uint32_t node)
{
    const geli_shape *shape = work->building->shape;
    geli_arena *scratch = work->building->scratch;
    for (uint32_t d = 0; d < 27; d++) {
        const uint32_t steps[3] = {d % 3, d / 3 % 3, d / 9};
        gel_vec3 offset =
            vec_scale(vec((float)steps[0] - 1, (float)steps[1] - 1, (float)steps[2] - 1), shape->core.cell_size);
        const uint32_t *top = vec_is_zero(offset) ? NULL : node_at(work, vec_add(shape->rest[node], offset));
        for (uint32_t other = top ? *top : GEL_NONE; other != GEL_NONE; other = work->below[other]) {
            if (work->lump_of[other] <= work->lump_of[node])
                continue;
            const uint32_t *joint =
                geli_table_at(scratch, &work->pairs, work->lump_of[node], work->lump_of[other], work->pairs.count);
            if (joint && geli_append(scratch, &work->joint_of, joint, sizeof *joint))
                geli_append(scratch, &work->bonds, &(gel_edge){node, other, vec_length(offset), BOND_COMPLIANCE},
                            sizeof(gel_edge));
        }
    }
}

static bool gather_joints(const bonding *work, geli_lumps *lumps)
{
    const geli_building *building = work->building;
    const geli_shape *shape = building->shape;
    const uint32_t *joint_of = work->joint_of.items;
    const uint32_t *order = geli_sort_by_key(building->scratch, joint_of, work->bonds.count, work->pairs.count);
    float *volumes = geli_arena_zeroed(building->scratch, lumps->count, sizeof *volumes), total = 0;
    gel_edge *bonds = geli_arena_alloc(building->keep, work->bonds.count, sizeof *bonds);
    geli_joint *joints = geli_arena_zeroed(building->keep, work->pairs.count, sizeof *joints);
    if (!geli_has_memory(building))
        return false;
    for (uint32_t slot = 0; slot < shape->slot_count; slot++) {
        volumes[work->lump_of[slot]] += shape->core.volumes[slot];
        total += shape->core.volumes[slot];
    }
    for (uint32_t i = 0; i < work->bonds.count; i++) {
        bonds[i] = ((const gel_edge *)work->bonds.items)[order[i]];
        geli_joint *joint = &joints[joint_of[order[i]]];
        if (joint->count++ == 0)
            joint->first = i;
        joint->share = lesser(volumes[work->lump_of[bonds[i].a]], volumes[work->lump_of[bonds[i].b]]) / total;
    }
    lumps->bonds = bonds;
    lumps->joints = joints;
    lumps->joint_count = work->pairs.count;
    return true;
}

bool geli_find_lumps(const geli_building *building)
{
    geli_shape *shape = building->shape;
    bonding work = {.building = building};
    work.lump_of = geli_arena_alloc(building->scratch, shape->slot_count, sizeof(uint32_t));
    work.below = geli_arena_alloc(building->scratch, shape->slot_count, sizeof(uint32_t));
    if (!geli_has_memory(building))
        return false;
    uint32_t count = label_lumps(shape, work.lump_of);
    if (count == 1)
        return true;
    uint32_t *start = geli_arena_zeroed(building->keep, count + 1, sizeof *start);
    const uint32_t *slots = geli_sort_by_key(building->keep, work.lump_of, shape->slot_count, count);
    if (!geli_has_memory(building))
        return false;
    for (uint32_t i = 0; i < shape->slot_count; i++)
        start[work.lump_of[slots[i]] + 1] = i + 1;
    shape->core.lumps = (geli_lumps){.count = count, .slots = slots, .start = start};

    for (uint32_t node = shape->skin_count; node < shape->slot_count; node++) {
        uint32_t *top = node_at(&work, shape->rest[node]);
        if (!top)
            return false;
        work.below[node] = *top;
        *top = node;
    }
    for (uint32_t node = shape->skin_count; node < shape->slot_count; node++)
        bond_node(&work, node);
    return geli_has_memory(building) && gather_joints(&work, &shape->core.lumps);
}
