/* A table of interned UTF-8 names, numbered in order of insertion. */
#ifndef GELATIN_MESH_CORE_NAMES_H
#define GELATIN_MESH_CORE_NAMES_H

#include "mesh/core/hash_index.h"

/* Starts zeroed. */
typedef struct geli_name_table {
    GELI_LIST(const char *) list;
    geli_hash_index index;
} geli_name_table;

/* Returns the name's number, adding the name if it is new. */
uint32_t geli_intern_name(geli_job *job, geli_name_table *names, geli_span name);
uint32_t geli_find_name(const geli_name_table *names, const char *name); /* or GEL_NONE */

#endif
