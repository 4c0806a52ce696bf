/* A model as its file gives it, before welding and repair. All its arrays are the job's scratch. */
#ifndef GELATIN_MESH_PROCESS_RAW_MESH_H
#define GELATIN_MESH_PROCESS_RAW_MESH_H

#include "mesh/core/names.h"

/* Volumes must fit a double. */
#define GELI_MAX_COORDINATE 1e100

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

static inline geli_color geli_color_of(const uint8_t bytes[4])
{
    return (geli_color){{bytes[0] / 255.0f, bytes[1] / 255.0f, bytes[2] / 255.0f, bytes[3] / 255.0f}};
}

/* Two vertices joined by an `l` element. A `p` element is a segment with the same vertex at both ends. */
typedef struct geli_segment {
    uint32_t ends[2];
} geli_segment;

/* A run-length encoded face attribute: the value holds from `first_face` up to the next run. */
typedef struct geli_face_run {
    uint32_t first_face, value;
} geli_face_run;
typedef GELI_LIST(geli_face_run) geli_face_runs;

/* Ranges of faces and segments that belong to a group. */
typedef struct geli_group_range {
    uint32_t group, first_face, end_face, first_segment, end_segment;
} geli_group_range;

typedef struct geli_raw_mesh {
    GELI_LIST(geli_point) points;
    GELI_LIST(geli_color) colors; /* may be shorter than `points` */
    GELI_LIST(geli_uv) uvs;
    GELI_LIST(gel_vec3) normals;

    geli_indices face_start; /* one more than there are faces */
    geli_indices corner_vertex;
    uint32_t *corner_uv, *corner_normal; /* NULL, or with the capacity of corner_vertex */
    GELI_LIST(geli_segment) segments;

    geli_face_runs finish_runs;    /* into finish_names, or GEL_NONE */
    geli_face_runs smoothing_runs; /* 0 is off */
    geli_name_table finish_names, group_names;
    GELI_LIST(geli_group_range) group_ranges;

    /* For a mesh that is made from another. The first has, for each point, the first that is the same particle,
     * wherever the others lie; it may be NULL. */
    uint32_t *welds;
    bool has_smooth_values; /* corner_normal already holds the mesh's corner_smooth */

    /* Expanded from the runs by geli_build_mesh. Without runs, the first may be given. */
    uint32_t *face_finish, *face_smoothing;
} geli_raw_mesh;

static inline uint32_t geli_raw_face_count(const geli_raw_mesh *raw)
{
    return raw->face_start.count - 1;
}

#endif
