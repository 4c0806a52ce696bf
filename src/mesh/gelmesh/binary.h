/* The .gelmesh format: a finished gel_mesh, without the arrays that are quicker to recompute than to read. */
#ifndef GELATIN_MESH_GELMESH_BINARY_H
#define GELATIN_MESH_GELMESH_BINARY_H

#include "mesh/gelmesh/pages.h"

enum {
    GELI_HAS_COLORS = 1,
    GELI_HAS_SMOOTHING = 2,
    GELI_IS_FLAT = 4,
    GELI_HAS_IDENTITY_VERTICES = 8,
    GELI_ALL_FLAGS = 15
};

/* clang-format off */
/* The fields that open the body, in its order. */
#define GELI_BINARY_WORDS(DO) \
    DO(particle_count) DO(vertex_count) DO(face_count) DO(uv_count) DO(edge_count) DO(segment_count) \
    DO(finish_count) DO(group_count) DO(part_count) DO(file_vertex_count) DO(welded_vertex_count) \
    DO(unused_vertex_count) DO(collapsed_face_count) DO(repeated_face_count) DO(flipped_face_count)
#define GELI_BINARY_DOUBLES(DO) \
    DO(origin[0]) DO(origin[1]) DO(origin[2]) DO(unit) \
    DO(low[0]) DO(low[1]) DO(low[2]) DO(high[0]) DO(high[1]) DO(high[2]) DO(area) DO(volume)

/* The float fields of a finish, in order. */
#define GELI_FINISH_FLOATS(DO) \
    DO(diffuse.x) DO(diffuse.y) DO(diffuse.z) DO(ambient.x) DO(ambient.y) DO(ambient.z) \
    DO(specular.x) DO(specular.y) DO(specular.z) DO(shininess) DO(opacity) \
    DO(texture_scale[0]) DO(texture_scale[1]) DO(texture_offset[0]) DO(texture_offset[1])
/* clang-format on */

bool geli_is_gelmesh(const geli_source *source);

/* Makes the job's mesh. Textures are looked for from `folder` unless it is NULL. */
void geli_read_gelmesh(geli_source *source, const char *folder);

#endif
