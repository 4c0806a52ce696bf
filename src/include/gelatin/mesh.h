/* Models: reading OBJ and .gelmesh files, welding, and topology. base.h has the rules for errors and threads. */
#ifndef GELATIN_MESH_H
#define GELATIN_MESH_H

#include "base.h"

/* A model past one of these, read or subdivided, is refused with GEL_ERROR_LIMIT. */
#define GEL_MAX_VERTICES 50000000u /* also UVs and normals */
#define GEL_MAX_FACES 100000000u   /* also segments */
#define GEL_MAX_CORNERS 400000000u

/* A surface material: how a face looks, from its MTL entry. Colours run from 0 to 1. */
typedef struct gel_finish {
    const char *name;
    gel_vec3 diffuse, ambient, specular; /* Kd, Ka, Ks */
    float shininess, opacity;            /* Ns, d */
    const char *texture;                 /* map_Kd relative to the model's folder, or NULL */
    const char *texture_path;            /* the same image as a path that can be opened, or NULL */
    float texture_scale[2], texture_offset[2];
    bool texture_clamp;
} gel_finish;

/* An image that a model names, or holds in itself. One whose file was not found has neither a path nor data. */
typedef struct gel_image {
    const char *name; /* of a file, relative to the model's folder; or else the one that the model gives it */
    const char *path; /* of that file, as it can be opened, or NULL */
    const void *data; /* the bytes of a PNG, a JPEG or the like, or NULL */
    size_t size;
    uint64_t hash; /* of the bytes, to cache it by */
} gel_image;

/* What the alpha of a colour texture means. The last three are glTF's modes. */
typedef enum gel_alpha_mode {
    GEL_ALPHA_UNSTATED = 0,
    GEL_ALPHA_OPAQUE,
    GEL_ALPHA_MASK,
    GEL_ALPHA_BLEND
} gel_alpha_mode;

/* The rest of a finish. */
typedef struct gel_finish_maps {
    uint32_t color; /* into the mesh's images, in place of the finish's texture; or GEL_NONE */
    uint32_t mask;  /* likewise, map_d: where it is dark or clear, there is a hole */
    gel_alpha_mode alpha_mode;
    float alpha_cutoff; /* a hole is where the alpha is less */
} gel_finish_maps;

static inline gel_finish_maps gel_default_finish_maps(void)
{
    gel_finish_maps maps = {GEL_NONE, GEL_NONE, GEL_ALPHA_UNSTATED, 0.5f};
    return maps;
}

GEL_API void gel_finish_maps_init(gel_finish_maps *maps);

/* Where a particle of a piece was on the mesh that it was cut from: this fraction of the way from one particle to
 * another, and then further by an offset, which is zero except within a cut face. */
typedef struct gel_origin {
    uint32_t from, to;
    float fraction;
    gel_vec3 offset;
} gel_origin;

typedef struct gel_rig gel_rig;

/* The particles that a `g` or `o` name covers, in rising order. */
typedef struct gel_group {
    const char *name;
    const uint32_t *particles;
    uint32_t particle_count;
} gel_group;

/* A welded model. It never changes, only the library makes one, and later releases may add fields at its end.
 *
 *   vertex    a `v` line that some element uses, in file order
 *   particle  a distinct position, numbered in the order of its first vertex
 *   corner    one vertex of one face; face f has corners face_start[f] to face_start[f + 1] - 1
 */
typedef struct gel_mesh {
    const char *name;

    /* A particle lies at origin + unit * position in the file. `unit` is a power of two that brings the longest side
     * to between 1 and 2, so that floats serve tiny models and survey coordinates alike. */
    double origin[3], unit;
    uint32_t particle_count;
    const gel_vec3 *positions;
    const uint32_t *particle_part; /* which connected component, from 0 */

    uint32_t vertex_count;
    const uint32_t *vertex_particle;
    const uint32_t *vertex_number; /* its `v` number, from 1 and rising; made vertices follow the file's last */
    const uint8_t *vertex_colors;  /* sRGB red, green, blue and alpha a vertex, or NULL */

    /* Faces are wound consistently in each part, and face away from the material: outward, or into a cavity. */
    uint32_t face_count;
    const uint32_t *face_start;
    const uint32_t *face_finish; /* into finishes or GEL_NONE; NULL if there are no finishes */
    const uint32_t *corner_vertex;
    const uint32_t *corner_uv;     /* into uvs or GEL_NONE; NULL if there are no UVs */
    const uint32_t *corner_smooth; /* a particle's corners share a normal if their values match; NULL: not stated */
    uint32_t uv_count;
    const float *uvs; /* u and v */

    /* A face of n corners has n - 2 triangles, and they follow the order of the faces. */
    uint32_t triangle_count;
    const uint32_t *triangle_corners;   /* 3 a triangle */
    const uint32_t *triangle_particles; /* 3 a triangle */

    /* Pairs of particles: edge_count distinct polygon sides, then segment_count further edges from `l` elements. */
    uint32_t edge_count, segment_count;
    const uint32_t *edges;
    const uint8_t *edge_faces; /* for each polygon side, how many faces meet there, up to 255; 1 is an open edge */

    uint32_t finish_count; /* those in use */
    const gel_finish *finishes;
    uint32_t group_count;
    const gel_group *groups;

    uint32_t part_count;
    bool closed;
    bool flat;                  /* has faces, and lies within 0.1% of its size from one plane */
    double area, volume;        /* file units; the volume, less cavities, means something only if closed */
    double low[3], high[3];     /* file units */
    uint32_t file_vertex_count; /* `v` lines, used or not */
    uint32_t warning_count;
    const char *const *warnings; /* what was repaired or missing, each in the form of gel_error's message */

    uint32_t open_edge_count;     /* boundary edges: polygon sides with one face */
    uint32_t branched_edge_count; /* non-manifold edges: polygon sides with three faces or more */

    /* What reading the file did. A mesh made from another keeps these. */
    uint32_t welded_vertex_count;  /* used `v` lines at the position of an earlier one */
    uint32_t unused_vertex_count;  /* `v` lines left out */
    uint32_t collapsed_face_count; /* dropped: fewer than three distinct positions */
    uint32_t repeated_face_count;  /* dropped: the same as an earlier face, or back to back with it */
    uint32_t flipped_face_count;   /* turned over */
    uint32_t library_count;
    const char *const *libraries; /* the MTL files that were found, as paths that can be opened */

    /* A mesh made from another keeps these too. */
    uint32_t cavity_count; /* closed surfaces inside another that face the opposite way to it */
    bool inside_out;       /* every face was turned over: the file may be of a room, to be seen from inside */

    const gel_finish_maps *finish_maps; /* one for each finish */
    uint32_t image_count;
    const gel_image *images;

    /* A mesh made from another does not keep these. */
    const gel_rig *rig;        /* with at least one clip, or NULL; see animation.h */
    const gel_origin *origins; /* of each particle of a piece, else NULL; see modelling.h */

    /* What a piece was first cut from, for laying patterns; else NULL. Those made from it keep it. */
    const struct gel_mesh *whole;
} gel_mesh;

/* Reads an OBJ or .gelmesh file, told apart by content, with the material libraries that it names. */
GEL_API gel_status gel_mesh_load(const gel_context *context, const char *path, const gel_mesh **mesh, gel_error *error);

/* The same from memory. `name` appears in messages; libraries and textures are looked for in `folder`, or not at all
 * if that is NULL. */
GEL_API gel_status gel_mesh_parse(const gel_context *context, const void *data, size_t size, const char *name,
                                  const char *folder, const gel_mesh **mesh, gel_error *error);

/* Writes the mesh as a .gelmesh file into `data`, and its length into `size`. With `data` NULL it gives only the
 * length; too small a `capacity` is GEL_ERROR_ARGUMENT. `folder` is where the file will be put, so that it can find
 * its textures from there; NULL stands for the model's own folder. */
GEL_API gel_status gel_mesh_encode(const gel_context *context, const gel_mesh *mesh, const char *folder, void *data,
                                   size_t capacity, size_t *size, gel_error *error);

/* Polygons in the caller's arrays. */
typedef struct gel_polygons {
    const gel_vec3 *vertices;
    uint32_t vertex_count;
    const uint32_t *corners;    /* vertex indices, from 0 */
    const uint32_t *face_sizes; /* corners in each face; 2 makes a segment */
    uint32_t face_count;
} gel_polygons;

/* Welds and repairs polygons as if they had come from a file. mesh_def.h adds UVs, colours and finishes. */
GEL_API gel_status gel_mesh_create(const gel_context *context, const gel_polygons *polygons, const gel_mesh **mesh,
                                   gel_error *error);

/* Splits every face and segment `times` times without changing the shape. Old vertices and particles keep their
 * indices, and new ones follow. */
GEL_API gel_status gel_mesh_subdivide(const gel_context *context, const gel_mesh *source, uint32_t times,
                                      const gel_mesh **mesh, gel_error *error);

/* Cuts a mesh apart: corner c moves to particle corner_particle[c], which is either its own or a new one, numbered
 * from source->particle_count up to particle_count - 1. A new particle starts where its corners' old one is. Old
 * vertices and particles keep their indices, new ones follow, and faces, corners and triangles keep theirs. */
GEL_API gel_status gel_mesh_split(const gel_context *context, const gel_mesh *source, const uint32_t *corner_particle,
                                  uint32_t particle_count, const gel_mesh **mesh, gel_error *error);

/* The particle of the vertex with this `v` number, or GEL_NONE if there is no such vertex or nothing uses it. */
GEL_API uint32_t gel_mesh_find_particle(const gel_mesh *mesh, uint32_t vertex_number);

/* Covers `positions`, the edges, the triangles, `inside_out` and the rig; it may differ between releases. Only the
 * first call reads them, and it is safe from any thread. */
GEL_API uint64_t gel_mesh_hash(const gel_mesh *mesh);

/* A mesh starts with one owner, and is freed when the last releases it. Both are safe from any thread, and release
 * accepts NULL. */
GEL_API const gel_mesh *gel_mesh_retain(const gel_mesh *mesh);
GEL_API void gel_mesh_release(const gel_mesh *mesh);

#endif
