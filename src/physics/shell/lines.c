/* Hands each colour's groups of lines to the kernel, on the context's threads. */
#include "physics/shell/lines.h"

#include "base/schedule.h"
#include "base/sizes.h"

enum {
    MAX_TASKS = 16,
    MIN_TASK_STEPS = 256 /* fewer are done before a second thread could help */
};

static size_t task_bytes(const gel_lines *lines)
{
    return size_with(0, lines->max_steps, LINE_STEP_BYTES);
}

size_t gel_lines_workspace_size(const gel_lines *lines)
{
    return size_with(CACHE_LINE, MAX_TASKS, task_bytes(lines));
}

typedef struct colour_job {
    geli_kernel *kernel;
    line_job job;
    size_t task_bytes;
    uint32_t first, count, tasks; /* the first two are of groups */
} colour_job;

static void solve_groups(void *data, uint32_t task)
{
    const colour_job *colour = data;
    line_job job = colour->job;
    job.steps = (char *)job.steps + task * colour->task_bytes;
    colour->kernel(&job, colour->first + (uint32_t)((uint64_t)colour->count * task / colour->tasks),
                   colour->first + (uint32_t)((uint64_t)colour->count * (task + 1) / colour->tasks));
}

/* Groups are independent, so how they are shared out changes no bits. One thread keeps to one part of the workspace. */
static void solve_colour(const gel_context *context, const gel_lines *lines, colour_job *job, uint32_t colour)
{
    job->first = colour_firsts(lines)[colour];
    job->count = colour_firsts(lines)[colour + 1] - job->first;
    uint32_t tasks = (job->job.groups[job->first + job->count] - job->job.groups[job->first]) / MIN_TASK_STEPS;
    job->tasks = !context || !context->schedule || tasks == 0 ? 1 : tasks < MAX_TASKS ? tasks : MAX_TASKS;
    run_tasks(context, solve_groups, job, job->tasks);
}

void gel_solve_lines(const gel_context *context, const gel_lines *lines, gel_particle *particles,
                     const gel_tuning *tuning, float gain, void *workspace)
{
    colour_job job = {geli_kernels_for(context)->lines,
                      {.blocks = (const void *)((const char *)lines + lines->blocks_offset),
                       .groups = group_firsts(lines),
                       .particles = particles,
                       .steps = (char *)workspace + -(uintptr_t)workspace % CACHE_LINE,
                       .length = tuning->length,
                       .compliance = tuning->compliance / (tuning->dt * tuning->dt),
                       .softness = 0.5f / gain},
                      task_bytes(lines),
                      .tasks = 1};
    for (uint32_t colour = 0; colour < lines->colour_count; colour++)
        solve_colour(context, lines, &job, colour);
}
