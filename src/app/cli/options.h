/* Parses the command line. */
#ifndef GELATIN_APP_CLI_OPTIONS_H
#define GELATIN_APP_CLI_OPTIONS_H

#include "control/script.h"

#define EXIT_USAGE 2

typedef enum option_id {
    OPTION_OUTPUT,
    OPTION_FRAMES,
    OPTION_DURATION,
    OPTION_HEADLESS,
    OPTION_WINDOW,
    OPTION_LIVE,
    OPTION_RESOLUTION,
    OPTION_FPS,
    OPTION_RANGE,
    OPTION_TRIM,
    OPTION_LOOP,
    OPTION_COMPACT,
    OPTION_PATHS,
    OPTION_EXEC,
    OPTION_SCRIPT,
    OPTION_WATCH,
    OPTION_SHADERS,
    OPTION_NO_CONFIG,
    OPTION_INFO,
    OPTION_JSON,
    OPTION_THREADS,
    OPTION_SIMD,
    OPTION_GENERATE,
    OPTION_HELP,
    OPTION_VERSION,
    OPTION_COUNT
} option_id;

/* The options that are not commands. */
typedef struct option_row {
    const char *name;
    char letter;       /* or 0 */
    const char *label; /* of its value; NULL if it takes none. One with bars lists the choices. */
    const char *help;
} option_row;

extern const option_row option_table[OPTION_COUNT];

typedef enum manual_format {
    MANUAL_MAN,
    MANUAL_BASH,
    MANUAL_ZSH,
    MANUAL_FISH,
    MANUAL_MARKDOWN
} manual_format;

/* A script file, or the commands of one -e. */
typedef struct script_source {
    const char *path; /* NULL for -e; "-" for standard input */
    script commands;
} script_source;

/* Frames A to B, both included. */
typedef struct frame_range {
    int64_t first, last; /* `last` is OPEN_END if it was left out */
    bool last_in_seconds;
} frame_range;

#define OPEN_END INT64_MAX

typedef struct options {
    bool given[OPTION_COUNT];
    string_list models, outputs;
    script commands; /* given as options */
    script_source *scripts;
    size_t script_count;
    bool piped; /* --script -, or --live */

    int64_t frames; /* 0 if no option ends the run */
    int width, height;
    uint32_t fps, threads;
    frame_range range, trim;
    gel_simd simd;
    manual_format manual;
    const char *shaders, *paths;
    arena arena;
} options;

/* The origin of every command on the command line. */
extern const command_origin command_line_origin;

/* Every error is a usage error. Free the options either way. The arguments must outlast them. */
bool options_parse(options *options, int count, char *const *arguments, gel_error *error);
void options_free(options *options);

static inline bool options_name_an_output(const options *options)
{
    return options->outputs.count || options->paths;
}

#endif
