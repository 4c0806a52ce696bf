/* What .pc2 and .npy share: a header that counts the frames, then every vertex of every frame as floats. */
#ifndef GELATIN_RECORD_POINT_CACHE_H
#define GELATIN_RECORD_POINT_CACHE_H

#include "record/atomic_file.h"
#include "record/geometry.h"

#define POINT_CACHE_MAX_HEADER 128

/* It starts as zeros. */
typedef struct point_cache {
    fixed_topology geometry;
    atomic_file out;
} point_cache;

/* Fills in the header for the frames so far, and returns its size, which must not depend on their number. */
typedef size_t point_cache_header(const fixed_topology *geometry, char header[POINT_CACHE_MAX_HEADER]);

/* The header is kept true as the file grows, so that it can be read at any moment. */
gel_status point_cache_append(point_cache *self, point_cache_header *make_header, const destination *to,
                              const record_frame *frame, gel_error *error);

/* A writer's `finish`, for a state that is a point_cache. */
gel_status point_cache_finish(void *state, const destination *to, gel_error *error);

#endif
