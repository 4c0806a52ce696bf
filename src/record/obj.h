/* Writing OBJ files and the MTL files beside them. */
#ifndef GELATIN_RECORD_OBJ_H
#define GELATIN_RECORD_OBJ_H

#include <stdio.h>

#include "record/writer.h"

typedef struct obj_file {
    const char *path;
    const char *first_line;
    double origin[3];             /* taken off every vertex */
    char library[FILE_PATH_SIZE]; /* the MTL file last written, which the next frame may share */
} obj_file;

gel_status obj_save(obj_file *self, const destination *to, const record_frame *frame, gel_error *error);

/* Writes the frame's finishes beside the OBJ and sets `library`, which is empty if there are none. */
gel_status mtl_save(obj_file *self, const destination *to, const record_frame *frame, gel_error *error);

/* The name that `usemtl` and `newmtl` share. `finish` may be GEL_NONE. */
void mtl_put_name(FILE *file, const record_frame *frame, uint32_t body, uint32_t finish);

/* Writes a name as one word that no reader will split, continue or take for a comment. */
void obj_put_word(FILE *file, const char *name, size_t length);

#endif
