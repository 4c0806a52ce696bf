/* Parses MTL statements, whether they are in an MTL file or in the OBJ itself. */
#ifndef GELATIN_MESH_OBJ_MTL_H
#define GELATIN_MESH_OBJ_MTL_H

#include "mesh/core/names.h"
#include "mesh/text/paths.h"

/* A map_Kd or a map_d. */
typedef struct geli_map {
    const char *name; /* as written, less the options, or NULL */
    const char *line; /* from the start of the name to the end of its line */
    geli_location location;
} geli_map;

/* What follows one `newmtl`. */
typedef struct geli_material {
    gel_finish finish;  /* its name is scratch, and it has no texture yet */
    const char *folder; /* of its MTL file, or NULL */
    geli_map color, mask;
    bool has_diffuse, has_dissolve;
} geli_material;

/* Starts zeroed but for the job and the finder's folder. */
typedef struct geli_materials {
    geli_job *job;
    geli_finder finder;
    GELI_LIST(geli_material) entries;
    bool is_in_entry;
    const char *folder;          /* of the MTL file being read */
    geli_name_table mtllib_args; /* the text of each distinct `mtllib` statement */
    geli_name_table mtl_paths;   /* the files opened so far, so that none is read twice */
    GELI_LIST(const char *) found_mtl_files;
    geli_indices mtllib_lines; /* the line on which each of `mtllib_args` first appears */
    geli_indices use_lines;    /* the line on which each of the raw mesh's finish_names is first used */
    uint64_t mtl_bytes;
} geli_materials;

/* Ignores a statement that it does not know. */
void geli_read_material_statement(geli_materials *materials, geli_span keyword, geli_span text, geli_location location);

#endif
