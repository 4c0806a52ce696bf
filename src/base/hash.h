/* A 64-bit hash of numbers, for telling states apart. It is the same on every processor. */
#ifndef GELATIN_BASE_HASH_H
#define GELATIN_BASE_HASH_H

#include <stdint.h>
#include <string.h>

static inline uint64_t geli_hash_number(uint64_t hash, uint64_t number)
{
    hash = (hash ^ number) * 0x9E3779B97F4A7C15u;
    return hash ^ hash >> 29;
}

/* For floats and 32-bit integers. */
static inline uint64_t geli_hash_words(uint64_t hash, const void *words, size_t bytes)
{
    for (size_t at = 0; at < bytes; at += sizeof(uint32_t)) {
        uint32_t bits = 0;
        memcpy(&bits, (const char *)words + at, sizeof bits);
        /* The sign of a zero depends on the SIMD width, and affects nothing. */
        hash = geli_hash_number(hash, bits == 0x80000000u ? 0 : bits);
    }
    return hash;
}

/* The length and the items, which are made of such words. NULL counts as empty. */
static inline uint64_t geli_hash_array(uint64_t hash, const void *items, size_t count, size_t size)
{
    return items ? geli_hash_words(geli_hash_number(hash, count), items, count * size) : geli_hash_number(hash, 0);
}

#endif
