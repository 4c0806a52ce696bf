/* Measures the traced picture of a scene's last frame: its time, its error and its flicker. It takes the program's own
 * arguments, and prints one line of name=value pairs for src/bench/light.sh. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "app/cli/plan.h"
#include "app/run/frame.h"
#include "app/run/setup.h"
#include "base/clock.h"

#define ROUNDS 3
#define MIN_SHADOW_ALPHA 5 /* of 255: paler floor is left out, since it has no error to speak of */

typedef struct bench {
    run *run;
    picture picture;
    size_t pixel_count;
    trace_counts counts;
} bench;

static void require(bool good, const gel_error *error)
{
    if (good)
        return;
    fprintf(stderr, "measure_light: %s\n", error->message);
    exit(EXIT_FAILURE);
}

static uint8_t *draw(bench *bench, const picture *picture, const trace_effort *effort, const gel_context *context)
{
    gel_error error;
    render_host host = graphics_host(&bench->run->viewport.graphics);
    uint8_t *pixels = or_exit(malloc(4 * bench->pixel_count));
    cpu_renderer *renderer = cpu_renderer_create(&host, context, &error);
    require(renderer && cpu_renderer_read(renderer, &(cpu_request){picture, .effort = effort}, pixels, &error), &error);
    bench->counts = cpu_renderer_counts(renderer);
    cpu_renderer_destroy(renderer);
    return pixels;
}

/* The best of a few rounds, in seconds of the clock and of the processor. */
static void time_picture(bench *bench, uint32_t threads, double best[2])
{
    gel_error error;
    gel_pool *pool = NULL;
    require(gel_pool_create(NULL, threads, &pool, &error) == GEL_OK, &error);
    gel_context context = gel_default_context();
    context.schedule = gel_pool_schedule;
    context.scheduler = pool;
    double start = seconds_now();
    clock_t used = clock();
    free(draw(bench, &bench->picture, &full_effort, &context));
    best[0] = fmin(best[0], seconds_now() - start);
    best[1] = fmin(best[1], (double)(clock() - used) / CLOCKS_PER_SEC);
    gel_pool_destroy(pool);
}

/* Over the pixels whose alpha, on a transparent background, is in this range. In 8-bit levels. */
static double rms_difference(const bench *bench, const uint8_t *const pair[2], const uint8_t *mask, const int alpha[2])
{
    double sum = 0, count = 0;
    for (size_t i = 0; i < 4 * bench->pixel_count; i += 4) {
        for (size_t c = i; c < i + 3 && mask[i + 3] >= alpha[0] && mask[i + 3] <= alpha[1]; c++) {
            sum += (pair[0][c] - pair[1][c]) * (pair[0][c] - pair[1][c]);
            count++;
        }
    }
    return sqrt(sum / fmax(count, 1));
}

static void take_picture(bench *bench)
{
    gel_error error;
    require(viewport_picture(&bench->run->viewport, &bench->picture, &error), &error);
    bench->pixel_count = (size_t)bench->picture.width * (size_t)bench->picture.height;
}

/* On a transparent background, the bodies are opaque and the shaded floor is partly so. */
static void measure_error(bench *bench)
{
    const gel_context *context = &bench->run->context;
    view_settings clear = *bench->picture.view;
    clear.backdrop = BACKDROP_TRANSPARENT;
    picture cut_out = bench->picture;
    cut_out.view = &clear;
    uint8_t *mask = draw(bench, &cut_out, &full_effort, context);
    uint8_t *own = draw(bench, &bench->picture, &full_effort, context);
    uint8_t *converged = draw(bench, &bench->picture, &converged_effort, context);
    bench->run->last_frame++;
    frame_advance(bench->run);
    take_picture(bench);
    uint8_t *next = draw(bench, &bench->picture, &full_effort, context);
    printf(" bodies=%.2f floor=%.2f flicker=%.2f",
           rms_difference(bench, (const uint8_t *[2]){own, converged}, mask, (int[2]){255, 255}),
           rms_difference(bench, (const uint8_t *[2]){own, converged}, mask, (int[2]){MIN_SHADOW_ALPHA, 254}),
           rms_difference(bench, (const uint8_t *[2]){own, next}, mask, (int[2]){MIN_SHADOW_ALPHA, 255}));
    free(mask);
    free(own);
    free(converged);
    free(next);
}

static run *run_to_the_end(const options *options)
{
    gel_error error;
    script plan = {0};
    run *run = run_create(options, &error);
    require(run && outputs_plan(&run->outputs, &error) &&
                plan_build(&plan, options, &run->cache, NULL, &(const char *){0}, &error),
            &error);
    run->headless = true;
    require(setup_scene(run, &plan, &error), &error);
    script_free(&plan);
    if (run->last_frame == UNTIMED || !view_is_traced(&run->player.view))
        require(set_error(&error, GEL_ERROR_ARGUMENT, "give an end, and --quality traced"), &error);
    run->renders = true;
    while (!run->ended)
        frame_advance(run);
    return run;
}

/* With TIME_ONLY set in the environment, the converged picture, which takes minutes, is left out. */
int main(int argc, char **argv)
{
    gel_error error;
    options options;
    require(options_parse(&options, argc, argv, &error), &error);
    bench bench = {.run = run_to_the_end(&options)};
    take_picture(&bench);
    double one[2] = {INFINITY, INFINITY}, two[2] = {INFINITY, INFINITY};
    for (int round = 0; round < ROUNDS; round++) {
        time_picture(&bench, 1, one);
        time_picture(&bench, 2, two);
    }
    printf("seconds=%.2f speedup=%.2f samples=%.2f lost=%.3f", one[1], one[0] / two[0],
           (double)bench.counts.samples / (double)bench.pixel_count,
           100 * (double)bench.counts.lost / fmax((double)bench.counts.entered, 1));
    if (!getenv("TIME_ONLY"))
        measure_error(&bench);
    printf("\n");
    run_destroy(bench.run);
    options_free(&options);
    return EXIT_SUCCESS;
}
