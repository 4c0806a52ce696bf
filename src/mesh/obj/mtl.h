/* Materials: MTL statements, from libraries or from the OBJ itself, and the finishes that the faces end up with. */
#ifndef GELATIN_MESH_OBJ_MTL_H
#define GELATIN_MESH_OBJ_MTL_H

#include "mesh/core/names.h"
#include "mesh/text/paths.h"

/* What follows one `newmtl`. */
typedef struct geli_material {
    gel_finish finish;  /* its name is scratch, and it has no texture yet */
    const char *image;  /* as written after map_Kd, less the options, or NULL */
    const char *folder; /* of its library, or NULL */
    geli_place image_place;
    bool has_diffuse, has_dissolve;
} geli_material;

/* Starts zeroed but for the job and the finder's folder. */
typedef struct geli_materials {
    geli_job *job;
    geli_finder finder;
    GELI_LIST(geli_material) entries;
    bool is_in_entry;
    const char *folder; /* of the library being read */
    geli_names libraries, library_paths;
    GELI_LIST(const char *) found_libraries;
    geli_indices library_lines; /* where each library is first named */
    geli_indices use_lines;     /* where each of the draft's finish_names is first used */
    uint64_t library_bytes;
} geli_materials;

/* Ignores a statement that it does not know. */
void geli_read_material_statement(geli_materials *materials, geli_span keyword, geli_span text, geli_place place);

#endif
