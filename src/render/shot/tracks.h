/* The recent places of some of each body's particles, and the Verlet step that they make. A substep is far too short to
 * see, so the step is taken over several frames: inertia gives 2 x(t - h) - x(t - 2h) + g h², and whatever lies between
 * that and x(t) is the correction. */
#ifndef GELATIN_RENDER_SHOT_TRACKS_H
#define GELATIN_RENDER_SHOT_TRACKS_H

#include "render/scene/scene.h"

typedef struct track track;

/* A zeroed one is empty. */
typedef struct track_list {
    track *items; /* one for each body of the last scene */
    uint32_t count;
    uint32_t step_frames; /* h, which suits the largest body; one with less of a past takes what it has */
} track_list;

/* Notes where the particles are at this frame of the world's clock, which may have gone back. */
void tracks_record(track_list *tracks, const scene *scene, uint64_t clock);

/* Sets the marks of a body of the scene that was last recorded. They last until the next call of any kind. */
void tracks_mark(track_list *tracks, uint32_t index, gel_vec3 gravity, scene_body *body);

/* Forgets the past, as when bodies have jumped. */
void tracks_free(track_list *tracks);

#endif
