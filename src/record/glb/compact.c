/* A GLB in which each body has a node, and a few morph targets that all its frames share. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "base/error.h"
#include "record/glb/scene.h"
#include "record/glb/track_write.h"
#include "record/writer.h"

/* Frames are fitted in batches. A longer one gives fewer targets, but its time grows with the square of its length. */
#define MAX_BATCH_FRAMES 256
#define MIN_BATCH_FRAMES 16
#define MAX_BATCH_BYTES (256 << 20)

/* Of the largest body's size. A crumb or a lone point counts as this large, since floats hold it no better. */
#define MIN_SIZE 0.01

typedef struct compact_output {
    fixed_topology geometry;
    glb_scene scene;
    track *tracks; /* one for each part */
    uint64_t batch_frames;
    bool out_of_memory;
} compact_output;

static bool start_tracks(compact_output *self, const record_frame *frame)
{
    self->tracks = calloc(frame->body_count, sizeof *self->tracks);
    if (!self->tracks)
        return false;
    double largest = geometry_size(frame);
    size_t frame_bytes = 1;
    for (uint32_t body = 0; body < frame->body_count; body++) {
        const glb_part *part = &self->scene.parts[body];
        double size = largest > 0 ? fmax(geometry_body_size(frame, body), MIN_SIZE * largest) : 1;
        if (!track_start(&self->tracks[body], part, (float)size))
            return false;
        frame_bytes += (part->point_count + part->normal_count) * sizeof(gel_vec3);
    }
    size_t fitting = MAX_BATCH_BYTES / frame_bytes;
    self->batch_frames = fitting < MIN_BATCH_FRAMES   ? MIN_BATCH_FRAMES
                         : fitting < MAX_BATCH_FRAMES ? fitting
                                                      : MAX_BATCH_FRAMES;
    return true;
}

static bool add_frame(compact_output *self)
{
    const gel_vec3 *points = self->geometry.points;
    for (track *each = self->tracks; each < self->tracks + self->scene.part_count; each++) {
        if (!track_add_frame(each, points, self->geometry.frame_count - 1) ||
            (each->points.rows == self->batch_frames && !track_fit(each)))
            return false;
        points += each->part->point_count;
    }
    return true;
}

static gel_status write_frame(void *state, const destination *to, const record_frame *frame, gel_error *error)
{
    compact_output *self = state;
    gel_status status = fixed_topology_add_frame(&self->geometry, to, frame, error);
    bool first = self->geometry.frame_count == 1;
    if (status == GEL_OK && first)
        status = glb_scene_build(&self->scene, to, frame, true, error);
    if (status != GEL_OK)
        return status;
    self->out_of_memory = (first && !start_tracks(self, frame)) || !add_frame(self);
    if (self->out_of_memory)
        return geli_out_of_memory(error);
    size_t bytes = self->scene.byte_count;
    for (uint32_t i = 0; i < self->scene.part_count; i++)
        bytes += track_bytes(&self->tracks[i]);
    if (bytes > GLTF_MAX_BYTES)
        return geli_fail(error, GEL_ERROR_LIMIT,
                         "%s: stopped at frame %" PRIu64
                         ", as it is too large for a .glb; it keeps the frames so far. A .pc2 has no limit",
                         to->plan.path, frame->number);
    return GEL_OK;
}

static bool put_binary(void *context, FILE *file)
{
    const glb_scene *scene = context;
    return fwrite(scene->bytes, 1, scene->byte_count, file) == scene->byte_count;
}

static void notify_target_count(const compact_output *self, const destination *to)
{
    size_t most = 0;
    for (const track *each = self->tracks; each < self->tracks + self->scene.part_count; each++)
        most = track_target_count(each) > most ? track_target_count(each) : most;
    if (most > GLTF_MAX_TARGETS)
        destination_notify(to,
                           "this motion takes %zu morph targets, and some viewers play only %d; --trim it for those",
                           most, GLTF_MAX_TARGETS);
}

static gel_status export_run(compact_output *self, const destination *to, gel_error *error)
{
    /* Keyframes are floats, so a far model's offset is in a node of its own. */
    gltf *document = &self->scene.document;
    cJSON *root = gltf_entry(document, GLTF_NODES, NULL), *children = gltf_list(document, root, "children");
    gltf_string(document, root, "name", "Gelatin");
    gltf_add(document, root, "translation", cJSON_CreateDoubleArray(self->geometry.origin, 3));
    for (track *each = self->tracks; each < self->tracks + self->scene.part_count; each++) {
        if (!track_fit(each))
            return geli_out_of_memory(error);
        gltf_number(document, children, NULL, track_write(each, document, to->settings.loop));
    }
    if (!glb_scene_flush(&self->scene))
        return geli_out_of_memory(error);
    gel_status status = gltf_save(document, to->plan.path, put_binary, &self->scene, error);
    if (status == GEL_OK)
        notify_target_count(self, to);
    return status;
}

static gel_status finish_compact(void *state, const destination *to, gel_error *error)
{
    compact_output *self = state;
    gel_status status = self->tracks && !self->out_of_memory ? export_run(self, to, error) : GEL_OK;
    for (uint32_t i = 0; self->tracks && i < self->scene.part_count; i++)
        track_free(&self->tracks[i]);
    free(self->tracks);
    glb_scene_free(&self->scene);
    fixed_topology_free(&self->geometry);
    return status;
}

const writer compact_glb_writer = {sizeof(compact_output), write_frame, finish_compact};
