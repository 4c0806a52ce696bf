#include "record/picture_queue.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"

#define SLOT_COUNT 3

typedef struct slot {
    record_frame frame;
    uint8_t *pixels;
    size_t capacity;
} slot;

struct picture_queue {
    picture_sink_fn *take;
    void *sink;
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    slot slots[SLOT_COUNT];
    uint64_t pushed, taken; /* the slots between these belong to the thread, the others to the caller */
    bool stopping;
    gel_error failure;
};

static void *drain(void *argument)
{
    picture_queue *queue = argument;
    pthread_mutex_lock(&queue->lock);
    while (queue->failure.status == GEL_OK) {
        while (queue->taken == queue->pushed && !queue->stopping)
            pthread_cond_wait(&queue->changed, &queue->lock);
        if (queue->taken == queue->pushed)
            break;
        pthread_mutex_unlock(&queue->lock);
        gel_error error = {0};
        error.status = queue->take(queue->sink, &queue->slots[queue->taken % SLOT_COUNT].frame, &error);
        pthread_mutex_lock(&queue->lock);
        queue->failure = error;
        queue->taken++;
        pthread_cond_broadcast(&queue->changed);
    }
    pthread_mutex_unlock(&queue->lock);
    return NULL;
}

picture_queue *picture_queue_start(picture_sink_fn *take, void *sink)
{
    picture_queue *queue = malloc(sizeof *queue);
    if (!queue)
        return NULL;
    *queue = (picture_queue){
        .take = take, .sink = sink, .lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};

    /* The thread takes no signals: Ctrl+C is the caller's, and a closed pipe is just a failed write. */
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    bool started = pthread_create(&queue->thread, NULL, drain, queue) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (started)
        return queue;
    free(queue);
    return NULL;
}

static gel_status failure_of(const picture_queue *queue, gel_error *error)
{
    if (queue->failure.status != GEL_OK && error)
        *error = queue->failure;
    return queue->failure.status;
}

static bool fill(slot *into, const record_frame *frame)
{
    record_picture picture = frame->picture;
    size_t size = (size_t)picture.width * picture.height * 4;
    if (into->capacity < size) {
        free(into->pixels);
        into->pixels = malloc(size);
        into->capacity = into->pixels ? size : 0;
    }
    if (!into->pixels)
        return false;
    picture.pixels = memcpy(into->pixels, picture.pixels, size);
    into->frame = (record_frame){.number = frame->number, .picture = picture};
    return true;
}

gel_status picture_queue_push(picture_queue *queue, const record_frame *frame, gel_error *error)
{
    if (!frame->picture.pixels || !frame->picture.width || !frame->picture.height)
        return geli_fail(error, GEL_ERROR_ARGUMENT, "there is no picture to record");
    pthread_mutex_lock(&queue->lock);
    while (queue->pushed - queue->taken == SLOT_COUNT && queue->failure.status == GEL_OK)
        pthread_cond_wait(&queue->changed, &queue->lock);
    gel_status status = failure_of(queue, error);
    pthread_mutex_unlock(&queue->lock);
    if (status != GEL_OK)
        return status;
    if (!fill(&queue->slots[queue->pushed % SLOT_COUNT], frame))
        return geli_out_of_memory(error);
    pthread_mutex_lock(&queue->lock);
    queue->pushed++;
    pthread_cond_broadcast(&queue->changed);
    pthread_mutex_unlock(&queue->lock);
    return GEL_OK;
}

gel_status picture_queue_stop(picture_queue *queue, gel_error *error)
{
    pthread_mutex_lock(&queue->lock);
    queue->stopping = true;
    pthread_cond_broadcast(&queue->changed);
    pthread_mutex_unlock(&queue->lock);
    pthread_join(queue->thread, NULL);
    gel_status status = failure_of(queue, error);
    for (size_t i = 0; i < SLOT_COUNT; i++)
        free(queue->slots[i].pixels);
    free(queue);
    return status;
}
