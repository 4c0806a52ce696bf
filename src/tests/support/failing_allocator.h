/* An allocator that refuses one allocation, and counts the blocks that are out. */
#ifndef GELATIN_TESTS_SUPPORT_FAILING_ALLOCATOR_H
#define GELATIN_TESTS_SUPPORT_FAILING_ALLOCATOR_H

#include <stdlib.h>

#include <gelatin/base.h>

typedef struct failing_allocator {
    long allowed; /* the one after these fails; negative once it has, or to refuse none */
    long live;
} failing_allocator;

static inline void *failing_allocate(void *allocator, void *block, size_t size)
{
    failing_allocator *self = allocator;
    if (size == 0) {
        self->live--;
        free(block);
        return NULL;
    }
    if (self->allowed-- == 0)
        return NULL;
    self->live += !block;
    return realloc(block, size);
}

static inline gel_context failing_context(failing_allocator *self)
{
    gel_context context = gel_default_context();
    context.allocate = failing_allocate;
    context.allocator = self;
    return context;
}

#endif
