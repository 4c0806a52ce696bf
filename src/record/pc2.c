/* A point cache: a header, then every vertex of every frame. It plays on the rest shape that is written beside it. */
#include <string.h>

#include "record/io.h"
#include "record/obj.h"
#include "record/point_cache.h"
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

static gel_status save_rest_shape(const point_cache *self, const destination *to, const record_frame *frame,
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
    return status;
}

static size_t make_header(const fixed_topology *geometry, char bytes[POINT_CACHE_MAX_HEADER])
{
    pc2_header header = {"POINTCACHE2", 1, (uint32_t)geometry->vertex_count, 0, 1, (uint32_t)geometry->frame_count};
    memcpy(bytes, &header, sizeof header);
    return sizeof header;
}

static gel_status write_sample(void *state, const destination *to, const record_frame *frame, gel_error *error)
{
    point_cache *self = state;
    gel_status status = point_cache_append(self, make_header, to, frame, error);
    return status == GEL_OK && self->geometry.frame_count == 1 ? save_rest_shape(self, to, frame, error) : status;
}

const writer pc2_writer = {sizeof(point_cache), write_sample, point_cache_finish};
