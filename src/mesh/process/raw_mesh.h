/* A model as its file gives it, and the stages that turn that into a gel_mesh. All of it is the job's scratch. */
#ifndef GELATIN_MESH_PROCESS_RAW_MESH_H
#define GELATIN_MESH_PROCESS_RAW_MESH_H

#include "mesh/core/names.h"

/* Volumes must fit a double. */
#define GELI_LARGEST_COORDINATE 1e100

typedef struct geli_point {
    double at[3];
} geli_point;

typedef struct geli_uv {
    float u, v;
} geli_uv;

/* In the file's own range. A channel of -1 or less was not given. */
typedef struct geli_color {
    float channels[4];
} geli_color;

/* Two vertices joined by an `l` element, or the one of a `p` element twice. */
typedef struct geli_link {
    uint32_t ends[2];
} geli_link;

/* A value that holds from one face up to the next run. */
typedef struct geli_run {
    uint32_t first_face, value;
} geli_run;
typedef GELI_LIST(geli_run) geli_runs;

/* Faces and links that belong to a group. */
typedef struct geli_stretch {
    uint32_t group, first_face, end_face, first_link, end_link;
} geli_stretch;

typedef struct geli_draft {
    GELI_LIST(geli_point) points;
    GELI_LIST(geli_color) colors; /* may stop short of the points */
    GELI_LIST(geli_uv) uvs;
    GELI_LIST(gel_vec3) normals;

    geli_indices face_start; /* one more than there are faces */
    geli_indices corner_vertex;
    uint32_t *corner_uv, *corner_normal; /* NULL, or with the capacity of corner_vertex */
    GELI_LIST(geli_link) links;

    geli_runs finish_runs;    /* into finish_names, or GEL_NONE */
    geli_runs smoothing_runs; /* 0 is off */
    geli_names finish_names, group_names;
    GELI_LIST(geli_stretch) stretches;

    /* Filled in by the stages. */
    uint32_t *face_finish, *face_smoothing;
} geli_draft;

static inline uint32_t geli_draft_faces(const geli_draft *draft)
{
    return draft->face_start.count - 1;
}

#endif
