/* All that the program tells the user, on standard error and in the window. */
#ifndef GELATIN_APP_LOG_H
#define GELATIN_APP_LOG_H

#include "util/text.h"

#define VOICE_LINES 64
#define VOICE_LINE_SIZE 1024

typedef enum tone {
    TONE_ECHO,    /* the console alone */
    TONE_TOAST,   /* the window alone */
    TONE_MISTAKE, /* the window alone, as an error */
    TONE_NEWS,    /* the window, and standard error if that is a terminal */
    TONE_HINT,    /* this and the rest: both */
    TONE_WARNING,
    TONE_ERROR
} tone;

typedef struct remark {
    char text[VOICE_LINE_SIZE];
    tone tone;
    double time;
} remark;

/* A zeroed one is ready. */
typedef struct voice {
    remark remarks[VOICE_LINES]; /* a ring */
    uint64_t count;
    bool progress_shown;
} voice;

/* Control characters never get through. */
void say(voice *voice, tone tone, const char *format, ...) PRINTF_LIKE(3);

/* `age` 0 is the latest. NULL past the oldest that is kept. */
const remark *voice_recall(const voice *voice, uint64_t age);

/* Shows a line that the next one replaces; NULL takes it away. */
void voice_progress(voice *voice, const char *line);

#endif
