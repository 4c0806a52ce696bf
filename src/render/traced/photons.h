/* Sends light particles from the key light through the translucent bodies. Where they land they make caustics, and on
 * their way they make jelly glow. They leave from a fixed lattice, so a scene at rest is lit alike in every frame. */
#ifndef GELATIN_RENDER_TRACED_PHOTONS_H
#define GELATIN_RENDER_TRACED_PHOTONS_H

#include "render/optics/volume_grid.h"
#include "render/traced/photon_map.h"
#include "render/traced/stage.h"

typedef struct carried_light {
    photon_map caustics;
    volume_grid *glows; /* for each optic, the fluence inside as a fraction of the key's; no nodes if it is clear */
} carried_light;

/* False if memory runs out. */
bool photons_send(carried_light *light, geli_arena *arena, const stage *stage, const gel_context *context);

#endif
