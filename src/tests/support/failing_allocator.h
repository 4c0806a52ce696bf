/* An allocator that refuses one allocation, and counts the blocks that are out. */
#ifndef GELATIN_TESTS_SUPPORT_FAILING_ALLOCATOR_H
#define GELATIN_TESTS_SUPPORT_FAILING_ALLOCATOR_H

#include <stdlib.h>

#include <gelatin/base.h>

typedef struct rationing {
    long allowed; /* the one after these fails; negative once it has, or to refuse none */
    long live;
} rationing;

static inline void *rationed(void *allocator, void *block, size_t size)
{
    rationing *ration = allocator;
    if (size == 0) {
        ration->live--;
        free(block);
        return NULL;
    }
    if (ration->allowed-- == 0)
        return NULL;
    ration->live += !block;
    return realloc(block, size);
}

static inline gel_context rationed_context(rationing *ration)
{
    gel_context context = gel_default_context();
    context.allocate = rationed;
    context.allocator = ration;
    return context;
}

#endif
