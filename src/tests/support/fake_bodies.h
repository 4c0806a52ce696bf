/* For the tests and the benchmark of drawing: bodies in fixed poses, with no solver behind them. Failures abort. */
#ifndef GELATIN_TESTS_SUPPORT_FAKE_BODIES_H
#define GELATIN_TESTS_SUPPORT_FAKE_BODIES_H

#include "render/scene/picture.h"

#define MAX_FAKE_BODIES 4

/* A scene and all that it takes to draw it. It points into itself, so it must not be copied. */
typedef struct fake_scene {
    scene_body bodies[MAX_FAKE_BODIES];
    scene scene;
    view_settings view;
    camera camera;
} fake_scene;

void fake_scene_init(fake_scene *fake);
void fake_scene_free(fake_scene *fake);

/* Takes over the mesh, and stands it a metre long with the centre of its base at `base`. Frames the scene again. */
scene_body *fake_scene_add(fake_scene *fake, const gel_mesh *mesh, gel_material material, gel_vec3 base);

/* Moves each particle of the last body to bend(its position). */
void fake_scene_bend(fake_scene *fake, gel_vec3 (*bend)(gel_vec3));

/* An obstacle that fills the bounds, and has not moved. */
gel_obstacle_view fake_obstacle(gel_obstacle_kind kind, gel_vec3 low, gel_vec3 high);

/* Snaps the camera to the scene. */
void fake_scene_frame(fake_scene *fake);
picture fake_scene_picture(const fake_scene *fake, int width, int height);

/* MTL files and textures are looked for in `folder`, which may be NULL. */
const gel_mesh *mesh_from_text(const char *obj, const char *folder);

/* A closed, fluted dome and a level square, each of about cells by cells quads. */
const gel_mesh *mesh_dome(int cells);
const gel_mesh *mesh_square(int cells);

/* A cube of 8 vertices, for text that adds to it. */
#define CUBE_VERTICES "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 0 0 1\nv 1 0 1\nv 1 1 1\nv 0 1 1\n"
#define CUBE_FACES "f 1 4 3 2\nf 5 6 7 8\nf 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\n"

/* The shaders and the font that are built into the program. */
const void *find_built_in(void *user, const char *name, size_t *size);

#endif
