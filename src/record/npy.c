/* A NumPy array, in version 1.0 of its format: float32, of shape (frames, vertices, 3). */
#include <inttypes.h>
#include <string.h>

#include "record/point_cache.h"
#include "record/writer.h"

/* NumPy wants a multiple of 64. The spaces that pad it leave room for the counts to grow. */
#define HEADER_SIZE 128

static size_t make_header(const fixed_topology *geometry, char header[POINT_CACHE_MAX_HEADER])
{
    static const char start[] = {'\x93', 'N', 'U', 'M', 'P', 'Y', 1, 0, HEADER_SIZE - 10, 0};
    char *text = mempcpy(header, start, sizeof start);
    text += snprintf(text, HEADER_SIZE - sizeof start,
                     "{'descr': '<f4', 'fortran_order': False, 'shape': (%" PRIu64 ", %zu, 3), }",
                     geometry->frame_count, geometry->vertex_count);
    memset(text, ' ', (size_t)(header + HEADER_SIZE - text));
    header[HEADER_SIZE - 1] = '\n';
    return HEADER_SIZE;
}

static gel_status write_frame(void *state, const destination *to, const record_frame *frame, gel_error *error)
{
    return point_cache_append(state, make_header, to, frame, error);
}

const writer npy_writer = {sizeof(point_cache), write_frame, point_cache_finish};
