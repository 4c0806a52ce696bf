/* Meshes, worlds and measures that the solver's tests and benchmarks share. A failure in any of them aborts. */
#ifndef GELATIN_TESTS_LIB_SCENES_H
#define GELATIN_TESTS_LIB_SCENES_H

#include <gelatin/gelatin.h>

/* Prints the line and the error, and aborts, unless a call that takes `&error` last succeeds. */
#define MUST(call)                                                                                                     \
    do {                                                                                                               \
        gel_error error = {0};                                                                                         \
        scene_require(call, &error, __FILE__, __LINE__);                                                               \
    } while (0)

void scene_require(gel_status status, const gel_error *error, const char *file, int line);

/* Polygons that are being put together. Start it zeroed. */
typedef struct mesh_builder {
    gel_vec3 *vertices;
    uint32_t *corners, *face_sizes;
    uint32_t vertex_count, corner_count, face_count;
    uint32_t capacity; /* in each array */
} mesh_builder;

void mesh_builder_face(mesh_builder *parts, const gel_vec3 *points, uint32_t count);

/* A closed box of quads with this many cubes of side `step` along each axis. */
void mesh_builder_box(mesh_builder *parts, gel_vec3 low, const uint32_t cubes[3], float step);

/* The same, stretched to an extent. One that is negative along one axis faces inward. */
void mesh_builder_brick(mesh_builder *parts, gel_vec3 low, const uint32_t cubes[3], gel_vec3 extent);

/* Welds the polygons, and frees the builder. */
const gel_mesh *mesh_builder_finish(mesh_builder *parts);

/* A level square metre of side x side particles, numbered along x and then z. */
const gel_mesh *mesh_sheet(uint32_t side);
const gel_mesh *mesh_box(uint32_t x, uint32_t y, uint32_t z, float step);

/* A ball 1 m across, of 6 n² quads. With `jitter`, in quad widths, it is of uneven triangles. */
const gel_mesh *mesh_ball(uint32_t n, float jitter);

/* Segments along x, 1 m in all. */
const gel_mesh *mesh_rope(uint32_t segments);
const gel_mesh *mesh_bundled(const char *name);

/* From 0 up to 1, seeded. */
float scene_random(uint32_t *seed);

typedef struct scene {
    gel_world *world;
    gel_body body;
} scene;

/* No gravity, floor, drag or sleep. */
gel_world_def scene_void(void);

/* One body, which takes over the caller's reference to the mesh. The definitions may be NULL. */
scene scene_start(const gel_context *context, const gel_world_def *world, const gel_mesh *mesh,
                  const gel_body_def *body);
gel_body_def scene_material(gel_material material);
void scene_step(scene where, uint32_t frames);
void scene_pin(scene where, gel_pin_set set);
const gel_body_view *scene_view(scene where);
gel_body_def scene_def(scene where);

/* Steps, goes back to a snapshot, and steps again. True if both times end in the same state. */
bool scene_rewinds(scene where, uint32_t frames);

/* The mean of the mesh's particles. */
gel_vec3 scene_centre(scene where);

/* The RMS change in the distances between particles, over their RMS at rest. Rigid motion scores 0. */
double scene_shape_error(scene where);

/* The hash after a run that uses every stage. */
uint64_t scene_tour(const gel_context *context);

/* What that must be everywhere. It changes whenever the solver's arithmetic does. */
#define SCENE_TOUR_HASH 0xD3968FC7046CEAC8u

#endif
