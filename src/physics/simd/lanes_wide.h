/* What every width above one has in common. Part of lanes.h; lanes_scalar.h says what each function does. */

LANE_FN rows rows_all(float x, float y, float z, float w)
{
    lane vector = lane_vector(x, y, z, w);
    return (rows){{vector, vector, vector, vector}};
}

LANE_FN rows rows_gather(const void *base, const uint32_t *offsets)
{
    return (rows){{lane_gather(base, offsets), lane_gather(base, offsets + 1), lane_gather(base, offsets + 2),
                   lane_gather(base, offsets + 3)}};
}

LANE_FN void rows_scatter(void *base, const uint32_t *offsets, rows a)
{
    lane_scatter(base, offsets, a.r[0]);
    lane_scatter(base, offsets + 1, a.r[1]);
    lane_scatter(base, offsets + 2, a.r[2]);
    lane_scatter(base, offsets + 3, a.r[3]);
}

LANE_FN rows rows_spread(lane a)
{
    return (rows){{LANE_SPLAT(a, 0), LANE_SPLAT(a, 1), LANE_SPLAT(a, 2), LANE_SPLAT(a, 3)}};
}

LANE_FN rows rows_xyz(rows a)
{
    return (rows){{lane_xyz(a.r[0]), lane_xyz(a.r[1]), lane_xyz(a.r[2]), lane_xyz(a.r[3])}};
}
