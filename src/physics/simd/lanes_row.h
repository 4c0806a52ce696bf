/* A single row: the 4-vector of one constraint, or of two if there are 8 lanes. Part of lanes.h. A kernel with many
 * vectors per constraint works a row at a time, so that they fit in registers. */

#if LANES == 1
typedef quad row;
enum {
    ROW_COUNT = 1
};

#define ROW_SPLAT(a, component) ((row){(a)[component], (a)[component], (a)[component], (a)[component]})

LANE_FN rows rows_join(const row parts[ROW_COUNT])
{
    return (rows){{parts[0][0], parts[0][1], parts[0][2], parts[0][3]}};
}

LANE_FN void rows_split(rows a, row parts[ROW_COUNT])
{
    parts[0] = (row){a.r[0], a.r[1], a.r[2], a.r[3]};
}

LANE_FN row row_max(row a, row b)
{
    return quad_max(a, b);
}

LANE_FN row row_xyz(row a)
{
    return quad_from(quad_xyz(a));
}
#else
typedef lane row;
enum {
    ROW_COUNT = 4
};

#define ROW_SPLAT LANE_SPLAT

LANE_FN rows rows_join(const row parts[ROW_COUNT])
{
    return (rows){{parts[0], parts[1], parts[2], parts[3]}};
}

LANE_FN void rows_split(rows a, row parts[ROW_COUNT])
{
    UNROLLED
    for (uint32_t r = 0; r < ROW_COUNT; r++)
        parts[r] = a.r[r];
}

LANE_FN row row_max(row a, row b)
{
    return lane_max(a, b);
}

LANE_FN row row_xyz(row a)
{
    return lane_xyz(a);
}
#endif

/* A row's constraints are ROW_STRIDE lanes apart. */
enum {
    ROW_WIDTH = LANES / ROW_COUNT,
    ROW_STRIDE = 4
};

LANE_FN row row_of(const quad vectors[ROW_WIDTH])
{
#if LANES == 8
    return _mm256_set_m128(vectors[1], vectors[0]);
#else
    return vectors[0];
#endif
}

LANE_FN quad row_vector(row a, uint32_t i)
{
#if LANES == 8
    return i == 0 ? _mm256_castps256_ps128(a) : _mm256_extractf128_ps(a, 1);
#else
    (void)i;
    return a;
#endif
}
