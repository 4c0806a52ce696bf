/* Finds, loads and caches the models that commands name, and lists every file that the run has read. */
#ifndef GELATIN_APP_INPUTS_MODEL_CACHE_H
#define GELATIN_APP_INPUTS_MODEL_CACHE_H

#include "control/command.h"
#include "util/log.h"

typedef enum input_kind {
    INPUT_MODEL,
    INPUT_COMPANION, /* of a model: its materials, or its buffers */
    INPUT_FONT,
    INPUT_IMAGE,
    INPUT_SCRIPT,
    INPUT_SHADER,
    INPUT_REDIRECTED /* a file redirected to standard input, which cannot be read again */
} input_kind;

typedef struct input {
    const char *path; /* absolute */
    input_kind kind;
    const char *owner;      /* for INPUT_COMPANION, the model's path */
    const model *model;     /* for INPUT_MODEL, as it was last read; NULL if it must be read again */
    uint64_t stamp;         /* file_stamp when it was read */
    uint64_t watched_stamp; /* file_stamp when --watch last looked */
} input;

/* Set the first three and zero the rest. Models are kept until the end, since a rewind may bring one back. */
typedef struct model_cache {
    const gel_context *context;
    logger *logger;
    arena *arena;
    const model **models;
    size_t model_count;
    input *inputs;
    size_t input_count;
    void *input_tree; /* for tsearch: a model may name tens of thousands of textures */
} model_cache;

void model_cache_free(model_cache *cache);

/* Opens regular files and bundled models only, since scripts come from other people. */
file_resolver model_cache_resolver(model_cache *cache);

/* A model that the user named, which may also be "-" or a pipe. NULL on an error. */
const model *model_cache_load_operand(model_cache *cache, const char *name, gel_error *error);

/* If standard input is redirected from a file, adds that file to the inputs. */
void model_cache_track_standard_input(model_cache *cache);

/* Adds a file to the inputs, or updates its stamp. The result lasts until the next call. */
input *model_cache_track_input(model_cache *cache, const char *path, input_kind kind);

#endif
