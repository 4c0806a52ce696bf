/* Distinct names, as UTF-8, numbered in the order in which they are met. */
#ifndef GELATIN_MESH_CORE_NAMES_H
#define GELATIN_MESH_CORE_NAMES_H

#include "mesh/core/hash_index.h"

/* Starts zeroed. */
typedef struct geli_names {
    GELI_LIST(const char *) list;
    geli_chains chains;
} geli_names;

uint32_t geli_name_add(geli_job *job, geli_names *names, geli_span name);
uint32_t geli_name_find(const geli_names *names, const char *name); /* or GEL_NONE */

#endif
