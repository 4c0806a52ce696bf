#include "app/run/outputs.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "app/run/paths.h"
#include "app/run/save.h"
#include "record/file.h"
#include "util/nearest_word.h"
#include "util/path.h"

#define NEW_FILE_STEM "gelatin"
#define TIME_TOLERANCE 1e-6 /* frames */

static output *add_output(outputs *outputs, const record_plan *plan)
{
    outputs->items = array_grow(outputs->items, outputs->count, sizeof *outputs->items);
    outputs->items[outputs->count] = (output){.plan = *plan};
    return &outputs->items[outputs->count++];
}

static void suggest_extension(const char *path, gel_error *error)
{
    const char *dot = path + path_stem_length(path), *typed = dot + (*dot != 0);
    nearest_word nearest = {.typed = typed, .length = strlen(typed)};
    for (record_format format = 0; format < RECORD_FORMAT_COUNT; format++)
        nearest_word_consider(&nearest, record_extension(format));
    if (nearest.best && nearest.distance > 0)
        text_append(error->message, sizeof error->message, "; did you mean .%s?", nearest.best);
}

static bool add_unless_taken(outputs *outputs, record_plan plan, gel_error *error)
{
    const char *path = plan.path;
    for (size_t i = 0; i < outputs->count; i++) {
        const record_plan *other = &outputs->items[i].plan;
        if (file_same(other->path, path) || record_would_write(other, path) || record_would_write(&plan, other->path))
            return set_error(error, GEL_ERROR_ARGUMENT, "%s and %s would write the same file", other->path, path);
    }
    add_output(outputs, &plan);
    return true;
}

static bool plan_one(outputs *outputs, const char *path, gel_error *error)
{
    record_plan plan;
    if (record_check(path, outputs->options->fps, &plan, error) == GEL_OK)
        return add_unless_taken(outputs, plan, error);
    suggest_extension(path, error);
    return false;
}

static bool plan_paths(outputs *outputs, const char *path, gel_error *error)
{
    if (!*path || !path_can_write(path))
        return set_error(error, GEL_ERROR_FILE, "--paths %s: %s", path, *path ? strerror(errno) : "the name is empty");
    if (!add_unless_taken(outputs, (record_plan){.path = path, .format = RECORD_CSV, .last_only = true}, error))
        return false;
    outputs->items[outputs->count - 1].holds_paths = true;
    return true;
}

bool outputs_plan(outputs *outputs, gel_error *error)
{
    const options *options = outputs->options;
    bool sequence = false, clip = false, glb = false, gif = false, other_picture = false;
    for (size_t i = 0; i < options->outputs.count; i++) {
        if (!plan_one(outputs, options->outputs.items[i], error))
            return false;
        const record_plan *plan = &outputs->items[i].plan;
        sequence = sequence || plan->sequence;
        clip = clip || plan->clip;
        glb = glb || plan->format == RECORD_GLB;
        gif = gif || plan->format == RECORD_GIF;
        other_picture = other_picture || (plan->needs_picture && plan->format != RECORD_GIF);
    }
    if (options->paths && !plan_paths(outputs, options->paths, error))
        return false;
    if (options->given[OPTION_RANGE] && !sequence)
        log_message(outputs->logger, LOG_WARNING, "--range acts only on sequences, such as -o frames/%%04d.png");
    if ((options->given[OPTION_TRIM] || options->given[OPTION_LOOP]) && !clip)
        log_message(outputs->logger, LOG_WARNING, "--%s acts only on videos, .pc2, .npy and .glb%s",
                    options->given[OPTION_TRIM] ? "trim" : "loop",
                    options->given[OPTION_TRIM] && sequence ? "; --range trims a sequence" : "");
    if (options->given[OPTION_COMPACT] && !glb)
        log_message(outputs->logger, LOG_WARNING, "--compact acts only on a .glb");
    int divisor = gif && !other_picture ? 2 : 1;
    outputs->capture.viewport->width = options->width ? options->width : 1280 / divisor;
    outputs->capture.viewport->height = options->height ? options->height : 720 / divisor;
    return true;
}

bool outputs_plan_clips(outputs *outputs, int64_t last_frame, gel_error *error)
{
    return clip_plan(&outputs->clip, outputs->options, last_frame, error);
}

void outputs_free(outputs *outputs)
{
    for (size_t i = 0; i < outputs->count; i++) {
        record_finish(outputs->items[i].recorder, NULL);
        free(outputs->items[i].reserved_paths.items);
    }
    free(outputs->items);
    clip_free(&outputs->clip);
    capture_free(&outputs->capture);
}

/* `input` may be NULL. */
static bool check_not_overwritten(const outputs *outputs, const char *input, gel_error *error)
{
    for (size_t i = 0; input && i < outputs->count; i++) {
        const output *each = &outputs->items[i];
        if (!each->closed && record_would_write(&each->plan, input))
            return set_error(error, GEL_ERROR_ARGUMENT, "%s %s would overwrite the input %s; choose another name",
                             each->holds_paths ? "--paths" : "-o", each->plan.path, input);
    }
    return true;
}

bool outputs_check_command_files(const outputs *outputs, const command *command, gel_error *error)
{
    const model *model = command->model;
    const gel_mesh *mesh = model ? model->mesh : NULL;
    for (uint32_t i = 0; mesh && i < mesh->finish_count; i++)
        if (!check_not_overwritten(outputs, mesh->finishes[i].texture_path, error))
            return false;
    for (uint32_t i = 0; mesh && i < mesh->image_count; i++)
        if (!check_not_overwritten(outputs, mesh->images[i].path, error))
            return false;
    return check_not_overwritten(outputs, model ? model->path : command->path, error);
}

bool outputs_check_inputs(const outputs *outputs, gel_error *error)
{
    for (size_t i = 0; i < outputs->cache->input_count; i++)
        if (!check_not_overwritten(outputs, outputs->cache->inputs[i].path, error))
            return false;
    return true;
}

bool outputs_need_pictures(const outputs *outputs)
{
    for (size_t i = 0; i < outputs->count; i++)
        if (outputs->items[i].plan.needs_picture)
            return true;
    return false;
}

bool outputs_all_have_format(const outputs *outputs, record_format format)
{
    for (size_t i = 0; i < outputs->count; i++)
        if (outputs->items[i].plan.format != format)
            return false;
    return outputs->count > 0;
}

bool outputs_are_all_sequences(const outputs *outputs)
{
    for (size_t i = 0; i < outputs->count; i++)
        if (!outputs->items[i].plan.sequence)
            return false;
    return true;
}

bool outputs_need_interpolation(const outputs *outputs, int64_t frame)
{
    for (size_t i = 0; i < outputs->count; i++) {
        const output *each = &outputs->items[i];
        if (each->plan.video_rate && each->recorder && each->next_time < (double)frame + 1 - TIME_TOLERANCE)
            return true;
    }
    return clip_needs_frame(&outputs->clip, frame + 1);
}

/* A recording that a command starts is neither trimmed nor looped. */
static const clip *clip_of(const outputs *outputs, const output *output)
{
    static const clip whole = {.last = OPEN_END};
    return output->plan.clip && !output->on_demand ? &outputs->clip : &whole;
}

static void log_warning(void *logger, const char *message)
{
    log_message(logger, LOG_WARNING, "%s", message);
}

static bool open_output(outputs *outputs, output *output, gel_error *error)
{
    for (size_t i = 0; i < outputs->cache->input_count; i++)
        string_list_add(&output->reserved_paths, outputs->cache->inputs[i].path);
    for (size_t i = 0; i < outputs->count; i++)
        string_list_add(&output->reserved_paths, outputs->items[i].plan.path);
    record_settings settings = {.first = output->on_demand ? 0 : (uint64_t)outputs->options->range.first,
                                .last = output->on_demand ? UINT64_MAX : (uint64_t)outputs->options->range.last,
                                .loop = clip_of(outputs, output)->loop != NULL,
                                .compact = outputs->options->given[OPTION_COMPACT],
                                .reserved_paths = output->reserved_paths.items,
                                .reserved_count = output->reserved_paths.count,
                                .notify = log_warning,
                                .listener = outputs->logger};
    output->next_time = (double)outputs->player->frame;
    return record_open(&output->plan, &settings, &output->recorder, error) == GEL_OK;
}

static bool write_sample(outputs *outputs, output *output, double time, double interval, gel_error *error)
{
    int64_t now = outputs->player->frame;
    record_frame frame = {.number = (uint64_t)now};
    if (!record_wants(output->recorder, frame.number))
        return true;
    capture_time when = {1, (float)interval, clip_blend(clip_of(outputs, output), now)};
    if (time < (double)now - TIME_TOLERANCE || (when.loop && time > (double)now + TIME_TOLERANCE))
        when.time = (float)(1 + time - (double)now);
    return capture_frame(&outputs->capture, &output->plan, when, &frame, error) &&
           record_write(output->recorder, &frame, error) == GEL_OK;
}

/* Writes the video's pictures that are due before `time`, in frames. Those after the present frame repeat it, but in a
 * loop they go on toward the first. */
static bool write_video(outputs *outputs, output *output, double time, gel_error *error)
{
    while (output->next_time < time) {
        double interval = outputs->player->speed * GEL_FRAME_RATE / output->plan.video_rate;
        if (!write_sample(outputs, output, output->next_time, interval, error))
            return false;
        output->next_time += clip_fit_interval(clip_of(outputs, output), output->next_time, interval);
    }
    return true;
}

static bool is_written_at_end(const output *output)
{
    return output->plan.last_only || output->plan.format == RECORD_SCRIPT || output->plan.format == RECORD_MESH;
}

static bool write_frame(outputs *outputs, output *output, gel_error *error)
{
    if (outputs->player->frame < clip_of(outputs, output)->first)
        return true;
    if (!output->recorder && !open_output(outputs, output, error))
        return false;
    if (output->plan.video_rate)
        return write_video(outputs, output, (double)outputs->player->frame + TIME_TOLERANCE, error);
    return write_sample(outputs, output, (double)outputs->player->frame, 1, error);
}

static bool write_paths(outputs *outputs, const char *path, gel_error *error)
{
    picture present;
    if (!outputs->player->view.beam_count)
        log_message(outputs->logger, LOG_WARNING, "there is no beam, so %s has no paths; try --beam '-2,1,0 1,0,0'",
                    path);
    return viewport_picture(outputs->capture.viewport, &present, error) && save_paths(&present, path, error);
}

static bool write_final(outputs *outputs, output *output, gel_error *error)
{
    const model *model = simulation_active_model(outputs->player->simulation);
    capture_discard_picture(&outputs->capture);
    if (output->holds_paths)
        return write_paths(outputs, output->plan.path, error);
    if (output->plan.format == RECORD_SCRIPT)
        return save_replay(outputs->player, output->plan.path, error);
    if (output->plan.format == RECORD_MESH)
        return model ? save_mesh(model->mesh, output->plan.path, error)
                     : set_error(error, GEL_ERROR_FILE, "%s: there is no model to write", output->plan.path);
    if (output->plan.last_only)
        return write_frame(outputs, output, error);
    return !output->plan.video_rate || !output->recorder ||
           write_video(outputs, output, (double)outputs->player->frame + 1 - TIME_TOLERANCE, error);
}

/* `good` is false if `error` already holds a failure, which is then kept. */
static bool close_output(output *output, bool good, gel_error *error)
{
    good = record_finish(output->recorder, good ? error : NULL) == GEL_OK && good;
    output->recorder = NULL;
    output->closed = true;
    return good;
}

bool outputs_are_complete(const outputs *outputs)
{
    for (size_t i = 0; i < outputs->count; i++) {
        const output *each = &outputs->items[i];
        if (!each->closed &&
            (!each->plan.sequence || each->on_demand || outputs->player->frame < outputs->options->range.last))
            return false;
    }
    return true;
}

static void report_failure(outputs *outputs, const gel_error *error)
{
    log_message(outputs->logger, LOG_ERROR, "%s", error->message);
    outputs->failed = true;
}

static void finish_output(outputs *outputs, output *output)
{
    gel_error error;
    const char *path = output->plan.path;
    bool empty = !output->recorder;
    progress_line_begin(&outputs->logger->progress, "writing", path_name(path));
    bool good = close_output(output, write_final(outputs, output, &error), &error);
    progress_line_show(&outputs->logger->progress, NULL);
    if (!good)
        report_failure(outputs, &error);
    else if (empty && (output->on_demand || output->plan.clip))
        log_message(outputs->logger, LOG_WARNING, "no frame was recorded for %s", path);
    else if (output->plan.sequence && !output->on_demand && outputs->options->range.first > outputs->player->frame)
        log_message(outputs->logger, LOG_WARNING, "%s: the run ended before --range began", path);
    else
        log_message(outputs->logger, LOG_INFO, "wrote %s", path);
}

/* GEL_ERROR_LIMIT means that this format cannot follow a changing mesh, which leaves the other outputs unharmed. */
bool outputs_write_frame(outputs *outputs)
{
    gel_error error;
    bool healthy = clip_add_frame(&outputs->clip, outputs->capture.viewport, &error);
    if (!healthy)
        report_failure(outputs, &error);
    capture_discard_picture(&outputs->capture);
    for (size_t i = 0; i < outputs->count; i++) {
        output *each = &outputs->items[i];
        if (each->closed || is_written_at_end(each) || write_frame(outputs, each, &error))
            continue;
        close_output(each, false, &error);
        report_failure(outputs, &error);
        healthy = healthy && error.status == GEL_ERROR_LIMIT;
    }
    for (size_t i = 0; i < outputs->count; i++)
        if (!outputs->items[i].closed && outputs->player->frame == clip_of(outputs, &outputs->items[i])->last)
            finish_output(outputs, &outputs->items[i]);
    return healthy;
}

void outputs_finish(outputs *outputs)
{
    for (size_t i = 0; i < outputs->count && outputs->player->frame != UNTIMED; i++)
        if (!outputs->items[i].closed)
            finish_output(outputs, &outputs->items[i]);
}

static output *active_recording(const outputs *outputs)
{
    for (size_t i = 0; i < outputs->count; i++)
        if (outputs->items[i].on_demand && !outputs->items[i].closed)
            return &outputs->items[i];
    return NULL;
}

bool outputs_are_recording(const outputs *outputs)
{
    return active_recording(outputs) != NULL;
}

static bool plan_new_file(outputs *outputs, const char *extension, const char *tail, record_plan *plan,
                          gel_error *error)
{
    char path[FILE_PATH_SIZE];
    if (file_fresh_name(NEW_FILE_STEM, extension, path, error) != GEL_OK)
        return false;
    text_append(path, sizeof path, "%s", tail);
    return record_check(arena_copy(outputs->arena, path, sizeof path), outputs->options->fps, plan, error) == GEL_OK;
}

bool outputs_set_recording(outputs *outputs, bool on, char answer[ANSWER_SIZE], gel_error *error)
{
    output *recording = active_recording(outputs);
    record_plan plan;
    if (recording && !on) {
        snprintf(answer, ANSWER_SIZE, recording->recorder ? "wrote %s" : "no frame was recorded for %s",
                 recording->plan.path);
        return close_output(recording, write_final(outputs, recording, error), error);
    }
    if (recording || !on)
        return true;
    bool video = plan_new_file(outputs, "mp4", "", &plan, error);
    if (!video && !plan_new_file(outputs, "", "/%05d.png", &plan, error))
        return false;
    add_output(outputs, &plan)->on_demand = true;
    snprintf(answer, ANSWER_SIZE, "recording %s%s", plan.path, video ? "" : ", since a video needs ffmpeg with H.264");
    return true;
}

bool outputs_write_once(outputs *outputs, record_format format, char answer[ANSWER_SIZE], gel_error *error)
{
    output single = {.on_demand = true};
    if (!plan_new_file(outputs, record_extension(format), "", &single.plan, error))
        return false;
    bool good = close_output(&single, write_final(outputs, &single, error), error);
    free(single.reserved_paths.items);
    snprintf(answer, ANSWER_SIZE, "wrote %s", single.plan.path);
    return good;
}
