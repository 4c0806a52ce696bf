/* A request for one picture, which any renderer can take. */
#ifndef GELATIN_RENDER_SCENE_PICTURE_H
#define GELATIN_RENDER_SCENE_PICTURE_H

#include "render/scene/camera.h"
#include "render/scene/scene.h"

typedef enum picture_layer {
    LAYER_ALL,
    LAYER_SCENE,  /* without the overlay */
    LAYER_OVERLAY /* the HUD, the caption and any legend, on a transparent background */
} picture_layer;

/* This alone decides the pixels: nothing is carried over from earlier pictures. */
typedef struct picture {
    const scene *scene;
    const view_settings *view;
    const camera *camera;
    const struct hud *hud; /* NULL for none; a teaching view's legend is drawn either way */
    quality quality;       /* used if the view's is automatic or traced; if this is automatic too, high */
    int width, height;
    picture_layer layer;
    uint32_t sample, sample_count; /* it is this one of so many that will be averaged; both 0 if it stands alone */
} picture;

#endif
