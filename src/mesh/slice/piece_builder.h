/* Gathers a piece of a mesh face by face, and builds it with its origins. */
#ifndef GELATIN_MESH_SLICE_PIECE_BUILDER_H
#define GELATIN_MESH_SLICE_PIECE_BUILDER_H

#include "mesh/process/raw_mesh.h"

/* A particle that a piece may use. The first are the source's own. */
typedef struct geli_site {
    gel_origin origin;
    gel_vec3 rest;        /* in the units of the source's positions */
    uint32_t alias;       /* the site that takes its place, which is usually itself */
    uint32_t first_point; /* of the raw mesh, or GEL_NONE */
} geli_site;

typedef struct geli_piece_builder {
    geli_job *job;
    const gel_mesh *source;
    GELI_LIST(geli_site) sites;
    uint32_t *vertex_points, *uv_numbers; /* what the source's have become, or GEL_NONE */
    geli_raw_mesh raw;
    geli_indices point_sites, corner_uvs, corner_smooth, face_finishes;
} geli_piece_builder;

/* One corner of a new face. */
typedef struct geli_piece_corner {
    uint32_t point, uv, smooth;
} geli_piece_corner;

geli_piece_builder geli_start_piece(geli_job *job, const gel_mesh *source);

/* Each returns the number of what it adds, or has added before. The colour counts only if the source has some. */
uint32_t geli_piece_site(geli_piece_builder *piece, gel_origin origin, gel_vec3 rest);
uint32_t geli_piece_point(geli_piece_builder *piece, uint32_t site, geli_color color);
uint32_t geli_piece_site_point(geli_piece_builder *piece, uint32_t site, geli_color color);
uint32_t geli_piece_vertex(geli_piece_builder *piece, uint32_t vertex);
uint32_t geli_piece_uv(geli_piece_builder *piece, uint32_t corner); /* GEL_NONE if it has none */

geli_color geli_vertex_color(const gel_mesh *mesh, uint32_t vertex);

/* One of the source's corners, as it is. */
geli_piece_corner geli_piece_corner_of(geli_piece_builder *piece, uint32_t corner);

/* A face is its corners, and then its end. */
void geli_piece_add_corner(geli_piece_builder *piece, geli_piece_corner corner);
void geli_piece_end_face(geli_piece_builder *piece, uint32_t finish);
void geli_piece_copy_face(geli_piece_builder *piece, uint32_t face);

/* For each of the source's particles, its first vertex. The array is scratch. */
uint32_t *geli_first_vertices(geli_job *job, const gel_mesh *mesh);

/* Makes the job's mesh; but if the piece is empty it leaves that with no particles. */
void geli_build_piece(geli_piece_builder *piece);

/* geli_run_job for such a job, which gives NULL for an empty mesh. */
gel_status geli_run_piece_job(const gel_context *context, geli_job_fn *work, const void *request, const gel_mesh **mesh,
                              gel_error *error);

#endif
