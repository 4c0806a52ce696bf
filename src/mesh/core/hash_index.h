/* A chained hash index over items that are numbered from 0 and stored elsewhere.
 *
 * The caller picks an item's bucket. Using a particle's index as the bucket keeps a mesh's lookups in the cache. Once a
 * bucket is full, further items go to hashed overflow chains, so a vertex shared by any number of faces stays cheap. */
#ifndef GELATIN_MESH_CORE_HASH_INDEX_H
#define GELATIN_MESH_CORE_HASH_INDEX_H

#include "mesh/core/job.h"

enum {
    GELI_BUCKET_SIZE = 8
};

typedef struct geli_hash_index {
    uint32_t *heads; /* the buckets, then the overflow chains */
    uint32_t *next;
    uint32_t bucket_count, overflow_count;
} geli_hash_index;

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

static inline geli_hash_index geli_hash_index_make(geli_job *job, uint32_t bucket_count, size_t max_items)
{
    geli_hash_index index = {.bucket_count = bucket_count, .overflow_count = (uint32_t)(max_items / 16 + 1)};
    index.heads = geli_scratch_indices(job, (size_t)bucket_count + index.overflow_count);
    index.next = geli_scratch(job, max_items, sizeof(uint32_t));
    return index;
}

static inline void geli_hash_index_free(geli_job *job, const geli_hash_index *index)
{
    geli_scratch_free(job, index->heads);
    geli_scratch_free(job, index->next);
}

/* The link that holds the matching item, or else the empty one (GEL_NONE) where it belongs. */
static inline __attribute__((always_inline)) uint32_t *geli_hash_index_find(const geli_hash_index *index,
                                                                            uint32_t bucket, uint64_t hash,
                                                                            geli_match_fn *matches, const void *key)
{
    uint32_t *link = &index->heads[bucket];
    for (int seen = 0; seen < GELI_BUCKET_SIZE; seen++, link = &index->next[*link])
        if (*link == GEL_NONE || matches(key, *link))
            return link;
    link = &index->heads[index->bucket_count + geli_hash_slot(geli_hash(hash, bucket), index->overflow_count)];
    while (*link != GEL_NONE && !matches(key, *link))
        link = &index->next[*link];
    return link;
}

static inline void geli_hash_index_add(const geli_hash_index *index, uint32_t *link, uint32_t item)
{
    *link = item;
    index->next[item] = GEL_NONE;
}

/* A set of pairs of indices, numbered in order of insertion. */
typedef struct geli_pair_set {
    geli_hash_index index;
    uint32_t *ends; /* 2 a pair */
    uint32_t count;
} geli_pair_set;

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
static inline geli_pair_set geli_pair_set_make(geli_job *job, uint32_t first_count, size_t max_pairs)
{
    geli_pair_set pairs = {.index = geli_hash_index_make(job, first_count, max_pairs)};
    pairs.ends = geli_scratch(job, max_pairs, 2 * sizeof(uint32_t));
    return pairs;
}

static inline void geli_pair_set_free(geli_job *job, const geli_pair_set *pairs)
{
    geli_hash_index_free(job, &pairs->index);
    geli_scratch_free(job, pairs->ends);
}

/* Returns the pair's number, adding the pair if it is new. */
static inline uint32_t geli_intern_pair(geli_pair_set *pairs, uint32_t first, uint32_t second)
{
    geli_pair_key key = {pairs->ends, first, second};
    uint32_t *link = geli_hash_index_find(&pairs->index, first, (uint64_t)second << 32, geli_pair_matches, &key);
    if (*link != GEL_NONE)
        return *link;
    pairs->ends[2 * (size_t)pairs->count] = first;
    pairs->ends[2 * (size_t)pairs->count + 1] = second;
    geli_hash_index_add(&pairs->index, link, pairs->count);
    return pairs->count++;
}

/* The same for a pair whose order does not matter. */
static inline uint32_t geli_intern_edge(geli_pair_set *pairs, uint32_t a, uint32_t b)
{
    return geli_intern_pair(pairs, a < b ? a : b, a < b ? b : a);
}

#endif
