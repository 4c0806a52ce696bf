/* Self-collision of a fine, even sheet: its particles are beads, too wide to pass between each other. */
#include "physics/collide_contact.h"

/* Particles nearer than this many beads at rest are neighbours, which the sheet's own edges hold. */
#define KIN 1.2f

/* Beads may press this far into each other unnoticed and still be on their own sides. */
#define CUSHION 0.3f

enum {
    MAX_RUN = 128 /* particles tried from a row of cells, which bounds the cost of a sheet crushed to a point */
};

/* The particles in order of their cells. The hash is linear, so a cell's neighbours are fixed steps away, and three
 * cells along x are one run. */
typedef struct bead_grid {
    uint32_t mask, step_y, step_z;
    uint32_t *starts; /* of each cell, and of three more that repeat none */
    uint32_t *cells;  /* of each particle */
    uint32_t *order;
    float *x, *y, *z; /* in that order, padded to read four at a time */
} bead_grid;

typedef struct bead_search {
    bead_grid grid;
    const quad *rest;
    float reach_squared, kin_squared;
    bead_pair *pairs;
    size_t room, count;
} bead_search;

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

static bead_grid place_grid(void *memory, uint32_t particles)
{
    size_t stride = (size_t)particles + 4;
    uint32_t cells = cell_count(particles);
    /* Steps in these ratios to the table keep cells that share a place far apart. */
    bead_grid grid = {.mask = cells - 1,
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

static void fill_grid(const bead_grid *grid, const surface_view *sheet, float width)
{
    uint32_t count = sheet->head->particle_count;
    quad low = quad_from(sheet->head->bounds.low);
    memset(grid->starts, 0, (grid->mask + 5) * sizeof *grid->starts);
    for (uint32_t i = 0; i < count; i++) {
        quad place = quad_lesser(quad_greater((sheet->points[i] - low) * (1 / width), quad_all(0)), quad_all(1e9f));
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
    for (uint32_t slot = count; slot < count + 4; slot++)
        grid->x[slot] = grid->y[slot] = grid->z[slot] = 0;
}

/* Tries a particle against the slots from `start` up to `end`. */
static inline void try_run(bead_search *search, uint32_t particle, quad3 point, uint32_t start, uint32_t end)
{
    const bead_grid *grid = &search->grid;
    end = end - start > MAX_RUN ? start + MAX_RUN : end;
    for (uint32_t slot = start; slot < end; slot += 4) {
        quad3 apart =
            quad3_sub((quad3){quad_load(grid->x + slot), quad_load(grid->y + slot), quad_load(grid->z + slot)}, point);
        quad_mask in_run = (quad_mask){0, 1, 2, 3} < (int32_t)(end - slot);
        for (uint32_t lanes = quad_bits((quad3_dot(apart, apart) < search->reach_squared) & in_run); lanes;) {
            uint32_t other = grid->order[slot + take_bit(&lanes)];
            quad at_rest = search->rest[other] - search->rest[particle];
            if (search->count < search->room)
                search->pairs[search->count] = (bead_pair){particle, other};
            search->count += quad_dot(at_rest, at_rest) > search->kin_squared;
        }
    }
}

/* Each pair is met once: from the rest of the particle's own row, and from four of the eight rows round it. */
static void try_slot(bead_search *search, uint32_t slot)
{
    const bead_grid *grid = &search->grid;
    uint32_t particle = grid->order[slot];
    uint32_t cell = grid->cells[particle];
    quad3 point = quad3_all(vec(grid->x[slot], grid->y[slot], grid->z[slot]));
    const uint32_t rows[5] = {1, grid->step_y, grid->step_z - grid->step_y, grid->step_z, grid->step_z + grid->step_y};
    for (uint32_t row = 0; row < 5; row++) {
        uint32_t first = (cell + rows[row] - 1) & grid->mask;
        uint32_t end = first + (row ? 3 : 2);
        try_run(search, particle, point, row ? grid->starts[first] : slot + 1, grid->starts[end]);
        if (end > grid->mask + 1)
            try_run(search, particle, point, 0, grid->starts[end & grid->mask]);
    }
}

size_t geli_find_bead_pairs(const surface_view *sheet, float margin, void *memory, size_t room, uint32_t *count)
{
    uint32_t particles = sheet->head->particle_count;
    float bead = sheet->head->bead;
    float reach = bead + clamp(margin - CUSHION * bead, margin / 2, 2 * bead);
    size_t scratch = grid_size(particles);
    if (room < scratch)
        return scratch + 2 * (size_t)particles * sizeof(bead_pair);
    size_t pair_room = (room - scratch) / sizeof(bead_pair);
    bead_search search = {.grid = place_grid((bead_pair *)memory + pair_room, particles),
                          .rest = sheet->rest,
                          .reach_squared = reach * reach,
                          .kin_squared = KIN * bead * KIN * bead,
                          .pairs = memory,
                          .room = pair_room};
    fill_grid(&search.grid, sheet, reach);
    for (uint32_t slot = 0; slot < particles; slot++)
        try_slot(&search, slot);
    *count = (uint32_t)search.count;
    return scratch + search.count * sizeof(bead_pair);
}
