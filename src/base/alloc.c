#include "base/alloc.h"

#include <stdlib.h>
#include <string.h>

gel_context geli_context_copy(const gel_context *context)
{
    gel_context copy = gel_default_context();
    if (context)
        memcpy(&copy, context, context->struct_size < sizeof copy ? context->struct_size : sizeof copy);
    copy.struct_size = sizeof copy;
    return copy;
}

void *geli_resize(const gel_context *context, void *block, size_t count, size_t size)
{
    size_t bytes = 0;
    if (__builtin_mul_overflow(count, size, &bytes))
        return NULL;
    if (bytes == 0)
        bytes = 1;
    return context && context->allocate ? context->allocate(context->allocator, block, bytes) : realloc(block, bytes);
}

void *geli_allocate(const gel_context *context, size_t count, size_t size)
{
    return geli_resize(context, NULL, count, size);
}

void *geli_allocate_zeroed(const gel_context *context, size_t count, size_t size)
{
    void *block = geli_allocate(context, count, size);
    return block ? memset(block, 0, count * size) : NULL;
}

void geli_free(const gel_context *context, const void *block)
{
    if (block && context && context->allocate)
        context->allocate(context->allocator, (void *)block, 0);
    else
        free((void *)block);
}
