/* Works on whole lines in the source's window, and may load 8 bytes past the end of one. */
#include "mesh/obj/obj_fast.h"

#include "base/bytes.h"
#include "mesh/text/number.h"

#include <math.h>

#define INLINE static inline __attribute__((always_inline))
#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

/* Which of a corner's optional indices the file has used so far. */
typedef struct slots {
    bool uv, normal;
} slots;

/* How many digits the last number of each kind had, up to 7. */
typedef struct widths {
    unsigned places, vertex, uv, normal;
} widths;

/* Reads up to 8 digits at once, and returns how many there were. Numbers in a file are mostly of one width. Testing
 * for the usual one, rather than counting, lets the processor start on the next number before it has this one. */
INLINE unsigned scan_digits(const char *at, unsigned *usual, uint64_t *value)
{
    uint64_t word = geli_load64(at) ^ 0x3030303030303030u;
    uint64_t others = (word | (word + 0x7676767676767676u)) & 0x8080808080808080u;
    unsigned count = *usual;
    if (UNLIKELY(others << (56 - 8 * count) != (uint64_t)1 << 63)) {
        count = others ? (unsigned)__builtin_ctzll(others) / 8 : 8;
        *usual = count < 8 ? count : 7;
        word = count ? word << (64 - 8 * count) : 0;
    } else {
        word = word << (56 - 8 * count) << 8;
    }
    word = (word * (10 * 256 + 1)) >> 8 & 0x00ff00ff00ff00ffu;
    word = (word * (100 * 65536 + 1)) >> 16 & 0x0000ffff0000ffffu;
    *value = (word * (10000 * 4294967296u + 1)) >> 32;
    return count;
}

INLINE bool is_space(char c)
{
    return c == ' ' || c == '\t';
}

INLINE bool ends_word(char c)
{
    return LIKELY(c == ' ') || geli_is_line_end(c) || c == '\t';
}

INLINE const char *skip_spaces(const char *at)
{
    if (LIKELY(at[0] == ' ' && at[1] > ' '))
        return at + 1;
    while (is_space(*at))
        at++;
    return at;
}

static const char *scan_unusual_number(const char *at, const char *end, double *value)
{
    at = geli_scan_number((geli_span){at, end}, '.', value);
    return at && fabs(*value) < 1e30 && ends_word(*at) ? at : NULL;
}

/* Returns the end of the number, or NULL. */
INLINE const char *scan_number(const char *start, const char *end, widths *usual, double *value)
{
    static const int64_t scales[] = {1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000};
    static const double signs[] = {1, -1};
    bool negative = *start == '-';
    const char *digits = start + negative, *at = digits + 1;
    int64_t whole = *digits - '0';
    if (UNLIKELY(!geli_is_digit(*digits)))
        return scan_unusual_number(start, end, value);
    for (; geli_is_digit(*at) && at - digits < 7; at++)
        whole = 10 * whole + (*at - '0');
    uint64_t fraction = 0;
    unsigned places = 0;
    if (LIKELY(*at == '.')) {
        places = scan_digits(at + 1, &usual->places, &fraction);
        at += places + 1;
    }
    if (UNLIKELY(!ends_word(*at)))
        return scan_unusual_number(start, end, value);
    /* Up to 15 digits are exact in a double, so that one division rounds correctly. */
    *value = (double)(whole * scales[places] + (int64_t)fraction) / geli_powers_of_ten[places] * signs[negative];
    return at;
}

/* From a space to where the next word or the line's end is, or NULL. */
INLINE const char *scan_numbers(const char *at, const char *end, widths *usual, double *values, int count)
{
#pragma GCC unroll 3
    for (int i = 0; i < count; i++) {
        at = scan_number(skip_spaces(at), end, usual, &values[i]);
        if (UNLIKELY(!at))
            return NULL;
    }
    return skip_spaces(at);
}

static const char *read_color(const char *at, const char *end, geli_raw_mesh *raw)
{
    double rgba[4] = {0, 0, 0, -1};
    widths usual = {.places = 6};
    if (raw->colors.count != raw->points.count || raw->colors.count == raw->colors.capacity)
        return NULL;
    at = scan_numbers(at, end, &usual, rgba, 3);
    if (at && !geli_is_line_end(*at))
        at = scan_numbers(at, end, &usual, &rgba[3], 1);
    if (!at || !geli_is_line_end(*at))
        return NULL;
    raw->colors.items[raw->colors.count++] =
        (geli_color){{(float)rgba[0], (float)rgba[1], (float)rgba[2], (float)rgba[3]}};
    return at;
}

/* Each of these returns the line's end, or NULL having changed nothing. */
INLINE const char *read_vertex(const char *at, const char *end, widths *usual, geli_raw_mesh *raw)
{
    if (UNLIKELY(raw->points.count == raw->points.capacity))
        return NULL;
    at = scan_numbers(at, end, usual, raw->points.items[raw->points.count].at, 3);
    if (at && UNLIKELY(!geli_is_line_end(*at)))
        at = read_color(at, end, raw);
    raw->points.count += at != NULL;
    return at;
}

INLINE const char *read_uv(const char *at, const char *end, widths *usual, geli_raw_mesh *raw)
{
    double uvw[3];
    at = scan_numbers(at, end, usual, uvw, 2);
    if (at && !geli_is_line_end(*at))
        at = scan_numbers(at, end, usual, &uvw[2], 1);
    if (UNLIKELY(!at || !geli_is_line_end(*at) || raw->uvs.count == raw->uvs.capacity))
        return NULL;
    raw->uvs.items[raw->uvs.count++] = (geli_uv){(float)uvw[0], (float)uvw[1]};
    return at;
}

INLINE const char *read_normal(const char *at, const char *end, widths *usual, geli_raw_mesh *raw)
{
    double xyz[3];
    at = scan_numbers(at, end, usual, xyz, 3);
    if (UNLIKELY(!at || !geli_is_line_end(*at) || raw->normals.count == raw->normals.capacity))
        return NULL;
    raw->normals.items[raw->normals.count++] = (gel_vec3){(float)xyz[0], (float)xyz[1], (float)xyz[2]};
    return at;
}

/* Parses an index into an array of `count` items, and advances `at`. False if it is out of range. */
INLINE bool scan_index(const char **at, unsigned *usual, uint32_t count, uint32_t *index)
{
    uint64_t value = 0;
    if (UNLIKELY(**at == '-')) {
        *at += 1 + scan_digits(*at + 1, usual, &value);
        *index = count - (uint32_t)value;
    } else {
        *at += scan_digits(*at, usual, &value);
        *index = (uint32_t)value - 1;
    }
    return LIKELY(*index < count);
}

/* Fails on a slot that the file has not used before, for which there is no array yet. */
INLINE bool scan_corner(const char **at, widths *usual, const geli_raw_mesh *raw, uint32_t corner, slots used)
{
    uint32_t vertex = 0, uv = GEL_NONE, normal = GEL_NONE;
    if (!scan_index(at, &usual->vertex, raw->points.count, &vertex))
        return false;
    if ((used.uv || used.normal) && **at == '/') {
        if (*++*at != '/' && !(used.uv && scan_index(at, &usual->uv, raw->uvs.count, &uv)))
            return false;
        if (used.normal && **at == '/') {
            ++*at;
            if (!scan_index(at, &usual->normal, raw->normals.count, &normal))
                return false;
        }
    }
    raw->corner_vertex.items[corner] = vertex;
    if (used.uv)
        raw->corner_uv[corner] = uv;
    if (used.normal)
        raw->corner_normal[corner] = normal;
    return ends_word(**at);
}

INLINE const char *read_face(const char *at, widths *usual, geli_raw_mesh *raw, slots used)
{
    uint32_t corner = raw->corner_vertex.count;
    for (at = skip_spaces(at); !geli_is_line_end(*at); at = skip_spaces(at), corner++)
        if (UNLIKELY(corner == raw->corner_vertex.capacity || !scan_corner(&at, usual, raw, corner, used)))
            return NULL;
    if (UNLIKELY(corner - raw->corner_vertex.count < 3 || raw->face_start.count == raw->face_start.capacity))
        return NULL;
    raw->face_start.items[raw->face_start.count++] = raw->corner_vertex.count = corner;
    return at;
}

INLINE const char *next_line(const char *line_end)
{
    if (line_end[0] == '\r' && line_end[1] == '\n')
        return line_end + 2;
    return line_end + 1;
}

/* Faces and vertices each have a loop of their own, small enough to keep its state in registers. */
INLINE void read_faces_with(geli_source *source, geli_raw_mesh *restrict raw, slots used)
{
    const char *at = source->at, *end = source->lines_end, *line_end = NULL;
    widths usual = {0};
    uint32_t first = raw->face_start.count;
    while (at < end && at[0] == 'f' && is_space(at[1]) && (line_end = read_face(at + 1, &usual, raw, used)))
        at = next_line(line_end);
    source->at = at;
    source->location.line += raw->face_start.count - first;
}

static void read_faces(geli_source *source, geli_raw_mesh *restrict raw)
{
    if (raw->corner_uv && raw->corner_normal)
        read_faces_with(source, raw, (slots){true, true});
    else if (raw->corner_uv || raw->corner_normal)
        read_faces_with(source, raw, (slots){raw->corner_uv, raw->corner_normal});
    else
        read_faces_with(source, raw, (slots){false, false});
}

/* A `v`, `vt` or `vn` line, or an empty one. */
INLINE const char *read_any_vertex(const char *at, const char *end, widths *usual, geli_raw_mesh *raw)
{
    if (at[0] != 'v')
        return geli_is_line_end(at[0]) ? at : NULL;
    if (is_space(at[1]))
        return read_vertex(at + 1, end, usual, raw);
    if (at[1] == 't' && is_space(at[2]))
        return read_uv(at + 2, end, usual, raw);
    return at[1] == 'n' && is_space(at[2]) ? read_normal(at + 2, end, usual, raw) : NULL;
}

static void read_vertices(geli_source *source, geli_raw_mesh *restrict raw)
{
    const char *at = source->at, *end = source->lines_end, *line_end = NULL;
    widths usual = {.places = 6};
    uint32_t lines = 0;
    for (; at < end && (line_end = read_any_vertex(at, end, &usual, raw)); lines++)
        at = next_line(line_end);
    source->at = at;
    source->location.line += lines;
}

void geli_read_fast_lines(geli_source *source, geli_raw_mesh *raw)
{
    for (const char *before = NULL; source->at != before;) {
        before = source->at;
        read_vertices(source, raw);
        read_faces(source, raw);
    }
}
