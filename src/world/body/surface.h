/* Where a body's mesh is, worked out from the simulated particles when it is asked for. */
#ifndef GELATIN_WORLD_BODY_SURFACE_H
#define GELATIN_WORLD_BODY_SURFACE_H

#include "world/body/body.h"

/* Brings these parts of the body up to date: gel_view_part bits, and VIEW_POSITIONS. */
void geli_update_surface(geli_body *body, const gel_context *context, uint32_t parts);

/* Writes, for each skin particle of a solid, what carries the riders round it from rest to its place. `gradients` is
 * scratch of the same length. The second writes a body's `frames`. */
void geli_frame_skin(const gel_context *context, const geli_shape *shape, const gel_particle *nodes,
                     const gel_particle *skin, gel_matrix *gradients, gel_frame *frames);
void geli_find_skin_frames(geli_body *body, const gel_context *context);

/* The places of the mesh's particles. */
const gel_vec3 *geli_body_positions(geli_body *body, const gel_context *context);

/* One of those, less its quiver. Pins and poses are taken from these, or each would keep a moment of the quiver. */
static inline gel_vec3 geli_steady_position(const geli_state *state, const gel_vec3 *positions, uint32_t particle)
{
    return state->quiver ? vec_add_scaled(positions[particle], state->quiver[particle].offset, -state->size)
                         : positions[particle];
}

/* The volume inside the skin with its holes capped, m³. It overwrites the body's areas. */
float geli_skin_volume(geli_body *body, const gel_context *context);

#endif
