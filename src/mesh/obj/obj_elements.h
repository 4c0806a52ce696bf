/* Parses the `f`, `l` and `p` statements, with every form of index. */
#ifndef GELATIN_MESH_OBJ_OBJ_ELEMENTS_H
#define GELATIN_MESH_OBJ_OBJ_ELEMENTS_H

#include "mesh/process/raw_mesh.h"
#include "mesh/text/source.h"

/* An index of a vertex, UV or normal that had not been read yet when the index was met. */
typedef struct geli_forward_ref {
    uint32_t index, line;
} geli_forward_ref;

/* The state of references to one kind of thing: vertices, UVs or normals. */
typedef struct geli_references {
    GELI_LIST(geli_forward_ref) forward_refs; /* in rising order, so the first one out of range is the earliest error */
    uint32_t first_bad_line;
} geli_references;

typedef struct geli_obj_parser {
    geli_job *job;
    geli_source *source;
    geli_raw_mesh *raw;
    geli_location location; /* of the statement being read */
    geli_references to_vertices, to_uvs, to_normals;
} geli_obj_parser;

/* Each reads what follows the keyword of an `f`, `l` or `p` statement. */
void geli_read_face(geli_obj_parser *obj, geli_span text);
void geli_read_segments(geli_obj_parser *obj, geli_span text, bool joined);

/* Checks the forward references, once the whole file has been read. */
void geli_check_forward_refs(geli_obj_parser *obj);

/* For a faulty statement: reports the file as cut off if the statement ran into its end, and otherwise returns. */
void geli_fail_if_truncated(const geli_obj_parser *obj);

#endif
