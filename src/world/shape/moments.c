/* Measures the material and the surface in each subcell, with bundles of rays along the three axes. Along a ray the
 * integrals are exact, so a plate of any thinness keeps its thickness; across the rays they are quasi-Monte Carlo. Each
 * subcell trusts an axis as far as its surface faces that way. Lengths are in cells. */
#include <stdlib.h>
#include <string.h>

#include "world/shape/piece.h"

/* Rays along a cell's side. A model with little surface can afford more, and needs them. */
enum {
    USUAL_RAYS = 7,
    MAX_RAYS = 32,
    MAX_INSERTION_SORT = 16
};

#define CROSSING_BUDGET 2e4f /* for the whole model */
#define MIN_CROSSING_BUDGET 500
#define MAX_CROSSINGS 6e6

/* Faces this near to each other touch, and one this near to a cell's side lies on it. */
#define TOUCHING 1e-3f

typedef struct crossing {
    uint32_t ray;
    float depth;
    float facing; /* the cosine between the face's normal and the ray; negative where the ray enters */
} crossing;

/* A ray, and the column of cells that it runs through. */
typedef struct ray_path {
    uint32_t axis, layers;      /* the second is in voxels */
    uint32_t cell, cell_stride; /* of the first cell, and to the next */
    uint32_t voxel, voxel_stride;
    float at[2]; /* from the column's centre */
} ray_path;

/* Part of a ray that lies in material. */
typedef struct span {
    ray_path path;
    float from, to;
} span;

/* Integrals of 1, of each coordinate, of its square, and of its product with the next. */
typedef struct integrals {
    double amount, first[3], square[3], product[3];
} integrals;

/* A subcell's sums for the rays along one axis, which is their first coordinate. */
typedef struct tally {
    integrals solid, surface;
    double thickness; /* weighted as the surface is */
} tally;

typedef struct survey {
    geli_arena *scratch;
    const geli_voxels *voxels;
    const geli_piece *piece;
    uint32_t rays;      /* along a cell's side */
    float *shifts;      /* of each row of rays, along the row */
    uint32_t *tally_of; /* for each subcell, its place in `tallies` plus 1, or 0 */
    bool *crossed;      /* for each cell, by a ray along the axis in hand */
    geli_list crossings[3], spans;
    geli_list tallies; /* one for each axis */
} survey;

/* Zero if even one ray a cell would cross too many faces. */
static uint32_t choose_rays(const geli_piece *piece)
{
    const geli_triangle_soup *soup = &piece->soup;
    const geli_voxels *voxels = &piece->voxels;
    double shadows = 0;
    for (size_t t = 0; t < soup->triangle_count; t++) {
        const uint32_t *corners = &soup->triangles[3 * t];
        gel_vec3 normal = triangle_normal(soup->points[corners[0]], soup->points[corners[1]], soup->points[corners[2]]);
        shadows += fabsf(normal.x) + fabsf(normal.y) + fabsf(normal.z);
    }
    shadows /= 2.0 * voxels->cell_size * voxels->cell_size;
    const uint32_t *cells = voxels->cells;
    double columns = (double)cells[0] * cells[1] + (double)cells[1] * cells[2] + (double)cells[2] * cells[0];
    double budget = max_f(CROSSING_BUDGET * piece->share, MIN_CROSSING_BUDGET);
    uint32_t rays = MAX_RAYS;
    while (rays > 0 && (shadows + columns / 16) * rays * rays > (rays > USUAL_RAYS ? budget : MAX_CROSSINGS))
        rays--;
    return rays;
}

/* Each row and each column of rays is shifted by the golden ratio from the last, so that no two rays line up and a face
 * along an axis does not alias. */
static bool shift_rays(survey *work)
{
    const uint32_t *cells = work->voxels->cells;
    uint32_t count = work->rays * (cells[0] + cells[1] + cells[2]);
    work->shifts = geli_arena_alloc(work->scratch, count, sizeof *work->shifts);
    for (uint32_t i = 0; work->shifts && i < count; i++)
        work->shifts[i] = 0.001f + 0.998f * (float)((i + 1) * 0x9E3779B9u >> 8) / (1 << 24);
    return work->shifts != NULL;
}

/* A triangle, in units of the rays' spacing. */
typedef struct ray_triangle {
    double corners[3][4];      /* x, y, z and x again, so that the two axes across any ray lie side by side */
    uint32_t first[3], end[3]; /* the rows of rays in its box */
    float low[3], high[3];
    gel_vec3 normal;
} ray_triangle;

/* Narrows a row to the rays that may meet the triangle, which for a slanting sliver are few of those in its box. */
static void clip_row(const double *const flat[3], uint32_t row, uint32_t *first, uint32_t *end)
{
    double low = *end, high = *first;
    for (uint32_t k = 0; k < 3; k++) {
        const double *a = flat[k], *b = flat[(k + 1) % 3];
        if (a[1] == b[1] || (a[1] < row && b[1] < row) || (a[1] > row + 1 && b[1] > row + 1))
            continue;
        double slope = (b[0] - a[0]) / (b[1] - a[1]);
        for (uint32_t side = 0; side < 2; side++) {
            double height = side ? b[1] : a[1];
            height = height < row ? row : height > row + 1 ? row + 1 : height;
            double across = a[0] + slope * (height - a[1]);
            low = across < low ? across : low;
            high = across > high ? across : high;
        }
    }
    *first = low > *first ? (uint32_t)low : *first;
    *end = high + 1 < *end ? (uint32_t)(high + 1) : *end;
}

static void cross_triangle(survey *work, const ray_triangle *face, uint32_t axis)
{
    const uint32_t u = (axis + 1) % 3, v = (axis + 2) % 3, width = work->voxels->cells[u] * work->rays;
    const double *const flat[3] = {&face->corners[0][u], &face->corners[1][u], &face->corners[2][u]};
    for (uint32_t row = face->first[v]; row < face->end[v]; row++) {
        uint32_t column = face->first[u], row_end = face->end[u];
        if (row_end > column + 6)
            clip_row(flat, row, &column, &row_end);
        for (; column < row_end; column++) {
            const double at[2] = {(double)column + work->shifts[row], (double)row + work->shifts[column]};
            if (at[0] < face->low[u] || at[0] > face->high[u] || at[1] < face->low[v] || at[1] > face->high[v])
                continue;
            double a = geli_edge_side(flat[1], flat[2], at), b = geli_edge_side(flat[2], flat[0], at),
                   c = geli_edge_side(flat[0], flat[1], at);
            if (!(a * b > 0 && a * c > 0))
                continue;
            double depth = (a * face->corners[0][axis] + b * face->corners[1][axis] + c * face->corners[2][axis]) /
                           ((a + b + c) * work->rays);
            float length = vec_length(face->normal);
            float facing = length > 0 ? max_f(fabsf(vec_axis(face->normal, axis)) / length, 1e-6f) : 1e-6f;
            crossing found = {column + width * row, (float)depth, a < 0 ? -facing : facing};
            geli_append(work->scratch, &work->crossings[axis], &found, sizeof found);
        }
    }
}

static void find_crossings(survey *work, const geli_triangle_soup *soup)
{
    const float scale = (float)work->rays / work->voxels->cell_size;
    for (size_t t = 0; t < soup->triangle_count && !work->scratch->failed; t++) {
        gel_vec3 corners[3];
        ray_triangle face;
        for (uint32_t k = 0; k < 3; k++) {
            corners[k] = vec_scale(vec_sub(soup->points[soup->triangles[3 * t + k]], work->voxels->low), scale);
            face.corners[k][0] = face.corners[k][3] = corners[k].x;
            face.corners[k][1] = corners[k].y;
            face.corners[k][2] = corners[k].z;
        }
        gel_box box = box_with(box_with((gel_box){corners[0], corners[0]}, corners[1]), corners[2]);
        memcpy(face.low, &box.low, sizeof face.low);
        memcpy(face.high, &box.high, sizeof face.high);
        for (uint32_t axis = 0; axis < 3; axis++) {
            face.first[axis] = (uint32_t)max_f(face.low[axis], 0);
            face.end[axis] = (uint32_t)clamp(face.high[axis] + 1, 0, (float)(work->voxels->cells[axis] * work->rays));
        }
        face.normal = triangle_normal(corners[0], corners[1], corners[2]);
        for (uint32_t axis = 0; axis < 3; axis++)
            cross_triangle(work, &face, axis);
    }
}

static ray_path path_of(const survey *work, uint32_t axis, uint32_t ray)
{
    const uint32_t *cells = work->voxels->cells;
    const uint32_t strides[3] = {1, cells[0], cells[0] * cells[1]}, across[2] = {(axis + 1) % 3, (axis + 2) % 3};
    const uint32_t width = cells[across[0]] * work->rays, place[2] = {ray % width, ray / width};
    ray_path path = {axis, cells[axis] * VOXELS_PER_SIDE, .cell_stride = strides[axis], .voxel_stride = 1u << 2 * axis};
    for (uint32_t i = 0; i < 2; i++) {
        float within = ((float)(place[i] % work->rays) + work->shifts[place[1 - i]]) / (float)work->rays;
        path.cell += place[i] / work->rays * strides[across[i]];
        path.voxel += (uint32_t)(within * (float)VOXELS_PER_SIDE) << 2 * across[i];
        path.at[i] = within - 0.5f;
    }
    return path;
}

/* The cell at a depth along a ray, and the bit of the voxel there. */
static inline uint32_t cell_along(const ray_path *path, float depth, uint64_t *bit)
{
    uint32_t layer = (uint32_t)clamp(depth * (float)VOXELS_PER_SIDE, 0, (float)(path->layers - 1));
    *bit = (uint64_t)1 << (path->voxel + layer % VOXELS_PER_SIDE * path->voxel_stride);
    return path->cell + layer / VOXELS_PER_SIDE * path->cell_stride;
}

static inline uint32_t subcell_along(const survey *work, const ray_path *path, float depth)
{
    uint64_t bit = 0;
    uint32_t cell = cell_along(path, depth, &bit);
    return geli_subcell_with(work->piece, cell, bit);
}

static inline tally *tally_at(const survey *work, uint32_t subcell, uint32_t axis)
{
    return (tally *)work->tallies.items + 3 * (size_t)(work->tally_of[subcell] - 1) + axis;
}

/* Adds an amount that is spread evenly along the ray, over `length` about `depth`. */
static inline void integrate(integrals *sums, const float across[2], double amount, double depth, double length)
{
    const double at[3] = {depth, across[0], across[1]};
    const double first[3] = {amount * at[0], amount * at[1], amount * at[2]};
    sums->amount += amount;
    sums->first[0] += first[0];
    sums->first[1] += first[1];
    sums->first[2] += first[2];
    sums->square[0] += first[0] * at[0] + amount * length * length * (1.0 / 12);
    sums->square[1] += first[1] * at[1];
    sums->square[2] += first[2] * at[2];
    sums->product[0] += first[0] * at[1];
    sums->product[1] += first[1] * at[2];
    sums->product[2] += first[2] * at[0];
}

/* A face on the side of a cell belongs to the cell that holds the material, which lies `inward` along the ray for the
 * length of `chord`. */
static void add_surface(survey *work, const ray_path *path, const crossing *face, float inward, float chord)
{
    uint64_t bit = 0;
    uint32_t cell = cell_along(path, face->depth + inward * TOUCHING, &bit);
    uint32_t subcell = geli_subcell_with(work->piece, cell, bit);
    if (subcell == GEL_NONE)
        return;
    if (!work->tally_of[subcell]) {
        if (!geli_append(work->scratch, &work->tallies, (tally[3]){0}, sizeof(tally[3])))
            return;
        work->tally_of[subcell] = work->tallies.count;
    }
    work->crossed[cell] = true;
    tally *sums = tally_at(work, subcell, path->axis);
    float centre = (float)geli_piece_subcell(work->piece, subcell)->at[path->axis] + 0.5f, area = fabsf(face->facing);
    integrate(&sums->surface, path->at, area, clamp(face->depth - centre, -0.5f, 0.5f), 0);
    sums->thickness += area * min_f(chord * area, BULKY);
}

/* A ray that leaves through a hole cannot tell inside from outside, so the voxels decide. */
static void follow_open_ray(survey *work, const ray_path *path, const crossing *faces, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        add_surface(work, path, &faces[i], faces[i].facing < 0 ? 1 : -1, FLT_MAX);
    const uint64_t step = (uint64_t)1 << path->voxel_stride, column = 1 + step * (1 + step * (1 + step));
    for (uint32_t layer = 0, first = 0; layer <= path->layers;) {
        uint32_t within = layer % VOXELS_PER_SIDE, cell = path->cell + layer / VOXELS_PER_SIDE * path->cell_stride;
        uint64_t inside = layer < path->layers ? work->voxels->inside[cell] >> path->voxel & column : 0;
        uint32_t next = layer + (within == 0 && (inside == 0 || inside == column) ? VOXELS_PER_SIDE : 1);
        if (!(inside >> within * path->voxel_stride & 1)) {
            if (layer > first)
                geli_append(
                    work->scratch, &work->spans,
                    &(span){*path, (float)first / (float)VOXELS_PER_SIDE, (float)layer / (float)VOXELS_PER_SIDE},
                    sizeof(span));
            first = next;
        }
        layer = next;
    }
}

/* Material is where the winding number is not zero, so parts that overlap count once and buried faces not at all. */
static void follow_ray(survey *work, const ray_path *path, const crossing *faces, uint32_t count)
{
    int32_t winding = 0;
    for (uint32_t i = 0; i < count; i++)
        winding += faces[i].facing < 0 ? 1 : -1;
    if (winding != 0) {
        follow_open_ray(work, path, faces, count);
        return;
    }
    for (uint32_t i = 0, entry = 0; i < count; i++) {
        winding += faces[i].facing < 0 ? 1 : -1;
        if (winding != 0 || (i + 1 < count && faces[i + 1].depth - faces[i].depth < TOUCHING))
            continue;
        span inside = {*path, faces[entry].depth, faces[i].depth};
        float chord = inside.to - inside.from;
        add_surface(work, path, &faces[entry], chord > TOUCHING ? 1 : 0, chord);
        add_surface(work, path, &faces[i], chord > TOUCHING ? -1 : 0, chord);
        /* Two open sheets may face apart with nothing between them. */
        if (work->piece->closed || subcell_along(work, path, (inside.from + inside.to) / 2) != GEL_NONE)
            geli_append(work->scratch, &work->spans, &inside, sizeof inside);
        entry = i + 1;
    }
}

static int compare_crossings(const void *first, const void *second)
{
    const crossing *a = first, *b = second;
    return a->depth != b->depth ? (a->depth > b->depth) - (a->depth < b->depth)
                                : (a->facing > b->facing) - (a->facing < b->facing);
}

static void sort_along_ray(crossing *faces, uint32_t count)
{
    if (count > MAX_INSERTION_SORT) {
        qsort(faces, count, sizeof *faces, compare_crossings);
        return;
    }
    for (uint32_t i = 1; i < count; i++) {
        crossing next = faces[i];
        uint32_t at = i;
        for (; at > 0 && compare_crossings(&faces[at - 1], &next) > 0; at--)
            faces[at] = faces[at - 1];
        faces[at] = next;
    }
}

/* Only cells that this axis has found a face in will count it. */
static void add_span(const survey *work, const span *inside)
{
    const ray_path *path = &inside->path;
    uint32_t end = (uint32_t)clamp(inside->to + 1, 0, (float)path->layers / (float)VOXELS_PER_SIDE);
    for (uint32_t layer = (uint32_t)max_f(inside->from, 0); layer < end; layer++) {
        if (!work->crossed[path->cell + layer * path->cell_stride])
            continue;
        float from = max_f(inside->from, (float)layer), to = min_f(inside->to, (float)layer + 1);
        uint32_t subcell = subcell_along(work, path, (from + to) / 2);
        if (subcell != GEL_NONE && work->tally_of[subcell])
            integrate(&tally_at(work, subcell, path->axis)->solid, path->at, to - from,
                      (from + to) / 2 - ((float)layer + 0.5f), to - from);
    }
}

static bool survey_axis(survey *work, uint32_t axis)
{
    const uint32_t *cells = work->voxels->cells;
    uint32_t ray_count = cells[(axis + 1) % 3] * cells[(axis + 2) % 3] * work->rays * work->rays;
    uint32_t count = work->crossings[axis].count;
    const crossing *unsorted = work->crossings[axis].items;
    uint32_t *ends = geli_arena_zeroed(work->scratch, ray_count + 1, sizeof *ends);
    crossing *faces = geli_arena_alloc(work->scratch, count, sizeof *faces);
    work->crossed = geli_arena_zeroed(work->scratch, (size_t)cells[0] * cells[1] * cells[2], sizeof *work->crossed);
    if (work->scratch->failed)
        return false;
    for (uint32_t i = 0; i < count; i++)
        ends[unsorted[i].ray + 1]++;
    for (uint32_t ray = 0; ray < ray_count; ray++)
        ends[ray + 1] += ends[ray];
    for (uint32_t i = 0; i < count; i++)
        faces[ends[unsorted[i].ray]++] = unsorted[i];

    work->spans.count = 0;
    for (uint32_t first = 0; first < count; first = ends[faces[first].ray]) {
        ray_path path = path_of(work, axis, faces[first].ray);
        sort_along_ray(faces + first, ends[faces[first].ray] - first);
        follow_ray(work, &path, faces + first, ends[faces[first].ray] - first);
    }
    for (uint32_t i = 0; i < work->spans.count; i++)
        add_span(work, (const span *)work->spans.items + i);
    geli_arena_free(work->scratch, work->crossed);
    geli_arena_free(work->scratch, faces);
    geli_arena_free(work->scratch, ends);
    geli_arena_free(work->scratch, unsorted);
    return !work->scratch->failed;
}

static geli_moments to_moments(const integrals *sums, double scale)
{
    if (!(sums->amount > 0))
        return (geli_moments){0};
    double mean[3];
    float square[3], product[3];
    for (uint32_t i = 0; i < 3; i++)
        mean[i] = sums->first[i] / sums->amount;
    for (uint32_t i = 0; i < 3; i++) {
        square[i] = max_f((float)(sums->square[i] / sums->amount - mean[i] * mean[i]), 0);
        product[i] = (float)(sums->product[i] / sums->amount - mean[i] * mean[(i + 1) % 3]);
    }
    return (geli_moments){(float)(sums->amount * scale),
                          vec((float)mean[0], (float)mean[1], (float)mean[2]),
                          {square[0], square[1], square[2], product[0], product[2], product[1]}};
}

/* Where no ray met a face, the voxels are all that is known. */
static geli_moments voxel_moments(uint64_t inside)
{
    if (inside == UINT64_MAX)
        return (geli_moments){.amount = 1, .covariance = symmetric_diagonal(1.0f / 12)};
    integrals sums = {0};
    for (; inside; inside &= inside - 1) {
        float at[3];
        for (uint32_t axis = 0; axis < 3; axis++)
            at[axis] = ((float)(__builtin_ctzll(inside) >> 2 * axis & 3) - 1.5f) / (float)VOXELS_PER_SIDE;
        integrate(&sums, at + 1, 1, at[0], 0);
    }
    for (uint32_t axis = 0; axis < 3; axis++)
        sums.square[axis] += sums.amount / (12 * VOXELS_PER_SIDE * VOXELS_PER_SIDE);
    return to_moments(&sums, 1.0 / 64);
}

/* Adds sums whose first coordinate is along `axis`. */
static void add_turned(integrals *sums, const integrals *more, uint32_t axis, double weight)
{
    sums->amount += weight * more->amount;
    for (uint32_t i = 0; i < 3; i++) {
        sums->first[(axis + i) % 3] += weight * more->first[i];
        sums->square[(axis + i) % 3] += weight * more->square[i];
        sums->product[(axis + i) % 3] += weight * more->product[i];
    }
}

static void store_moments(const survey *work)
{
    const uint32_t *cells = work->voxels->cells;
    for (uint32_t i = 0; i < work->piece->subcells.count; i++) {
        geli_subcell *subcell = geli_piece_subcell(work->piece, i);
        if (!work->tally_of[i]) {
            uint32_t cell = subcell->at[0] + cells[0] * (subcell->at[1] + cells[1] * subcell->at[2]);
            subcell->solid = voxel_moments(subcell->voxels & work->voxels->inside[cell]);
            subcell->thickness = subcell->solid.amount > 0 ? BULKY : 0;
            continue;
        }
        tally sums = {0};
        for (uint32_t axis = 0; axis < 3; axis++) {
            const tally *along = tally_at(work, i, axis);
            add_turned(&sums.solid, &along->solid, axis, along->surface.amount);
            add_turned(&sums.surface, &along->surface, axis, 1);
            sums.thickness += along->thickness;
        }
        double ray_area = 1.0 / (work->rays * work->rays);
        subcell->solid = to_moments(&sums.solid, ray_area / sums.surface.amount);
        if (subcell->solid.amount > 1 - TOUCHING)
            subcell->solid = voxel_moments(UINT64_MAX);
        subcell->surface = to_moments(&sums.surface, ray_area);
        subcell->thickness = (float)(sums.thickness / sums.surface.amount);
    }
}

bool geli_find_moments(const geli_piece *piece)
{
    survey work = {.scratch = piece->arena, .voxels = &piece->voxels, .piece = piece, .rays = choose_rays(piece)};
    work.tally_of = geli_arena_zeroed(work.scratch, piece->subcells.count, sizeof *work.tally_of);
    if (!work.tally_of || !shift_rays(&work))
        return false;
    if (work.rays > 0)
        find_crossings(&work, &piece->soup);
    for (uint32_t axis = 0; axis < 3; axis++)
        if (!survey_axis(&work, axis))
            return false;
    store_moments(&work);
    geli_arena_free(work.scratch, work.tallies.items);
    geli_arena_free(work.scratch, work.spans.items);
    return true;
}
