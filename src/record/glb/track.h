/* One body's motion in a compact GLB: its node moves and turns it, and shared morph targets add the rest, to
 * within 0.2% of its size. */
#ifndef GELATIN_RECORD_GLB_TRACK_H
#define GELATIN_RECORD_GLB_TRACK_H

#include <gelatin/transform.h>

#include "record/glb/morph_basis.h"
#include "record/glb/part.h"

/* A pose, and the frames that it lasts for. */
typedef struct track_key {
    uint64_t first, last;
    gel_transform transform;
    float *weights; /* later targets have none; the first key of each batch owns the block */
    size_t weight_count, weight_stride;
    bool owns_weights;
} track_key;

/* It starts as zeros. */
typedef struct track {
    const glb_part *part;
    float scale;           /* of its node */
    gel_vec3 *rest;        /* the first frame's points in the node's space, then its normals */
    gel_vec3 *previous;    /* the last frame's points, as they were given */
    dense points, normals; /* the keys that wait to be fitted, less `rest` */
    morph_basis basis;
    track_key *keys;
    size_t key_count; /* those that are fitted */
} track;

/* `size` is the body's longest side. These three return false if memory runs out. */
bool track_start(track *self, const glb_part *part, float size);

/* Frames are numbered from 0. */
bool track_add_frame(track *self, const gel_vec3 *points, uint64_t frame);

/* Fits the keys that wait, which frees their memory. */
bool track_fit(track *self);

/* What its fitted keys and targets take in memory, which is more than they do in the file. */
size_t track_bytes(const track *self);

void track_free(track *self);

#endif
