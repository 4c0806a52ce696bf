/* The kernel for a solid's cells and their ties. Part of kernels_all.h.
 *
 * It works on a cell's eight modes. Mode m is the sum of the corners, each signed by the product of its coordinates
 * (-1 or 1) along the axes whose bits are in m. Mode 0 is 8 times the centre, modes 1, 2 and 4 are 4h times the columns
 * of the deformation gradient, and the other four are the hourglass modes, which bend the cell without straining its
 * centre.
 */

LANE_FN void corners_to_modes(row v[8])
{
    UNROLLED
    for (uint32_t axis = 1; axis < 8; axis *= 2) {
        UNROLLED
        for (uint32_t i = 0; i < 8; i++) {
            if (i & axis)
                continue;
            row low = v[i], high = v[i | axis];
            v[i] = high + low;
            v[i | axis] = high - low;
        }
    }
}

/* The transpose of corners_to_modes. */
LANE_FN void modes_to_corners(row v[8])
{
    UNROLLED
    for (uint32_t axis = 1; axis < 8; axis *= 2) {
        UNROLLED
        for (uint32_t i = 0; i < 8; i++) {
            if (i & axis)
                continue;
            row even = v[i], odd = v[i | axis];
            v[i] = even - odd;
            v[i | axis] = even + odd;
        }
    }
}

LANE_FN row row_positions(gel_particle *particles, const uint32_t *offsets)
{
    quad vectors[ROW_WIDTH];
    UNROLLED
    for (size_t i = 0; i < ROW_WIDTH; i++)
        vectors[i] = quad_position(particle_at(particles, offsets[i * ROW_STRIDE]));
    return row_of(vectors);
}

/* As places_from. */
LANE_FN row row_places(row origin, gel_particle *particles, const uint32_t *offsets)
{
    quad moves[ROW_WIDTH];
    UNROLLED
    for (size_t i = 0; i < ROW_WIDTH; i++)
        moves[i] = quad_move(particle_at(particles, offsets[i * ROW_STRIDE]));
    return row_positions(particles, offsets) - origin + row_of(moves);
}

/* LANES cells on their way through the kernel. */
typedef struct cell_work {
    row origin[ROW_COUNT], corners[ROW_COUNT][8]; /* w is the inverse mass */
    row modes[8][ROW_COUNT];                      /* of the corners; the linear ones are later impulses */
    row max_inverse_mass[ROW_COUNT];
    row hourglass[ROW_COUNT]; /* turns an hourglass mode into its impulse */
} cell_work;

LANE_FN void load_cells(gel_particle *particles, const cell_block *block, uint32_t k, cell_work *work)
{
    for (uint32_t r = 0; r < ROW_COUNT; r++) {
        row origin = row_xyz(row_positions(particles, block->nodes[0] + k + r)), max_inverse_mass = {0}, v[8];
        UNROLLED
        for (uint32_t i = 0; i < 8; i++) {
            work->corners[r][i] = v[i] = row_places(origin, particles, block->nodes[i] + k + r);
            max_inverse_mass = row_max(max_inverse_mass, v[i]);
        }
        corners_to_modes(v);
        UNROLLED
        for (uint32_t m = 0; m < 8; m++)
            work->modes[m][r] = v[m];
        work->origin[r] = origin;
        work->max_inverse_mass[r] = max_inverse_mass;
    }
}

LANE_FN lane matrix_dot(const lane3 a[3], const lane3 b[3])
{
    return lane3_dot(a[0], b[0]) + lane3_dot(a[1], b[1]) + lane3_dot(a[2], b[2]);
}

/* A cell's deformation relative to its rest shape. */
typedef struct cell_strain {
    lane3 stretch[3]; /* the gradient times the rest metric */
    lane shrink;
    lane stiffening; /* how much stiffer than a cube the rest shape can make the cell */
} cell_strain;

LANE_FN cell_strain strain_of(const lane3 gradient[3], const gel_cell_rest *rests, const uint32_t *offsets)
{
    if (!rests)
        return (cell_strain){{gradient[0], gradient[1], gradient[2]}, lane_all(1), lane_all(1)};
    rows first = rows_transpose(rows_gather(rests, offsets));
    rows second = rows_transpose(rows_gather((const char *)rests + sizeof(gel_vec4), offsets));
    lane xx = first.r[0], yy = first.r[1], zz = first.r[2], xy = first.r[3], xz = second.r[0], yz = second.r[1];
    return (cell_strain){{lane3_combine(gradient, (lane3){xx, xy, xz}), lane3_combine(gradient, (lane3){xy, yy, yz}),
                          lane3_combine(gradient, (lane3){xz, yz, zz})},
                         second.r[2],
                         lane_max(lane_max(xx, yy), lane_max(zz, lane_all(1)))};
}

/* The stress is μ (F - cof F) + (λ + μ)(det F - 1) cof F. It needs no rotation, and has no torque. */
LANE_FN void find_stresses(const cell_job *job, const uint32_t *rests, lane fill, cell_work *work)
{
    const float h = job->cell_size;
    lane3 gradient[3], cofactors[3];
    UNROLLED
    for (uint32_t axis = 0; axis < 3; axis++)
        gradient[axis] = lane3_scale(lane3_from(rows_join(work->modes[1u << axis])), lane_all(0.25f / h));
    find_cofactors(gradient, cofactors);
    cell_strain strain = strain_of(gradient, job->rests, rests);
    lane volume_error = lane3_dot(gradient[0], cofactors[0]) * strain.shrink - 1.0f;

    /* Each stiffness is reduced as xpbd_denominator reduces a spring's. */
    lane one = lane_all(1), inverse_effective_mass = rows_w(rows_join(work->modes[0])) * 0.125f,
         shear = fill * job->shear;
    lane stiffening = lane_max(strain.stiffening, matrix_dot(gradient, gradient) * (1.0f / 3));
    lane effective_fill = fill / lane_max(one + shear * inverse_effective_mass * 0.5f,
                                          shear * rows_w(rows_join(work->max_inverse_mass)) * stiffening);
    lane bulk = effective_fill * job->bulk,
         bulk_inverse_mass = inverse_effective_mass * matrix_dot(cofactors, cofactors) * strain.shrink * 0.5f;
    lane pressure = bulk * volume_error / xpbd_denominator(one, bulk * bulk_inverse_mass);
    shear = effective_fill * job->shear;

    UNROLLED
    for (uint32_t axis = 0; axis < 3; axis++)
        rows_split(rows_from(lane3_add(lane3_scale(strain.stretch[axis], shear * (-0.25f * h)),
                                       lane3_scale(cofactors[axis], (pressure - shear) * (-0.25f * h)))),
                   work->modes[1u << axis]);
    rows_split(rows_xyz(rows_spread(shear * -0.125f)), work->hourglass);
}

/* The next tie of each cell in a row. A cell that has run out takes part with no effect, on one of its own nodes. */
typedef struct tie_round {
    row point; /* each from 0 to 1 */
    row mask;  /* (1, 1, 1, 0), or 0 for no effect */
    uint32_t particles[ROW_STRIDE + 1];
} tie_round;

LANE_FN tie_round next_ties(const cell_job *job, const cell_block *block, uint32_t k, uint32_t round)
{
    static const quad masks[2] = {{0, 0, 0, 0}, {1, 1, 1, 0}};
    tie_round next;
    quad points[ROW_WIDTH], mask[ROW_WIDTH];
    UNROLLED
    for (size_t i = 0; i < ROW_WIDTH; i++) {
        size_t at = k + i * ROW_STRIDE;
        bool active = round < block->tie_count[at];
        const gel_tie *tie = &job->ties[active ? block->first_tie[at] + round : 0];
        points[i] = quad_from(tie->point);
        mask[i] = masks[active];
        next.particles[i * ROW_STRIDE] = active ? tie->particle * (uint32_t)sizeof(gel_particle) : block->nodes[0][at];
    }
    next.point = row_of(points) * 0.5f + 0.5f;
    next.mask = row_of(mask);
    return next;
}

LANE_FN row row_mix(row a, row b, row fraction)
{
    return a + (b - a) * fraction;
}

/* The ties of one cell are solved Jacobi-style with mass splitting: each sees the nodes as lighter by `mass_split`, so
 * that their sum cannot overshoot. Their impulses on the nodes are added to the cell's own. */
LANE_FN void solve_ties(const cell_job *job, const tie_round *next, row origin, row mass_split, const row c[8],
                        row impulses[8])
{
    row x = ROW_SPLAT(next->point, 0), y = ROW_SPLAT(next->point, 1), z = ROW_SPLAT(next->point, 2);
    row point = row_mix(row_mix(row_mix(c[0], c[1], x), row_mix(c[2], c[3], x), y),
                        row_mix(row_mix(c[4], c[5], x), row_mix(c[6], c[7], x), y), z);
    row place = row_places(origin, job->particles, next->particles), inverse_mass = ROW_SPLAT(place, 3);
    row impulse = (place - point) * (next->mask / (inverse_mass + ROW_SPLAT(point, 3) * mass_split + TINY));
    UNROLLED
    for (uint32_t i = 0; i < ROW_WIDTH; i++)
        quad_nudge(particle_at(job->particles, next->particles[(size_t)i * ROW_STRIDE]),
                   row_vector(-impulse * inverse_mass, i));

    row far = impulse * z, layers[2] = {impulse - far, far};
    UNROLLED
    for (size_t layer = 0; layer < 2; layer++) {
        row upper = layers[layer] * y, lower = layers[layer] - upper;
        impulses[4 * layer] += lower - lower * x;
        impulses[4 * layer + 1] += lower * x;
        impulses[4 * layer + 2] += upper - upper * x;
        impulses[4 * layer + 3] += upper * x;
    }
}

LANE_FN void finish_row(const cell_job *job, const cell_block *block, uint32_t k, uint32_t r, const cell_work *work)
{
    row impulses[8] = {{0}};
    UNROLLED
    for (uint32_t m = 1; m < 8; m++)
        impulses[m] = m & (m - 1) ? work->modes[m][r] * work->hourglass[r] : work->modes[m][r];
    modes_to_corners(impulses);

    uint32_t rounds = 0;
    quad mass_split[ROW_WIDTH];
    UNROLLED
    for (size_t i = 0; i < ROW_WIDTH; i++) {
        size_t at = k + r + i * ROW_STRIDE;
        rounds = block->tie_count[at] > rounds ? block->tie_count[at] : rounds;
        mass_split[i] = (quad){1, 1, 1, 1} * block->mass_split[at];
    }
    if (rounds > 0) {
        row corners[8];
        UNROLLED
        for (uint32_t i = 0; i < 8; i++)
            corners[i] = work->corners[r][i] + impulses[i] * ROW_SPLAT(work->corners[r][i], 3);
        for (uint32_t round = 0; round < rounds; round++) {
            tie_round next = next_ties(job, block, k + r, round);
            solve_ties(job, &next, work->origin[r], row_of(mass_split), corners, impulses);
        }
    }
    UNROLLED
    for (uint32_t i = 0; i < 8; i++)
        impulses[i] *= ROW_SPLAT(work->corners[r][i], 3);
    UNROLLED
    for (uint32_t cell = 0; cell < ROW_WIDTH; cell++) {
        uint32_t local_offsets[8]; /* as in `apply_impulses` */
        UNROLLED
        for (uint32_t i = 0; i < 8; i++)
            local_offsets[i] = block->nodes[i][k + r + cell * ROW_STRIDE];
        UNROLLED
        for (uint32_t i = 0; i < 8; i++)
            quad_nudge(particle_at(job->particles, local_offsets[i]), row_vector(impulses[i], cell));
    }
}

/* Software-pipelined like solve_edges: one vector of cells is finished after the next is started. */
static void solve_cells(const void *data, uint32_t first, uint32_t end)
{
    const cell_job job = *(const cell_job *)data;
    cell_work work[2];
    for (uint32_t slot = first, current = 0; slot < end + LANES; slot += LANES, current ^= 1) {
        if (slot < end) {
            const cell_block *block = job.blocks + slot / BLOCK;
            load_cells(job.particles, block, slot % BLOCK, &work[current]);
            find_stresses(&job, block->rest + slot % BLOCK, lane_load(block->fill + slot % BLOCK), &work[current]);
        }
        for (uint32_t r = 0; slot > first && r < ROW_COUNT; r++)
            finish_row(&job, job.blocks + (slot - LANES) / BLOCK, (slot - LANES) % BLOCK, r, &work[current ^ 1]);
    }
}
