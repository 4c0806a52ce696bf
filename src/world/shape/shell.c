/* Builds a shape from the mesh's own particles and sides, and for cloth its diagonals too. */
#include "physics/batch/batches.h"
#include "world/shape/builder.h"

/* Woven cloth shears far more easily than it stretches, which is what lets it drape. */
#define CLOTH_SHEAR_COMPLIANCE 40.0f
#define MEMBRANE_SHEAR_COMPLIANCE 2.0f

enum {
    MIN_ROW_LENGTH = 16,
    MORTON_BITS = 6 /* per axis */
};

static uint32_t spread_bits(float coordinate)
{
    uint32_t bits = (uint32_t)clamp((coordinate + 0.5f) * (1 << MORTON_BITS), 0, (1 << MORTON_BITS) - 1);
    bits = (bits | bits << 8) & 0x0300F00Fu;
    bits = (bits | bits << 4) & 0x030C30C3u;
    return (bits | bits << 2) & 0x09249249u;
}

/* Most tools write a sheet, a tube or a ring row by row. Then the length of a row is the commonest step along an edge,
 * after 1. Returns 0 for any other mesh. */
static uint32_t find_row_length(const geli_builder *builder)
{
    const gel_mesh *mesh = builder->mesh;
    uint32_t *counts = geli_arena_zeroed(builder->scratch, mesh->particle_count, sizeof *counts), best = 0;
    if (!counts)
        return 0;
    for (const uint32_t *edge = mesh->edges; edge < mesh->edges + 2 * (size_t)mesh->edge_count; edge += 2)
        counts[edge[0] > edge[1] ? edge[0] - edge[1] : edge[1] - edge[0]]++;
    for (uint32_t step = MIN_ROW_LENGTH; step <= mesh->particle_count / 2; step++)
        best = counts[step] > counts[best] ? step : best;
    bool is_grid = best && counts[1] > mesh->particle_count / 2 && counts[best] > mesh->particle_count / 2;
    geli_arena_free(builder->scratch, counts);
    return is_grid ? best : 0;
}

/* In Morton order, a tile of slots is a compact patch, and few edges cross between tiles. */
static void order_by_morton_code(const geli_builder *builder, uint32_t *slots)
{
    uint32_t count = builder->mesh->particle_count;
    for (uint32_t i = 0; i < count; i++) {
        gel_vec3 point = builder->points[i];
        slots[i] = spread_bits(point.x) | spread_bits(point.y) << 1 | spread_bits(point.z) << 2;
    }
    const uint32_t *order = geli_sort_by_key(builder->scratch, slots, count, 1 << 3 * MORTON_BITS);
    for (uint32_t slot = 0; order && slot < count; slot++)
        slots[order[slot]] = slot;
}

static bool assign_slots(const geli_builder *builder)
{
    geli_shape *shape = builder->shape;
    uint32_t count = shape->skin_count = shape->slot_count = builder->mesh->particle_count;
    uint32_t row_length = find_row_length(builder);
    shape->slots = geli_arena_alloc(builder->arena, count, sizeof *shape->slots);
    shape->rest = geli_arena_alloc(builder->arena, count, sizeof *shape->rest);
    if (!geli_has_memory(builder))
        return false;
    for (uint32_t i = 0; i < count; i++)
        shape->slots[i] = i;
    if (row_length)
        gel_order_grid(row_length, count / row_length, shape->slots);
    else if (count > TILE)
        order_by_morton_code(builder, shape->slots);
    if (!geli_has_memory(builder))
        return false;
    for (uint32_t i = 0; i < count; i++)
        shape->rest[shape->slots[i]] = builder->points[i];
    return true;
}

static bool copy_topology(const geli_builder *builder)
{
    geli_shape *shape = builder->shape;
    const gel_mesh *mesh = builder->mesh;
    shape->edge_count = mesh->edge_count + mesh->segment_count;
    shape->edges = geli_arena_alloc(builder->arena, shape->edge_count, 2 * sizeof *shape->edges);
    uint32_t *triangles = geli_arena_alloc(builder->arena, mesh->triangle_count, 3 * sizeof *triangles);
    bool *open = geli_arena_zeroed(builder->scratch, shape->skin_count, sizeof *open);
    if (!geli_has_memory(builder))
        return false;
    for (size_t i = 0; i < 2 * (size_t)shape->edge_count; i++) {
        shape->edges[i] = shape->slots[mesh->edges[i]];
        if (i / 2 < mesh->edge_count && mesh->edge_faces[i / 2] != 2)
            open[shape->edges[i]] = true;
    }
    shape->skin.triangles = triangles;
    for (size_t t = 0; t < mesh->triangle_count; t++) {
        for (uint32_t k = 0; k < 3; k++)
            triangles[k] = shape->slots[mesh->triangle_particles[3 * t + k]];
        if (triangles[0] != triangles[1] && triangles[1] != triangles[2] && triangles[2] != triangles[0]) {
            triangles += 3;
            shape->skin.triangle_count++;
        }
    }
    return geli_cap_surface(builder, &shape->skin, shape->rest, shape->skin_count, open);
}

static void add_diagonal(const geli_builder *builder, geli_list *diagonals, uint32_t corner_a, uint32_t corner_b)
{
    const gel_mesh *mesh = builder->mesh;
    uint32_t pair[2] = {builder->shape->slots[mesh->vertex_particle[mesh->corner_vertex[corner_a]]],
                        builder->shape->slots[mesh->vertex_particle[mesh->corner_vertex[corner_b]]]};
    if (pair[0] != pair[1])
        geli_append(builder->scratch, diagonals, pair, sizeof pair);
}

/* Both of a quad's, so that it has no preferred direction; a larger polygon's are those of its triangles. */
static geli_list find_diagonals(const geli_builder *builder)
{
    const gel_mesh *mesh = builder->mesh;
    geli_list diagonals = {0};
    const uint32_t *corners = mesh->triangle_corners;
    for (uint32_t face = 0; face < mesh->face_count; face++) {
        uint32_t first = mesh->face_start[face], sides = mesh->face_start[face + 1] - first;
        if (sides == 4) {
            add_diagonal(builder, &diagonals, first, first + 2);
            add_diagonal(builder, &diagonals, first + 1, first + 3);
        }
        for (uint32_t i = 0; sides > 4 && i < 3 * (sides - 2); i++) {
            uint32_t from = corners[i], to = corners[i % 3 == 2 ? i - 2 : i + 1];
            if (to > from + 1 && to - from < sides - 1)
                add_diagonal(builder, &diagonals, from, to);
        }
        corners += (size_t)3 * (sides - 2);
    }
    return diagonals;
}

static bool find_neighbours(const geli_builder *builder, const geli_list *diagonals)
{
    geli_shape *shape = builder->shape;
    uint32_t count = shape->edge_count + diagonals->count;
    uint32_t *pairs = geli_arena_alloc(builder->scratch, count, 2 * sizeof *pairs);
    if (!pairs)
        return false;
    memcpy(pairs, shape->edges, 2 * sizeof *pairs * shape->edge_count);
    if (diagonals->items)
        memcpy(pairs + 2 * (size_t)shape->edge_count, diagonals->items, 2 * sizeof *pairs * diagonals->count);
    shape->neighbours = geli_find_neighbours(builder->arena, pairs, count, 2, shape->skin_count);
    return geli_has_memory(builder);
}

bool geli_build_shell(const geli_builder *builder)
{
    if (!assign_slots(builder) || !copy_topology(builder) || !geli_sew_parts(builder))
        return false;
    geli_structure structure = builder->shape->key.structure;
    const gel_mesh *mesh = builder->mesh;
    builder->shape->needs_symmetry = mesh->segment_count > 0 || structure == STRUCTURE_MEMBRANE;
    for (uint32_t face = 0; face < mesh->face_count; face++)
        builder->shape->needs_symmetry |= mesh->face_start[face + 1] - mesh->face_start[face] != 4;
    geli_list diagonals = structure == STRUCTURE_EDGES ? (geli_list){0} : find_diagonals(builder);
    if (!geli_build_edges(builder, &diagonals,
                          structure == STRUCTURE_CLOTH ? CLOTH_SHEAR_COMPLIANCE : MEMBRANE_SHEAR_COMPLIANCE))
        return false;
    return structure == STRUCTURE_EDGES || find_neighbours(builder, &diagonals);
}
