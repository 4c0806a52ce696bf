#include "mesh/support.h"

#include <stdarg.h>
#include <stdio.h>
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

gel_status geli_fail(gel_error *error, gel_status status, const char *format, ...)
{
    if (!error)
        return status;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    for (char *c = error->message; *c; c++)
        if ((unsigned char)*c < ' ' || *c == '\x7f')
            *c = '?';
    error->status = status;
    error->line = 0;
    return status;
}

gel_status geli_out_of_memory(gel_error *error)
{
    return geli_fail(error, GEL_ERROR_MEMORY, "out of memory");
}
