#include "mesh/remesh/surface_net.h"

#include <string.h>

enum {
    RELAX_ROUNDS = 8,
    VISITED = 4 /* a bit of a sample, while hollows are sought */
};

/* In spacings, along each axis: how far a point may stray from the centre of its cell. */
#define MAX_STRAY 0.9f

geli_grid geli_make_grid(geli_job *job, gel_box box, float spacing)
{
    geli_grid grid = {.spacing = spacing};
    float half[3];
    for (uint32_t axis = 0; axis < 3; axis++) {
        grid.size[axis] = (uint32_t)max_f(vec_axis(box_extent(box), axis) / spacing + 0.5f, 1) + 2 * GELI_GRID_MARGIN;
        half[axis] = (float)(grid.size[axis] - 1) / 2;
    }
    grid.low = vec_add_scaled(box_centre(box), vec(half[0], half[1], half[2]), -spacing);
    grid.samples = geli_scratch_zeroed(job, (size_t)grid.size[0] * grid.size[1], grid.size[2]);
    return grid;
}

void geli_mark_thin(const geli_grid *grid, gel_vec3 point)
{
    uint32_t at[3];
    for (uint32_t axis = 0; axis < 3; axis++)
        at[axis] = (uint32_t)clamp(vec_axis(vec_sub(point, grid->low), axis) / grid->spacing + 0.5f, GELI_GRID_MARGIN,
                                   (float)(grid->size[axis] - 1 - GELI_GRID_MARGIN));
    uint8_t *sample = &grid->samples[geli_grid_index(grid, at)];
    *sample = *sample ? *sample : SAMPLE_THIN;
}

/* A cell is named by its first sample, and bits 0, 1 and 2 of a corner are its x, y and z. */
static size_t corner_step(const geli_grid *grid, uint32_t corner)
{
    return geli_grid_index(grid, (uint32_t[]){corner & 1, corner >> 1 & 1, corner >> 2});
}

static size_t cell_count(const geli_grid *grid)
{
    return (size_t)grid->size[0] * grid->size[1] * grid->size[2] - corner_step(grid, 7);
}

/* A bit for each corner that has any of the bits of `kinds`. */
static uint32_t corners_with(const geli_grid *grid, size_t cell, uint32_t kinds)
{
    uint32_t mask = 0;
#pragma GCC unroll 8
    for (uint32_t corner = 0; corner < 8; corner++)
        mask |= (uint32_t)((grid->samples[cell + corner_step(grid, corner)] & kinds) != 0) << corner;
    return mask;
}

/* The outside corners that would mend a cell in which inside or outside meets itself only across a diagonal, or 0. A
 * grid with no such cell is well composed (Latecki, 1997), and its net is a manifold. */
static uint32_t mending_corners(uint32_t inside)
{
    static const uint8_t diagonals[6][2] = {{0x09, 0x06}, {0x90, 0x60}, {0x21, 0x12},
                                            {0x84, 0x48}, {0x41, 0x14}, {0x82, 0x28}};
    for (uint32_t face = 0; face < 6; face++) {
        uint32_t all = diagonals[face][0] | diagonals[face][1];
        if ((inside & all) == diagonals[face][0] || (inside & all) == diagonals[face][1])
            return all & ~inside;
    }
    for (uint32_t corner = 0; corner < 4; corner++) {
        uint32_t opposite = 1u << corner | 0x80u >> corner;
        if (inside == opposite || inside == (0xffu ^ opposite))
            return 0xffu ^ inside;
    }
    return 0;
}

/* Of those corners, the sample that is most surrounded by the inside. */
static size_t choose_sample(const geli_grid *grid, size_t cell, uint32_t corners)
{
    size_t best = 0;
    int most = -1;
    for (uint32_t corner = 0; corner < 8; corner++) {
        size_t sample = cell + corner_step(grid, corner);
        int around = corners >> corner & 1 ? 0 : -1;
        for (uint32_t k = 0; around >= 0 && k < 8; k++)
            around +=
                __builtin_popcount(corners_with(grid, sample - corner_step(grid, k), SAMPLE_INSIDE | SAMPLE_THIN));
        best = around > most ? sample : best;
        most = around > most ? around : most;
    }
    return best;
}

static void make_well_composed(geli_job *job, const geli_grid *grid)
{
    geli_indices pending = {0};
    for (size_t next = 0, end = cell_count(grid); next < end || pending.count;) {
        size_t cell = pending.count ? pending.items[--pending.count] : next++;
        uint32_t inside = corners_with(grid, cell, SAMPLE_INSIDE | SAMPLE_THIN);
        uint32_t corners = inside && inside != 0xff ? mending_corners(inside) : 0;
        if (!corners)
            continue;
        size_t sample = choose_sample(grid, cell, corners);
        grid->samples[sample] = corners_with(grid, cell, SAMPLE_INSIDE) ? SAMPLE_INSIDE : SAMPLE_THIN;
        for (uint32_t k = 0; k < 8; k++)
            GELI_PUSH(job, pending) = (uint32_t)(sample - corner_step(grid, k));
    }
    geli_scratch_free(job, pending.items);
}

/* Lists the outside samples that are joined to one. A step off one side lands on the other, which is outside too. */
static void flood(geli_job *job, const geli_grid *grid, size_t start, size_t total, geli_indices *found)
{
    found->count = 0;
    grid->samples[start] = VISITED;
    GELI_PUSH(job, *found) = (uint32_t)start;
    for (uint32_t i = 0; i < found->count; i++) {
        for (uint32_t way = 0; way < 6; way++) {
            size_t step = corner_step(grid, 1u << way / 2), next = found->items[i] + (way % 2 ? step : -step);
            if (next < total && grid->samples[next] == SAMPLE_OUTSIDE) {
                grid->samples[next] = VISITED;
                GELI_PUSH(job, *found) = (uint32_t)next;
            }
        }
    }
}

static void fill_hollows(geli_job *job, const geli_grid *grid, size_t min_hollow)
{
    geli_indices found = {0};
    for (size_t i = 0, total = cell_count(grid) + corner_step(grid, 7); i < total; i++) {
        if (grid->samples[i] != SAMPLE_OUTSIDE)
            continue;
        flood(job, grid, i, total, &found);
        for (uint32_t k = 0; i > 0 && found.count < min_hollow && k < found.count; k++)
            grid->samples[found.items[k]] = SAMPLE_INSIDE;
    }
    geli_scratch_free(job, found.items);
}

/* Each edge of the grid that leaves the inside gets a quad, between the points of the four cells round it. `recent`
 * holds those of the last two layers of cells. */
static void add_quads(geli_job *job, const geli_grid *grid, size_t cell, uint32_t inside, const uint32_t *recent,
                      geli_net *net)
{
    size_t period = 2 * corner_step(grid, 4);
    for (uint32_t axis = 0; axis < 3; axis++) {
        if ((inside & 1) == (inside >> (1u << axis) & 1))
            continue;
        size_t u = corner_step(grid, 1u << (axis + 1) % 3), v = corner_step(grid, 1u << (axis + 2) % 3);
        const size_t round[4] = {cell, cell - (inside & 1 ? u : v), cell - u - v, cell - (inside & 1 ? v : u)};
        for (uint32_t k = 0; k < 4; k++)
            GELI_PUSH(job, net->quads) = recent[round[k] % period];
    }
}

geli_net geli_make_net(geli_job *job, const geli_grid *grid, size_t min_hollow)
{
    make_well_composed(job, grid);
    fill_hollows(job, grid, min_hollow);
    geli_net net = {.spacing = grid->spacing};
    size_t layer = corner_step(grid, 4);
    uint32_t *recent = geli_scratch_indices(job, 2 * layer);
    for (size_t cell = 0, end = cell_count(grid); cell < end; cell++) {
        uint32_t inside = corners_with(grid, cell, SAMPLE_INSIDE | SAMPLE_THIN);
        if (inside == 0 || inside == 0xff)
            continue;
        const uint32_t at[3] = {(uint32_t)(cell % grid->size[0]), (uint32_t)(cell % layer / grid->size[0]),
                                (uint32_t)(cell / layer)};
        recent[cell % (2 * layer)] = net.points.count;
        GELI_PUSH(job, net.points) = vec_add(geli_grid_point(grid, at), vec_all(grid->spacing / 2));
        GELI_PUSH(job, net.thin) = !corners_with(grid, cell, SAMPLE_INSIDE);
        add_quads(job, grid, cell, inside, recent, &net);
    }
    geli_scratch_free(job, recent);
    geli_scratch_free(job, grid->samples);
    return net;
}

void geli_free_net(geli_job *job, const geli_net *net)
{
    geli_scratch_free(job, net->points.items);
    geli_scratch_free(job, net->thin.items);
    geli_scratch_free(job, net->quads.items);
}

/* Each point goes halfway to the mean of its neighbours. */
static void smooth(const geli_net *net, gel_vec4 *sums)
{
    gel_vec3 *points = net->points.items;
    memset(sums, 0, net->points.count * sizeof *sums);
    for (uint32_t i = 0; i < net->quads.count; i++) {
        gel_vec4 *sum = &sums[net->quads.items[i]];
        gel_vec3 next = points[net->quads.items[i - i % 4 + (i + 1) % 4]];
        *sum = (gel_vec4){sum->x + next.x, sum->y + next.y, sum->z + next.z, sum->w + 1};
    }
    for (uint32_t i = 0; i < net->points.count; i++)
        points[i] = vec_mix(points[i], vec_scale(vec_narrow(sums[i]), 1 / sums[i].w), 0.5f);
}

static void find_normals(const geli_net *net, gel_vec3 *normals)
{
    const gel_vec3 *points = net->points.items;
    memset(normals, 0, net->points.count * sizeof *normals);
    for (const uint32_t *quad = net->quads.items; quad < net->quads.items + net->quads.count; quad += 4) {
        gel_vec3 normal =
            vec_unit(vec_cross(vec_sub(points[quad[2]], points[quad[0]]), vec_sub(points[quad[3]], points[quad[1]])));
        for (uint32_t k = 0; k < 4; k++)
            normals[quad[k]] = vec_add(normals[quad[k]], normal);
    }
}

/* Smoothing evens the quads, and moving only along the normals keeps them even. */
void geli_relax_net(geli_job *job, const geli_net *net, geli_offset_fn *offset, const void *field)
{
    uint32_t count = net->points.count;
    gel_vec3 *points = net->points.items, *normals = geli_scratch(job, count, sizeof *normals);
    gel_vec3 *centres = memcpy(geli_scratch(job, count, sizeof *centres), points, count * sizeof *points);
    gel_vec4 *sums = geli_scratch(job, count, sizeof *sums);
    gel_vec3 stray = vec_all(MAX_STRAY * net->spacing);
    for (uint32_t round = 0; round < RELAX_ROUNDS; round++) {
        smooth(net, sums);
        find_normals(net, normals);
        for (uint32_t i = 0; i < count; i++) {
            gel_vec3 normal = vec_unit(normals[i]);
            gel_vec3 moved = vec_add_scaled(points[i], normal, offset(field, points[i], normal, net->thin.items[i]));
            points[i] = vec_min(vec_max(moved, vec_sub(centres[i], stray)), vec_add(centres[i], stray));
        }
    }
    geli_scratch_free(job, normals);
    geli_scratch_free(job, centres);
    geli_scratch_free(job, sums);
}

/* Two points that meet, as the sides of a sheet may, are not welded. The surface is smooth throughout. */
geli_raw_mesh geli_raw_net(geli_job *job, const geli_net *net)
{
    geli_raw_mesh raw = {.welds = geli_scratch(job, net->points.count, sizeof(uint32_t))};
    for (uint32_t i = 0; i < net->points.count; i++)
        raw.welds[i] = i;
    for (uint32_t i = 0; i < net->quads.count; i++)
        GELI_PUSH(job, raw.corner_vertex) = net->quads.items[i];
    for (uint32_t i = 0; i <= net->quads.count; i += 4)
        GELI_PUSH(job, raw.face_start) = i;
    GELI_PUSH(job, raw.smoothing_runs) = (geli_face_run){0, 1};
    return raw;
}
