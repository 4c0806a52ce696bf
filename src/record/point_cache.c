#include "record/point_cache.h"

#include <string.h>
#include <unistd.h>

#include "record/decimal.h"
#include "record/io.h"

static void notify_origin(const destination *to, const double origin[3])
{
    char text[3 * (DECIMAL_SIZE + 2)], *end = text;
    for (int axis = 0; axis < 3; axis++)
        end = decimal_significant(stpcpy(end, axis ? ", " : ""), origin[axis], 15);
    destination_notify(to, "the model is too far out for this format, so it is written about (%.*s)", (int)(end - text),
                       text);
}

static gel_status start_file(point_cache *self, const char *header, size_t size, const destination *to,
                             gel_error *error)
{
    gel_status status = atomic_file_open(&self->out, to->plan.path, error);
    if (status != GEL_OK)
        return status;
    const double *origin = self->geometry.origin;
    if (origin[0] != 0 || origin[1] != 0 || origin[2] != 0)
        notify_origin(to, origin);
    return write_all(fileno(self->out.file), header, size) ? GEL_OK : cannot_write(to->plan.path, error);
}

gel_status point_cache_append(point_cache *self, point_cache_header *make_header, const destination *to,
                              const record_frame *frame, gel_error *error)
{
    const fixed_topology *geometry = &self->geometry;
    gel_status status = fixed_topology_add_frame(&self->geometry, to, frame, error);
    if (status != GEL_OK)
        return status;
    char header[POINT_CACHE_MAX_HEADER];
    size_t size = make_header(geometry, header);
    bool first = geometry->frame_count == 1;
    if (first)
        status = start_file(self, header, size, to, error);
    if (status == GEL_OK)
        status = atomic_file_append(&self->out, geometry->points, geometry->vertex_count * sizeof(gel_vec3), error);
    if (status == GEL_OK && !first && pwrite(fileno(self->out.file), header, size, 0) != (ssize_t)size)
        return cannot_write(to->plan.path, error);
    return status;
}

gel_status point_cache_finish(void *state, const destination *to, gel_error *error)
{
    (void)to;
    point_cache *self = state;
    fixed_topology_free(&self->geometry);
    return atomic_file_end_appending(&self->out, error);
}
