/* The layout of a gel_plate. Stencil i is lane i % BLOCK of block i / BLOCK. */
#ifndef GELATIN_PHYSICS_SHELL_PLATE_H
#define GELATIN_PHYSICS_SHELL_PLATE_H

#include "physics/simd/kernels.h"

struct gel_plate {
    uint32_t particle_count;
    bool curved;       /* at rest */
    float allowance;   /* that nine tenths of its area has, or more; see stencil_block */
    float padding[13]; /* to a cache line */
    stencil_block blocks[];
};

#endif
