/* Kernels for the core: cells and ties. Part of kernels_all.h.
 *
 * Both work on a cell's eight modes. Mode m is the sum of the corners, each signed by the product of its coordinates
 * (-1 or 1) along the axes whose bits are in m. Mode 0 is 8 times the centre, modes 1, 2 and 4 are 4h times the columns
 * of the deformation gradient, and the other four bend the cell without straining its centre.
 */

LANE_FN void corners_to_modes(rows v[8])
{
    UNROLLED
    for (uint32_t axis = 1; axis < 8; axis *= 2) {
        UNROLLED
        for (uint32_t i = 0; i < 8; i++) {
            if (i & axis)
                continue;
            rows low = v[i], high = v[i | axis];
            v[i] = rows_add(high, low);
            v[i | axis] = rows_sub(high, low);
        }
    }
}

/* The transpose of corners_to_modes. */
LANE_FN void modes_to_corners(rows v[8])
{
    UNROLLED
    for (uint32_t axis = 1; axis < 8; axis *= 2) {
        UNROLLED
        for (uint32_t i = 0; i < 8; i++) {
            if (i & axis)
                continue;
            rows even = v[i], odd = v[i | axis];
            v[i] = rows_sub(even, odd);
            v[i | axis] = rows_add(even, odd);
        }
    }
}

LANE_FN void push_corners(gel_particle *particles, const cell_block *block, uint32_t k, rows impulses[8])
{
    modes_to_corners(impulses);
    UNROLLED
    for (uint32_t i = 0; i < 8; i++)
        push(particles, block->nodes[i] + k, impulses[i], positions_at(particles, block->nodes[i] + k));
}

LANE_FN void find_cofactors(const lane3 columns[3], lane3 cofactors[3])
{
    cofactors[0] = lane3_cross(columns[1], columns[2]);
    cofactors[1] = lane3_cross(columns[2], columns[0]);
    cofactors[2] = lane3_cross(columns[0], columns[1]);
}

LANE_FN lane matrix_dot(const lane3 a[3], const lane3 b[3])
{
    return lane3_dot(a[0], b[0]) + lane3_dot(a[1], b[1]) + lane3_dot(a[2], b[2]);
}

/* A cell's deformation as its rest shape sees it. */
typedef struct strained {
    lane3 stretch[3]; /* the gradient times the rest metric */
    lane shrink;
    lane stiffening; /* how much stiffer than a cube the rest shape can make the cell */
} strained;

LANE_FN strained strain_of(const lane3 gradient[3], const gel_cell_rest *rests, const uint32_t *offsets)
{
    if (!rests)
        return (strained){{gradient[0], gradient[1], gradient[2]}, lane_all(1), lane_all(1)};
    rows first = rows_transpose(rows_gather(rests, offsets));
    rows second = rows_transpose(rows_gather((const char *)rests + sizeof(gel_vec4), offsets));
    lane xx = first.r[0], yy = first.r[1], zz = first.r[2], xy = first.r[3], xz = second.r[0], yz = second.r[1];
    return (strained){{lane3_combine(gradient, (lane3){xx, xy, xz}), lane3_combine(gradient, (lane3){xy, yy, yz}),
                       lane3_combine(gradient, (lane3){xz, yz, zz})},
                      second.r[2],
                      lane_max(lane_max(xx, yy), lane_max(zz, lane_all(1)))};
}

/* The stress is μ (F - cof F) + (λ + μ)(det F - 1) cof F. It needs no rotation, and has no torque. */
static void solve_cells(const void *data, uint32_t first, uint32_t end)
{
    const cell_job job = *(const cell_job *)data;
    const float h = job.cell_size;
    for (uint32_t slot = first; slot < end; slot += LANES) {
        const cell_block *block = job.blocks + slot / BLOCK;
        uint32_t k = slot % BLOCK;
        rows origin = rows_xyz(positions_at(job.particles, block->nodes[0] + k)), lightest = rows_all(0, 0, 0, 0), v[8];
        UNROLLED
        for (uint32_t i = 0; i < 8; i++) {
            v[i] = places_from(origin, job.particles, block->nodes[i] + k);
            lightest = rows_max(lightest, v[i]);
        }
        corners_to_modes(v);

        lane3 gradient[3], cofactors[3];
        UNROLLED
        for (uint32_t axis = 0; axis < 3; axis++)
            gradient[axis] = lane3_scale(lane3_from(v[1u << axis]), lane_all(0.25f / h));
        find_cofactors(gradient, cofactors);
        strained strain = strain_of(gradient, job.rests, block->rest + k);
        lane volume_error = lane3_dot(gradient[0], cofactors[0]) * strain.shrink - 1.0f;

        /* Each stiffness is eased as `resistance` eases a spring's. */
        lane one = lane_all(1), fill = lane_load(block->fill + k), mobility = rows_w(v[0]) * 0.125f;
        lane shear = fill * job.shear;
        lane stiffening = lane_max(strain.stiffening, matrix_dot(gradient, gradient) * (1.0f / 3));
        lane eased = fill / lane_max(one + shear * mobility * 0.5f, shear * rows_w(lightest) * stiffening);
        lane bulk = eased * job.bulk;
        lane bulk_mobility = mobility * matrix_dot(cofactors, cofactors) * strain.shrink * 0.5f;
        lane pressure = bulk * volume_error / resistance(one, bulk * bulk_mobility);
        shear = eased * job.shear;

        v[0] = rows_all(0, 0, 0, 0);
        UNROLLED
        for (uint32_t axis = 0; axis < 3; axis++) {
            v[1u << axis] = rows_from(lane3_add(lane3_scale(strain.stretch[axis], shear * (-0.25f * h)),
                                                lane3_scale(cofactors[axis], (pressure - shear) * (-0.25f * h))));
            v[7 ^ (1u << axis)] = rows_scale(v[7 ^ (1u << axis)], shear * -0.125f);
        }
        v[7] = rows_scale(v[7], shear * -0.125f);
        push_corners(job.particles, block, k, v);
    }
}

/* The next tie of each cell. A cell that has run out takes part with no effect, on one of its own nodes. */
typedef struct tie_round {
    uint32_t ties[LANES], particles[LANES];
    float active[LANES];
} tie_round;

LANE_FN tie_round next_ties(const tie_job *job, const cell_block *block, uint32_t k, uint32_t round)
{
    tie_round next;
    UNROLLED
    for (uint32_t i = 0; i < LANES; i++) {
        bool active = round < block->tie_count[k + i];
        uint32_t tie = active ? block->first_tie[k + i] + round : 0;
        next.ties[i] = tie * (uint32_t)sizeof(gel_tie);
        next.particles[i] = active ? job->ties[tie].particle * (uint32_t)sizeof(gel_particle) : block->nodes[0][k + i];
        next.active[i] = active ? 1.0f : 0.0f;
    }
    return next;
}

/* The ties of one cell are solved together, each seeing the nodes as lighter by the crowding, so that the sum of their
 * pulls cannot overshoot. The nodes are then loaded and stored once for all of them. */
static void solve_ties(const void *data, uint32_t first, uint32_t end)
{
    const tie_job job = *(const tie_job *)data;
    for (uint32_t slot = first; slot < end; slot += LANES) {
        const cell_block *block = job.blocks + slot / BLOCK;
        uint32_t k = slot % BLOCK, rounds = 0;
        for (uint32_t i = 0; i < LANES; i++)
            rounds = block->tie_count[k + i] > rounds ? block->tie_count[k + i] : rounds;
        if (rounds == 0)
            continue;

        rows origin = rows_xyz(positions_at(job.particles, block->nodes[0] + k)), v[8], pulls[8];
        UNROLLED
        for (uint32_t i = 0; i < 8; i++) {
            v[i] = places_from(origin, job.particles, block->nodes[i] + k);
            pulls[i] = rows_all(0, 0, 0, 0);
        }
        corners_to_modes(v);

        for (uint32_t round = 0; round < rounds; round++) {
            tie_round next = next_ties(&job, block, k, round);
            rows tie = rows_gather(job.ties, next.ties);
            rows x = ROWS_SPLAT(tie, 0), y = ROWS_SPLAT(tie, 1), z = ROWS_SPLAT(tie, 2), xy = rows_mul(x, y);
            rows near = rows_add(rows_add(v[0], rows_mul(v[1], x)), rows_add(rows_mul(v[2], y), rows_mul(v[3], xy)));
            rows slope = rows_add(rows_add(v[4], rows_mul(v[5], x)), rows_add(rows_mul(v[6], y), rows_mul(v[7], xy)));
            rows point = rows_mul(rows_add(near, rows_mul(slope, z)), rows_spread(lane_all(0.125f)));

            rows place = places_from(origin, job.particles, next.particles);
            lane mobility = rows_w(place) + rows_w(point) * lane_load(block->crowding + k);
            rows impulse =
                rows_scale(rows_sub(point, place), lane_load(next.active) / lane_max(mobility, lane_all(TINY)));
            push(job.particles, next.particles, impulse, place);

            rows back = rows_mul(impulse, rows_spread(lane_all(-0.125f)));
            UNROLLED
            for (uint32_t m = 0; m < 8; m += 4) {
                pulls[m] = rows_add(pulls[m], back);
                pulls[m + 1] = rows_add(pulls[m + 1], rows_mul(back, x));
                pulls[m + 2] = rows_add(pulls[m + 2], rows_mul(back, y));
                pulls[m + 3] = rows_add(pulls[m + 3], rows_mul(back, xy));
                back = rows_mul(back, z);
            }
        }
        push_corners(job.particles, block, k, pulls);
    }
}
