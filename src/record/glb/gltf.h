/* Building a glTF document. */
#ifndef GELATIN_RECORD_GLB_GLTF_H
#define GELATIN_RECORD_GLB_GLTF_H

#include <cjson/cJSON.h>
#include <stdio.h>

#include <gelatin/world.h>

/* Viewers can be relied on for this many morph targets, and for files of this size. */
#define GLTF_MAX_TARGETS 256
#define GLTF_MAX_BYTES 2000000000

/* glTF's numbers for component types, buffer targets and primitive modes. */
enum {
    GLTF_POINTS = 0,
    GLTF_LINES = 1,
    GLTF_TRIANGLES = 4,
    GLTF_BYTE = 5120,
    GLTF_UNSIGNED_SHORT = 5123,
    GLTF_UNSIGNED_INT = 5125,
    GLTF_FLOAT = 5126,
    GLTF_VERTICES = 34962,
    GLTF_INDICES = 34963
};

/* The root's arrays of objects. */
typedef enum gltf_kind {
    GLTF_ACCESSORS,
    GLTF_ANIMATIONS,
    GLTF_BUFFERS,
    GLTF_BUFFER_VIEWS,
    GLTF_IMAGES,
    GLTF_MATERIALS,
    GLTF_MESHES,
    GLTF_NODES,
    GLTF_SAMPLERS,
    GLTF_SCENES,
    GLTF_TEXTURES,
    GLTF_KIND_COUNT
} gltf_kind;

/* A glTF document in the making. cJSON takes NULL for any object, so running out of memory is checked only once. */
typedef struct gltf {
    cJSON *root;
    size_t size; /* of the binary chunk so far */

    /* cJSON's arrays are linked lists, which it counts by walking. */
    int counts[GLTF_KIND_COUNT], channel_count;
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

/* Adds an object to one of the root's arrays. `index` may be NULL. */
cJSON *gltf_entry(gltf *document, gltf_kind kind, int *index);

/* The first object of that array, or NULL. */
cJSON *gltf_first(const gltf *document, gltf_kind kind);

/* Adds the extension to the root's `list` of them, unless it is there. */
void gltf_declare(gltf *document, const char *list, const char *extension);

/* Claims the next `size` bytes of the binary chunk, padded to a multiple of 4. `target` may be 0, and so may `stride`
 * for anything but vertices. */
int gltf_view(gltf *document, size_t size, int target, size_t stride);

/* Writes `size` bytes and their padding to `binary`, for the view that has just been claimed. */
void gltf_store(gltf *document, const void *data, size_t size);

/* `count` elements of `width` numbers, from `offset` bytes into a view. Bytes are normalised, so that 127 means 1. */
typedef struct gltf_range {
    int view, type;
    size_t offset, count, width;
} gltf_range;

cJSON *gltf_accessor(gltf *document, gltf_range range, int *index);

/* States the least and greatest of each of an element's numbers. */
void gltf_bounds(gltf *document, cJSON *accessor, const float *low, const float *high, size_t width);

/* Claims a view for `count` elements of `width` floats, and returns its accessor. */
int gltf_floats(gltf *document, size_t count, size_t width);

static inline float gltf_frame_time(uint64_t frame)
{
    return (float)((double)frame / GEL_FRAME_RATE);
}

/* As gltf_floats, for an animation's times, which run from 0 to `last` seconds. */
int gltf_times(gltf *document, size_t count, float last);

/* Adds a linear channel to the document's one animation. `path` is what it moves, such as "weights". */
void gltf_channel(gltf *document, int node, const char *path, int times, int values);

/* Completes the document with a scene whose root is node 0, and writes the file. `put_binary` writes the binary chunk,
 * or returns false with errno set. */
gel_status gltf_save(gltf *document, const char *path, bool (*put_binary)(void *context, FILE *file), void *context,
                     gel_error *error);

#endif
