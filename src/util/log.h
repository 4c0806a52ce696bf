/* Messages for the user, on standard error and in the window. */
#ifndef GELATIN_UTIL_LOG_H
#define GELATIN_UTIL_LOG_H

#include "util/progress_line.h"
#include "util/text.h"

#define LOG_CAPACITY 64
#define LOG_LINE_SIZE 1024

typedef enum log_level {
    LOG_ECHO,        /* in the window's console only */
    LOG_TOAST,       /* briefly in the window */
    LOG_ERROR_TOAST, /* in the window, as an error */
    LOG_INFO,        /* in the window, and on standard error if that is a terminal */
    LOG_HINT,        /* this and the rest go to both */
    LOG_WARNING,
    LOG_ERROR
} log_level;

typedef struct log_entry {
    char text[LOG_LINE_SIZE];
    log_level level;
    double time; /* from seconds_now */
} log_entry;

/* A zeroed one is ready. */
typedef struct logger {
    log_entry entries[LOG_CAPACITY]; /* a ring buffer */
    uint64_t count;
    progress_line progress; /* close it, if a task was ever begun */
} logger;

/* Control characters are replaced by '?'. */
void log_message(logger *logger, log_level level, const char *format, ...) PRINTF_LIKE(3);

/* `age` 0 is the latest. NULL past the oldest that is kept. */
const log_entry *log_recent(const logger *logger, uint64_t age);

#endif
