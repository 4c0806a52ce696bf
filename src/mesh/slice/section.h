/* The cross-section that a plane leaves in a mesh: links are joined into loops, and the loops are capped. */
#ifndef GELATIN_MESH_SLICE_SECTION_H
#define GELATIN_MESH_SLICE_SECTION_H

#include <gelatin/modelling.h>

#include "mesh/slice/cap_mesh.h"

/* Where the plane passes through one face. The material lies to its left. */
typedef struct geli_link {
    uint32_t from, to;       /* points */
    uint32_t finish, corner; /* of that face, for a cap to take its look from */
} geli_link;

/* The triangles of one cap end here in the list of corners. It looks as one of its links does. */
typedef struct geli_cap {
    uint32_t end;
    geli_link model;
} geli_cap;

/* Fill in the first two. */
typedef struct geli_section {
    geli_cap_points points;
    GELI_LIST(geli_link) links;
    geli_indices corners;
    GELI_LIST(geli_cap) caps;
} geli_section;

void geli_cap_section(geli_job *job, geli_section *section, gel_caps caps);

#endif
