#include "render/gl/draw_timer.h"

#include <GL/glew.h>
#include <math.h>
#include <time.h>

/* A card that is behind starts late, and so misses this thread's share. This clock stops during any wait. */
static double thread_seconds(void)
{
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

void draw_timer_begin(draw_timer *timer)
{
    timer->running = !timer->pending;
    if (!timer->running)
        return;
    if (!timer->queries[0])
        glGenQueries(2, timer->queries);

    /* The first write to the back buffer is what waits for the display, so one comes before the clock is read. The
     * flush keeps a tiled renderer, such as llvmpipe, from reading it again for each tile. */
    glClear(GL_COLOR_BUFFER_BIT);
    glQueryCounter(timer->queries[0], GL_TIMESTAMP);
    glFlush();
    timer->processor_seconds = -thread_seconds();
}

void draw_timer_end(draw_timer *timer)
{
    if (!timer->running)
        return;
    glQueryCounter(timer->queries[1], GL_TIMESTAMP);
    timer->processor_seconds += thread_seconds();
    timer->running = false;
    timer->pending = true;
}

bool draw_timer_take(draw_timer *timer, double *seconds)
{
    GLint ready = 0;
    if (timer->pending)
        glGetQueryObjectiv(timer->queries[1], GL_QUERY_RESULT_AVAILABLE, &ready);
    if (!ready)
        return false;
    GLuint64 nanoseconds[2];
    for (int i = 0; i < 2; i++)
        glGetQueryObjectui64v(timer->queries[i], GL_QUERY_RESULT, &nanoseconds[i]);
    *seconds = fmax(timer->processor_seconds, (double)(int64_t)(nanoseconds[1] - nanoseconds[0]) * 1e-9);
    timer->pending = false;
    return true;
}

void draw_timer_free(draw_timer *timer)
{
    if (timer->queries[0])
        glDeleteQueries(2, timer->queries);
    *timer = (draw_timer){0};
}
