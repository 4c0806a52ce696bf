#include "physics/collision/clusters.h"

#include "base/schedule.h"
#include "base/sizes.h"

enum {
    CLUSTER_SIZE = 8
};

/* A vertex's radius over its longest edge. Crossing edges have ends within 0.71 of their length, which is two radii of
 * 0.36; the rest is for stretch and for movement. */
#define RADIUS_PER_EDGE 0.42f

/* Cosines between two normals: below the first they oppose, and below the second they do so squarely. */
#define OPPOSING (-0.2f)
#define SQUARELY_OPPOSING (-0.7f)

/* The distance between two unit normals at OPPOSING. */
#define OPPOSING_CHORD 1.549f

/* In the sum of two radii: vertices further apart than this at rest are strangers. */
#define NEIGHBOUR_RANGE 2.0f

/* A vertex whose facets' normals cancel to less than this fraction is on a wire or a knife edge, and faces all ways. */
#define MIN_NORMAL_FRACTION 0.3f

/* In mean edges. Vertices are clustered as if they stood this far out, which keeps a wall's two sides apart. */
#define NORMAL_WEIGHT 1.5f

/* Four vertices. */
typedef struct vertex_quad {
    quad3 points, normals; /* a normal is of unit length, or zero where the vertex faces all ways */
    quad radii;
} vertex_quad;

typedef struct cluster {
    vertex_quad now[2], rest[2];
    quad all_ways[2]; /* 0, or enough to pass any test of normals */
    uint32_t points[CLUSTER_SIZE];
    uint32_t lanes;    /* a bit for each that is in use; the others repeat the first */
    float rest_spread; /* the squared diagonal of its box */
} cluster;

/* The balls round the normals of four clusters. */
typedef struct normal_balls {
    quad3 centres;
    quad radii;
} normal_balls;

/* The tree is implicit, as a surface's is. A node of level 0 has the boxes of four clusters. */
struct cluster_tree {
    uint32_t cluster_count, level_count;
    uint32_t level_start[MAX_LEVELS + 1];
    cluster *clusters;
    bvh_node *nodes;
    normal_balls *balls;
    quad *areas; /* of each point */
};

static size_t lay_out(const gel_surface *surface, char *base, cluster_tree *tree)
{
    *tree = (cluster_tree){.cluster_count = chunk_count(surface->particle_count, CLUSTER_SIZE)};
    uint32_t nodes = tree->cluster_count;
    do {
        nodes = chunk_count(nodes, 4);
        tree->level_start[tree->level_count + 1] = tree->level_start[tree->level_count] + nodes;
        tree->level_count++;
    } while (nodes > 1);
    size_t end = 0;
    carve(base, &end, 1, sizeof *tree);
    tree->clusters = carve(base, &end, tree->cluster_count, sizeof *tree->clusters);
    tree->nodes = carve(base, &end, tree->level_start[tree->level_count], sizeof *tree->nodes);
    tree->balls = carve(base, &end, tree->level_start[1], sizeof *tree->balls);
    tree->areas = carve(base, &end, surface->particle_count, sizeof *tree->areas);
    return end;
}

size_t geli_clusters_size(const gel_surface *surface)
{
    cluster_tree tree;
    return size_with(lay_out(surface, NULL, &tree), surface->particle_count, sizeof(sorted_facet) + 2 * sizeof(float));
}

static void sum_areas(quad *restrict areas, const surface_view *surface, const quad *restrict points)
{
    memset(areas, 0, surface->header->particle_count * sizeof *areas);
    const facet *end = surface->facets + surface->header->facet_count;
    for (const facet *face = surface->facets; face < end; face++) {
        size_t a = face->corners[0], b = face->corners[1], c = face->corners[2];
        quad area = quad_cross(points[b] - points[a], points[c] - points[a]);
        areas[a] += area;
        areas[b] += area;
        areas[c] += area;
    }
}

static inline quad3 gather(const quad *from, const uint32_t *at)
{
    return quad3_gather(from[at[0]], from[at[1]], from[at[2]], from[at[3]]);
}

static inline quad3 quad3_scale(quad3 a, quad factor)
{
    return (quad3){a.x * factor, a.y * factor, a.z * factor};
}

static inline void gather_vertices(cluster *group, const quad *points, const quad *areas)
{
#pragma GCC unroll 2
    for (size_t half = 0; half < 2; half++) {
        quad3 area = gather(areas, &group->points[4 * half]);
        quad scale = 1 / quad_sqrt(quad_max(quad3_dot(area, area), quad_all(FLT_MIN)));
        group->now[half].points = gather(points, &group->points[4 * half]);
        group->now[half].normals = quad3_scale(area, (quad)((quad_mask)scale & (group->all_ways[half] == 0)));
    }
}

/* Lane k of the result is the minimum of the kth argument's lanes. */
static inline quad min_lanes(quad a, quad b, quad c, quad d)
{
    quad3 first = quad3_gather(a, b, c, d);
    return quad_min(quad_min(first.x, first.y), quad_min(first.z, (quad){a[3], b[3], c[3], d[3]}));
}

/* The low corner of a cluster's points, or with a sign of -1 the negated high corner. In w is the negated top radius.
 */
static inline quad corner_of(const cluster *group, float sign)
{
    const quad3 *a = &group->now[0].points, *b = &group->now[1].points;
    return min_lanes(quad_min(a->x * sign, b->x * sign), quad_min(a->y * sign, b->y * sign),
                     quad_min(a->z * sign, b->z * sign), -quad_max(group->rest[0].radii, group->rest[1].radii));
}

static inline float sum_lanes(quad a)
{
    return (a[0] + a[2]) + (a[1] + a[3]);
}

static inline void fit_ball(const cluster *group, normal_balls *balls, uint32_t lane)
{
    quad3 a = group->now[0].normals, b = group->now[1].normals;
    gel_vec3 centre = vec_scale(vec(sum_lanes(a.x + b.x), sum_lanes(a.y + b.y), sum_lanes(a.z + b.z)), 0.125f);
    a = quad3_sub(a, quad3_all(centre));
    b = quad3_sub(b, quad3_all(centre));
    quad squared = quad_max(quad3_dot(a, a) + group->all_ways[0], quad3_dot(b, b) + group->all_ways[1]);
    quad3_set_lane(&balls->centres, lane, centre);
    balls->radii[lane] = sqrtf(-quad_min_lane(-squared));
}

/* The radii grow as the cluster does, so that an inflated skin has no gaps between them. */
static void fit_cluster(cluster_tree *tree, uint32_t index, const quad *points)
{
    cluster *group = &tree->clusters[index];
    gather_vertices(group, points, tree->areas);
    quad low = corner_of(group, 1), high = -corner_of(group, -1);
    float stretch = sqrtf(clamp(quad_dot(high - low, high - low) / group->rest_spread, 1, 16));
    group->now[0].radii = group->rest[0].radii * stretch;
    group->now[1].radii = group->rest[1].radii * stretch;
    quad3_set_lane(&tree->nodes[index / 4].low, index % 4, quad_xyz(low - high[3] * stretch));
    quad3_set_lane(&tree->nodes[index / 4].high, index % 4, quad_xyz(high + high[3] * stretch));
    fit_ball(group, &tree->balls[index / 4], index % 4);
}

void geli_clusters_fit(cluster_tree *tree, const surface_view *surface, const quad *points)
{
    sum_areas(tree->areas, surface, points);
    for (uint32_t i = 0; i < tree->cluster_count; i++)
        fit_cluster(tree, i, points);
    geli_fit_levels(tree->nodes, tree->level_start, tree->level_count, tree->cluster_count);
}

gel_vec3 geli_clusters_normal(const cluster_tree *tree, uint32_t point)
{
    return quad_xyz(tree->areas[point]);
}

/* Each point's longest edge, and the area round it whichever way that faces. */
static void measure_points(const surface_view *surface, float *lengths, float *areas)
{
    memset(lengths, 0, surface->header->particle_count * sizeof *lengths);
    memset(areas, 0, surface->header->particle_count * sizeof *areas);
    for (const surface_edge *edge = surface->edges; edge < surface->edges + surface->header->edge_count; edge++)
        for (uint32_t k = 0; k < 2; k++)
            lengths[edge->ends[k]] = max_f(edge->length, lengths[edge->ends[k]]);
    for (uint32_t i = 0; i < surface->header->facet_count; i++)
        for (uint32_t k = 0; k < 3; k++)
            areas[surface->facets[i].corners[k]] += vec_length(facet_normal(surface, i));
}

cluster_tree *geli_clusters_build(void *memory, const gel_surface *surface)
{
    cluster_tree *tree = memory;
    surface_view view = geli_surface_view(surface);
    uint32_t count = surface->particle_count;
    sorted_facet *sorted = (void *)((char *)memory + lay_out(surface, memory, tree));
    float *lengths = (float *)(sorted + count), *areas = lengths + count;
    measure_points(&view, lengths, areas);
    sum_areas(tree->areas, &view, view.points);
    for (uint32_t i = 0; i < count; i++) {
        gel_vec3 at = vec_add_scaled(surface_point(&view, i), vec_unit(geli_clusters_normal(tree, i)),
                                     NORMAL_WEIGHT * surface->spacing);
        sorted[i] = (sorted_facet){{at.x, at.y, at.z}, {{i, i, i}}};
    }
    geli_sort_by_place(sorted, count);
    memset(tree->nodes, 0, tree->level_start[tree->level_count] * sizeof *tree->nodes);
    memset(tree->balls, 0, tree->level_start[1] * sizeof *tree->balls);
    for (uint32_t index = 0; index < tree->cluster_count; index++) {
        cluster *group = &tree->clusters[index];
        *group = (cluster){0};
        for (uint32_t first = CLUSTER_SIZE * index, k = 0; k < CLUSTER_SIZE; k++) {
            uint32_t point = group->points[k] = sorted[first + k < count ? first + k : first].facet.corners[0];
            bool has_normal = vec_length(geli_clusters_normal(tree, point)) > MIN_NORMAL_FRACTION * areas[point];
            group->lanes |= (uint32_t)(first + k < count) << k;
            group->all_ways[k / 4][k % 4] = has_normal ? 0 : 4;
            group->now[k / 4].radii[k % 4] = RADIUS_PER_EDGE * lengths[point];
        }
        gather_vertices(group, view.points, tree->areas);
        memcpy(group->rest, group->now, sizeof group->rest);
        quad diagonal = corner_of(group, -1) + corner_of(group, 1);
        group->rest_spread = max_f(quad_dot(diagonal, diagonal), max_f(surface->spacing * surface->spacing, FLT_MIN));
    }
    return tree;
}

typedef struct pair_search {
    const cluster_tree *tree;
    pair_filter filter;
    vertex_pair_fn *visit;
    void *data;
} pair_search;

/* One vertex, in every lane. */
static inline vertex_quad spread_vertex(const vertex_quad pair[2], uint32_t k)
{
    const vertex_quad *from = &pair[k / 4];
    return (vertex_quad){quad3_all(quad3_lane(&from->points, k % 4)), quad3_all(quad3_lane(&from->normals, k % 4)),
                         quad_all(from->radii[k % 4])};
}

/* Neighbours that do not face each other at rest are joined by the material between them, which keeps them apart. */
static inline uint32_t passes_at_rest(pair_filter filter, const vertex_quad *own, const vertex_quad *others)
{
    quad3 between = quad3_sub(others->points, own->points);
    quad range = (own->radii + others->radii) * NEIGHBOUR_RANGE;
    quad_mask strangers = quad3_dot(between, between) > range * range;
    quad_mask facing = quad3_dot(between, quad3_sub(own->normals, others->normals)) > 0.05f * range;
    return quad_bits(filter == PAIRS_OPPOSING ? strangers | facing : strangers);
}

/* Tests vertex k of `own` against the given lanes of `other`. */
static inline void test_row(const pair_search *search, const cluster *own, uint32_t k, const cluster *other,
                            uint32_t allowed)
{
    vertex_quad vertex = spread_vertex(own->now, k);
    uint32_t lanes = 0;
#pragma GCC unroll 2
    for (uint32_t half = 0; half < 2; half++) {
        const vertex_quad *others = &other->now[half];
        quad3 between = quad3_sub(others->points, vertex.points);
        quad range = vertex.radii + others->radii, cosine = quad3_dot(vertex.normals, others->normals);
        quad_mask normals = search->filter == PAIRS_OPPOSING
                                ? cosine < OPPOSING + own->all_ways[k / 4][k % 4] + other->all_ways[half]
                                : cosine > SQUARELY_OPPOSING;
        lanes |= quad_bits(normals & (quad3_dot(between, between) < range * range)) << 4 * half;
    }
    lanes &= allowed;
    if (!lanes)
        return;
    vertex = spread_vertex(own->rest, k);
    lanes &= passes_at_rest(search->filter, &vertex, &other->rest[0]) |
             passes_at_rest(search->filter, &vertex, &other->rest[1]) << 4;
    while (lanes)
        search->visit(search->data, own->points[k], other->points[pop_lowest_bit(&lanes)]);
}

/* Whether unit normals may oppose some in balls, where `radii` holds the radii of both. */
static inline quad_mask may_oppose(const pair_search *search, quad3 between, quad radii)
{
    quad needed = quad_max((search->filter == PAIRS_OPPOSING ? OPPOSING_CHORD : 0) - radii, quad_all(0));
    return quad3_dot(between, between) >= needed * needed;
}

static void test_clusters(const pair_search *search, uint32_t a, uint32_t b)
{
    const cluster_tree *tree = search->tree;
    const cluster *own = &tree->clusters[a], *other = &tree->clusters[b];
    quad3 low = quad3_all(quad3_lane(&tree->nodes[b / 4].low, b % 4));
    quad3 high = quad3_all(quad3_lane(&tree->nodes[b / 4].high, b % 4));
    quad3 centre = quad3_all(quad3_lane(&tree->balls[b / 4].centres, b % 4));
    uint32_t rows = 0;
#pragma GCC unroll 2
    for (uint32_t half = 0; half < 2; half++) {
        const vertex_quad *vertices = &own->now[half];
        quad3 outside = quad3_max(quad3_sub(low, vertices->points), quad3_sub(vertices->points, high));
        quad_mask near = quad_max(outside.x, quad_max(outside.y, outside.z)) < vertices->radii;
        quad radii = tree->balls[b / 4].radii[b % 4] + own->all_ways[half];
        rows |= quad_bits(near & may_oppose(search, quad3_sub(vertices->normals, centre), radii)) << 4 * half;
    }
    for (rows &= own->lanes; rows;) {
        uint32_t k = pop_lowest_bit(&rows);
        test_row(search, own, k, other, a == b ? other->lanes & ~((2U << k) - 1) : other->lanes);
    }
}

/* Which of the second node's boxes overlap one box of the first. */
static inline quad_mask overlapping_lanes(const bvh_node *first, uint32_t lane, const bvh_node *second)
{
    quad3 low = quad3_all(quad3_lane(&first->low, lane)), high = quad3_all(quad3_lane(&first->high, lane));
    return (second->low.x <= high.x) & (second->low.y <= high.y) & (second->low.z <= high.z) &
           (second->high.x >= low.x) & (second->high.y >= low.y) & (second->high.z >= low.z);
}

/* The pairs of children of two nodes that may hold a pair of vertices, as a bit for each, row by row. */
static inline uint32_t child_pairs(const pair_search *search, uint32_t level, uint32_t a, uint32_t b)
{
    const bvh_node *nodes = search->tree->nodes + search->tree->level_start[level];
    const normal_balls *balls = search->tree->balls;
    uint32_t pairs = 0;
#pragma GCC unroll 4
    for (uint32_t lane = 0; lane < 4; lane++) {
        quad_mask near = overlapping_lanes(&nodes[a], lane, &nodes[b]);
        if (level == 0)
            near &= may_oppose(search, quad3_sub(balls[b].centres, quad3_all(quad3_lane(&balls[a].centres, lane))),
                               balls[b].radii + balls[a].radii[lane]);
        pairs |= quad_bits(near) << 4 * lane;
    }
    const uint32_t upper_triangle = 0x8CEF;
    return a == b ? pairs & upper_triangle : pairs;
}

void geli_clusters_pairs(const cluster_tree *tree, pair_filter filter, vertex_pair_fn *visit, void *data)
{
    const pair_search search = {tree, filter, visit, data};
    struct node_pair {
        uint32_t level, a, b;
    } stack[16 * MAX_LEVELS];
    uint32_t depth = 0;
    for (stack[depth++] = (struct node_pair){tree->level_count - 1, 0, 0}; depth;) {
        struct node_pair nodes = stack[--depth];
        for (uint32_t pairs = child_pairs(&search, nodes.level, nodes.a, nodes.b); pairs;) {
            uint32_t bit = pop_lowest_bit(&pairs), a = 4 * nodes.a + bit / 4, b = 4 * nodes.b + bit % 4;
            if (nodes.level == 0)
                test_clusters(&search, a, b);
            else
                stack[depth++] = (struct node_pair){nodes.level - 1, a, b};
        }
    }
}
