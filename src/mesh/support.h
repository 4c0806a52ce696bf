/* Memory and error messages for the parts of the library that allocate. */
#ifndef GELATIN_MESH_SUPPORT_H
#define GELATIN_MESH_SUPPORT_H

#include <gelatin/base.h>

/* A whole context from the caller's, which may be NULL or from an older, shorter header. */
gel_context geli_context_copy(const gel_context *context);

/* Each returns NULL if memory runs out or count * size overflows; a count of 0 still gives a block. After a failed
 * resize the old block stands. */
void *geli_allocate(const gel_context *context, size_t count, size_t size);
void *geli_allocate_zeroed(const gel_context *context, size_t count, size_t size);
void *geli_resize(const gel_context *context, void *block, size_t count, size_t size);
void geli_free(const gel_context *context, const void *block);

/* Fills `error`, if there is one, and returns `status`. Control characters in the message become '?'. */
gel_status geli_fail(gel_error *error, gel_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
gel_status geli_out_of_memory(gel_error *error);

#endif
