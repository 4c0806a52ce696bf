/* Particle-particle self-collision, for a fine, regular sheet: each particle is a sphere too wide to pass between the
 * others. */
#include "physics/collision/particle_self.h"

/* The diameter over the largest hole_radius. On a square grid it comes to one edge. At 0.9, tight folds cross round a
 * vertex. */
#define DIAMETER_PER_HOLE 1.42f

/* An irregular sheet with up to this many particles uses its faces instead. A bag crumples into far more layers. */
enum {
    MAX_SHEET_PARTICLES = 5000,
    MAX_BAG_PARTICLES = 1000
};

/* In diameters. Particles this close at rest do not collide, since the sheet's own edges hold them apart. */
#define REST_NEIGHBOUR_RADIUS 1.15f

/* In diameters. Particles may overlap this far undetected and still be on their own sides. */
#define PENETRATION_SLOP 0.55f

enum {
    MAX_RUN = 128, /* particles tried from a row of cells, which bounds the cost of a sheet crushed to a point */
    ROWS = 5,
    MAX_QUADS = 2 * ROWS * (MAX_RUN / 4 + 2),
    MAX_HITS = 512
};

/* A spatial hash, with the particles sorted by cell. The hash is linear, so a cell's neighbours are at fixed offsets,
 * and three cells along x are one run of slots. */
typedef struct particle_grid {
    uint32_t mask, step_y, step_z;
    uint32_t *starts; /* of each cell, then of empty cells past the end */
    uint32_t *cells;  /* of each particle */
    uint32_t *order;
    float *x, *y, *z; /* in that order, padded to read four at a time */
} particle_grid;

/* Which of the four slots from `first` on are near a slot. */
typedef struct particle_hit {
    uint32_t slot, first, lanes;
} particle_hit;

/* Branch mispredictions would cost more than all the arithmetic, so each step writes a list without branching. */
typedef struct particle_search {
    particle_grid grid;
    const quad *rest;
    float max_distance_squared, rest_neighbour_squared;
    particle_pair *pairs;
    size_t capacity, count;
    uint32_t quad_count, hit_count;
    uint32_t quads[MAX_QUADS]; /* the first slot of each group of four round the current cell */
    particle_hit hits[MAX_HITS];
} particle_search;

/* How far a point of the facet can be from its nearest corner, at most. */
static float hole_radius(const surface_view *view, uint32_t index)
{
    const uint32_t *corners = view->facets[index].corners;
    float a = vec_distance(surface_point(view, corners[0]), surface_point(view, corners[1]));
    float b = vec_distance(surface_point(view, corners[1]), surface_point(view, corners[2]));
    float c = vec_distance(surface_point(view, corners[2]), surface_point(view, corners[0]));
    float longest = max_f(a, max_f(b, c));
    float twice_area = vec_length(facet_normal(view, index));
    bool acute = a * a + b * b + c * c > 2 * longest * longest && twice_area > 0;
    return acute ? a * b * c / (2 * twice_area) : longest / 2;
}

/* Whether it faces all ways, as a bag or a tube does. */
static bool is_bag(const surface_view *view)
{
    gel_vec3 facing = vec_all(0);
    float area = 0;
    for (uint32_t i = 0; i < view->header->facet_count; i++) {
        facing = vec_add(facing, facet_normal(view, i));
        area += vec_length(facet_normal(view, i));
    }
    return vec_length(facing) < area / 2;
}

/* Particles are used if they can close every hole without being much wider than an edge, or visibly large. Where faces
 * would be too slow they are used anyway, and the largest faces may then be pierced. */
float geli_choose_particle_diameter(const surface_view *view)
{
    const gel_surface *surface = view->header;
    if (surface->solid || !surface->edge_count)
        return 0;
    float hole = 0;
    for (uint32_t i = 0; i < surface->facet_count; i++)
        hole = max_f(hole_radius(view, i), hole);
    float diameter = DIAMETER_PER_HOLE * hole, max_diameter = min_f(1.25f * surface->spacing, 0.04f * surface->size);
    if (diameter <= max_diameter)
        return diameter;
    return surface->particle_count > (is_bag(view) ? MAX_BAG_PARTICLES : MAX_SHEET_PARTICLES) ? max_diameter : 0;
}

static uint32_t cell_count(uint32_t particles)
{
    uint32_t cells = 1024;
    while (cells < 2 * particles)
        cells *= 2;
    return cells;
}

static size_t grid_size(uint32_t particles)
{
    return (cell_count(particles) + 4 + 5 * ((size_t)particles + 4)) * sizeof(uint32_t);
}

static particle_grid lay_out_grid(void *memory, uint32_t particles)
{
    size_t stride = (size_t)particles + 4;
    uint32_t cells = cell_count(particles);
    /* Steps in these ratios to the table keep cells that share a bucket far apart. */
    particle_grid grid = {.mask = cells - 1,
                          .step_y = (uint32_t)(cells * 0.7548776662) | 1,
                          .step_z = (uint32_t)(cells * 0.5698402910) | 1,
                          .starts = memory};
    grid.cells = grid.starts + cells + 4;
    grid.order = grid.cells + stride;
    grid.x = (void *)(grid.order + stride);
    grid.y = grid.x + stride;
    grid.z = grid.y + stride;
    return grid;
}

static void fill_grid(const particle_grid *grid, const surface_view *sheet, float width)
{
    uint32_t count = sheet->header->particle_count;
    quad low = quad_from(sheet->header->bounds.low);
    memset(grid->starts, 0, (grid->mask + 5) * sizeof *grid->starts);
    for (uint32_t i = 0; i < count; i++) {
        quad place = quad_min(quad_max((sheet->points[i] - low) * (1 / width), quad_all(0)), quad_all(1e9f));
        quad_mask cell = __builtin_convertvector(place, quad_mask);
        grid->cells[i] =
            ((uint32_t)cell[0] + (uint32_t)cell[1] * grid->step_y + (uint32_t)cell[2] * grid->step_z) & grid->mask;
        grid->starts[grid->cells[i]]++;
    }
    for (uint32_t cell = 0, total = 0; cell < grid->mask + 5; cell++)
        grid->starts[cell] = total += grid->starts[cell];
    for (uint32_t i = count; i-- > 0;) {
        uint32_t slot = --grid->starts[grid->cells[i]];
        grid->order[slot] = i;
        grid->x[slot] = sheet->points[i][0];
        grid->y[slot] = sheet->points[i][1];
        grid->z[slot] = sheet->points[i][2];
    }
    for (uint32_t slot = count; slot < count + 4; slot++) {
        grid->order[slot] = 0;
        grid->x[slot] = grid->y[slot] = grid->z[slot] = INFINITY;
    }
}

/* The last four may run on into other cells, whose particles are too far to matter. */
static inline void list_run(particle_search *search, uint32_t start, uint32_t end)
{
    uint32_t count = (end - start < MAX_RUN ? end - start + 3 : MAX_RUN) / 4;
    uint32_t *quads = search->quads + search->quad_count;
    for (uint32_t i = 0; i < 4; i++)
        quads[i] = start + 4 * i;
    for (uint32_t i = 4; i < count; i++)
        quads[i] = start + 4 * i;
    search->quad_count += count;
}

/* Each pair is visited once: from the particle's own row onward, and from four of the eight rows round it. */
static void list_quads(particle_search *search, uint32_t cell)
{
    const particle_grid *grid = &search->grid;
    const uint32_t rows[ROWS] = {1, grid->step_y, grid->step_z - grid->step_y, grid->step_z,
                                 grid->step_z + grid->step_y};
    search->quad_count = 0;
    for (uint32_t row = 0; row < ROWS; row++) {
        uint32_t first = (cell + rows[row] - 1) & grid->mask;
        uint32_t end = first + (row ? 3 : 2);
        list_run(search, grid->starts[first], grid->starts[end]);
        if (end > grid->mask + 1)
            list_run(search, 0, grid->starts[end & grid->mask]);
    }
}

static void flush_hits(particle_search *search)
{
    const uint32_t *order = search->grid.order;
    particle_pair near[4 * MAX_HITS];
    uint32_t count = 0;
    for (const particle_hit *hit = search->hits; hit < search->hits + search->hit_count; hit++) {
#pragma GCC unroll 4
        for (uint32_t lane = 0; lane < 4; lane++) {
            near[count] = (particle_pair){order[hit->slot], order[hit->first + lane]};
            count += hit->lanes >> lane & 1;
        }
    }
    size_t total = search->count;
    for (uint32_t i = 0; i < count; i++) {
        quad at_rest = search->rest[near[i].first] - search->rest[near[i].second];
        if (total < search->capacity)
            search->pairs[total] = near[i];
        total += quad_dot(at_rest, at_rest) > search->rest_neighbour_squared;
    }
    search->count = total;
    search->hit_count = 0;
}

static void test_slot(particle_search *search, uint32_t slot, uint32_t cell_start)
{
    const particle_grid *grid = &search->grid;
    quad3 point = quad3_all(vec(grid->x[slot], grid->y[slot], grid->z[slot]));
    if (search->hit_count + search->quad_count > MAX_HITS)
        flush_hits(search);
    particle_hit *hit = search->hits + search->hit_count;
    for (uint32_t i = 0, count = search->quad_count; i < count; i++) {
        uint32_t first = search->quads[i];
        quad3 apart = quad3_sub(
            (quad3){quad_load(grid->x + first), quad_load(grid->y + first), quad_load(grid->z + first)}, point);
        quad_mask slots = (quad_mask){0, 1, 2, 3} + (int32_t)first;
        quad_mask is_new = (slots > (int32_t)slot) | (slots < (int32_t)cell_start);
        *hit =
            (particle_hit){slot, first, quad_bits((quad3_dot(apart, apart) < search->max_distance_squared) & is_new)};
        hit += hit->lanes != 0;
    }
    search->hit_count = (uint32_t)(hit - search->hits);
}

size_t geli_find_particle_pairs(const surface_view *sheet, float margin, void *memory, size_t capacity, uint32_t *count)
{
    uint32_t particles = sheet->header->particle_count;
    float diameter = sheet->header->particle_diameter;
    float max_distance = diameter + clamp(margin - PENETRATION_SLOP * diameter, margin / 3, 2 * diameter);
    size_t scratch = grid_size(particles);
    if (capacity < scratch)
        return scratch + 2 * (size_t)particles * sizeof(particle_pair);
    size_t pair_capacity = (capacity - scratch) / sizeof(particle_pair);
    particle_search search = {.grid = lay_out_grid((particle_pair *)memory + pair_capacity, particles),
                              .rest = sheet->rest,
                              .max_distance_squared = max_distance * max_distance,
                              .rest_neighbour_squared =
                                  REST_NEIGHBOUR_RADIUS * diameter * REST_NEIGHBOUR_RADIUS * diameter,
                              .pairs = memory,
                              .capacity = pair_capacity};
    fill_grid(&search.grid, sheet, max_distance);
    for (uint32_t slot = 0; slot < particles;) {
        uint32_t cell = search.grid.cells[search.grid.order[slot]];
        list_quads(&search, cell);
        for (uint32_t start = slot; slot < search.grid.starts[cell + 1]; slot++)
            test_slot(&search, slot, start);
    }
    flush_hits(&search);
    *count = (uint32_t)search.count;
    return size_with(scratch, search.count, sizeof(particle_pair));
}
