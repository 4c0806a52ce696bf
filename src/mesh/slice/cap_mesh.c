/* After Liepa, "Filling Holes in Meshes" (2003): large triangles are split at their centroids, and edges are flipped
 * toward a Delaunay triangulation. The polygon's own sides stay, so the cap closes its rim even if that crosses itself.
 */
#include "mesh/slice/cap_mesh.h"

#include "base/containers.h"
#include "mesh/process/triangulate.h"

#include <string.h>

/* In squares of the spacing. An equilateral triangle has 0.43. */
#define MAX_AREA 0.75

enum {
    MAX_SPLIT_ROUNDS = 12,
    MAX_FLIP_SWEEPS = 200,
    SMOOTHING_ROUNDS = 6
};

/* Side 3t + k of triangle t runs from its corner k to the next. */
typedef struct cap {
    geli_job *job;
    geli_cap_points *points;
    uint32_t first_inner; /* the points before it stay where they are */
    geli_indices corners;
    geli_indices twins; /* of each side; GEL_NONE on the rim */
} cap;

static uint32_t after(uint32_t side)
{
    return side - side % 3 + (side + 1) % 3;
}

static const geli_cap_point *start_of(const cap *self, uint32_t side)
{
    return &self->points->items[self->corners.items[side]];
}

static double area_of(const cap *self, uint32_t side)
{
    return geli_cap_area(start_of(self, side), start_of(self, after(side)), start_of(self, after(after(side))));
}

static void pair_up(cap *self, uint32_t side, uint32_t twin)
{
    self->twins.items[side] = twin;
    if (twin != GEL_NONE)
        self->twins.items[twin] = side;
}

static void find_twins(cap *self)
{
    geli_table open = {0};
    for (uint32_t side = 0; side < self->corners.count; side++) {
        uint32_t from = self->corners.items[side], to = self->corners.items[after(side)];
        uint32_t *waiting =
            geli_table_at(&self->job->scratch, &open, from < to ? from : to, from < to ? to : from, GEL_NONE);
        geli_check_scratch(self->job);
        bool meets = *waiting != GEL_NONE && self->corners.items[*waiting] == to && from != to;
        GELI_PUSH(self->job, self->twins) = GEL_NONE;
        pair_up(self, side, meets ? *waiting : GEL_NONE);
        *waiting = meets ? GEL_NONE : side;
    }
    geli_scratch_free(self->job, open.entries);
}

/* Of the directions from the corner that faces a side to its ends. */
static double facing_dot(const cap *self, uint32_t side)
{
    const float *a = start_of(self, side)->values, *b = start_of(self, after(side))->values;
    const float *c = start_of(self, after(after(side)))->values;
    return ((double)a[CAP_X] - c[CAP_X]) * ((double)b[CAP_X] - c[CAP_X]) +
           ((double)a[CAP_Y] - c[CAP_Y]) * ((double)b[CAP_Y] - c[CAP_Y]);
}

/* It flips if the two angles that face it make over a half turn, and the result is not folded. */
static bool flip(cap *self, uint32_t side)
{
    uint32_t twin = self->twins.items[side];
    if (twin == GEL_NONE || twin < side)
        return false;
    uint32_t left = after(after(side)), right = after(after(twin));
    double sine = facing_dot(self, side) * area_of(self, twin) + facing_dot(self, twin) * area_of(self, side);
    double scale = area_of(self, side) + area_of(self, twin);
    if (!(sine < -1e-6 * scale * scale) ||
        !(geli_cap_area(start_of(self, side), start_of(self, right), start_of(self, left)) > 0) ||
        !(geli_cap_area(start_of(self, twin), start_of(self, left), start_of(self, right)) > 0))
        return false;
    uint32_t *corners = self->corners.items, left_twin = self->twins.items[left], right_twin = self->twins.items[right];
    corners[side] = corners[right];
    corners[twin] = corners[left];
    pair_up(self, side, right_twin);
    pair_up(self, twin, left_twin);
    pair_up(self, left, right);
    return true;
}

static void flip_all(cap *self)
{
    bool flipped = true;
    for (uint32_t sweep = 0; flipped && sweep < MAX_FLIP_SWEEPS; sweep++) {
        flipped = false;
        for (uint32_t side = 0; side < self->corners.count; side++)
            flipped |= flip(self, side);
    }
}

static void split(cap *self, uint32_t first)
{
    geli_cap_point centre = {.rim = start_of(self, first)->rim};
    for (uint32_t k = 0; k < 3; k++)
        for (uint32_t i = 0; i < CAP_VALUES; i++)
            centre.values[i] += start_of(self, first + k)->values[i] / 3;
    uint32_t added = self->points->count, sides[3] = {first, self->corners.count, self->corners.count + 3};
    GELI_PUSH(self->job, *self->points) = centre;
    for (uint32_t k = 1; k < 3; k++) {
        const uint32_t corners[3] = {self->corners.items[first + k], self->corners.items[after(first + k)], added};
        for (uint32_t i = 0; i < 3; i++) {
            GELI_PUSH(self->job, self->corners) = corners[i];
            GELI_PUSH(self->job, self->twins) = GEL_NONE;
        }
        pair_up(self, sides[k], self->twins.items[first + k]);
    }
    self->corners.items[first + 2] = added;
    for (uint32_t k = 0; k < 3; k++)
        pair_up(self, sides[k] + 1, sides[(k + 1) % 3] + 2);
}

static bool split_large(cap *self, double spacing)
{
    uint32_t count = self->corners.count;
    for (uint32_t first = 0; first < count; first += 3)
        if (area_of(self, first) > 2 * MAX_AREA * spacing * spacing)
            split(self, first);
    return self->corners.count > count;
}

/* Puts the corners of folded triangles back. Returns whether any had moved. */
static bool unfold(cap *self, const geli_cap_point *before)
{
    bool any = false;
    for (uint32_t side = 0; side < self->corners.count; side++) {
        uint32_t point = self->corners.items[side];
        if (point < self->first_inner || area_of(self, side) > 0)
            continue;
        geli_cap_point *now = &self->points->items[point], old = before[point - self->first_inner];
        any |= now->values[CAP_X] != old.values[CAP_X] || now->values[CAP_Y] != old.values[CAP_Y];
        *now = old;
    }
    return any;
}

/* Each inner point goes to the mean of itself and its neighbours. */
static void smooth(cap *self)
{
    uint32_t count = self->points->count - self->first_inner;
    geli_cap_point *inner = self->points->items + self->first_inner;
    geli_cap_point *other = memcpy(geli_scratch(self->job, count, sizeof *other), inner, count * sizeof *other);
    float *weights = geli_scratch_zeroed(self->job, count, sizeof *weights);
    for (uint32_t side = 0; side < self->corners.count; side++) {
        uint32_t point = self->corners.items[side] - self->first_inner;
        for (uint32_t i = 0; point < count && i < CAP_VALUES; i++)
            other[point].values[i] += start_of(self, after(side))->values[i];
        if (point < count)
            weights[point]++;
    }
    for (uint32_t point = 0; point < count; point++) {
        for (uint32_t i = 0; i < CAP_VALUES; i++) {
            float old = inner[point].values[i];
            inner[point].values[i] = other[point].values[i] / (weights[point] + 1);
            other[point].values[i] = old;
        }
    }
    while (unfold(self, other))
        continue;
    geli_scratch_free(self->job, other);
    geli_scratch_free(self->job, weights);
}

static void triangulate(cap *self, const geli_indices *polygon)
{
    float(*flat)[2] = geli_scratch(self->job, polygon->count, sizeof *flat);
    for (uint32_t i = 0; i < polygon->count; i++)
        memcpy(flat[i], self->points->items[polygon->items[i]].values, sizeof *flat);
    GELI_RESERVE(self->job, self->corners, 3 * (size_t)(polygon->count - 2));
    self->corners.count = 3 * (polygon->count - 2);
    geli_triangulate_flat(self->job, (const float(*)[2])flat, polygon->count, self->corners.items);
    for (uint32_t i = 0; i < self->corners.count; i++)
        self->corners.items[i] = polygon->items[self->corners.items[i]];
    geli_scratch_free(self->job, flat);
}

void geli_fill_cap(geli_job *job, geli_cap_points *points, const geli_indices *polygon, double spacing,
                   geli_indices *triangles)
{
    cap self = {.job = job, .points = points, .first_inner = points->count};
    triangulate(&self, polygon);
    find_twins(&self);
    flip_all(&self);
    for (uint32_t round = 0; round < MAX_SPLIT_ROUNDS && split_large(&self, spacing); round++)
        flip_all(&self);
    for (uint32_t round = 0; round < SMOOTHING_ROUNDS && points->count > self.first_inner; round++) {
        smooth(&self);
        flip_all(&self);
    }
    for (uint32_t i = 0; i < self.corners.count; i++)
        GELI_PUSH(job, *triangles) = self.corners.items[i];
    geli_scratch_free(job, self.corners.items);
    geli_scratch_free(job, self.twins.items);
}
