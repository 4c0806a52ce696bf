/* One lane: the reference that the other widths match. Part of lanes.h. */

LANE_FN lane lane_all(float value)
{
    return value;
}

LANE_FN lane lane_sqrt(lane a)
{
    return sqrtf(a);
}

LANE_FN lane lane_max(lane a, lane b)
{
    return a > b ? a : b;
}

/* Bit k says whether a > b in lane k. */
LANE_FN uint32_t lane_greater_bits(lane a, lane b)
{
    return a > b;
}

/* The same 4-vector for every constraint. */
LANE_FN rows rows_all(float x, float y, float z, float w)
{
    return (rows){{x, y, z, w}};
}

/* Loads the 4-vectors that lie at these byte offsets. */
LANE_FN rows rows_gather(const void *base, const uint32_t *offsets)
{
    const float *from = (const float *)((const char *)base + offsets[0]);
    return (rows){{from[0], from[1], from[2], from[3]}};
}

LANE_FN void rows_scatter(void *base, const uint32_t *offsets, rows a)
{
    float *to = (float *)((char *)base + offsets[0]);
    to[0] = a.r[0];
    to[1] = a.r[1];
    to[2] = a.r[2];
    to[3] = a.r[3];
}

LANE_FN rows rows_transpose(rows a)
{
    return a;
}

/* Each constraint's number in all four places of its vector. */
LANE_FN rows rows_spread(lane a)
{
    return (rows){{a, a, a, a}};
}

LANE_FN rows rows_xyz(rows a)
{
    return (rows){{a.r[0], a.r[1], a.r[2], 0}};
}
