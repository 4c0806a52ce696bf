/* For the tests and the benchmark of drawing: bodies posed by hand, with no solver behind them. Failures abort. */
#ifndef GELATIN_TESTS_SUPPORT_FAKE_BODIES_H
#define GELATIN_TESTS_SUPPORT_FAKE_BODIES_H

#include "render/gl/renderer.h"

#define MAX_POSED 4

/* A scene and all that it takes to draw it. It points into itself, so it must not be copied. */
typedef struct pose {
    scene_body bodies[MAX_POSED];
    scene scene;
    view_settings view;
    camera camera;
} pose;

void pose_start(pose *pose);
void pose_end(pose *pose);

/* Takes over the mesh, and stands it a metre long with the centre of its base at `base`. Frames the scene again. */
scene_body *pose_add(pose *pose, const gel_mesh *mesh, gel_material material, gel_vec3 base);

/* Moves each particle of the last body to bend(its position). */
void pose_bend(pose *pose, gel_vec3 (*bend)(gel_vec3));

void pose_frame(pose *pose);
picture pose_picture(const pose *pose, int width, int height);

/* Libraries and textures are looked for in `folder`, which may be NULL. */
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
