/* Gives each output of a run the frames that it needs. */
#ifndef GELATIN_APP_OUTPUTS_H
#define GELATIN_APP_OUTPUTS_H

#include "app/cli/options.h"
#include "app/scene_builder.h"
#include "record/record.h"

struct run;

typedef struct output {
    record_plan plan;
    recorder *recorder; /* from its first frame */
    bool live;          /* started by `record`, not by -o */
    bool closed;
    double next_time;  /* of a video's next picture, in frames of the run */
    string_list taken; /* what the recorder keeps its side files clear of */
} output;

/* A zeroed one is empty. */
typedef struct outputs {
    output *items;
    size_t count;
    buffer views, coats;

    /* The last picture drawn, which several outputs may share. */
    record_picture picture;
    float picture_share;
} outputs;

/* Checks every -o, and touches no file. */
bool outputs_plan(struct run *run, gel_error *error);
void outputs_free(outputs *outputs);

/* Fails if an output would overwrite a file that the command uses; or any file that the run has read. */
bool outputs_spare(const outputs *outputs, const command *command, gel_error *error);
bool outputs_spare_inputs(const struct run *run, gel_error *error);

bool outputs_need_pictures(const outputs *outputs);
bool outputs_all(const outputs *outputs, record_format format);

/* Whether a video needs a picture from between this frame and the next. */
bool outputs_fall_between(const outputs *outputs, int64_t frame);

/* Writes the present frame. Reports a failure, and ends a headless run that has nothing more to write. */
void outputs_write(struct run *run);

/* Completes every output, once; the scene as it is now is the last frame. */
void outputs_finish(struct run *run);

/* The `record` command. */
bool outputs_record(struct run *run, bool on, char *answer, gel_error *error);
bool outputs_recording(const outputs *outputs);

/* Writes a picture or a replay now, under a new name. */
bool outputs_take(struct run *run, record_format format, char *answer, gel_error *error);

#endif
