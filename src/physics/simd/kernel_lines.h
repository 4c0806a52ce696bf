/* The kernel that solves whole lines of edges. Part of kernels_all.h.
 *
 * Two tridiagonal systems are solved by Thomas's algorithm. The first finds the tensions along the edges' present
 * directions. Pulling along those would throw a taut line into a zigzag, so the second finds the impulses that those
 * tensions give along the directions that the edges end up with. */

/* A particle, and the edge that leads to it. Each pass writes over what the one before no longer needs. */
typedef struct line_step {
    lane3 vector; /* the edge's span, then its direction, and then its impulse if the edge before had none */
    lane inverse_mass;
    lane length, compliance;
    lane tension; /* as an impulse, in kg m, if the next edge had none */
    lane share;   /* of this edge's tension that the one before gets, and then of that one's impulse that this gets */
} line_step;

_Static_assert(sizeof(line_step) <= LINE_STEP_BYTES, "a step must fit its place in the workspace");

/* LANES lines of a group. */
typedef struct line_vector {
    const line_block *blocks;
    line_step *steps;
    uint32_t count, k;
} line_vector;

LANE_FN void load_spans(const line_job *job, line_vector lines)
{
    lines.steps->inverse_mass = rows_w(positions_at(job->particles, lines.blocks->particle + lines.k));
    for (uint32_t i = 1; i < lines.count; i++) {
        rows span = rows_transpose(
            rows_span(job->particles, lines.blocks[i - 1].particle + lines.k, lines.blocks[i].particle + lines.k, 0));
        line_step *step = &lines.steps[i];
        step->vector = (lane3){span.r[0], span.r[1], span.r[2]};
        step->inverse_mass = span.r[3];
        step->length = lane_sqrt(lane3_dot(step->vector, step->vector));
    }
}

LANE_FN void eliminate_tensions(const line_job *job, line_vector lines)
{
    lane zero = lane_all(0), per_pivot = zero, sum = zero;
    lane3 last = {zero, zero, zero};
    for (uint32_t i = 1; i < lines.count; i++) {
        line_step *step = &lines.steps[i];
        lane before = step[-1].inverse_mass, both = before + step->inverse_mass;
        lane rest = lane_load(lines.blocks[i].length + lines.k) * job->length;
        step->compliance =
            lane_max(lane_load(lines.blocks[i].compliance + lines.k) * job->compliance, both * job->softness + TINY);
        step->vector = lane3_scale(step->vector, 1.0f / (step->length + TINY));
        lane coupling = before * lane3_dot(step->vector, last);
        last = step->vector;
        step->share = coupling * per_pivot;
        per_pivot = 1.0f / (both + step->compliance - coupling * coupling * per_pivot);
        sum = step->length - rest + step->share * sum;
        step->tension = sum * per_pivot;
    }
}

/* From the far end. A taut edge's impulse is its tension over its final length, times its final span. */
LANE_FN void eliminate_impulses(const line_job *job, line_vector lines)
{
    lane zero = lane_all(0), passed = zero, back = zero, per_pivot = zero;
    lane3 impulse = {zero, zero, zero};
    for (uint32_t i = lines.count - 1; i > 0; i--) {
        line_step *step = &lines.steps[i];
        lane tension = step->tension + passed, pull = lane_max(tension, zero);
        passed = tension * step->share;
        lane final = lane_load(lines.blocks[i].length + lines.k) * job->length + step->compliance * pull + TINY;
        lane onward = pull * step->inverse_mass, coupling = onward * back;
        back = pull * step[-1].inverse_mass;
        per_pivot = 1.0f / (final + back + onward - coupling * per_pivot);
        lane along = pull * step->length + (tension - pull) * final;
        step->vector = impulse =
            lane3_add(lane3_scale(step->vector, along * per_pivot), lane3_scale(impulse, onward * per_pivot));
        step->share = back * per_pivot;
    }
}

LANE_FN void apply_line_impulses(const line_job *job, line_vector lines)
{
    lane zero = lane_all(0);
    lane3 before = {zero, zero, zero};
    for (uint32_t i = 0; i < lines.count; i++) {
        const line_step *step = &lines.steps[i];
        lane3 after = i + 1 < lines.count ? lane3_add(step[1].vector, lane3_scale(before, step[1].share))
                                          : (lane3){zero, zero, zero};
        add_to_moves(job->particles, lines.blocks[i].particle + lines.k,
                     rows_from(lane3_scale(lane3_sub(after, before), step->inverse_mass)));
        before = after;
    }
}

static void solve_lines(const void *data, uint32_t first, uint32_t end)
{
    const line_job job = *(const line_job *)data;
    for (; first < end; first++) {
        line_vector lines = {job.blocks + job.groups[first], job.steps, job.groups[first + 1] - job.groups[first], 0};
        for (; lines.k < BLOCK; lines.k += LANES) {
            load_spans(&job, lines);
            eliminate_tensions(&job, lines);
            eliminate_impulses(&job, lines);
            apply_line_impulses(&job, lines);
        }
    }
}
