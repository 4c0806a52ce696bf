/* All that the program tells the user, on standard error and in the window. */
#ifndef GELATIN_UTIL_LOG_H
#define GELATIN_UTIL_LOG_H

#include "util/text.h"

#define LOG_CAPACITY 64
#define LOG_LINE_SIZE 1024

typedef enum log_level {
    LOG_ECHO,        /* the console alone */
    LOG_TOAST,       /* the window alone */
    LOG_ERROR_TOAST, /* the window alone, as an error */
    LOG_INFO,        /* the window, and standard error if that is a terminal */
    LOG_HINT,        /* this and the rest: both */
    LOG_WARNING,
    LOG_ERROR
} log_level;

typedef struct log_entry {
    char text[LOG_LINE_SIZE];
    log_level level;
    double time;
} log_entry;

/* A zeroed one is ready. */
typedef struct logger {
    log_entry entries[LOG_CAPACITY]; /* a ring */
    uint64_t count;
    bool progress_shown;
} logger;

/* Control characters never get through. */
void log_message(logger *logger, log_level level, const char *format, ...) PRINTF_LIKE(3);

/* `age` 0 is the latest. NULL past the oldest that is kept. */
const log_entry *log_recent(const logger *logger, uint64_t age);

/* Shows a line that the next one replaces; NULL takes it away. */
void log_progress(logger *logger, const char *line);

#endif
