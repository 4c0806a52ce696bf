/* Between the 27 nodes of a spline cell and its 27 modes. Part of kernels_all.h.
 *
 * Mode i + 3j + 9k is the position differentiated i times along x, j along y and k along z, and averaged over the
 * cell's material. Those of order 1 are the deformation gradient, and those of order 2 its gradient. The rest are the
 * ripples. */

static const uint32_t mode_stride[3] = {1, 3, 9};

LANE_FN bool is_ripple(uint32_t mode)
{
    return mode % 3 + mode / 3 % 3 + mode / 9 >= 3;
}

/* Where a vector of cells starts in the columns of its block. */
typedef struct spline_lanes {
    const spline_block *block;
    uint32_t k;
} spline_lanes;

/* The index, among the six numbers of a symmetric matrix, of row i and column j. */
LANE_FN uint32_t symmetric_index(uint32_t i, uint32_t j)
{
    return i == j ? i : i + j + 2;
}

LANE_FN lane covariance_of(spline_lanes cells, uint32_t i, uint32_t j)
{
    return lane_load(cells.block->covariance[symmetric_index(i, j)] + cells.k);
}

LANE_FN lane3 lane3_add_scaled(lane3 a, lane3 b, lane factor)
{
    return lane3_add(a, lane3_scale(b, factor));
}

/* Along one axis, the slope is the first difference plus `slope` times the second, and the mean is the middle node plus
 * `centroid` times the slope and `mean` times the second difference. */
typedef struct axis_weights {
    lane centroid, slope, mean;
} axis_weights;

LANE_FN axis_weights weights_along(spline_lanes cells, uint32_t axis)
{
    lane centroid = lane_load(cells.block->centroid[axis] + cells.k);
    return (axis_weights){centroid, centroid + 0.5f,
                          (covariance_of(cells, axis, axis) - centroid * centroid) * 0.5f + 0.125f};
}

LANE_FN void differentiate(const axis_weights *weights, lane *v, size_t stride)
{
    lane middle = v[stride], before = middle - v[0], curve = v[2 * stride] - middle - before;
    lane slope = before + curve * weights->slope;
    v[0] = middle + slope * weights->centroid + curve * weights->mean;
    v[stride] = slope;
    v[2 * stride] = curve;
}

/* The transpose of `differentiate`. */
LANE_FN void distribute(const axis_weights *weights, lane *v, size_t stride)
{
    lane mean = v[0], slope = v[stride] + mean * weights->centroid;
    lane curve = v[2 * stride] + mean * weights->mean + slope * weights->slope, before = curve - slope;
    v[0] = before;
    v[stride] = mean - before - curve;
    v[2 * stride] = curve;
}

/* One of the nine modes that a slant adds to the gradient. */
typedef struct slant {
    uint32_t gradient, ripple;
    lane covariance;
} slant;

LANE_FN slant slant_term(spline_lanes cells, uint32_t k)
{
    uint32_t p = (k / 3 + 1) % 3, q = (k / 3 + 2) % 3, gradient = mode_stride[k % 3];
    return (slant){gradient, gradient + mode_stride[p] + mode_stride[q], covariance_of(cells, p, q)};
}

/* Averaging an axis at a time misses how the material slants across the cell. Without this, a slanting thin part would
 * give way in tension. */
LANE_FN void add_slant(spline_lanes cells, lane3 modes[27])
{
    UNROLLED
    for (uint32_t k = 0; k < 9; k++) {
        slant term = slant_term(cells, k);
        modes[term.gradient] = lane3_add_scaled(modes[term.gradient], modes[term.ripple], term.covariance);
    }
}

/* One coordinate of the nine modes that have the same order along x. They fit in registers, where y and z are done
 * together. */
typedef struct mode_plane {
    lane v[9];
} mode_plane;

LANE_FN mode_plane load_plane(const lane3 modes[27], size_t plane)
{
    mode_plane loaded;
    UNROLLED
    for (size_t n = 0; n < 9; n++)
        loaded.v[n] = ((const lane *)modes)[plane + 9 * n];
    return loaded;
}

LANE_FN void store_plane(lane3 modes[27], size_t plane, const mode_plane *values)
{
    UNROLLED
    for (size_t n = 0; n < 9; n++)
        ((lane *)modes)[plane + 9 * n] = values->v[n];
}

/* In metres, at the nodes' places if `moved`, and else at their positions. */
LANE_FN void find_spline_modes(const gel_particle *nodes, spline_lanes cells, bool moved, lane3 modes[27])
{
    const axis_weights along_x = weights_along(cells, 0);
    for (size_t row = 0; row < 27; row += 3) {
        lane3 line[3];
        UNROLLED
        for (size_t x = 0; x < 3; x++) {
            const uint32_t *offsets = cells.block->nodes[row + x] + cells.k;
            rows positions = positions_at(nodes, offsets);
            line[x] = lane3_from(moved ? rows_add(positions, moves_at(nodes, offsets)) : positions);
        }
        UNROLLED
        for (size_t i = 0; i < 3; i++)
            differentiate(&along_x, (lane *)line + i, 3);
        UNROLLED
        for (size_t x = 0; x < 3; x++)
            modes[row + x] = line[x];
    }
    const axis_weights along_y = weights_along(cells, 1), along_z = weights_along(cells, 2);
    for (size_t i = 0; i < 9; i++) {
        mode_plane plane = load_plane(modes, i);
        UNROLLED
        for (size_t z = 0; z < 3; z++)
            differentiate(&along_y, plane.v + 3 * z, 1);
        UNROLLED
        for (size_t y = 0; y < 3; y++)
            differentiate(&along_z, plane.v + y, 3);
        store_plane(modes, i, &plane);
    }
    add_slant(cells, modes);
}

/* Takes forces on the modes back along z and y. A ripple is given as its mode, and becomes a force by its stiffness. */
LANE_FN void distribute_planes(spline_lanes cells, const lane stiffnesses[27], lane3 modes[27])
{
    const axis_weights along_y = weights_along(cells, 1), along_z = weights_along(cells, 2);
    UNROLLED
    for (uint32_t order = 3; order-- > 0;) { /* from the highest, so that the gradient's forces are still there */
        for (size_t i = 0; i < 3; i++) {
            mode_plane plane = load_plane(modes, 3 * order + i);
            UNROLLED
            for (uint32_t n = 0; n < 9; n++)
                if (is_ripple(order + 3 * n))
                    plane.v[n] *= stiffnesses[order + 3 * n];
            UNROLLED
            for (uint32_t k = 0; k < 9; k++) {
                slant term = slant_term(cells, k);
                if (term.ripple % 3 == order)
                    plane.v[term.ripple / 3] += ((const lane *)modes)[3 * term.gradient + i] * term.covariance;
            }
            UNROLLED
            for (size_t y = 0; y < 3; y++)
                distribute(&along_z, plane.v + y, 3);
            UNROLLED
            for (size_t z = 0; z < 3; z++)
                distribute(&along_y, plane.v + 3 * z, 1);
            store_plane(modes, 3 * order + i, &plane);
        }
    }
}

/* Then along x, for the first `parts` vectors of a block, and adds them to the nodes' moves. It takes one node of every
 * cell in turn, so that each width sums in the same order. */
LANE_FN void scatter_forces(gel_particle *nodes, const spline_block *block, uint32_t parts, lane3 modes[PARTS][27])
{
    axis_weights along_x[PARTS];
    for (uint32_t part = 0; part < parts; part++)
        along_x[part] = weights_along((spline_lanes){block, part * LANES}, 0);
    for (size_t row = 0; row < 27; row += 3) {
        lane3 lines[PARTS][3];
        for (uint32_t part = 0; part < parts; part++) {
            UNROLLED
            for (size_t x = 0; x < 3; x++)
                lines[part][x] = modes[part][row + x];
            UNROLLED
            for (size_t i = 0; i < 3; i++)
                distribute(&along_x[part], (lane *)lines[part] + i, 3);
        }
        UNROLLED
        for (size_t x = 0; x < 3; x++)
            for (uint32_t part = 0; part < parts; part++)
                add_to_moves(nodes, block->nodes[row + x] + (size_t)part * LANES, rows_from(lines[part][x]));
    }
}
