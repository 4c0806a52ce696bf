/* Reads and plays a GLB as a viewer would, sharing no code with its writer. */
#ifndef GELATIN_TESTS_SUPPORT_GLB_READER_H
#define GELATIN_TESTS_SUPPORT_GLB_READER_H

#include <cjson/cJSON.h>

#include "tests/support/record_fixture.h"

/* Free `json`. `binary` lasts as the result of recorded_bytes does. */
typedef struct glb_file {
    cJSON *json;
    const char *binary;
} glb_file;

glb_file read_glb(const char *path);

/* These fail the test if it is not there. */
cJSON *json_entry(const cJSON *parent, const char *list, int index);
int json_integer(const cJSON *parent, const char *key);

/* The bytes of the buffer view that `owner` names. */
const char *glb_view(const glb_file *file, const cJSON *owner);

/* Of the accessor that `user` names under `key`: its elements, and one of its numbers. */
int glb_count(const glb_file *file, const cJSON *user, const char *key);
float glb_number(const glb_file *file, const cJSON *user, const char *key, int index);

/* The "POSITION" or "NORMAL" of each vertex of a node's first primitive, in the space of the node's parent. */
void glb_play(const glb_file *file, int node, const char *attribute, double frame, gel_vec3 *values);

#endif
