#include "record/record.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/error.h"
#include "record/codecs.h"
#include "record/io.h"
#include "record/picture_queue.h"
#include "record/writer.h"
#include "util/frame_pattern.h"
#include "util/path.h"

/* Browsers play any GIF delay under 2/100 s at 1/10 s. */
#define GIF_MAX_FPS 50

static const struct {
    const char *extension;
    const writer *writer;
    bool numbered, bodies, picture;
    uint32_t video_rate;
} formats[RECORD_FORMAT_COUNT] = {
    [RECORD_PNG] = {"png", &png_writer, .numbered = true, .picture = true},
    [RECORD_OBJ] = {"obj", &obj_writer, .numbered = true, .bodies = true},
    [RECORD_PC2] = {"pc2", &pc2_writer, .bodies = true},
    [RECORD_NPY] = {"npy", &npy_writer, .bodies = true},
    [RECORD_GLB] = {"glb", &glb_writer, .bodies = true},
    [RECORD_CSV] = {"csv", .writer = &csv_writer},
    [RECORD_MP4] = {"mp4", &video_writer, .picture = true, .video_rate = GEL_FRAME_RATE},
    [RECORD_WEBM] = {"webm", &video_writer, .picture = true, .video_rate = GEL_FRAME_RATE},
    [RECORD_MOV] = {"mov", &video_writer, .picture = true, .video_rate = GEL_FRAME_RATE},
    [RECORD_GIF] = {"gif", &video_writer, .picture = true, .video_rate = 25},
    [RECORD_SCRIPT] = {.extension = "gel"},
    [RECORD_MESH] = {.extension = "gelmesh"},
};

struct recorder {
    destination to;
    const writer *writer;
    void *state;
    picture_queue *queue; /* NULL unless the output holds pictures */
    bool failed;
};

const char *record_extension(record_format format)
{
    return formats[format].extension;
}

static record_format format_of(const char *path)
{
    const char *dot = path + path_stem_length(path);
    record_format format = 0;
    while (format < RECORD_FORMAT_COUNT && !(*dot && strcasecmp(dot + 1, formats[format].extension) == 0))
        format++;
    return format;
}

gel_status record_check(const char *path, uint32_t fps, record_plan *plan, gel_error *error)
{
    record_format format = format_of(path);
    if (format == RECORD_FORMAT_COUNT)
        return geli_fail(error, GEL_ERROR_ARGUMENT,
                         "%.800s: an output ends in .png, .obj, .pc2, .npy, .glb, .csv, .mp4, .webm, .mov, .gif, "
                         ".gel or .gelmesh",
                         path);
    frame_pattern number, second;
    bool sequence = pattern_find(path, &number);
    if (sequence && !formats[format].numbered)
        return geli_fail(error, GEL_ERROR_ARGUMENT, "%s: only a .png or .obj output takes a frame number", path);
    if (sequence && pattern_find(path + number.end, &second))
        return geli_fail(error, GEL_ERROR_ARGUMENT, "%s: a name takes only one frame number", path);
    if (fps > RECORD_MAX_FPS)
        return geli_fail(error, GEL_ERROR_ARGUMENT, "a video has 1 to %d frames a second", RECORD_MAX_FPS);

    uint32_t rate = formats[format].video_rate && fps ? fps : formats[format].video_rate;
    *plan = (record_plan){.path = path,
                          .format = format,
                          .sequence = sequence,
                          .last_only = formats[format].numbered && !sequence,
                          .clip = !formats[format].numbered && (formats[format].bodies || formats[format].picture),
                          .needs_bodies = formats[format].bodies,
                          .needs_measures = format == RECORD_CSV,
                          .needs_picture = formats[format].picture,
                          .video_rate = format == RECORD_GIF && rate > GIF_MAX_FPS ? GIF_MAX_FPS : rate};
    char first[FILE_PATH_SIZE];
    if (!pattern_expand(path, 0, first) || !path_can_write(first))
        return cannot_write(path, error);
    return plan->video_rate ? codec_choose(plan, error) : GEL_OK;
}

bool record_would_write(const record_plan *plan, const char *path)
{
    return pattern_covers(plan->path, path);
}

static gel_status write_now(void *output, const record_frame *frame, gel_error *error)
{
    recorder *self = output;
    return self->writer->write(self->state, &self->to, frame, error);
}

gel_status record_open(const record_plan *plan, const record_settings *settings, recorder **output, gel_error *error)
{
    *output = NULL;
    bool compact = plan->format == RECORD_GLB && settings && settings->compact;
    const writer *chosen = compact ? &compact_glb_writer : formats[plan->format].writer;
    if (!chosen)
        return geli_fail(error, GEL_ERROR_ARGUMENT, "%s: this format holds no frames", plan->path);
    recorder *self = malloc(sizeof *self);
    if (!self)
        return geli_out_of_memory(error);
    *self = (recorder){
        .to = {*plan, settings ? *settings : (record_settings){.last = UINT64_MAX}, formats[plan->format].extension},
        .writer = chosen,
        .state = calloc(1, chosen->state_size + 1)};
    if (self->state && plan->needs_picture)
        self->queue = picture_queue_start(write_now, self);
    if (!self->state || (plan->needs_picture && !self->queue)) {
        free(self->state);
        free(self);
        return geli_out_of_memory(error);
    }
    *output = self;
    return GEL_OK;
}

bool record_wants(const recorder *output, uint64_t number)
{
    const destination *to = &output->to;
    return !output->failed && (!to->plan.sequence || (number >= to->settings.first && number <= to->settings.last));
}

gel_status record_write(recorder *output, const record_frame *frame, gel_error *error)
{
    if (!record_wants(output, frame->number))
        return GEL_OK;
    gel_status status =
        output->queue ? picture_queue_push(output->queue, frame, error) : write_now(output, frame, error);
    output->failed = status != GEL_OK;
    return status;
}

gel_status record_finish(recorder *output, gel_error *error)
{
    if (!output)
        return GEL_OK;
    gel_error *report = output->failed ? NULL : error;
    gel_status status = output->queue ? picture_queue_stop(output->queue, report) : GEL_OK;
    if (output->writer->finish) {
        gel_status finished = output->writer->finish(output->state, &output->to, status == GEL_OK ? report : NULL);
        status = status == GEL_OK ? finished : status;
    }
    if (output->failed)
        status = GEL_OK;
    free(output->state);
    free(output);
    return status;
}
