/* A point cache: a header, then every vertex of every frame. It plays on the rest shape that is written beside it. */
#include <string.h>
#include <unistd.h>

#include "record/atomic_file.h"
#include "record/decimal.h"
#include "record/geometry.h"
#include "record/io.h"
#include "record/obj.h"
#include "record/writer.h"
#include "util/path.h"

static const char rest_first_line[] =
    "# The rest shape of a point cache, written by Gelatin, which may replace this file\n";

typedef struct pc2_header {
    char magic[12];
    uint32_t version, point_count;
    float start, frames_per_sample;
    uint32_t sample_count;
} pc2_header;

_Static_assert(sizeof(pc2_header) == 32, "the header has no padding");

typedef struct pc2_output {
    fixed_topology geometry;
    atomic_file out;
} pc2_output;

static void notify_origin(const destination *to, const double origin[3])
{
    char text[3 * (DECIMAL_SIZE + 2)], *end = text;
    for (int axis = 0; axis < 3; axis++)
        end = decimal_significant(stpcpy(end, axis ? ", " : ""), origin[axis], 15);
    destination_notify(to, "the model is too far out for this format, so it is written about (%.*s)", (int)(end - text),
                       text);
}

static gel_status save_rest_shape(const pc2_output *self, const destination *to, const record_frame *frame,
                                  gel_error *error)
{
    char path[FILE_PATH_SIZE];
    int stem = (int)path_stem_length(to->plan.path);
    unsigned tried = 0;
    bool named = path_print(path, "%.*s.obj", stem, to->plan.path);
    while (named && !destination_may_write_beside(to, path, rest_first_line))
        named = ++tried == 1 ? path_print(path, "%.*s.rest.obj", stem, to->plan.path)
                             : path_print(path, "%.*s.rest-%u.obj", stem, to->plan.path, tried);
    if (!named)
        return cannot_write(to->plan.path, error);

    const double *origin = self->geometry.origin;
    obj_file rest = {path, rest_first_line, {origin[0], origin[1], origin[2]}, ""};
    gel_status status = obj_save(&rest, to, frame, error);
    if (status == GEL_OK && tried > 0)
        destination_notify(to, "its rest shape is %s", path);
    if (status == GEL_OK && (origin[0] != 0 || origin[1] != 0 || origin[2] != 0))
        notify_origin(to, origin);
    return status;
}

static gel_status start_cache(pc2_output *self, const destination *to, gel_error *error)
{
    gel_status status = atomic_file_open(&self->out, to->plan.path, error);
    if (status != GEL_OK)
        return status;
    pc2_header header = {"POINTCACHE2", 1, (uint32_t)self->geometry.vertex_count, 0, 1, 1};
    if (!write_all(fileno(self->out.file), &header, sizeof header))
        return cannot_write(to->plan.path, error);
    return GEL_OK;
}

static gel_status write_sample(void *state, const destination *to, const record_frame *frame, gel_error *error)
{
    pc2_output *self = state;
    gel_status status = fixed_topology_add_frame(&self->geometry, to, frame, error);
    uint32_t count = (uint32_t)self->geometry.frame_count;
    if (status == GEL_OK && count == 1)
        status = start_cache(self, to, error);
    if (status == GEL_OK)
        status = atomic_file_append(&self->out, self->geometry.points, self->geometry.vertex_count * sizeof(gel_vec3),
                                    error);
    if (status != GEL_OK)
        return status;
    if (count == 1)
        return save_rest_shape(self, to, frame, error);

    /* The count is kept true as the file grows, so that it can be read at any moment. */
    if (pwrite(fileno(self->out.file), &count, sizeof count, offsetof(pc2_header, sample_count)) != sizeof count)
        return cannot_write(to->plan.path, error);
    return GEL_OK;
}

static gel_status finish_pc2(void *state, const destination *to, gel_error *error)
{
    (void)to;
    pc2_output *self = state;
    fixed_topology_free(&self->geometry);
    return atomic_file_end_appending(&self->out, error);
}

const writer pc2_writer = {sizeof(pc2_output), write_sample, finish_pc2};
