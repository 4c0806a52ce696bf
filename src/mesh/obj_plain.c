/* The OBJ reader's fast path. It works on whole lines in the window, and may load a word past the end of one. */
#include "mesh/obj.h"

#include "mesh/bytes.h"
#include "mesh/number.h"

#include <math.h>

#define INLINE static inline __attribute__((always_inline))
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

/* Reads up to 8 digits at once, and returns how many there were. */
INLINE unsigned scan_digits(const char *at, uint64_t *value)
{
    uint64_t word = geli_load64(at) ^ 0x3030303030303030u;
    uint64_t others = (word | (word + 0x7676767676767676u)) & 0x8080808080808080u;
    unsigned count = others ? (unsigned)__builtin_ctzll(others) / 8 : 8;
    word = count ? word << (64 - 8 * count) : 0;
    word = (word * (10 * 256 + 1)) >> 8 & 0x00ff00ff00ff00ffu;
    word = (word * (100 * 65536 + 1)) >> 16 & 0x0000ffff0000ffffu;
    *value = (word * (10000 * 4294967296u + 1)) >> 32;
    return count;
}

INLINE bool is_space(char c)
{
    return c == ' ' || c == '\t';
}

INLINE bool is_line_end(char c)
{
    return c == '\n' || c == '\r';
}

INLINE const char *skip_spaces(const char *at)
{
    while (is_space(*at))
        at++;
    return at;
}

static const char *scan_unusual_number(const char *at, const char *end, double *value)
{
    at = geli_scan_number((geli_span){at, end}, '.', value);
    return at && fabs(*value) < 1e30 && (is_space(*at) || is_line_end(*at)) ? at : NULL;
}

/* Returns the end of the number, or NULL. */
INLINE const char *scan_number(const char *start, const char *end, double *value)
{
    static const uint64_t scales[] = {1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000};
    static const double signs[] = {1, -1};
    bool negative = *start == '-';
    const char *at = start + negative;
    uint64_t whole = (uint64_t)(*at - '0'), fraction = 0;
    unsigned digits = 1, places = 0;
    if (whole > 9 || at[1] != '.')
        digits = scan_digits(at, &whole);
    at += digits;
    if (*at == '.') {
        places = scan_digits(at + 1, &fraction);
        at += places + 1;
    }
    /* Up to 15 digits are exact in a double, so that one division rounds correctly. */
    if (UNLIKELY(digits - 1 >= 7 || !(is_space(*at) || is_line_end(*at))))
        return scan_unusual_number(start, end, value);
    *value = (double)(int64_t)(whole * scales[places] + fraction) / geli_powers_of_ten[places] * signs[negative];
    return at;
}

/* Returns where the next word or the line's end is, or NULL. */
INLINE const char *scan_numbers(const char *at, const char *end, double *values, int count)
{
#pragma GCC unroll 3
    for (int i = 0; i < count; i++) {
        at = scan_number(skip_spaces(at), end, &values[i]);
        if (UNLIKELY(!at))
            return NULL;
    }
    return skip_spaces(at);
}

static const char *read_color(const char *at, const char *end, geli_draft *draft)
{
    double rgba[4] = {0, 0, 0, -1};
    if (draft->colors.count != draft->points.count || draft->colors.count == draft->colors.capacity)
        return NULL;
    at = scan_numbers(at, end, rgba, 3);
    if (at && !is_line_end(*at))
        at = scan_numbers(at, end, &rgba[3], 1);
    if (!at || !is_line_end(*at))
        return NULL;
    draft->colors.items[draft->colors.count++] =
        (geli_color){{(float)rgba[0], (float)rgba[1], (float)rgba[2], (float)rgba[3]}};
    return at;
}

/* Each of these returns the line's end, or NULL having changed nothing. */
INLINE const char *read_vertex(const char *at, const char *end, geli_draft *draft)
{
    if (UNLIKELY(draft->points.count == draft->points.capacity))
        return NULL;
    at = scan_numbers(at, end, draft->points.items[draft->points.count].at, 3);
    if (at && !is_line_end(*at))
        at = read_color(at, end, draft);
    draft->points.count += at != NULL;
    return at;
}

INLINE const char *read_uv(const char *at, const char *end, geli_draft *draft)
{
    double uvw[3];
    at = scan_numbers(at, end, uvw, 2);
    if (at && !is_line_end(*at))
        at = scan_numbers(at, end, &uvw[2], 1);
    if (UNLIKELY(!at || !is_line_end(*at) || draft->uvs.count == draft->uvs.capacity))
        return NULL;
    draft->uvs.items[draft->uvs.count++] = (geli_uv){(float)uvw[0], (float)uvw[1]};
    return at;
}

INLINE const char *read_normal(const char *at, const char *end, geli_draft *draft)
{
    double xyz[3];
    at = scan_numbers(at, end, xyz, 3);
    if (UNLIKELY(!at || !is_line_end(*at) || draft->normals.count == draft->normals.capacity))
        return NULL;
    draft->normals.items[draft->normals.count++] = (gel_vec3){(float)xyz[0], (float)xyz[1], (float)xyz[2]};
    return at;
}

/* Returns the end of an index to one of `count` things, or NULL. */
INLINE const char *scan_index(const char *at, uint32_t count, uint32_t *index)
{
    uint64_t value = 0;
    if (UNLIKELY(*at == '-')) {
        at += 1 + scan_digits(at + 1, &value);
        *index = count - (uint32_t)value;
    } else {
        at += scan_digits(at, &value);
        *index = (uint32_t)value - 1;
    }
    return *index < count ? at : NULL;
}

INLINE const char *read_corner(const char *at, const geli_draft *draft, uint32_t corner)
{
    uint32_t uv = GEL_NONE, normal = GEL_NONE;
    at = scan_index(at, draft->points.count, &draft->corner_vertex.items[corner]);
    if (at && *at == '/' && *++at != '/')
        at = draft->corner_uv ? scan_index(at, draft->uvs.count, &uv) : NULL;
    if (at && *at == '/')
        at = draft->corner_normal ? scan_index(at + 1, draft->normals.count, &normal) : NULL;
    if (draft->corner_uv)
        draft->corner_uv[corner] = uv;
    if (draft->corner_normal)
        draft->corner_normal[corner] = normal;
    return at;
}

INLINE const char *read_face(const char *at, geli_draft *draft)
{
    uint32_t corner = draft->corner_vertex.count;
    for (at = skip_spaces(at); !is_line_end(*at); at = skip_spaces(at)) {
        if (UNLIKELY(corner == draft->corner_vertex.capacity))
            return NULL;
        at = read_corner(at, draft, corner++);
        if (UNLIKELY(!at || !(is_space(*at) || is_line_end(*at))))
            return NULL;
    }
    if (UNLIKELY(corner - draft->corner_vertex.count < 3 || draft->face_start.count == draft->face_start.capacity))
        return NULL;
    draft->face_start.items[draft->face_start.count++] = draft->corner_vertex.count = corner;
    return at;
}

INLINE const char *read_line(const char *at, const char *end, geli_draft *draft)
{
    if (at[0] == 'f' && is_space(at[1]))
        return read_face(at + 2, draft);
    if (at[0] != 'v')
        return is_line_end(at[0]) ? at : NULL;
    if (is_space(at[1]))
        return read_vertex(at + 2, end, draft);
    if (at[1] == 't' && is_space(at[2]))
        return read_uv(at + 3, end, draft);
    return at[1] == 'n' && is_space(at[2]) ? read_normal(at + 3, end, draft) : NULL;
}

void geli_read_plain_lines(geli_source *source, geli_draft *draft)
{
    const char *at = source->at, *end = source->lines_end;
    uint32_t lines = 0;
    for (; at < end; lines++) {
        const char *line_end = read_line(at, end, draft);
        if (!line_end)
            break;
        at = line_end + 1;
        if (line_end[0] == '\r' && line_end[1] == '\n')
            at++;
    }
    source->at = at;
    source->place.line += lines;
}
