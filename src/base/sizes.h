/* Byte counts that saturate. A mesh within the limits can need more than a 32-bit size_t holds; a count that wrapped
 * round would get too small a block, where SIZE_MAX gets none. */
#ifndef GELATIN_BASE_SIZES_H
#define GELATIN_BASE_SIZES_H

#include <stddef.h>
#include <stdint.h>

/* bytes + count * size, or SIZE_MAX if that is too large. */
static inline size_t size_with(size_t bytes, uint64_t count, size_t size)
{
    size_t more = 0;
    return __builtin_mul_overflow(count, size, &more) || more > SIZE_MAX - bytes ? SIZE_MAX : bytes + more;
}

/* Takes an array from the memory at `base`, which is NULL while that is only being measured. */
static inline void *carve(char *base, size_t *end, uint64_t count, size_t size)
{
    size_t start = *end;
    size_t bytes = size_with(0, count, size);
    *end = size_with(start, bytes / 16 + (bytes % 16 != 0), 16);
    return base ? base + start : NULL;
}

#endif
