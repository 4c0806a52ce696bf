/* Builds a surface: its facets in tree order, its edges with their sharpness, and its padding. */
#include "base/schedule.h"
#include "physics/collision/particle_self.h"
#include "physics/collision/slabs.h"

#define MAX_ELEMENTS (1U << 27)

/* What bending may add to an edge's sharpness at rest. */
#define SOLID_EXTRA_SHARPNESS 0.05f
#define SHEET_EXTRA_SHARPNESS 1.0f
#define MAX_SHARPNESS 4.0f

#define MAX_PADDING 0.4f /* in mean edge lengths */

/* An open-addressed hash table of indices into the edges. */
typedef struct edge_table {
    uint32_t *slots;
    uint32_t slot_count, edge_count;
    surface_edge *edges;
} edge_table;

static size_t max_edges(const gel_surface_def *def)
{
    return 3 * (size_t)def->triangle_count + def->edge_count;
}

static void count_levels(gel_surface *surface)
{
    uint32_t nodes = surface->facet_count;
    surface->level_count = 0;
    do {
        nodes = chunk_count(nodes, 4);
        surface->level_start[surface->level_count + 1] = surface->level_start[surface->level_count] + nodes;
        surface->level_count++;
    } while (nodes > 1 || surface->level_count <= PATCH_LEVEL);
}

static size_t reserve(size_t *end, size_t count, size_t size)
{
    size_t start = *end;
    carve(NULL, end, count, size);
    return start;
}

/* Lays out memory for the largest possible number of facets. The nodes' memory is scratch until the tree is fitted: at
 * over 32 bytes per facet it can hold the edge table, the sort, or a flag per particle. */
static size_t lay_out(const gel_surface_def *def, gel_surface *surface)
{
    uint64_t elements = (uint64_t)def->triangle_count + def->edge_count + def->particle_count;
    if (!def->particle_count || elements > MAX_ELEMENTS || elements > SIZE_MAX / 256)
        return 0;
    *surface = (gel_surface){.particle_count = def->particle_count, .facet_count = (uint32_t)elements};
    count_levels(surface);
    size_t leaves = surface->level_start[1];
    size_t end = 0;
    reserve(&end, 1, sizeof *surface);
    surface->points = reserve(&end, def->particle_count, sizeof(quad));
    surface->rest = reserve(&end, def->particle_count, sizeof(quad));
    surface->slots = reserve(&end, def->particle_count, sizeof(uint32_t));
    surface->vertices = reserve(&end, def->particle_count, sizeof(surface_vertex));
    surface->patches = reserve(&end, patch_count(surface) + 1, sizeof(surface_patch));
    surface->slabs = reserve(&end, patch_count(surface), sizeof(patch_slab));
    surface->leaf_edges = reserve(&end, leaves + 1, sizeof(uint32_t));
    surface->facets = reserve(&end, 4 * leaves, sizeof(facet));
    surface->nodes = reserve(&end, surface->level_start[surface->level_count], sizeof(bvh_node));
    surface->ranked_edges = reserve(&end, max_edges(def), sizeof(ranked_edge));
    surface->corners = reserve(&end, patch_count(surface), MAX_PATCH_CORNERS * sizeof(uint32_t));
    surface->edges = reserve(&end, max_edges(def), sizeof(surface_edge));
    surface->bytes = end;
    return end;
}

size_t gel_surface_size(const gel_surface_def *def)
{
    gel_surface surface;
    return lay_out(def, &surface);
}

static bool indices_fit(const uint32_t *indices, size_t count, uint32_t limit)
{
    for (size_t i = 0; i < count; i++)
        if (indices[i] >= limit)
            return false;
    return true;
}

static bool is_valid(const gel_surface_def *def)
{
    for (uint32_t i = 0; i < def->particle_count; i++)
        if (!vec_within(def->rest[i], FLT_MAX))
            return false;
    return indices_fit(def->triangles, 3 * (size_t)def->triangle_count, def->particle_count) &&
           indices_fit(def->edges, 2 * (size_t)def->edge_count, def->particle_count);
}

static edge_table empty_table(const surface_view *view, const gel_surface_def *def)
{
    edge_table table = {(uint32_t *)view->nodes, (uint32_t)(2 * max_edges(def) + 1), 0, view->edges};
    memset(table.slots, 0xFF, table.slot_count * sizeof *table.slots);
    return table;
}

/* Returns whether the edge is new. */
static bool add_edge(edge_table *table, uint32_t a, uint32_t b, uint32_t wing)
{
    if (a == b)
        return false;
    uint64_t key = a < b ? (uint64_t)a << 32 | b : (uint64_t)b << 32 | a;
    uint32_t slot = (uint32_t)((key * 0x9E3779B97F4A7C15ULL >> 32) * table->slot_count >> 32);
    for (; table->slots[slot] != GEL_NONE; slot = slot + 1 < table->slot_count ? slot + 1 : 0) {
        surface_edge *edge = &table->edges[table->slots[slot]];
        if ((edge->ends[0] == a && edge->ends[1] == b) || (edge->ends[0] == b && edge->ends[1] == a)) {
            if (edge->wings[1] == GEL_NONE && wing != edge->wings[0])
                edge->wings[1] = wing;
            return false;
        }
    }
    table->slots[slot] = table->edge_count;
    table->edges[table->edge_count++] = (surface_edge){{a, b}, {wing, GEL_NONE}, 0, 0};
    return true;
}

static void add_sides(edge_table *table, const uint32_t *corners)
{
    for (uint32_t k = 0; k < 3; k++) {
        uint32_t a = corners[k];
        uint32_t b = corners[(k + 1) % 3];
        uint32_t wing = corners[(k + 2) % 3];
        add_edge(table, a, b, wing == a || wing == b ? GEL_NONE : wing);
    }
}

/* The triangles, then the edges and particles that they leave out. */
static uint32_t list_facets(const surface_view *view, const gel_surface_def *def)
{
    uint32_t count = def->triangle_count;
    if (count)
        memcpy(view->facets, def->triangles, count * sizeof(facet));
    if (def->edge_count) {
        edge_table table = empty_table(view, def);
        for (uint32_t i = 0; i < count; i++)
            add_sides(&table, view->facets[i].corners);
        for (const uint32_t *ends = def->edges; ends < def->edges + 2 * (size_t)def->edge_count; ends += 2)
            if (add_edge(&table, ends[0], ends[1], GEL_NONE))
                view->facets[count++] = (facet){{ends[0], ends[1], ends[1]}};
    }
    bool *used = memset(view->nodes, 0, def->particle_count * sizeof *used);
    for (uint32_t i = 0; i < 3 * count; i++)
        used[view->facets[i / 3].corners[i % 3]] = true;
    for (uint32_t i = 0; i < def->particle_count; i++)
        if (!used[i])
            view->facets[count++] = (facet){{i, i, i}};
    return count;
}

/* Hoare's selection: afterwards no facet before `rank` lies further along the axis than any from there on. */
static void select_rank(sorted_facet *facets, int32_t count, int32_t rank, uint32_t axis)
{
    uint32_t random = 1;
    for (int32_t first = 0, last = count - 1; first < last;) {
        random = random * 1664525U + 1013904223U;
        float pivot = facets[first + (int32_t)((random >> 4) % (uint32_t)(last - first + 1))].centre[axis];
        int32_t low = first;
        int32_t high = last;
        while (low <= high) {
            while (facets[low].centre[axis] < pivot)
                low++;
            while (facets[high].centre[axis] > pivot)
                high--;
            if (low <= high) {
                sorted_facet swapped = facets[low];
                facets[low++] = facets[high];
                facets[high--] = swapped;
            }
        }
        first = high < rank ? low : first;
        last = rank < low ? high : last;
    }
}

static uint32_t widest_axis(const sorted_facet *facets, uint32_t count)
{
    gel_box box = box_empty();
    for (uint32_t i = 0; i < count; i++)
        box = box_with(box, vec(facets[i].centre[0], facets[i].centre[1], facets[i].centre[2]));
    gel_vec3 extent = box_extent(box);
    if (extent.x >= extent.y && extent.x >= extent.z)
        return 0;
    return extent.y >= extent.z ? 1 : 2;
}

/* Median splits across the widest axis, from the root down to the leaves. */
void geli_sort_by_place(sorted_facet *facets, uint32_t count)
{
    for (uint32_t half = MAX_ELEMENTS / 2; half >= 4; half /= 2)
        for (uint32_t start = 0; start + half < count; start += 2 * half) {
            uint32_t run = count - start < 2 * half ? count - start : 2 * half;
            select_rank(facets + start, (int32_t)run, (int32_t)half, widest_axis(facets + start, run));
        }
}

static void sort_facets(const surface_view *view)
{
    uint32_t count = view->header->facet_count;
    sorted_facet *sorted = (sorted_facet *)view->nodes;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t *corners = view->facets[i].corners;
        quad centre = view->rest[corners[0]] * 0.25f + view->rest[corners[1]] * 0.25f + view->rest[corners[2]] * 0.25f;
        sorted[i] = (sorted_facet){{centre[0], centre[1], centre[2]}, view->facets[i]};
    }
    geli_sort_by_place(sorted, count);
    for (uint32_t i = 0; i < 4 * chunk_count(count, 4); i++)
        view->facets[i] = sorted[i < count ? i : count - 1].facet;
}

static void list_vertices(const surface_view *view)
{
    bool *listed = memset(view->nodes, 0, view->header->particle_count * sizeof *listed);
    uint32_t count = 0;
    view->patches[0].first_vertex = 0;
    for (uint32_t i = 0; i < view->header->facet_count; i++) {
        for (uint32_t k = 0; k < 3; k++) {
            uint32_t particle = view->facets[i].corners[k];
            if (!listed[particle])
                view->vertices[count++] = (surface_vertex){particle, i};
            listed[particle] = true;
        }
        view->patches[i / PATCH_FACETS + 1].first_vertex = count;
    }
}

static uint32_t list_edges(const surface_view *view, const gel_surface_def *def)
{
    edge_table table = empty_table(view, def);
    view->leaf_edges[0] = view->patches[0].first_edge = 0;
    for (uint32_t i = 0; i < view->header->facet_count; i++) {
        add_sides(&table, view->facets[i].corners);
        view->leaf_edges[i / 4 + 1] = view->patches[i / PATCH_FACETS + 1].first_edge = table.edge_count;
    }
    return table.edge_count;
}

static float edge_sharpness(const surface_view *view, const surface_edge *edge)
{
    if (edge->wings[0] == GEL_NONE || edge->wings[1] == GEL_NONE)
        return MAX_SHARPNESS;
    gel_vec3 a = surface_point(view, edge->ends[0]);
    gel_vec3 b = surface_point(view, edge->ends[1]);
    gel_vec3 far_wing = surface_point(view, edge->wings[1]);
    gel_vec3 first = vec_unit(triangle_normal(a, b, surface_point(view, edge->wings[0])));
    gel_vec3 second = vec_unit(triangle_normal(b, a, far_wing));
    float sharpness = vec_distance(first, second) / max_f(vec_length(vec_add(first, second)), 1e-6f);
    if (view->header->solid && vec_dot(first, vec_sub(far_wing, a)) > 0 && sharpness < MAX_SHARPNESS)
        sharpness = -sharpness; /* a concave edge, which no other edge can reach */
    if (!view->header->rigid)
        sharpness += view->header->solid ? SOLID_EXTRA_SHARPNESS : SHEET_EXTRA_SHARPNESS;
    return clamp(sharpness, 0, MAX_SHARPNESS);
}

static void measure_edges(gel_surface *surface, const surface_view *view)
{
    double total = 0;
    for (surface_edge *edge = view->edges; edge < view->edges + surface->edge_count; edge++) {
        edge->length = vec_distance(surface_point(view, edge->ends[0]), surface_point(view, edge->ends[1]));
        edge->sharpness = edge_sharpness(view, edge);
        total += edge->length;
        surface->extremes = max_extremes((edge_extremes){edge->length, edge->sharpness}, surface->extremes);
    }
    surface->spacing = surface->edge_count ? (float)(total / surface->edge_count) : surface->size;
}

gel_surface *gel_surface_build(void *memory, const gel_surface_def *def)
{
    gel_surface *surface = memory;
    if (!gel_surface_size(def) || !is_valid(def))
        return NULL;
    lay_out(def, surface);
    surface->solid = def->solid && def->triangle_count;
    surface->rigid = def->rigid;
    surface_view view = geli_surface_view(surface);
    for (uint32_t i = 0; i < def->particle_count; i++) {
        view.points[i] = view.rest[i] = quad_from(def->rest[i]);
        view.slots[i] = i;
    }
    surface->facet_count = list_facets(&view, def);
    count_levels(surface);
    sort_facets(&view);
    list_vertices(&view);
    surface->edge_count = list_edges(&view, def);
    geli_list_corners(&view);
    geli_surface_refit(surface);
    surface->size = box_longest(surface->bounds);
    measure_edges(surface, &view);
    geli_rank_edges(&view);
    surface->particle_diameter = geli_choose_particle_diameter(&view);
    return surface;
}

void gel_surface_set_slots(gel_surface *surface, const uint32_t *slots)
{
    memcpy(geli_surface_view(surface).slots, slots, surface->particle_count * sizeof *slots);
    surface->has_slots = true;
    surface->particle_diameter = 0;
}

void gel_surface_pad(gel_surface *surface, const gel_vec3 *points, uint32_t count)
{
    surface_view view = geli_surface_view(surface);
    bvh_starts root = bvh_root(&view);
    nearest_search near = {.range = surface->spacing, .self = GEL_NONE};
    for (uint32_t i = 0; i < count && surface->solid; i++) {
        facet_hit hit;
        near.point = points[i];
        geli_surface_nearest(&view, &root, &near);
        if (!geli_pop_nearest(&near, &hit) || !(vec_dot(hit.offset, facet_normal(&view, hit.facet)) > 0))
            continue;
        /* Each corner is padded in proportion to its barycentric weight, so that padding stays local. */
        const float weights[3] = {1 - hit.u - hit.v, hit.u, hit.v};
        float height = min_f(sqrtf(hit.distance_squared), MAX_PADDING * surface->spacing);
        for (uint32_t k = 0; k < 3; k++) {
            quad *corner = &view.rest[view.facets[hit.facet].corners[k]];
            (*corner)[3] = max_f(height * min_f(4 * weights[k], 1), (*corner)[3]);
        }
        surface->max_padding = max_f(height, surface->max_padding);
    }
}
