/* The K that average pins start at. */
#ifndef GELATIN_CONTROL_MODEL_FIRST_PIN_STEP_H
#define GELATIN_CONTROL_MODEL_FIRST_PIN_STEP_H

#include <gelatin/mesh.h>

/* A step whose pins are enough to keep the mesh's shape, and are spread over all of it. `mesh` may be NULL. */
uint32_t first_pin_step(const gel_mesh *mesh);

#endif
