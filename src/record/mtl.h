/* Writes the MTL file beside an OBJ output. */
#ifndef GELATIN_RECORD_MTL_H
#define GELATIN_RECORD_MTL_H

#include <stdio.h>

#include "record/destination.h"

/* Writes the frame's finishes beside the OBJ. `mtl_path` holds the file last written, which a sequence's next frame may
 * share, and is set to this frame's; it is empty if there are no finishes. */
gel_status mtl_save(const char *obj_path, char mtl_path[FILE_PATH_SIZE], const destination *to,
                    const record_frame *frame, gel_error *error);

/* The name that `usemtl` and `newmtl` share. `finish` may be GEL_NONE. */
void mtl_put_name(FILE *file, const record_frame *frame, uint32_t body, uint32_t finish);

/* Writes a name as one word that no reader will split, continue or take for a comment. */
void put_safe_name(FILE *file, const char *name, size_t length);

#endif
