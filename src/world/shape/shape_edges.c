/* Builds a shape's distance constraints. */
#include "world/shape/builder.h"

bool geli_build_edges(const geli_builder *builder, const geli_list *diagonals, float diagonal_compliance)
{
    geli_shape *shape = builder->shape;
    uint32_t count = shape->edge_count + diagonals->count;
    gel_edge *edges = geli_arena_alloc(builder->scratch, count, sizeof *edges);
    void *scratch = geli_arena_alloc(builder->scratch, 1, gel_scratch_size(count, shape->skin_count));
    shape->edge_bytes = gel_edges_size(count, shape->skin_count);
    void *memory = geli_arena_alloc(builder->arena, 1, shape->edge_bytes);
    if (!geli_has_memory(builder))
        return false;
    double total = 0;
    for (size_t i = 0; i < count; i++) {
        bool side = i < shape->edge_count;
        const uint32_t *pair =
            side ? &shape->edges[2 * i] : (const uint32_t *)diagonals->items + 2 * (i - shape->edge_count);
        uint32_t a = pair[pair[0] > pair[1]], b = pair[pair[0] <= pair[1]];
        edges[i] = (gel_edge){a, b, vec_distance(shape->rest[a], shape->rest[b]), side ? 1 : diagonal_compliance};
        total += side ? edges[i].length : 0;
    }
    shape->spacing = total > 0 ? (float)(total / shape->edge_count) : 0.05f;
    shape->edge_batches = gel_edges_build(edges, count, shape->skin_count, memory, scratch);
    geli_arena_free(builder->scratch, scratch);
    geli_arena_free(builder->scratch, edges);
    return true;
}
