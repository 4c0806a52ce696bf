/* The kernel that places points against triangles, as Cohen and Sutherland's clipping does. Part of kernels_all.h. */

LANE_FN lane evaluate_at(const float function[4][FRAME_COUNT], uint32_t k, lane3 point)
{
    lane3 gradient = {lane_load(function[0] + k), lane_load(function[1] + k), lane_load(function[2] + k)};
    return lane3_dot(gradient, point) + lane_load(function[3] + k);
}

static void find_outcodes(const outcode_job *job)
{
    const facet_frames *frames = job->frames;
    lane height = lane_all(job->height), width = lane_all(-job->width);
    for (uint32_t wanted = job->wanted; wanted; wanted &= wanted - 1) {
        const gel_vec4 *at = (const gel_vec4 *)job->points + __builtin_ctz(wanted);
        lane3 point = {lane_all(at->x), lane_all(at->y), lane_all(at->z)};
        uint64_t over = 0, under = 0, first = 0, second = 0;
        uint32_t last = 0, outside = 0;
        UNROLLED
        for (uint32_t k = 0; k < FRAME_COUNT; k += LANES) {
            lane above = evaluate_at(frames->height, k, point);
            lane u = evaluate_at(frames->u, k, point), v = evaluate_at(frames->v, k, point), w = 1.0f - u - v;
            over |= lane_greater_bits(above, height) << k;
            under |= lane_greater_bits(-height, above) << k;
            first |= lane_greater_bits(width, u) << k;
            second |= lane_greater_bits(width, v) << k;
            last |= lane_greater_bits(width, w) << k;
            outside |= lane_greater_bits(lane_max(lane_max(-u, -v), -w), lane_all(0)) << k;
        }
        job->codes[__builtin_ctz(wanted)] = (outcode){
            over | under << FRAME_COUNT | first << 2 * FRAME_COUNT | second << 3 * FRAME_COUNT, last, outside};
    }
}
