/* A line on a terminal that is redrawn in place, below the messages. Where standard error is no terminal, only the
 * messages are written. */
#ifndef GELATIN_UTIL_PROGRESS_LINE_H
#define GELATIN_UTIL_PROGRESS_LINE_H

#include <pthread.h>
#include <stdbool.h>

#define TASK_NAME_SIZE 56 /* with its time, it fits 80 columns */

/* A zeroed one is ready. Only one thread may call these. */
typedef struct progress_line {
    pthread_mutex_t mutex;
    pthread_cond_t changed;
    pthread_t ticker;
    bool has_ticker, closing;
    bool shown;
    char task[TASK_NAME_SIZE]; /* or empty */
    double task_start;
} progress_line;

/* Ends any task, and shows this text; NULL erases the line. */
void progress_line_show(progress_line *line, const char *text);

/* Names a task that gives no progress of its own. If it lasts, another thread shows it with the time so far. */
void progress_line_begin(progress_line *line, const char *doing, const char *what);

/* Writes a line of a message, which the task outlasts. */
void progress_line_print(progress_line *line, const char *prefix, const char *message);

void progress_line_close(progress_line *line);

#endif
