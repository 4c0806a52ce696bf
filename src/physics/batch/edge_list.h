/* Reads edges back from their batches. */
#ifndef GELATIN_PHYSICS_BATCH_EDGE_LIST_H
#define GELATIN_PHYSICS_BATCH_EDGE_LIST_H

#include <gelatin/physics.h>

/* Returns how many there are, and writes them unless `list` is NULL. A stiffened copy lists them in the same order. */
uint32_t geli_list_edges(const gel_edges *edges, gel_edge *list);

#endif
