/* The kernel that solves the three sides of a triangle together. Part of kernels_all.h. */

/* A sliver's sides are nearly dependent. This fraction of its inverse masses is added to each, which bounds how far
 * the solve throws its corners sideways. */
#define TRUSS_REGULARISATION 0.05f

/* This many vectors go through each step together, so that none waits on its square roots and divisions. */
enum {
    TRUSS_CHUNK = 8
};

/* Side i runs from corner i to the next, but the last is held the other way round. */
typedef struct truss_work {
    lane3 sides[3];
    lane inverse_masses[3], lengths[3];
    lane scales[3]; /* what each side is multiplied by to give its impulse */
} truss_work;

LANE_FN void load_truss(const gel_particle *particles, const truss_block *block, uint32_t k, truss_work *work)
{
    work->inverse_masses[0] = rows_w(positions_at(particles, block->corners[0] + k));
    lane3 arms[3];
    UNROLLED
    for (uint32_t i = 1; i < 3; i++) {
        rows arm = rows_span(particles, block->corners[0] + k, block->corners[i] + k, 0);
        arms[i] = lane3_from(arm);
        work->inverse_masses[i] = rows_w(arm);
    }
    work->sides[0] = arms[1];
    work->sides[1] = lane3_sub(arms[2], arms[1]);
    work->sides[2] = arms[2];
    UNROLLED
    for (uint32_t i = 0; i < 3; i++)
        work->lengths[i] = lane_sqrt(lane3_dot(work->sides[i], work->sides[i]));
}

/* By LDLᵀ. The sides' dot products follow from their lengths. */
LANE_FN void solve_truss(const spring_job *job, const truss_block *block, uint32_t k, lane active, truss_work *work)
{
    const lane *w = work->inverse_masses;
    lane squares[3], diagonal[3], errors[3], couplings[3]; /* the last are of each side with the next */
    lane extra = (w[0] + w[1] + w[2]) * TRUSS_REGULARISATION;
    UNROLLED
    for (uint32_t i = 0; i < 3; i++) {
        lane length = work->lengths[i];
        squares[i] = length * length;
        errors[i] = (length - lane_load(block->length[i] + k) * job->length) * length * active;
        lane compliance = lane_load(block->compliance[i] + k) * job->compliance;
        diagonal[i] = xpbd_denominator(compliance, w[i] + w[(i + 1) % 3] + extra) * squares[i] + TINY;
    }
    lane half_sum = (squares[0] + squares[1] + squares[2]) * 0.5f;
    UNROLLED
    for (uint32_t i = 0; i < 3; i++)
        couplings[i] = (half_sum - squares[(i + 2) % 3]) * w[(i + 1) % 3];

    lane per_first = 1.0f / diagonal[0], second_by_first = couplings[0] * per_first,
         third_by_first = couplings[2] * per_first;
    lane per_second = 1.0f / (diagonal[1] - couplings[0] * second_by_first);
    lane coupling = couplings[1] - couplings[2] * second_by_first, third_by_second = coupling * per_second;
    lane second_error = errors[1] - errors[0] * second_by_first;
    lane third = (errors[2] - errors[0] * third_by_first - second_error * third_by_second) /
                 (diagonal[2] - couplings[2] * third_by_first - coupling * third_by_second);
    lane second = second_error * per_second - third * third_by_second;
    work->scales[0] = errors[0] * per_first - second * second_by_first - third * third_by_first;
    work->scales[1] = second;
    work->scales[2] = -third;
}

LANE_FN void apply_truss(gel_particle *particles, const truss_block *block, uint32_t k, const truss_work *work)
{
    lane3 impulses[3];
    UNROLLED
    for (uint32_t i = 0; i < 3; i++)
        impulses[i] = lane3_scale(work->sides[i], work->scales[i]);
    UNROLLED
    for (uint32_t i = 0; i < 3; i++)
        add_to_moves(particles, block->corners[i] + k,
                     rows_from(lane3_scale(lane3_sub(impulses[i], impulses[(i + 2) % 3]), work->inverse_masses[i])));
}

static void solve_trusses(const void *data, uint32_t first, uint32_t end)
{
    const spring_job job = *(const spring_job *)data;
    const truss_block *blocks = job.blocks;
    for (; first < end; first += TRUSS_CHUNK * LANES) {
        truss_work work[TRUSS_CHUNK];
        uint32_t last = end - first < TRUSS_CHUNK * LANES ? end : first + TRUSS_CHUNK * LANES;
        for (uint32_t slot = first, i = 0; slot < last; slot += LANES)
            load_truss(job.particles, &blocks[slot / BLOCK], slot % BLOCK, &work[i++]);
        for (uint32_t slot = first, i = 0; slot < last; slot += LANES)
            solve_truss(&job, &blocks[slot / BLOCK], slot % BLOCK, active_lanes(end - slot), &work[i++]);
        for (uint32_t slot = first, i = 0; slot < last; slot += LANES)
            apply_truss(job.particles, &blocks[slot / BLOCK], slot % BLOCK, &work[i++]);
    }
}
