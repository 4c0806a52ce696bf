/* Writes a frame as an OBJ file, with its MTL file beside it. */
#ifndef GELATIN_RECORD_OBJ_H
#define GELATIN_RECORD_OBJ_H

#include "record/destination.h"

typedef struct obj_file {
    const char *path;
    const char *first_line;
    double origin[3];              /* subtracted from every vertex */
    char mtl_path[FILE_PATH_SIZE]; /* the MTL file last written, which the next frame may share */
} obj_file;

gel_status obj_save(obj_file *self, const destination *to, const record_frame *frame, gel_error *error);

#endif
