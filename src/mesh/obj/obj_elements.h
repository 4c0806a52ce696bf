/* Parses the `f`, `l` and `p` statements, with every form of index. */
#ifndef GELATIN_MESH_OBJ_OBJ_ELEMENTS_H
#define GELATIN_MESH_OBJ_OBJ_ELEMENTS_H

#include "mesh/process/raw_mesh.h"
#include "mesh/text/source.h"

/* An index that points past what had been read by its line. */
typedef struct geli_promise {
    uint32_t index, line;
} geli_promise;

/* The state of references to one kind of thing: vertices, UVs or normals. */
typedef struct geli_references {
    GELI_LIST(geli_promise) promises; /* rising, so the first that is not kept is the first fault */
    uint32_t first_bad_line;
} geli_references;

typedef struct geli_obj {
    geli_job *job;
    geli_source *source;
    geli_draft *draft;
    geli_place place; /* of the statement being read */
    geli_references to_vertices, to_uvs, to_normals;
} geli_obj;

/* Each reads what follows the keyword of an `f`, `l` or `p` statement. */
void geli_read_face(geli_obj *obj, geli_span text);
void geli_read_links(geli_obj *obj, geli_span text, bool joined);

/* Checks the indices that pointed ahead, once the whole file has been read. */
void geli_settle_indices(geli_obj *obj);

/* Refuses the file as cut off if the statement being read, which is faulty, ran into its end. */
void geli_refuse_if_cut(const geli_obj *obj);

#endif
