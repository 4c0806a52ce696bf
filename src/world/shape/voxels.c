/* Voxelises a mesh. A voxel is inside if most of the six axis rays from it leave through the surface: a sampled
 * winding number, which fills open, overlapping and non-manifold models alike in time linear in their size. */
#include <string.h>

#include "world/shape/builder.h"

/* In voxels: the largest patch of a triangle that is marked by its box, and the margin round that. */
#define PATCH 0.7f
#define MARGIN 0.25f

typedef struct ray_tally {
    int16_t total; /* entries less exits */
    bool crossed;
} ray_tally;

typedef struct grid {
    geli_voxels *voxels;
    uint32_t size[3];
    size_t stride[3];
    int8_t *crossings; /* along one axis: entries less exits just before each voxel's centre */
    ray_tally *rays;
    int8_t *votes;
} grid;

/* In voxels, from the grid's corner. */
static gel_vec3 to_grid(const geli_voxels *voxels, gel_vec3 point)
{
    return vec_scale(vec_sub(point, voxels->low), (float)VOXELS_PER_SIDE / voxels->cell_size);
}

static uint32_t voxel_index(const geli_voxels *voxels, float coordinate, uint32_t axis)
{
    return (uint32_t)clamp(coordinate, 0, (float)(voxels->cells[axis] * VOXELS_PER_SIDE - 1));
}

static uint32_t locate(const geli_voxels *voxels, uint32_t x, uint32_t y, uint32_t z, uint64_t *bit)
{
    *bit = (uint64_t)1 << (x % VOXELS_PER_SIDE + VOXELS_PER_SIDE * (y % VOXELS_PER_SIDE) +
                           VOXELS_PER_SIDE * VOXELS_PER_SIDE * (z % VOXELS_PER_SIDE));
    return x / VOXELS_PER_SIDE + voxels->cells[0] * (y / VOXELS_PER_SIDE + voxels->cells[1] * (z / VOXELS_PER_SIDE));
}

uint32_t geli_voxel_at(const geli_voxels *voxels, gel_vec3 point, uint64_t *bit)
{
    gel_vec3 at = to_grid(voxels, point);
    return locate(voxels, voxel_index(voxels, at.x, 0), voxel_index(voxels, at.y, 1), voxel_index(voxels, at.z, 2),
                  bit);
}

static void mark_box(geli_voxels *voxels, gel_box box)
{
    uint32_t low[3], high[3];
    for (uint32_t axis = 0; axis < 3; axis++) {
        low[axis] = voxel_index(voxels, vec_axis(box.low, axis), axis);
        high[axis] = voxel_index(voxels, vec_axis(box.high, axis), axis);
    }
    for (uint32_t z = low[2]; z <= high[2]; z++) {
        for (uint32_t y = low[1]; y <= high[1]; y++) {
            for (uint32_t x = low[0]; x <= high[0]; x++) {
                uint64_t bit = 0;
                uint32_t cell = locate(voxels, x, y, z, &bit);
                voxels->material[cell] |= bit;
            }
        }
    }
}

/* Covers the triangle with small patches, in rows along its shortest side, and marks the box round each. Every point of
 * it then lies in a marked voxel, the marked ones join face to face, and the margin closes hairline cracks. */
static void mark_triangle(geli_voxels *voxels, const gel_vec3 corners[3])
{
    uint32_t tip = 0;
    float sides[3];
    for (uint32_t k = 0; k < 3; k++) {
        sides[k] = vec_distance(corners[(k + 1) % 3], corners[(k + 2) % 3]);
        tip = sides[k] < sides[tip] ? k : tip;
    }
    gel_vec3 apex = corners[tip], left = corners[(tip + 1) % 3], right = corners[(tip + 2) % 3];
    uint32_t rows = 1 + (uint32_t)(max_f(sides[(tip + 1) % 3], sides[(tip + 2) % 3]) / PATCH);
    for (uint32_t row = 0; row < rows; row++) {
        float near = (float)row / (float)rows, far = (float)(row + 1) / (float)rows;
        uint32_t columns = 1 + (uint32_t)(sides[tip] * far / PATCH);
        gel_box before = box_empty();
        for (uint32_t column = 0; column <= columns; column++) {
            gel_vec3 base_point = vec_mix(left, right, (float)column / (float)columns);
            gel_box edge =
                box_with(box_with(box_empty(), vec_mix(apex, base_point, near)), vec_mix(apex, base_point, far));
            if (column > 0)
                mark_box(voxels, box_widen(box_union(before, edge), MARGIN));
            before = edge;
        }
    }
}

static void record_crossing(const grid *work, uint32_t axis, const uint32_t ray[2], double depth, int sign)
{
    uint32_t u = (axis + 1) % 3, v = (axis + 2) % 3;
    ray_tally *tally = &work->rays[ray[0] + (size_t)work->size[u] * ray[1]];
    *tally = (ray_tally){(int16_t)(tally->total + sign), true};
    if (depth + 0.5 < work->size[axis]) {
        size_t after = depth > 0 ? (size_t)(depth + 0.5) : 0;
        int8_t *crossing =
            &work->crossings[ray[0] * work->stride[u] + ray[1] * work->stride[v] + after * work->stride[axis]];
        *crossing = (int8_t)(*crossing + sign);
    }
}

/* Narrows a row of rays to those that may meet the triangle, which for a slanting sliver are few of those in its box.
 */
static void clip_row(double flat[3][2], double height, uint32_t *first, uint32_t *end)
{
    double low = *end, high = *first;
    for (uint32_t k = 0; k < 3; k++) {
        const double *a = flat[k], *b = flat[(k + 1) % 3];
        if ((a[1] < height) == (b[1] < height))
            continue;
        double across = a[0] + (b[0] - a[0]) * (height - a[1]) / (b[1] - a[1]);
        low = across < low ? across : low;
        high = across > high ? across : high;
    }
    *first = low - 1 > *first ? (uint32_t)(low - 1) : *first;
    *end = high + 1 < *end ? (uint32_t)(high + 1) : *end;
}

static void cross_triangle(const grid *work, const gel_vec3 corners[3], gel_box bounds, uint32_t axis)
{
    /* Rays run a little off the voxels' centres, where a regular mesh would have its edges. */
    static const double ray_offset[2] = {0.50013719, 0.50029443};
    const uint32_t across[2] = {(axis + 1) % 3, (axis + 2) % 3};
    uint32_t first[2], end[2], ray[2];
    double flat[3][2];
    for (uint32_t i = 0; i < 2; i++) {
        first[i] = (uint32_t)max_f(vec_axis(bounds.low, across[i]) + 0.499f, 0);
        end[i] = (uint32_t)clamp(vec_axis(bounds.high, across[i]) + 0.5f, 0, (float)work->size[across[i]]);
        if (first[i] >= end[i])
            return;
    }
    for (uint32_t k = 0; k < 3; k++)
        for (uint32_t i = 0; i < 2; i++)
            flat[k][i] = vec_axis(corners[k], across[i]);
    for (ray[1] = first[1]; ray[1] < end[1]; ray[1]++) {
        uint32_t row_end = end[0];
        ray[0] = first[0];
        if (row_end > ray[0] + 4)
            clip_row(flat, ray[1] + ray_offset[1], &ray[0], &row_end);
        for (; ray[0] < row_end; ray[0]++) {
            const double at[2] = {ray[0] + ray_offset[0], ray[1] + ray_offset[1]};
            double a = geli_edge_side(flat[1], flat[2], at), b = geli_edge_side(flat[2], flat[0], at),
                   c = geli_edge_side(flat[0], flat[1], at);
            if (!(a > 0 && b > 0 && c > 0) && !(a < 0 && b < 0 && c < 0))
                continue;
            double depth =
                (a * vec_axis(corners[0], axis) + b * vec_axis(corners[1], axis) + c * vec_axis(corners[2], axis)) /
                (a + b + c);
            record_crossing(work, axis, ray, depth, a < 0 ? 1 : -1);
        }
    }
}

static int sign_of(int value)
{
    return (value > 0) - (value < 0);
}

/* Each voxel gets a vote from each end of its ray. The crossings are cleared for the next axis. */
static void vote_along(const grid *work, uint32_t axis)
{
    uint32_t u = (axis + 1) % 3, v = (axis + 2) % 3;
    const size_t stride = work->stride[axis], length = stride * work->size[axis];
    for (size_t ray = 0; ray < (size_t)work->size[u] * work->size[v]; ray++) {
        if (!work->rays[ray].crossed)
            continue;
        size_t start = ray % work->size[u] * work->stride[u] + ray / work->size[u] * work->stride[v];
        int8_t *crossings = work->crossings + start, *votes = work->votes + start;
        int behind = 0, total = work->rays[ray].total, vote = sign_of(-total);
        for (size_t voxel = 0; voxel < length; voxel += stride) {
            if (crossings[voxel]) {
                behind += crossings[voxel];
                crossings[voxel] = 0;
                vote = sign_of(behind) + sign_of(behind - total);
            }
            votes[voxel] = (int8_t)(votes[voxel] + vote);
        }
        work->rays[ray] = (ray_tally){0};
    }
}

static void count_votes(const grid *work)
{
    const int8_t *votes = work->votes;
    for (uint32_t z = 0; z < work->size[2]; z++) {
        for (uint32_t y = 0; y < work->size[1]; y++) {
            uint64_t bit = 0;
            uint32_t cell = locate(work->voxels, 0, y, z, &bit);
            for (uint32_t x = 0; x < work->voxels->cells[0]; x++, cell++, votes += VOXELS_PER_SIDE) {
                if (!memcmp(votes, (int8_t[VOXELS_PER_SIDE]){0}, VOXELS_PER_SIDE))
                    continue;
                uint64_t row = 0;
                for (uint32_t k = 0; k < VOXELS_PER_SIDE; k++)
                    row |= votes[k] < -3 || votes[k] > 3 ? bit << k : 0;
                work->voxels->inside[cell] |= row;
                work->voxels->material[cell] |= row;
            }
        }
    }
}

static void scan_surface(const grid *work, const geli_triangle_soup *soup, uint32_t axis)
{
    for (size_t t = 0; t < soup->triangle_count; t++) {
        gel_vec3 corners[3];
        gel_box bounds = box_empty();
        for (uint32_t k = 0; k < 3; k++) {
            corners[k] = to_grid(work->voxels, soup->points[soup->triangles[3 * t + k]]);
            bounds = box_with(bounds, corners[k]);
        }
        if (axis == 0 && box_longest(bounds) < PATCH)
            mark_box(work->voxels, box_widen(bounds, MARGIN));
        else if (axis == 0)
            mark_triangle(work->voxels, corners);
        cross_triangle(work, corners, bounds, axis);
    }
}

bool geli_fill_voxels(geli_arena *arena, const geli_triangle_soup *soup, geli_voxels *voxels)
{
    grid work = {.voxels = voxels};
    size_t count = 1, shortest = SIZE_MAX;
    for (uint32_t axis = 0; axis < 3; axis++) {
        work.size[axis] = voxels->cells[axis] * VOXELS_PER_SIDE;
        work.stride[axis] = count;
        count *= work.size[axis];
        shortest = work.size[axis] < shortest ? work.size[axis] : shortest;
    }
    voxels->inside = geli_arena_zeroed(arena, count / 64, sizeof(uint64_t));
    voxels->material = geli_arena_zeroed(arena, count / 64, sizeof(uint64_t));
    work.crossings = geli_arena_zeroed(arena, count, 1);
    work.votes = geli_arena_zeroed(arena, count, 1);
    work.rays = geli_arena_zeroed(arena, count / shortest, sizeof *work.rays);
    if (arena->failed)
        return false;
    for (uint32_t axis = 0; axis < 3; axis++) {
        scan_surface(&work, soup, axis);
        vote_along(&work, axis);
    }
    count_votes(&work);
    geli_arena_free(arena, work.crossings);
    geli_arena_free(arena, work.votes);
    geli_arena_free(arena, work.rays);
    return true;
}

bool geli_voxelise(const geli_builder *builder, const geli_triangle_soup *soup, uint32_t detail, geli_voxels *voxels)
{
    for (uint32_t axis = 0; axis < 3; axis++)
        voxels->cells[axis] = (uint32_t)max_f(vec_axis(builder->shape->extent, axis) * (float)detail + 0.999f, 1);
    voxels->cell_size = 1 / (float)detail;
    voxels->low = vec_scale(vec((float)voxels->cells[0], (float)voxels->cells[1], (float)voxels->cells[2]),
                            -voxels->cell_size / 2);
    return geli_fill_voxels(builder->scratch, soup, voxels);
}
