/* Lists of commands in the order that they run, and the reader of .gel files. */
#ifndef GELATIN_CONTROL_SCRIPT_H
#define GELATIN_CONTROL_SCRIPT_H

#include "control/command.h"

#define SCRIPT_MAX_BYTES (64U << 20)
#define SCRIPT_MAX_LINE (1U << 20)
#define SCRIPT_MAX_COMMANDS 1000000

/* Who wrote a command decides whether it may make files. */
typedef enum trust_level {
    TRUST_SCRIPT, /* a script file: may neither run nor bind those that do */
    TRUST_CONFIG, /* may bind them */
    TRUST_USER    /* options, the console and a pipe */
} trust_level;

bool command_permitted(const command *asked, trust_level trust, gel_error *error);

/* It must outlast the cues that come from it. */
typedef struct command_origin {
    const char *name;   /* in messages; NULL for the command line, whose faults are wrong calls */
    const char *folder; /* that its paths start from; NULL for the working one */
    trust_level trust;
} command_origin;

typedef struct timed_command {
    command command;
    const command_origin *origin;
    uint32_t line;
    uint32_t order; /* in which it was added */
} timed_command;

/* A zeroed one is empty. */
typedef struct script {
    timed_command *items;
    size_t count;
} script;

void script_add(script *script, const command *command, const command_origin *origin, uint32_t line);
void script_free(script *script);

/* Adds every command of a file's bytes, or none of them if a line is wrong. */
bool script_read(script *script, const void *data, size_t size, const command_origin *origin, arena *arena,
                 gel_error *error);

bool script_resolve_files(script *script, const file_resolver *resolver, gel_error *error);

/* Orders the cues from `first` on by frame, untimed ones first, and those of one frame as they were added. */
void script_sort(script *script, size_t first);

/* The first cue with this command, or NULL. */
const timed_command *script_find(const script *script, command_id id);

/* Starts the error's message with where the cue was written, and returns false. */
bool timed_command_locate_error(const timed_command *timed, gel_error *error);

#endif
