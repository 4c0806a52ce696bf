/* Keeps a solid's drawn points out of obstacles. Only its skin collides, and the embedded vertices between the skin's
 * particles stand out from it, most of all when the body is crushed. */
#ifndef GELATIN_WORLD_VIEW_CLIP_H
#define GELATIN_WORLD_VIEW_CLIP_H

#include "world/world_data.h"

/* For a body whose view has just been filled. */
void geli_clip_view(const gel_world *world, geli_body *body);

#endif
