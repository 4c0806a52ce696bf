/* Makes a mesh from the caller's arrays, with all that a model file can hold. A reader for another format needs only
 * this. base.h has the rules for errors and growth. */
#ifndef GELATIN_MESH_DEF_H
#define GELATIN_MESH_DEF_H

#include "mesh.h"

/* Faces that belong to a group. Several ranges may have one name, and they may overlap. */
typedef struct gel_face_range {
    const char *name;
    uint32_t first_face, face_count;
} gel_face_range;

/* Everything is copied, and all but `polygons` may be left out. */
typedef struct gel_mesh_def {
    uint32_t struct_size;
    const char *name;   /* for messages */
    const char *folder; /* where images' files are looked for; with NULL they are not */

    gel_polygons polygons;
    double origin[3];      /* added to every vertex, so that a model far from zero keeps its precision */
    const uint8_t *colors; /* sRGB red, green, blue and alpha a vertex */

    /* A corner's index may be GEL_NONE. Without indices, each corner takes that of its vertex. */
    const float *uvs;        /* u and v, from the image's lower left */
    const gel_vec3 *normals; /* they only tell hard edges from smooth ones */
    const uint32_t *corner_uvs, *corner_normals;
    uint32_t uv_count, normal_count;

    /* Finishes that no face has are dropped. Of a finish's two paths only `texture` is read, and is looked for. */
    const gel_finish *finishes;
    const gel_finish_maps *finish_maps; /* one for each finish */
    const uint32_t *face_finishes;      /* for each face, a finish or GEL_NONE */
    const gel_image *images;            /* each gives its `name`, and its `data` unless that names its file */
    uint32_t finish_count, image_count;

    const gel_face_range *groups;
    uint32_t group_count;

    const gel_rig *rig; /* with a point for each vertex; see animation.h */
} gel_mesh_def;

/* Fills the first `size` bytes with defaults. From C, call it through gel_default_mesh_def. */
GEL_API void gel_mesh_def_init(gel_mesh_def *def, size_t size);

static inline gel_mesh_def gel_default_mesh_def(void)
{
    gel_mesh_def def;
    gel_mesh_def_init(&def, sizeof def);
    return def;
}

/* Welds and repairs it as if it had come from a file. */
GEL_API gel_status gel_mesh_build(const gel_context *context, const gel_mesh_def *def, const gel_mesh **mesh,
                                  gel_error *error);

#endif
