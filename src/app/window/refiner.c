#include "app/window/refiner.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/vector.h"
#include "render/cpu/cpu_renderer.h"
#include "render/shot/exposure.h"
#include "util/text.h"

/* A draft is made as large as takes about this long. */
#define TRACED_DRAFT_SECONDS 0.07f
#define POLARISCOPE_DRAFT_SECONDS 0.02f
#define FIRST_DRAFT_DIVISOR 4.0f
#define MAX_DRAFT_DIVISOR 8.0f

/* A picture in which nothing has moved by this many pixels is not begun again. */
#define STILL_PIXELS 0.4f

/* The simulation and the window come first. */
#define NICENESS 5

typedef struct frame {
    image image;
    buffer storage;
} frame;

struct refiner {
    render_host host;
    uint32_t threads;
    pthread_t thread;
    pthread_mutex_t mutex;
    pthread_cond_t wake;

    /* The window's own. */
    snapshot posted;
    bool has_posted;
    frame shown;

    /* The worker's own. */
    gel_context context;
    cpu_renderer *renderer;
    snapshot *drawing;
    frame drawn;
    float divisor; /* of a draft's width and height */

    /* Under the mutex. */
    snapshot snapshots[2], *waiting;
    frame ready;
    bool has_waiting, has_ready, working, failed, reload, closing;
    uint64_t rests; /* a picture that was begun before the last rest is not shown */
    gel_error error, warning;

    atomic_bool superseded; /* the picture in hand is no longer wanted */
};

static void swap_frames(frame *a, frame *b)
{
    frame kept = *a;
    *a = *b;
    *b = kept;
}

/* ---- The worker ---- */

static void keep_warning(void *user, const char *message)
{
    refiner *refiner = user;
    pthread_mutex_lock(&refiner->mutex);
    snprintf(refiner->warning.message, sizeof refiner->warning.message, "%s", message);
    pthread_mutex_unlock(&refiner->mutex);
}

static bool is_still_wanted(void *user, float fraction)
{
    (void)fraction;
    return !((refiner *)user)->superseded;
}

typedef struct pass {
    const trace_effort *effort;
    float divisor;
    bool yields; /* to a newer picture. A draft does not, or nothing would be seen while things move. */
    uint64_t rests;
} pass;

static bool draw_pass(refiner *refiner, pass pass)
{
    picture picture = refiner->drawing->picture;
    picture.width = (int)ceilf((float)picture.width / pass.divisor);
    picture.height = (int)ceilf((float)picture.height / pass.divisor);
    picture.layer = LAYER_SCENE;
    picture.quality = QUALITY_HIGH;
    picture.hud = NULL;
    gel_error error;
    frame *frame = &refiner->drawn;
    frame->image =
        (image){(uint32_t)picture.width, (uint32_t)picture.height,
                buffer_reserve(&frame->storage, (size_t)4 * (size_t)picture.width * (size_t)picture.height, &error)};
    cpu_request request = {&picture, pass.effort, {pass.yields ? is_still_wanted : NULL, refiner}, true};
    bool drawn = frame->image.pixels && cpu_renderer_read(refiner->renderer, &request, frame->image.pixels, &error);
    pthread_mutex_lock(&refiner->mutex);
    if (drawn && pass.rests == refiner->rests) {
        swap_frames(frame, &refiner->ready);
        refiner->has_ready = true;
    } else if (!drawn && !(pass.yields && refiner->superseded)) {
        refiner->failed = true;
        refiner->error = error;
    }
    pthread_mutex_unlock(&refiner->mutex);
    return drawn && !refiner->superseded;
}

static void refine(refiner *refiner, uint64_t rests)
{
    double start = seconds_now();
    float divisor = refiner->divisor;
    bool wanted = draw_pass(refiner, (pass){&draft_effort, divisor, false, rests});
    bool traced = view_is_traced(refiner->drawing->picture.view);
    float excess = (float)(seconds_now() - start) / (traced ? TRACED_DRAFT_SECONDS : POLARISCOPE_DRAFT_SECONDS);
    if (excess > 1.3f || excess < 0.7f)
        refiner->divisor = clamp(divisor * sqrtf(sqrtf(excess)), 1, MAX_DRAFT_DIVISOR);
    if (wanted && divisor > 1 && traced)
        wanted = draw_pass(refiner, (pass){&draft_effort, 1, true, rests});
    if (wanted)
        draw_pass(refiner, (pass){&full_effort, 1, true, rests});
}

/* False once the refiner is closing. */
static bool take_picture(refiner *refiner, uint64_t *rests)
{
    pthread_mutex_lock(&refiner->mutex);
    refiner->working = false;
    while (!refiner->has_waiting && !refiner->closing)
        pthread_cond_wait(&refiner->wake, &refiner->mutex);
    snapshot *taken = refiner->waiting;
    refiner->waiting = refiner->drawing;
    refiner->drawing = taken;
    refiner->has_waiting = false;
    refiner->superseded = false;
    if (refiner->reload)
        cpu_renderer_reload_images(refiner->renderer);
    refiner->reload = false;
    *rests = refiner->rests;
    bool open = refiner->working = !refiner->closing;
    pthread_mutex_unlock(&refiner->mutex);
    return open;
}

/* The pool's threads take their priority from this one. With no pool, this one does all the work. */
static void *work(void *user)
{
    refiner *refiner = user;
    id_t self = (id_t)gettid();
    setpriority(PRIO_PROCESS, self, getpriority(PRIO_PROCESS, self) + NICENESS);
    gel_pool *pool = NULL;
    if (gel_pool_create(NULL, refiner->threads, &pool, NULL) == GEL_OK) {
        refiner->context.schedule = gel_pool_schedule;
        refiner->context.scheduler = pool;
    }
    for (uint64_t rests = 0; take_picture(refiner, &rests);)
        refine(refiner, rests);
    if (pool)
        gel_pool_destroy(pool);
    return NULL;
}

/* ---- The window's side ---- */

static const void *find_asset(void *user, const char *name, size_t *size)
{
    const render_host *host = &((refiner *)user)->host;
    return host->find(host->user, name, size);
}

refiner *refiner_create(const render_host *host, uint32_t threads, gel_error *error)
{
    refiner *made = or_exit(calloc(1, sizeof *made));
    *made = (refiner){.host = *host,
                      .threads = threads,
                      .mutex = PTHREAD_MUTEX_INITIALIZER,
                      .wake = PTHREAD_COND_INITIALIZER,
                      .context = gel_default_context(),
                      .drawing = &made->snapshots[0],
                      .waiting = &made->snapshots[1],
                      .divisor = FIRST_DRAFT_DIVISOR};
    made->renderer = cpu_renderer_create(&(render_host){find_asset, keep_warning, made, false}, &made->context, error);
    if (made->renderer && (pthread_create(&made->thread, NULL, work, made) == 0 ||
                           set_error(error, GEL_ERROR_MEMORY, "cannot start a thread to trace on")))
        return made;
    cpu_renderer_destroy(made->renderer);
    free(made);
    return NULL;
}

void refiner_destroy(refiner *refiner)
{
    if (!refiner)
        return;
    pthread_mutex_lock(&refiner->mutex);
    refiner->closing = true;
    refiner->superseded = true;
    pthread_cond_signal(&refiner->wake);
    pthread_mutex_unlock(&refiner->mutex);
    pthread_join(refiner->thread, NULL);
    cpu_renderer_destroy(refiner->renderer);
    snapshot_free(&refiner->posted);
    snapshot_free(&refiner->snapshots[0]);
    snapshot_free(&refiner->snapshots[1]);
    free(refiner->shown.storage.data);
    free(refiner->drawn.storage.data);
    free(refiner->ready.storage.data);
    free(refiner);
}

static bool is_new(const refiner *refiner, const picture *picture)
{
    const struct picture *last = &refiner->posted.picture;
    return !refiner->has_posted || last->width != picture->width || last->height != picture->height ||
           !pictures_look_alike(last, picture) || motion_between(last, picture) > STILL_PIXELS;
}

const image *refiner_show(refiner *refiner, const picture *picture, gel_error *error)
{
    bool posting = is_new(refiner, picture), good = !posting || snapshot_take(&refiner->posted, picture, error);
    pthread_mutex_lock(&refiner->mutex);
    if (posting) {
        good = good && snapshot_take(refiner->waiting, picture, error);
        refiner->has_posted = refiner->has_waiting = good;
        refiner->superseded = good;
        pthread_cond_signal(&refiner->wake);
    }
    if (refiner->has_ready)
        swap_frames(&refiner->shown, &refiner->ready);
    if (refiner->warning.message[0] && refiner->host.warn)
        refiner->host.warn(refiner->host.user, refiner->warning.message);
    if (refiner->failed)
        *error = refiner->error;
    good = good && !refiner->failed;
    refiner->has_ready = refiner->failed = false;
    refiner->warning.message[0] = 0;
    pthread_mutex_unlock(&refiner->mutex);
    return good ? &refiner->shown.image : NULL;
}

void refiner_rest(refiner *refiner)
{
    pthread_mutex_lock(&refiner->mutex);
    refiner->rests++;
    refiner->superseded = true;
    refiner->has_posted = refiner->has_waiting = refiner->has_ready = refiner->failed = false;
    refiner->shown.image.pixels = NULL;
    pthread_mutex_unlock(&refiner->mutex);
}

void refiner_reload_images(refiner *refiner)
{
    pthread_mutex_lock(&refiner->mutex);
    refiner->reload = true;
    refiner->has_posted = false;
    pthread_mutex_unlock(&refiner->mutex);
}

refiner_state refiner_poll(refiner *refiner)
{
    pthread_mutex_lock(&refiner->mutex);
    refiner_state state = refiner->has_ready || refiner->failed      ? REFINER_HAS_NEWS
                          : refiner->working || refiner->has_waiting ? REFINER_WORKING
                                                                     : REFINER_IDLE;
    pthread_mutex_unlock(&refiner->mutex);
    return state;
}
