/* Union-find: disjoint sets in an array of parents. The root of a set is its least member, so results never depend on
 * order. */
#ifndef GELATIN_BASE_UNION_FIND_H
#define GELATIN_BASE_UNION_FIND_H

#include <stdint.h>

static inline void sets_start(uint32_t *parents, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        parents[i] = i;
}

static inline uint32_t sets_root(uint32_t *parents, uint32_t member)
{
    while (parents[member] != member) {
        parents[member] = parents[parents[member]];
        member = parents[member];
    }
    return member;
}

static inline void sets_join(uint32_t *parents, uint32_t a, uint32_t b)
{
    a = sets_root(parents, a);
    b = sets_root(parents, b);
    parents[a > b ? a : b] = a > b ? b : a;
}

/* Replaces each parent with its set's number, counted in the order of the roots, and returns how many sets there are.
 */
static inline uint32_t sets_number(uint32_t *parents, uint32_t count)
{
    uint32_t sets = 0;
    for (uint32_t i = 0; i < count; i++) /* a parent comes before its child, so it has its number already */
        parents[i] = parents[i] == i ? sets++ : parents[parents[i]];
    return sets;
}

#endif
