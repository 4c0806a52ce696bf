/* Building a glTF document. */
#ifndef GELATIN_RECORD_GLB_GLTF_H
#define GELATIN_RECORD_GLB_GLTF_H

#include <cjson/cJSON.h>
#include <stdbool.h>
#include <stdio.h>

/* glTF's numbers for component types, buffer targets and primitive modes. */
enum {
    GLTF_POINTS = 0,
    GLTF_LINES = 1,
    GLTF_TRIANGLES = 4,
    GLTF_UNSIGNED_INT = 5125,
    GLTF_FLOAT = 5126,
    GLTF_VERTICES = 34962,
    GLTF_INDICES = 34963
};

/* A glTF document in the making. cJSON takes NULL for any object, so running out of memory is checked only once. */
typedef struct gltf {
    cJSON *root;
    size_t size; /* of the binary chunk so far */
    bool failed;
    FILE *binary; /* where gltf_store writes */
} gltf;

/* Each adds to `parent`: under `key` if that is an object, and at the end if it is an array and `key` is NULL. */
cJSON *gltf_add(gltf *document, cJSON *parent, const char *key, cJSON *item);
cJSON *gltf_object(gltf *document, cJSON *parent, const char *key);
void gltf_number(gltf *document, cJSON *parent, const char *key, double value);
void gltf_string(gltf *document, cJSON *parent, const char *key, const char *text);

/* The array under `key`, made if it is not there. */
cJSON *gltf_list(gltf *document, cJSON *parent, const char *key);

/* Adds an object to one of the root's arrays. */
cJSON *gltf_entry(gltf *document, const char *list, int *index);

/* Claims the next `size` bytes of the binary chunk, padded to a multiple of 4. `target` may be 0. */
int gltf_view(gltf *document, size_t size, int target);

/* Writes `size` bytes and their padding to `binary`, for the view that has just been claimed. */
void gltf_store(gltf *document, const void *data, size_t size);

/* An accessor with its own view, for `count` elements of `width` numbers: integers for GLTF_INDICES, else floats. */
cJSON *gltf_accessor(gltf *document, size_t count, size_t width, int target, int *index);

#endif
