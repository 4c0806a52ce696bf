/* A bounding volume hierarchy over boxes, which finds those that hold a given box. */
#ifndef GELATIN_MESH_PROCESS_BOX_TREE_H
#define GELATIN_MESH_PROCESS_BOX_TREE_H

#include "mesh/core/job.h"

/* A complete binary tree in an array: node n has children 2n and 2n + 1, and the last `count` nodes are the leaves. */
typedef struct geli_box_tree {
    uint32_t count;
    gel_box *nodes;
    uint32_t *items; /* each leaf's place among the boxes given */
} geli_box_tree;

/* Built in scratch memory, from at least one box. */
geli_box_tree geli_box_tree_make(geli_job *job, const gel_box *boxes, uint32_t count);

/* Replaces `found` with the items whose boxes hold all of `box`. Returns how many nodes it visited. */
uint32_t geli_box_tree_find(geli_job *job, const geli_box_tree *tree, gel_box box, geli_indices *found);

#endif
