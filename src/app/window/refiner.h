/* Draws the window's traced and polariscope pictures on threads of their own, so that keys and the mouse never wait for
 * one. Each new picture is drawn small and rough, and then better and better for as long as nothing changes. */
#ifndef GELATIN_APP_WINDOW_REFINER_H
#define GELATIN_APP_WINDOW_REFINER_H

#include "render/scene/host.h"
#include "render/scene/picture.h"
#include "util/image.h"

typedef struct refiner refiner;

/* `threads` is as for gel_pool_create. The host is called only on the thread that makes these calls. */
refiner *refiner_create(const render_host *host, uint32_t threads, gel_error *error);
void refiner_destroy(refiner *refiner);

/* Copies the picture to be drawn next, unless it looks like the last. Then gives the best image so far, which lasts
 * until the next call and has no pixels before the first is done. NULL on an error, here or in drawing. */
const image *refiner_show(refiner *refiner, const picture *picture, gel_error *error);

/* Stops work, and forgets the image. */
void refiner_rest(refiner *refiner);

/* Has textures and panoramas read again. */
void refiner_reload_images(refiner *refiner);

typedef enum refiner_state {
    REFINER_IDLE,
    REFINER_WORKING,
    REFINER_HAS_NEWS /* refiner_show would give a better image, or an error */
} refiner_state;

refiner_state refiner_poll(refiner *refiner);

#endif
