/* Blocks of memory in rings, so that all of a ring can be freed at once. */
#ifndef GELATIN_MESH_BLOCKS_H
#define GELATIN_MESH_BLOCKS_H

#include <gelatin/base.h>

/* What precedes a block's bytes. A ring is one of these that starts linked to itself. */
typedef struct geli_block {
    _Alignas(max_align_t) struct geli_block *previous;
    struct geli_block *next;
    size_t size;    /* with this header */
    bool is_mapped; /* from the kernel, rather than the context's allocator */
} geli_block;

/* Like realloc, and puts the block in `ring`. On failure the old block stands where it was. */
void *geli_block_resize(const gel_context *context, geli_block *ring, void *bytes, size_t size);
void geli_block_free(const gel_context *context, const void *bytes);
void geli_ring_free(const gel_context *context, const geli_block *ring);

#endif
