/* A small model with all that a mesh can hold. A failure aborts. */
#ifndef GELATIN_TESTS_LIB_RIG_H
#define GELATIN_TESTS_LIB_RIG_H

#include <gelatin/gelatin.h>

enum {
    ARM_RINGS = 9,
    ARM_VERTICES = 4 * ARM_RINGS,
    ARM_FACES = 4 * (ARM_RINGS - 1) + 2,
    ARM_BEND = 0, /* the upper half turns by 90 degrees about z at 0.5 s, and is back at 1 s */
    ARM_SWELL = 1 /* x is doubled at 1 s, and back at 2 s */
};

/* The arm is a square column from y = 0 to 1, 0.25 wide, with an elbow at y = 0.5. It is red below and blue above, its
 * UVs are its x and y, and its finish has an embedded image. `def` and `rig` point into this. */
typedef struct arm_parts {
    gel_mesh_def def;
    gel_rig rig;
    gel_vec3 vertices[ARM_VERTICES];
    uint32_t corners[4 * ARM_FACES], sizes[ARM_FACES], finishes[ARM_FACES];
    uint8_t colors[ARM_VERTICES][4];
    float uvs[ARM_VERTICES][2];
    gel_rig_point points[ARM_VERTICES];
    gel_influence influences[ARM_VERTICES][2];
    gel_morph_offset offsets[ARM_VERTICES];
    gel_finish_maps maps;
} arm_parts;

void arm_describe(arm_parts *parts);
const gel_mesh *mesh_arm(void);

/* Where a particle lies in the file. */
gel_vec3 file_position(const gel_mesh *mesh, gel_vec3 position);

#endif
