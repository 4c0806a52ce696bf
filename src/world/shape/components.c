/* Finds the connected components of a core, and bonds the nodes of those that lie about a cell apart. */
#include "base/union_find.h"
#include "world/shape/builder.h"

/* Spreads a cell's stiffness over the nine or so bonds that cross each cell's face. */
#define BOND_COMPLIANCE 12.0f

typedef struct bond_builder {
    const geli_builder *builder;
    uint32_t *component_of; /* for each slot */
    uint32_t *previous;     /* the node before this one at the same point of the grid */
    geli_table points, pairs;
    geli_list bonds, group_of;
} bond_builder;

static uint32_t label_components(const geli_shape *shape, uint32_t *labels)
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
static uint32_t *node_at(bond_builder *work, gel_vec3 point)
{
    const geli_shape *shape = work->builder->shape;
    gel_vec3 at =
        vec_add(vec_scale(vec_sub(point, shape->rest[shape->skin_count]), 1 / shape->core.cell_size), vec_all(256.5f));
    return geli_table_at(work->builder->scratch, &work->points, (uint32_t)at.x, (uint32_t)at.y << 16 | (uint32_t)at.z,
                         GEL_NONE);
}

static void bond_node(bond_builder *work, uint32_t node)
{
    const geli_shape *shape = work->builder->shape;
    geli_arena *scratch = work->builder->scratch;
    for (uint32_t d = 0; d < 27; d++) {
        const uint32_t steps[3] = {d % 3, d / 3 % 3, d / 9};
        gel_vec3 offset =
            vec_scale(vec((float)steps[0] - 1, (float)steps[1] - 1, (float)steps[2] - 1), shape->core.cell_size);
        const uint32_t *last = vec_is_zero(offset) ? NULL : node_at(work, vec_add(shape->rest[node], offset));
        for (uint32_t other = last ? *last : GEL_NONE; other != GEL_NONE; other = work->previous[other]) {
            if (work->component_of[other] <= work->component_of[node])
                continue;
            const uint32_t *group = geli_table_at(scratch, &work->pairs, work->component_of[node],
                                                  work->component_of[other], work->pairs.count);
            if (group && geli_append(scratch, &work->group_of, group, sizeof *group))
                geli_append(scratch, &work->bonds, &(gel_edge){node, other, vec_length(offset), BOND_COMPLIANCE},
                            sizeof(gel_edge));
        }
    }
}

static bool gather_groups(const bond_builder *work, geli_components *components)
{
    const geli_builder *builder = work->builder;
    const geli_shape *shape = builder->shape;
    const uint32_t *group_of = work->group_of.items;
    const uint32_t *order = geli_sort_by_key(builder->scratch, group_of, work->bonds.count, work->pairs.count);
    float *volumes = geli_arena_zeroed(builder->scratch, components->count, sizeof *volumes), total = 0;
    gel_edge *bonds = geli_arena_alloc(builder->arena, work->bonds.count, sizeof *bonds);
    geli_bond_group *bond_groups = geli_arena_zeroed(builder->arena, work->pairs.count, sizeof *bond_groups);
    if (!geli_has_memory(builder))
        return false;
    for (uint32_t slot = 0; slot < shape->slot_count; slot++) {
        volumes[work->component_of[slot]] += shape->core.volumes[slot];
        total += shape->core.volumes[slot];
    }
    for (uint32_t i = 0; i < work->bonds.count; i++) {
        bonds[i] = ((const gel_edge *)work->bonds.items)[order[i]];
        geli_bond_group *group = &bond_groups[group_of[order[i]]];
        if (group->count++ == 0)
            group->first = i;
        group->mass_fraction =
            min_f(volumes[work->component_of[bonds[i].a]], volumes[work->component_of[bonds[i].b]]) / total;
    }
    components->bonds = bonds;
    components->bond_groups = bond_groups;
    components->bond_group_count = work->pairs.count;
    return true;
}

bool geli_find_components(const geli_builder *builder)
{
    geli_shape *shape = builder->shape;
    bond_builder work = {.builder = builder};
    work.component_of = geli_arena_alloc(builder->scratch, shape->slot_count, sizeof(uint32_t));
    work.previous = geli_arena_alloc(builder->scratch, shape->slot_count, sizeof(uint32_t));
    if (!geli_has_memory(builder))
        return false;
    uint32_t count = label_components(shape, work.component_of);
    if (count == 1)
        return true;
    uint32_t *start = geli_arena_zeroed(builder->arena, count + 1, sizeof *start);
    const uint32_t *slots = geli_sort_by_key(builder->arena, work.component_of, shape->slot_count, count);
    if (!geli_has_memory(builder))
        return false;
    for (uint32_t i = 0; i < shape->slot_count; i++)
        start[work.component_of[slots[i]] + 1] = i + 1;
    shape->core.components = (geli_components){.count = count, .slots = slots, .start = start};

    for (uint32_t node = shape->skin_count; node < shape->slot_count; node++) {
        uint32_t *last = node_at(&work, shape->rest[node]);
        if (!last)
            return false;
        work.previous[node] = *last;
        *last = node;
    }
    for (uint32_t node = shape->skin_count; node < shape->slot_count; node++)
        bond_node(&work, node);
    return geli_has_memory(builder) && gather_groups(&work, &shape->core.components);
}
