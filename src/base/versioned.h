/* Structs that start with their own size, so that they can grow between releases. */
#ifndef GELATIN_BASE_VERSIONED_H
#define GELATIN_BASE_VERSIONED_H

#include <stdint.h>
#include <string.h>

/* Starts a struct of the caller's size, which may be less or more than the library's. */
static inline void geli_fill_def(void *def, size_t size, const void *defaults, size_t own_size)
{
    uint32_t stated = (uint32_t)size;
    memset(def, 0, size);
    memcpy(def, defaults, size < own_size ? size : own_size);
    memcpy(def, &stated, size < sizeof stated ? size : sizeof stated);
}

/* Copies the fields that both have, apart from the size. */
static inline void geli_copy_def(void *to, const void *from)
{
    uint32_t sizes[2];
    memcpy(&sizes[0], to, sizeof *sizes);
    memcpy(&sizes[1], from, sizeof *sizes);
    size_t shared = sizes[0] < sizes[1] ? sizes[0] : sizes[1];
    if (shared > sizeof *sizes)
        memcpy((char *)to + sizeof *sizes, (const char *)from + sizeof *sizes, shared - sizeof *sizes);
}

#endif
