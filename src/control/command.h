/* One command, read from text and written back. Commands are plain data, and what they point to lives in an arena. */
#ifndef GELATIN_CONTROL_COMMAND_H
#define GELATIN_CONTROL_COMMAND_H

#include <stdio.h>

#include <gelatin/world.h>

#include "control/model/model.h"
#include "control/table.h"
#include "util/arena.h"
#include "util/memory.h"
#include "util/text.h"

/* The frame of a command with no @N. */
#define UNTIMED (-1)
#define COMMAND_TEXT_SIZE 256

/* Bytes for the text that a command answers with. */
#define ANSWER_SIZE 640

typedef enum value_form {
    VALUE_ABSENT,
    VALUE_GIVEN, /* numbers, a path, a pin set and so on */
    VALUE_WORD,  /* one of the argument's words */
    VALUE_CYCLE  /* `toggle` or `next` */
} value_form;

typedef struct value {
    value_form form;
    int word; /* an index into the argument's words; or a key's code */
    double numbers[3];
} value;

typedef enum easing {
    EASING_SMOOTH,
    EASING_LINEAR,
    EASING_IN,
    EASING_OUT
} easing;

/* In that order, ending in NULL. */
extern const char *const easing_names[];

typedef struct command {
    command_id id;
    bool all;      /* for every body, and those added later */
    bool resolved; /* command_resolve_files has run */
    int64_t frame;
    int64_t duration; /* of its span, in frames, or 0 */
    easing easing;
    value values[MAX_ARGUMENTS];
    uint32_t solver;     /* the revision that made an `expect-hash`, if a replay's heading gives it, or 0 */
    const char *path;    /* a model's, an image's or a font's */
    const model *model;  /* once resolved */
    const char *warning; /* about how it was written, or NULL */
    union {
        const gel_pins_def *pins;
        const char *text;
        struct command *bound;
        uint64_t hash;
    };
} command;

/* Writes a line, with no newline, that command_parse reads back the same. Paths are written relative to the file
 * `script`, whose path is absolute; if that is NULL, as they were typed. */
void command_print(FILE *out, const command *command, const char *script);

/* The same for a message: cut short if need be, and safe for a terminal. */
const char *command_text(const command *command, char text[COMMAND_TEXT_SIZE]);

/* Callbacks that find the files that commands name. Each looks in `folder`, or in the working folder if that is NULL,
 * and gives NULL on an error. What they return must outlast every command. */
typedef struct file_resolver {
    const model *(*model)(void *user, const char *name, const char *folder, gel_error *error);
    const char *(*image)(void *user, const char *name, const char *folder, gel_error *error); /* an absolute path */
    void *user;
    const char *(*panorama)(void *user, const char *name, const char *folder, gel_error *error); /* likewise */
    const char *(*font)(void *user, const char *name, const char *folder, gel_error *error);     /* or else a family */
} file_resolver;

/* Reads the model, or finds the image, that the command names. It must succeed before the command runs. */
bool command_resolve_files(command *command, const file_resolver *resolver, const char *folder, gel_error *error);

static inline bool command_has(const command *command, command_trait trait)
{
    return command_table[command->id].traits & trait;
}

static inline bool command_builds_a_body(const command *command)
{
    command_id id = command->id;
    return id == COMMAND_ADD || id == COMMAND_LOAD || id == COMMAND_RELOAD || id == COMMAND_MATERIAL ||
           id == COMMAND_SPLIT || id == COMMAND_CUT || command_has(command, TRAIT_REBUILDS);
}

static inline value value_of(double x, double y, double z)
{
    return (value){.form = VALUE_GIVEN, .numbers = {x, y, z}};
}

static inline value value_of_vector(gel_vec3 vector)
{
    return value_of(vector.x, vector.y, vector.z);
}

/* Rounded to a hundred-thousandth, so that a saved replay is easy to read. */
value value_rounded(double x, double y, double z);

static inline value value_word(int word)
{
    return (value){.form = VALUE_WORD, .word = word};
}

static inline command command_of(command_id id, value first)
{
    return (command){.id = id, .frame = UNTIMED, .values = {first}};
}

/* A word such as `off` gives the zero vector. */
static inline gel_vec3 value_vector(const value *value)
{
    return (gel_vec3){(float)value->numbers[0], (float)value->numbers[1], (float)value->numbers[2]};
}

/* The index that a number from 1 stands for, if it is among `count`. The error reads "there is no THING 3; OWNER has
 * 2".
 */
bool value_index(const value *number, uint32_t count, const char *thing, const char *owner, uint32_t *index,
                 gel_error *error);

/* The new state of a switch whose state is `now`. With no value, it toggles. */
static inline bool value_switch(const value *value, bool now)
{
    return value->form == VALUE_WORD ? value->word == SWITCH_ON : !now;
}

#endif
