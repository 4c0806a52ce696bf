#include "app/outputs.h"

#include <stdlib.h>
#include <string.h>

#include "app/run.h"
#include "app/save.h"
#include "app/status.h"
#include "record/file.h"
#include "util/nearest_word.h"
#include "util/path.h"

#define FRESH_STEM "gelatin"
#define SAME_TIME 1e-6 /* frames */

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

static bool plan_one(run *run, const char *path, gel_error *error)
{
    record_plan plan;
    if (record_check(path, run->options->fps, &plan, error) != GEL_OK) {
        suggest_extension(path, error);
        return false;
    }
    for (size_t i = 0; i < run->outputs.count; i++) {
        const record_plan *other = &run->outputs.items[i].plan;
        if (file_same(other->path, path) || record_would_write(other, path) || record_would_write(&plan, other->path))
            return set_error(error, GEL_ERROR_ARGUMENT, "%s and %s would write the same file", other->path, path);
    }
    add_output(&run->outputs, &plan);
    return true;
}

bool outputs_plan(run *run, gel_error *error)
{
    const options *options = run->options;
    bool sequence = false, gif = false, other_picture = false;
    for (size_t i = 0; i < options->outputs.count; i++) {
        if (!plan_one(run, options->outputs.items[i], error))
            return false;
        const record_plan *plan = &run->outputs.items[i].plan;
        sequence = sequence || plan->sequence;
        gif = gif || plan->format == RECORD_GIF;
        other_picture = other_picture || (plan->needs_picture && plan->format != RECORD_GIF);
    }
    if (options->given[OPTION_RANGE] && !sequence)
        log_message(&run->logger, LOG_WARNING, "--range acts only on sequences, such as -o frames/%%04d.png");
    int divisor = gif && !other_picture ? 2 : 1;
    run->width = options->width ? options->width : 1280 / divisor;
    run->height = options->height ? options->height : 720 / divisor;
    return true;
}

void outputs_free(outputs *outputs)
{
    for (size_t i = 0; i < outputs->count; i++) {
        record_finish(outputs->items[i].recorder, NULL);
        free(outputs->items[i].taken.items);
    }
    free(outputs->items);
    free(outputs->views.data);
    free(outputs->coats.data);
}

/* `input` may be NULL. */
static bool spare_file(const outputs *outputs, const char *input, gel_error *error)
{
    for (size_t i = 0; input && i < outputs->count; i++) {
        const output *each = &outputs->items[i];
        if (!each->closed && record_would_write(&each->plan, input))
            return set_error(error, GEL_ERROR_ARGUMENT, "-o %s would overwrite the input %s; choose another name",
                             each->plan.path, input);
    }
    return true;
}

bool outputs_spare(const outputs *outputs, const command *command, gel_error *error)
{
    const model *model = command->model;
    for (uint32_t i = 0; model && i < model->mesh->finish_count; i++)
        if (!spare_file(outputs, model->mesh->finishes[i].texture_path, error))
            return false;
    return spare_file(outputs, model ? model->path : command->path, error);
}

bool outputs_spare_inputs(const run *run, gel_error *error)
{
    for (size_t i = 0; i < run->cache.input_count; i++)
        if (!spare_file(&run->outputs, run->cache.inputs[i].path, error))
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

bool outputs_all(const outputs *outputs, record_format format)
{
    for (size_t i = 0; i < outputs->count; i++)
        if (outputs->items[i].plan.format != format)
            return false;
    return outputs->count > 0;
}

bool outputs_fall_between(const outputs *outputs, int64_t frame)
{
    for (size_t i = 0; i < outputs->count; i++) {
        const output *each = &outputs->items[i];
        if (each->plan.video_rate && each->recorder && each->next_time < (double)frame + 1 - SAME_TIME)
            return true;
    }
    return false;
}

static void pass_on(void *logger, const char *message)
{
    log_message(logger, LOG_WARNING, "%s", message);
}

static bool open_output(run *run, output *output, gel_error *error)
{
    for (size_t i = 0; i < run->cache.input_count; i++)
        string_list_add(&output->taken, run->cache.inputs[i].path);
    for (size_t i = 0; i < run->outputs.count; i++)
        string_list_add(&output->taken, run->outputs.items[i].plan.path);
    record_settings settings = {.first = output->live ? 0 : run->options->first,
                                .last = output->live ? UINT64_MAX : run->options->last,
                                .taken = output->taken.items,
                                .taken_count = output->taken.count,
                                .notify = pass_on,
                                .listener = &run->logger};
    output->next_time = (double)run->player.frame;
    return record_open(&output->plan, &settings, &output->recorder, error) == GEL_OK;
}

static bool draw(run *run, float share, gel_error *error)
{
    outputs *outputs = &run->outputs;
    if (outputs->picture.pixels && outputs->picture_share == share)
        return true;
    shot shot;
    char status[STATUS_SIZE];
    if (!run_compose(run, share, &shot, error))
        return false;
    if (run->player.view.record_hud)
        shot.hud.status = status_line(run, status);
    else
        run->builder.scene.active = 0;
    outputs->picture_share = share;
    outputs->picture = (record_picture){.pixels = canvas_read(&run->canvas, &shot.picture, error),
                                        .width = (uint32_t)run->width,
                                        .height = (uint32_t)run->height,
                                        .transparent = run->player.view.backdrop == BACKDROP_TRANSPARENT};
    return outputs->picture.pixels != NULL;
}

/* So that `color` and `texture` reach an exported model. */
static gel_finish coat_of(const body_extras *extras)
{
    return (gel_finish){.name = extras->colored || extras->texture ? "paint" : NULL,
                        .diffuse = extras->colored ? extras->color : (gel_vec3){1, 1, 1},
                        .opacity = 1,
                        .texture_path = extras->texture,
                        .texture_scale = {1, 1}};
}

static bool gather_bodies(run *run, record_frame *frame, gel_error *error)
{
    simulation *simulation = run->player.simulation;
    uint32_t count = simulation->bodies.count;
    gel_body_view *views = buffer_reserve(&run->outputs.views, count * sizeof *views, error);
    gel_finish *coats = buffer_reserve(&run->outputs.coats, count * sizeof *coats, error);
    for (uint32_t i = 0; views && coats && i < count; i++) {
        views[i] = *gel_body_look(simulation->world, simulation->bodies.entries[i].body, 0);
        coats[i] = coat_of(&simulation->bodies.entries[i].extras);
    }
    frame->bodies = views;
    frame->coats = coats;
    frame->body_count = count;
    return views && coats;
}

static bool write_moment(run *run, output *output, float share, gel_error *error)
{
    const record_plan *plan = &output->plan;
    record_frame frame = {.number = (uint64_t)run->player.frame};
    if (!record_wants(output->recorder, frame.number))
        return true;
    if ((plan->needs_picture && !draw(run, share, error)) || (plan->needs_bodies && !gather_bodies(run, &frame, error)))
        return false;
    frame.picture = run->outputs.picture;
    frame.measures = plan->needs_measures ? gel_world_measure(run->player.simulation->world) : NULL;
    return record_write(output->recorder, &frame, error) == GEL_OK;
}

/* Writes a video's pictures from before `time`. Those past the present frame repeat it. */
static bool write_video(run *run, output *output, double time, gel_error *error)
{
    while (output->next_time < time) {
        double behind = (double)run->player.frame - output->next_time;
        if (!write_moment(run, output, behind > SAME_TIME ? (float)(1 - behind) : 1, error))
            return false;
        output->next_time += run->player.speed * GEL_FRAME_RATE / output->plan.video_rate;
    }
    return true;
}

static bool comes_at_the_end(const output *output)
{
    return output->plan.last_only || output->plan.format == RECORD_SCRIPT || output->plan.format == RECORD_MESH;
}

static bool write_frame(run *run, output *output, gel_error *error)
{
    if (!output->recorder && !open_output(run, output, error))
        return false;
    if (output->plan.video_rate)
        return write_video(run, output, (double)run->player.frame + SAME_TIME, error);
    return write_moment(run, output, 1, error);
}

static bool write_ending(run *run, output *output, gel_error *error)
{
    const model *model = simulation_active_model(run->player.simulation);
    run->outputs.picture.pixels = NULL;
    if (output->plan.format == RECORD_SCRIPT)
        return save_replay(&run->player, output->plan.path, error);
    if (output->plan.format == RECORD_MESH)
        return model ? save_mesh(model->mesh, output->plan.path, error)
                     : set_error(error, GEL_ERROR_FILE, "%s: there is no model to write", output->plan.path);
    if (output->plan.last_only)
        return write_frame(run, output, error);
    return !output->plan.video_rate || !output->recorder ||
           write_video(run, output, (double)run->player.frame + 1 - SAME_TIME, error);
}

/* `good` is false if `error` already holds a failure, which then stands. */
static bool close_output(output *output, bool good, gel_error *error)
{
    good = record_finish(output->recorder, good ? error : NULL) == GEL_OK && good;
    output->recorder = NULL;
    output->closed = true;
    return good;
}

static bool has_more_to_write(const run *run)
{
    for (size_t i = 0; i < run->outputs.count; i++) {
        const output *each = &run->outputs.items[i];
        if (!each->closed && (!each->plan.sequence || each->live || (uint64_t)run->player.frame < run->options->last))
            return true;
    }
    return false;
}

/* A format that cannot follow a changing mesh stops alone. Any other failure is likely to hit the rest too. */
void outputs_write(run *run)
{
    run->outputs.picture.pixels = NULL;
    for (size_t i = 0; i < run->outputs.count; i++) {
        output *each = &run->outputs.items[i];
        gel_error error;
        if (each->closed || comes_at_the_end(each) || write_frame(run, each, &error))
            continue;
        close_output(each, false, &error);
        run_fail(run, &error);
        run->ended = run->ended || (run->headless && error.status != GEL_ERROR_LIMIT);
    }
    if (run->headless && run->options->outputs.count && !has_more_to_write(run) && run->player.frame < run->last_frame)
        run->ended = true;
}

void outputs_finish(run *run)
{
    for (size_t i = 0; i < run->outputs.count && run->player.frame != UNTIMED; i++) {
        output *each = &run->outputs.items[i];
        gel_error error;
        if (each->closed)
            continue;
        bool empty = each->live && !each->recorder;
        if (!close_output(each, write_ending(run, each, &error), &error))
            run_fail(run, &error);
        else if (empty)
            log_message(&run->logger, LOG_WARNING, "no frame was recorded for %s", each->plan.path);
        else if (each->plan.sequence && !each->live && run->options->first > (uint64_t)run->player.frame)
            log_message(&run->logger, LOG_WARNING, "%s: the run ended before --range began", each->plan.path);
        else
            log_message(&run->logger, LOG_INFO, "wrote %s", each->plan.path);
    }
}

static output *live_output(const outputs *outputs)
{
    for (size_t i = 0; i < outputs->count; i++)
        if (outputs->items[i].live && !outputs->items[i].closed)
            return &outputs->items[i];
    return NULL;
}

bool outputs_recording(const outputs *outputs)
{
    return live_output(outputs) != NULL;
}

static bool plan_fresh(run *run, const char *extension, const char *tail, record_plan *plan, gel_error *error)
{
    char path[FILE_PATH_SIZE];
    if (file_fresh_name(FRESH_STEM, extension, path, error) != GEL_OK)
        return false;
    text_append(path, sizeof path, "%s", tail);
    return record_check(arena_copy(&run->arena, path, sizeof path), run->options->fps, plan, error) == GEL_OK;
}

bool outputs_record(run *run, bool on, char *answer, gel_error *error)
{
    output *live = live_output(&run->outputs);
    record_plan plan;
    if (live && !on) {
        snprintf(answer, ANSWER_SIZE, live->recorder ? "wrote %s" : "no frame was recorded for %s", live->plan.path);
        return close_output(live, write_ending(run, live, error), error);
    }
    if (live || !on)
        return true;
    bool video = plan_fresh(run, "mp4", "", &plan, error);
    if (!video && !plan_fresh(run, "", "/%05d.png", &plan, error))
        return false;
    add_output(&run->outputs, &plan)->live = true;
    snprintf(answer, ANSWER_SIZE, "recording %s%s", plan.path, video ? "" : ", since a video needs ffmpeg");
    return true;
}

bool outputs_take(run *run, record_format format, char *answer, gel_error *error)
{
    output single = {.live = true};
    if (!plan_fresh(run, record_extension(format), "", &single.plan, error))
        return false;
    bool good = close_output(&single, write_ending(run, &single, error), error);
    free(single.taken.items);
    snprintf(answer, ANSWER_SIZE, "wrote %s", single.plan.path);
    return good;
}
