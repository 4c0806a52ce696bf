/* Writes a body's track as a node, morph targets and animation channels. */
#ifndef GELATIN_RECORD_GLB_TRACK_WRITE_H
#define GELATIN_RECORD_GLB_TRACK_WRITE_H

#include "record/glb/track.h"

/* Its keys must all be fitted. With `loop`, a further keyframe returns to the first pose. Returns the node's index. */
int track_write(const track *self, gltf *document, bool loop);

/* How many morph targets that gives it. */
size_t track_target_count(const track *self);

#endif
