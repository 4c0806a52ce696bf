#include "util/progress_line.h"

#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/utf8.h"

#define QUIET_SECONDS 0.4
#define TICK_NANOSECONDS 100000000

static void draw(progress_line *line, const char *text)
{
    if (text || line->shown)
        fprintf(stderr, "\r%s\033[K", text ? text : "");
    line->shown = text != NULL;
}

static void *tick(void *user)
{
    progress_line *line = user;
    pthread_mutex_lock(&line->mutex);
    while (!line->closing) {
        if (!line->task[0]) {
            pthread_cond_wait(&line->changed, &line->mutex);
            continue;
        }
        char text[2 * TASK_NAME_SIZE];
        double seconds = seconds_now() - line->task_start;
        snprintf(text, sizeof text, "%s ... %.1f s", line->task, seconds);
        if (seconds > QUIET_SECONDS)
            draw(line, text);
        struct timespec until;
        timespec_get(&until, TIME_UTC);
        until.tv_nsec += TICK_NANOSECONDS;
        until = (struct timespec){until.tv_sec + until.tv_nsec / 1000000000, until.tv_nsec % 1000000000};
        pthread_cond_timedwait(&line->changed, &line->mutex, &until);
    }
    pthread_mutex_unlock(&line->mutex);
    return NULL;
}

void progress_line_show(progress_line *line, const char *text)
{
    pthread_mutex_lock(&line->mutex);
    line->task[0] = 0;
    draw(line, text);
    pthread_mutex_unlock(&line->mutex);
}

void progress_line_begin(progress_line *line, const char *doing, const char *what)
{
    if (!line->has_ticker)
        line->has_ticker = isatty(STDERR_FILENO) && pthread_create(&line->ticker, NULL, tick, line) == 0;
    pthread_mutex_lock(&line->mutex);
    snprintf(line->task, sizeof line->task, "%s %s", doing, what);
    geli_make_printable(line->task);
    line->task_start = seconds_now();
    pthread_cond_signal(&line->changed);
    pthread_mutex_unlock(&line->mutex);
}

void progress_line_print(progress_line *line, const char *prefix, const char *message)
{
    pthread_mutex_lock(&line->mutex);
    draw(line, NULL);
    fprintf(stderr, "%s%s\n", prefix, message);
    pthread_mutex_unlock(&line->mutex);
}

void progress_line_close(progress_line *line)
{
    pthread_mutex_lock(&line->mutex);
    line->closing = true;
    draw(line, NULL);
    pthread_cond_signal(&line->changed);
    pthread_mutex_unlock(&line->mutex);
    if (line->has_ticker)
        pthread_join(line->ticker, NULL);
}
