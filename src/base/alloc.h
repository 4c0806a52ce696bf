/* Allocation through a context's allocator. */
#ifndef GELATIN_BASE_ALLOC_H
#define GELATIN_BASE_ALLOC_H

#include <gelatin/base.h>

/* A whole context from the caller's, which may be NULL or from an older, shorter header. */
gel_context geli_context_copy(const gel_context *context);

/* Each returns NULL if memory runs out or count * size overflows; a count of 0 still gives a block. After a failed
 * resize the old block stands. */
void *geli_allocate(const gel_context *context, size_t count, size_t size);
void *geli_allocate_zeroed(const gel_context *context, size_t count, size_t size);
void *geli_resize(const gel_context *context, void *block, size_t count, size_t size);
void geli_free(const gel_context *context, const void *block);

#endif
