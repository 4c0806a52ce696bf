#include "world/body/pin_distances.h"

enum {
    MAX_GRID_SIDE = 96
};

/* A uniform grid over the body's bounds, whose cells are at least as wide as the range. */
typedef struct pin_grid {
    uint32_t side;
    uint32_t *start; /* cell i has points[start[i]] to points[start[i + 1] - 1] */
    gel_vec3 *points;
} pin_grid;

/* There is an empty layer of cells all round, so that every cell in use has all its neighbours. */
static uint32_t cell_of(const pin_grid *grid, gel_vec3 point)
{
    float inner = (float)(grid->side - 2);
    uint32_t cell = 0;
    for (uint32_t axis = 0; axis < 3; axis++)
        cell = cell * grid->side + 1 + (uint32_t)clamp((vec_axis(point, axis) + 0.5f) * inner, 0, inner - 1);
    return cell;
}

/* A counting sort. */
static bool fill_grid(geli_arena *scratch, const geli_pinning *pinning, const gel_vec3 *rest, pin_grid *grid)
{
    size_t cells = (size_t)grid->side * grid->side * grid->side;
    grid->start = geli_arena_zeroed(scratch, cells + 1, sizeof *grid->start);
    grid->points = geli_arena_alloc(scratch, pinning->pin_count, sizeof *grid->points);
    if (!grid->start || !grid->points)
        return false;
    for (uint32_t i = 0; i < pinning->pin_count; i++)
        grid->start[cell_of(grid, rest[pinning->pins[i].particle])]++;
    for (size_t i = 1; i <= cells; i++)
        grid->start[i] += grid->start[i - 1];
    for (uint32_t i = 0; i < pinning->pin_count; i++) {
        gel_vec3 point = rest[pinning->pins[i].particle];
        grid->points[--grid->start[cell_of(grid, point)]] = point;
    }
    return true;
}

/* The sum of the distances to the power -4, to the power -1/4. Each term fades out at the range. */
static float soft_distance(const pin_grid *grid, gel_vec3 point, float range)
{
    uint32_t side = grid->side, corner = cell_of(grid, point) - side * side - side - 1;
    float sum = 1;
    for (uint32_t row = 0; row < 9; row++) {
        const uint32_t *start = &grid->start[corner + (row / 3 * side + row % 3) * side];
        for (uint32_t i = start[0]; i < start[3]; i++) {
            float squared = vec_distance_squared(point, grid->points[i]) / (range * range);
            if (squared < 1e-12f)
                return 0;
            float term = max_f(1 / squared - 1, 0);
            sum += term * term;
        }
    }
    return range / sqrtf(sqrtf(sum));
}

bool geli_find_pin_distances(const geli_state *state, const gel_vec3 *rest, float range, float *distances)
{
    geli_arena scratch = geli_arena_start(&state->arena.context);
    pin_grid grid = {.side = 2 + (uint32_t)clamp(1 / range, 1, MAX_GRID_SIDE)};
    if (fill_grid(&scratch, &state->pinning, rest, &grid))
        for (uint32_t i = 0; i < state->shape->mesh->particle_count; i++)
            distances[i] = soft_distance(&grid, rest[i], range);
    return geli_arena_clear(&scratch);
}
