/* The two halves of a symmetric sweep of edges, for a stage that solves something between them. */
#ifndef GELATIN_PHYSICS_SOLVER_SPRINGS_H
#define GELATIN_PHYSICS_SOLVER_SPRINGS_H

#include <gelatin/physics.h>

void geli_half_sweep_edges(const gel_context *context, const gel_edges *edges, gel_particle *particles,
                           const gel_tuning *tuning, bool backward);

#endif
