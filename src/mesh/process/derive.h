/* What subdividing and splitting share: a mesh that starts as another, and gains vertices and particles. */
#ifndef GELATIN_MESH_PROCESS_DERIVE_H
#define GELATIN_MESH_PROCESS_DERIVE_H

#include "mesh/process/topology.h"

enum {
    GELI_MAX_PARENTS = 4
};

/* A new particle lies midway between the first two, and joins the groups that hold them all. They may repeat. */
typedef struct geli_parents {
    uint32_t of[GELI_MAX_PARENTS];
} geli_parents;

typedef struct geli_vertices {
    uint32_t *particles;
    uint8_t *colors; /* or NULL */
} geli_vertices;

/* Starts the job's mesh as a copy of `source`, and retains `owner` for the arrays that it will go on sharing. */
void geli_derive(geli_job *job, const gel_mesh *source, const gel_mesh *owner);

/* Gives the mesh longer vertex arrays of its own. The new vertices are numbered; the caller fills in the rest. */
geli_vertices geli_add_vertices(geli_job *job, uint32_t added);

/* Gives the mesh positions and groups of its own. */
void geli_add_particles(geli_job *job, const geli_parents *parents, uint32_t added);

#endif
