/* The model formats that are read above the library, and how a file is known for one. */
#ifndef GELATIN_IMPORT_CORE_FORMATS_H
#define GELATIN_IMPORT_CORE_FORMATS_H

#include <gelatin/base.h>

/* How much of a file's start format_of looks at. */
#define FORMAT_HEAD_SIZE 4096

/* Bytes, in a binary STL file. */
#define STL_HEADER_SIZE 84
#define STL_TRIANGLE_SIZE 50

typedef enum model_format {
    FORMAT_NATIVE, /* OBJ, .gelmesh, and whatever is no model: the library reads it, or says what it is */
    FORMAT_STL,
    FORMAT_PLY,
    FORMAT_GLTF,
    FORMAT_GLB,
    FORMAT_FBX,
    FORMAT_COLLADA,
    FORMAT_3MF,
    FORMAT_SVG,
    FORMAT_COUNT
} model_format;

typedef struct format_row {
    const char *name, *extension;
    bool has_materials;
    bool is_gltf;       /* its colours are in linear light */
    bool keeps_indices; /* assimp gives its vertices as they are, and not one for each corner */
} format_row;

extern const format_row format_table[FORMAT_COUNT];

/* By the first `head_size` bytes of its `size`, or by its name where those do not tell. */
model_format format_of(const char *name, const void *head, size_t head_size, uint64_t size);

/* The size that a binary STL file with this start should have; 0 if there is not enough of it. */
uint64_t binary_stl_size(const void *head, size_t head_size);

#endif
