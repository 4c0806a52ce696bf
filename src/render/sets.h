/* Disjoint sets of indices, each led by its least member. */
#ifndef GELATIN_RENDER_SETS_H
#define GELATIN_RENDER_SETS_H

#include <stdint.h>
#include <stdlib.h>

/* NULL if memory runs out. */
static inline uint32_t *sets_create(uint32_t count)
{
    uint32_t *parents = calloc((size_t)count + 1, sizeof *parents);
    for (uint32_t i = 0; parents && i < count; i++)
        parents[i] = i;
    return parents;
}

static inline uint32_t sets_leader(uint32_t *parents, uint32_t member)
{
    while (parents[member] != member)
        member = parents[member] = parents[parents[member]];
    return member;
}

static inline void sets_join(uint32_t *parents, uint32_t a, uint32_t b)
{
    uint32_t first = sets_leader(parents, a);
    uint32_t second = sets_leader(parents, b);
    parents[first > second ? first : second] = first > second ? second : first;
}

#endif
