/* A hash index over items that are numbered from 0 and stored elsewhere.
 *
 * An item is first looked for in its home chain. Taking a particle as the home keeps a mesh's lookups in the cache;
 * once a home is full its items spill into hashed chains, so a vertex shared by any number of faces stays cheap. */
#ifndef GELATIN_MESH_CORE_HASH_INDEX_H
#define GELATIN_MESH_CORE_HASH_INDEX_H

#include "mesh/core/job.h"

enum {
    GELI_HOME_SIZE = 8
};

typedef struct geli_chains {
    uint32_t *heads; /* homes, then spills */
    uint32_t *next;
    uint32_t home_count, spill_count;
} geli_chains;

typedef bool geli_match_fn(const void *key, uint32_t item);

static inline uint64_t geli_hash(uint64_t hash, uint64_t value)
{
    hash = (hash ^ value) * 0x9e3779b97f4a7c15u;
    return (hash ^ hash >> 32) * 0xd6e8feb86659fd93u;
}

/* From a hash to a number below `count`. */
static inline uint32_t geli_hash_slot(uint64_t hash, uint32_t count)
{
    return (uint32_t)((hash >> 32) * count >> 32);
}

static inline geli_chains geli_chains_make(geli_job *job, uint32_t home_count, size_t most_items)
{
    geli_chains chains = {.home_count = home_count, .spill_count = (uint32_t)(most_items / 16 + 1)};
    chains.heads = geli_nones(job, (size_t)home_count + chains.spill_count);
    chains.next = geli_scratch(job, most_items, sizeof(uint32_t));
    return chains;
}

static inline void geli_chains_drop(geli_job *job, const geli_chains *chains)
{
    geli_drop(job, chains->heads);
    geli_drop(job, chains->next);
}

/* The link that holds the matching item, or else the empty one (GEL_NONE) where it belongs. */
static inline __attribute__((always_inline)) uint32_t *
geli_chains_find(const geli_chains *chains, uint32_t home, uint64_t hash, geli_match_fn *matches, const void *key)
{
    uint32_t *link = &chains->heads[home];
    for (int seen = 0; seen < GELI_HOME_SIZE; seen++, link = &chains->next[*link])
        if (*link == GEL_NONE || matches(key, *link))
            return link;
    link = &chains->heads[chains->home_count + geli_hash_slot(geli_hash(hash, home), chains->spill_count)];
    while (*link != GEL_NONE && !matches(key, *link))
        link = &chains->next[*link];
    return link;
}

static inline void geli_chains_add(const geli_chains *chains, uint32_t *link, uint32_t item)
{
    *link = item;
    chains->next[item] = GEL_NONE;
}

/* Distinct pairs of indices, numbered in the order in which they are met. */
typedef struct geli_pairs {
    geli_chains chains;
    uint32_t *ends; /* 2 a pair */
    uint32_t count;
} geli_pairs;

typedef struct geli_pair_key {
    const uint32_t *ends;
    uint32_t first, second;
} geli_pair_key;

static inline bool geli_pair_matches(const void *key, uint32_t item)
{
    const geli_pair_key *pair = key;
    return pair->ends[2 * (size_t)item + 1] == pair->second && pair->ends[2 * (size_t)item] == pair->first;
}

/* For pairs whose first index is below `first_count`. */
static inline geli_pairs geli_pairs_make(geli_job *job, uint32_t first_count, size_t most_pairs)
{
    geli_pairs pairs = {.chains = geli_chains_make(job, first_count, most_pairs)};
    pairs.ends = geli_scratch(job, most_pairs, 2 * sizeof(uint32_t));
    return pairs;
}

static inline void geli_pairs_drop(geli_job *job, const geli_pairs *pairs)
{
    geli_chains_drop(job, &pairs->chains);
    geli_drop(job, pairs->ends);
}

/* The pair's number; a new pair is added. */
static inline uint32_t geli_pair_number(geli_pairs *pairs, uint32_t first, uint32_t second)
{
    geli_pair_key key = {pairs->ends, first, second};
    uint32_t *link = geli_chains_find(&pairs->chains, first, (uint64_t)second << 32, geli_pair_matches, &key);
    if (*link != GEL_NONE)
        return *link;
    pairs->ends[2 * (size_t)pairs->count] = first;
    pairs->ends[2 * (size_t)pairs->count + 1] = second;
    geli_chains_add(&pairs->chains, link, pairs->count);
    return pairs->count++;
}

/* The same for a pair whose order does not matter. */
static inline uint32_t geli_edge_number(geli_pairs *pairs, uint32_t a, uint32_t b)
{
    return geli_pair_number(pairs, a < b ? a : b, a < b ? b : a);
}

#endif
