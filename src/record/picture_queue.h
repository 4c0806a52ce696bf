/* Hands pictures to a thread, so that encoding overlaps simulating and drawing. It holds a few, and never drops one. */
#ifndef GELATIN_RECORD_PICTURE_QUEUE_H
#define GELATIN_RECORD_PICTURE_QUEUE_H

#include "record/types.h"

typedef struct picture_queue picture_queue;

/* Gets the frame's number and its picture. It is not called again after it fails. */
typedef gel_status picture_sink_fn(void *sink, const record_frame *frame, gel_error *error);

/* NULL if memory runs out or the thread cannot be started. */
picture_queue *picture_queue_start(picture_sink_fn *take, void *sink);

/* Copies the picture, waiting if the queue is full. Fails if an earlier picture did. */
gel_status picture_queue_push(picture_queue *queue, const record_frame *frame, gel_error *error);

/* Waits for the pictures that are left, and frees the queue. */
gel_status picture_queue_stop(picture_queue *queue, gel_error *error);

#endif
