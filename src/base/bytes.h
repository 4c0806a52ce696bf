/* Little-endian words at any alignment. */
#ifndef GELATIN_BASE_BYTES_H
#define GELATIN_BASE_BYTES_H

#include <stdint.h>
#include <string.h>

static inline uint64_t geli_little_endian(uint64_t word)
{
    return __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? word : __builtin_bswap64(word);
}

static inline uint64_t geli_load64(const void *at)
{
    uint64_t word = 0;
    memcpy(&word, at, sizeof word);
    return geli_little_endian(word);
}

static inline void geli_store64(void *at, uint64_t word)
{
    word = geli_little_endian(word);
    memcpy(at, &word, sizeof word);
}

static inline uint64_t geli_double_bits(double value)
{
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

#endif
