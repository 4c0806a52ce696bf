/* Writes the MTL file beside an OBJ output. */
#ifndef GELATIN_RECORD_MTL_H
#define GELATIN_RECORD_MTL_H

#include "record/destination.h"
#include "record/materials.h"

/* A frame's materials, under the names that `usemtl` and `newmtl` share. */
typedef struct mtl_library {
    material_table materials;
    char **names; /* NULL if no face has a finish, and no file is needed */
} mtl_library;

/* False if memory runs out; it must be freed either way. */
bool mtl_library_build(mtl_library *library, const record_frame *frame);
void mtl_library_free(mtl_library *library);

/* Writes it beside the OBJ. `mtl_path` holds the file last written, which a sequence's next frame may share, and is set
 * to this frame's. */
gel_status mtl_save(const mtl_library *library, const char *obj_path, char mtl_path[FILE_PATH_SIZE],
                    const destination *to, gel_error *error);

#endif
