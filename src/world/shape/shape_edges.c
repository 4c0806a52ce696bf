/* Builds a shape's distance constraints. */
#include "world/shape/builder.h"

/* The mesh's triangular faces, and the edges that they share. */
typedef struct triangle_cover {
    uint32_t count;
    uint32_t (*sides)[3];  /* of each triangle, as edges */
    uint32_t (*shared)[2]; /* up to two triangles at each edge, or GEL_NONE */
    gel_truss *trusses;    /* of each triangle */
    bool *seen, *covered;  /* of each triangle, and of each edge */
    uint32_t *queue;
} triangle_cover;

static void add_triangle(const geli_builder *builder, triangle_cover *cover, geli_table *table, const gel_edge *edges,
                         const uint32_t *vertices)
{
    gel_truss *truss = &cover->trusses[cover->count];
    for (uint32_t k = 0; k < 3; k++)
        truss->corners[k] = builder->shape->slots[builder->mesh->vertex_particle[vertices[k]]];
    for (uint32_t k = 0; k < 3; k++) {
        uint32_t a = truss->corners[k], b = truss->corners[(k + 1) % 3];
        const uint32_t *edge = geli_table_at(builder->scratch, table, a < b ? a : b, a < b ? b : a, GEL_NONE - 1);
        if (!edge || *edge == GEL_NONE - 1)
            return;
        cover->sides[cover->count][k] = *edge;
        truss->length[k] = edges[*edge].length;
        truss->compliance[k] = edges[*edge].compliance;
    }
    for (uint32_t k = 0; k < 3; k++) {
        uint32_t *shared = cover->shared[cover->sides[cover->count][k]];
        shared[shared[0] != GEL_NONE] = cover->count;
    }
    cover->count++;
}

static triangle_cover list_triangles(const geli_builder *builder, const gel_edge *edges, uint32_t faces)
{
    const gel_mesh *mesh = builder->mesh;
    geli_arena *scratch = builder->scratch;
    triangle_cover cover = {0,
                            geli_arena_alloc(scratch, faces, sizeof *cover.sides),
                            geli_arena_alloc(scratch, mesh->edge_count, sizeof *cover.shared),
                            geli_arena_alloc(scratch, faces, sizeof *cover.trusses),
                            geli_arena_zeroed(scratch, faces, sizeof(bool)),
                            geli_arena_zeroed(scratch, builder->shape->edge_count, sizeof(bool)),
                            geli_arena_alloc(scratch, faces, sizeof *cover.queue)};
    geli_table table = {0};
    for (uint32_t i = 0; i < mesh->edge_count && !scratch->failed; i++) {
        geli_table_at(scratch, &table, edges[i].a, edges[i].b, i);
        cover.shared[i][0] = cover.shared[i][1] = GEL_NONE;
    }
    for (uint32_t face = 0; face < mesh->face_count && !scratch->failed; face++)
        if (mesh->face_start[face + 1] - mesh->face_start[face] == 3)
            add_triangle(builder, &cover, &table, edges, mesh->corner_vertex + mesh->face_start[face]);
    return cover;
}

/* Breadth first from one triangle, taking each whose sides are all free, which makes a chequerboard where it can. */
static void spread_cover(triangle_cover *cover, uint32_t first, bool *taken)
{
    cover->seen[cover->queue[0] = first] = true;
    for (uint32_t next = 0, queued = 1; next < queued; next++) {
        const uint32_t *sides = cover->sides[cover->queue[next]];
        bool free = !cover->covered[sides[0]] && !cover->covered[sides[1]] && !cover->covered[sides[2]];
        taken[cover->queue[next]] = free;
        for (uint32_t k = 0; k < 6; k++) {
            uint32_t neighbour = cover->shared[sides[k / 2]][k % 2];
            cover->covered[sides[k / 2]] |= free;
            if (neighbour != GEL_NONE && !cover->seen[neighbour])
                cover->seen[cover->queue[queued++] = neighbour] = true;
        }
    }
}

static uint32_t count_triangular_faces(const gel_mesh *mesh)
{
    uint32_t count = 0;
    for (uint32_t face = 0; face < mesh->face_count; face++)
        count += mesh->face_start[face + 1] - mesh->face_start[face] == 3;
    return count;
}

/* Takes triangles that share no side out of the shape's edges, and returns how many edges are left. */
static uint32_t build_trusses(const geli_builder *builder, gel_edge *edges, void *scratch)
{
    geli_shape *shape = builder->shape;
    uint32_t faces = count_triangular_faces(builder->mesh), count = 0, left = 0;
    if (2 * (size_t)faces <= builder->mesh->face_count)
        return shape->edge_count;
    triangle_cover cover = list_triangles(builder, edges, faces);
    bool *taken = geli_arena_alloc(builder->scratch, faces, sizeof *taken);
    if (!geli_has_memory(builder))
        return 0;
    for (uint32_t i = 0; i < cover.count; i++)
        if (!cover.seen[i])
            spread_cover(&cover, i, taken);
    for (uint32_t i = 0; i < cover.count; i++)
        if (taken[i])
            cover.trusses[count++] = cover.trusses[i];
    for (uint32_t i = 0; i < shape->edge_count; i++)
        if (!cover.covered[i])
            edges[left++] = edges[i];
    shape->truss_bytes = gel_trusses_size(count, shape->skin_count);
    void *memory = geli_arena_alloc(builder->arena, 1, shape->truss_bytes);
    shape->trusses = memory ? gel_trusses_build(cover.trusses, count, shape->skin_count, memory, scratch) : NULL;
    return left;
}

bool geli_build_edges(const geli_builder *builder, const geli_list *diagonals, float diagonal_compliance)
{
    geli_shape *shape = builder->shape;
    uint32_t count = shape->edge_count + diagonals->count;
    gel_edge *edges = geli_arena_alloc(builder->scratch, count, sizeof *edges);
    void *scratch = geli_arena_alloc(builder->scratch, 1, gel_scratch_size(count, shape->skin_count));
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
    if (shape->key.structure == STRUCTURE_EDGES)
        count = build_trusses(builder, edges, scratch);
    shape->edge_bytes = gel_edges_size(count, shape->skin_count);
    void *memory = geli_arena_alloc(builder->arena, 1, shape->edge_bytes);
    if (!geli_has_memory(builder))
        return false;
    shape->edge_batches = gel_edges_build(edges, count, shape->skin_count, memory, scratch);
    geli_arena_free(builder->scratch, scratch);
    geli_arena_free(builder->scratch, edges);
    return true;
}
