#include "app/run/run.h"

#include <stdlib.h>

#include "util/path.h"

/* --watch on a program that was built in place also follows the shaders that it was built from. */
static const char *shader_folder(const options *options, arena *arena)
{
    char *program = options->given[OPTION_WATCH] && !options->shaders ? realpath("/proc/self/exe", NULL) : NULL;
    if (!program)
        return options->shaders;
    const char *folder = arena_own(arena, path_folder(arena_own(arena, program)));
    return arena_own(arena, path_join(folder, "../shaders"));
}

run *run_create(const options *options, gel_error *error)
{
    run *made = or_exit(calloc(1, sizeof *made));
    made->options = options;
    made->context = gel_default_context();
    made->context.simd = options->simd;
    made->cache = (model_cache){.context = &made->context, .logger = &made->logger, .arena = &made->arena};
    made->viewport.player = &made->player;
    made->viewport.graphics = (graphics){.cache = &made->cache, .shader_folder = shader_folder(options, &made->arena)};
    made->outputs = (outputs){.options = options,
                              .player = &made->player,
                              .cache = &made->cache,
                              .logger = &made->logger,
                              .arena = &made->arena,
                              .capture = {.viewport = &made->viewport}};
    made->bindings = bindings_defaults(&made->arena);
    gel_pool *threads = NULL;
    if (gel_pool_create(&made->context, options->threads, &threads, error) != GEL_OK) {
        run_destroy(made);
        return NULL;
    }
    made->context.schedule = gel_pool_schedule;
    made->context.scheduler = threads;
    return made;
}

void run_destroy(run *run)
{
    if (!run)
        return;
    progress_line_close(&run->logger.progress);
    outputs_free(&run->outputs);
    viewport_free(&run->viewport);
    notices_free(&run->notices);
    player_destroy(&run->player);
    bindings_free(&run->bindings);
    model_cache_free(&run->cache);
    if (run->context.scheduler)
        gel_pool_destroy(run->context.scheduler);
    arena_free(&run->arena);
    free(run);
}

void run_fail(run *run, const gel_error *error)
{
    log_message(&run->logger, LOG_ERROR, "%s", error->message);
    run->failed = true;
}

bool run_has_failed(const run *run)
{
    return run->failed || run->outputs.failed;
}
