/* The particle, which every immediate-mode stage works on. */
#ifndef GELATIN_PARTICLES_H
#define GELATIN_PARTICLES_H

#include "base.h"

/* A Verlet particle, stored as a position and a displacement (`move`), since the usual two positions lose precision in
 * floats.
 *
 * gel_integrate starts a substep: it adds `move` to `position`, then advances `move` under gravity. Constraints read
 * the predicted position, position + move, which these headers call the particle's place. They add their corrections to
 * `move` alone, so that small ones are not rounded away. At all times the particle is at its place, and its velocity is
 * move / dt.
 *
 * An array of them is about a tenth faster if it is aligned to 32 bytes. */
typedef struct gel_particle {
    gel_vec3 position;  /* m, at the start of the substep */
    float inverse_mass; /* 1/kg; 0 holds the particle against every constraint and gravity */
    gel_vec3 move;      /* m in this substep */
    float zero;         /* keep at 0: it pads `move` to a whole vector */
} gel_particle;

/* A particle, and where it is held. */
typedef struct gel_pin {
    uint32_t particle;
    gel_vec3 target;
} gel_pin;

/* The predicted position. */
static inline gel_vec3 gel_particle_place(const gel_particle *particle)
{
    gel_vec3 place = {particle->position.x + particle->move.x, particle->position.y + particle->move.y,
                      particle->position.z + particle->move.z};
    return place;
}

#endif
