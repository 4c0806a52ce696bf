/* The files that a run writes: checks them beforehand, and gives each one the frames that it needs. */
#ifndef GELATIN_APP_RUN_OUTPUTS_H
#define GELATIN_APP_RUN_OUTPUTS_H

#include "app/run/capture.h"
#include "app/run/clip.h"

typedef struct output {
    record_plan plan;
    recorder *recorder; /* NULL until its first frame */
    bool on_demand;     /* started by a command, not by -o */
    bool holds_paths;   /* that of --paths */
    bool closed;
    double next_time;           /* of a video's next picture, in frames of the run */
    string_list reserved_paths; /* that the recorder's side files must not overwrite */
} output;

/* Set the pointers and `capture`, and zero the rest. */
typedef struct outputs {
    const options *options;
    player *player;
    const model_cache *cache; /* lists the inputs, which no output may overwrite */
    logger *logger;
    arena *arena;
    capture capture;

    clip clip;
    output *items;
    size_t count;
    bool failed; /* a failure has been logged, so the exit status is 1 */
} outputs;

/* Checks every -o and sets the size of the viewport. It writes no file. */
bool outputs_plan(outputs *outputs, gel_error *error);

/* Checks --trim and --loop against the run's last frame, which may be UNTIMED. */
bool outputs_plan_clips(outputs *outputs, int64_t last_frame, gel_error *error);
void outputs_free(outputs *outputs);

/* Fails if an output would overwrite a file that the command uses. */
bool outputs_check_command_files(const outputs *outputs, const command *command, gel_error *error);

/* Fails if an output would overwrite any file that the run has read. */
bool outputs_check_inputs(const outputs *outputs, gel_error *error);

bool outputs_need_pictures(const outputs *outputs);

/* False if there are no outputs. */
bool outputs_all_have_format(const outputs *outputs, record_format format);

bool outputs_are_all_sequences(const outputs *outputs);

/* Whether a video or a loop needs the poses between this frame and the next. */
bool outputs_need_interpolation(const outputs *outputs, int64_t frame);

/* Writes the present frame. An output that fails is logged and closed. False after a failure that is likely to hit the
 * other outputs too, such as a full disk. */
bool outputs_write_frame(outputs *outputs);

/* Whether no output needs a later frame. */
bool outputs_are_complete(const outputs *outputs);

/* Completes every output that is still open, with the present scene as its last frame. */
void outputs_finish(outputs *outputs);

/* The `record` command. */
bool outputs_set_recording(outputs *outputs, bool on, char answer[ANSWER_SIZE], gel_error *error);
bool outputs_are_recording(const outputs *outputs);

/* The `screenshot` and `save` commands: writes one file now, under a new name. */
bool outputs_write_once(outputs *outputs, record_format format, char answer[ANSWER_SIZE], gel_error *error);

#endif
