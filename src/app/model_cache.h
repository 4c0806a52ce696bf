/* Finds and keeps the models that commands name, and knows every file that the run has read. */
#ifndef GELATIN_APP_MODEL_CACHE_H
#define GELATIN_APP_MODEL_CACHE_H

#include "app/log.h"
#include "control/command.h"

typedef enum input_kind {
    INPUT_MODEL,
    INPUT_MATERIALS,
    INPUT_IMAGE,
    INPUT_SCRIPT,
    INPUT_SHADER,
    INPUT_REDIRECTED /* to standard input, so it is read only once */
} input_kind;

typedef struct input {
    const char *path; /* absolute */
    input_kind kind;
    const char *owner;  /* for INPUT_MATERIALS, the model's path */
    const model *model; /* for INPUT_MODEL, as it was last read; NULL if it must be read again */
    uint64_t stamp;     /* file_stamp when it was read */
    uint64_t seen;      /* the same when --watch last looked */
} input;

/* Set the first three and zero the rest. Models are kept until the end, since a rewind may bring one back. */
typedef struct library {
    const gel_context *context;
    voice *voice;
    pool *pool;
    const model **models;
    size_t model_count;
    input *inputs;
    size_t input_count;
} library;

void library_free(library *library);

/* Opens regular files and bundled models only, since scripts come from other people. */
finder library_finder(library *library);

/* A model that the user named, which may also be "-" or a pipe. NULL on an error. */
const model *library_operand(library *library, const char *name, gel_error *error);

/* Records the file that standard input is redirected from, if it is. */
void library_note_standard_input(library *library);

/* Records that a file is being read. The result lasts until the next call. */
input *library_note(library *library, const char *path, input_kind kind);

#endif
