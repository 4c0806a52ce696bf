/* Runs a reader in a child process with capped memory and processor time. assimp, Pango and librsvg are only ever
 * called there, so a file that crashes or hangs one of them costs a message. The mesh comes back as a .gelmesh, which
 * is checked as any other is. */
#ifndef GELATIN_IMPORT_CORE_SANDBOX_H
#define GELATIN_IMPORT_CORE_SANDBOX_H

#include <stdio.h>

#include <gelatin/mesh.h>

#include "base/containers.h"
#include "util/arena.h"
#include "util/memory.h"
#include "util/text.h"

/* The child's side. All that it allocates goes when it ends. */
typedef struct sandbox {
    const char *name;   /* of the model, for messages */
    const char *folder; /* where the files that it names are, or NULL */
    FILE *out;
    geli_arena arena;
    size_t start_bytes, input_bytes;
} sandbox;

/* Returns the mesh, or NULL if it only had something to check. */
typedef const gel_mesh *sandbox_fn(sandbox *box, const void *request);

/* Start it zeroed but for the arena, which gets the lists and their texts. */
typedef struct imported {
    arena *arena;
    const gel_mesh *mesh;
    string_list warnings;
    string_list files; /* further ones that were read */
} imported;

bool sandbox_run(sandbox_fn *work, const void *request, const char *name, const char *folder, imported *result,
                 gel_error *error);

/* The rest are for the child. Messages get the model's name, and a line unless that is 0. */
_Noreturn void sandbox_fail(sandbox *box, gel_status status, size_t line, const char *format, ...) PRINTF_LIKE(4);
_Noreturn void sandbox_pass_on(sandbox *box, const gel_error *error);
void sandbox_warn(sandbox *box, const char *format, ...) PRINTF_LIKE(2);

/* Raises the caps for so many more bytes of input. `path` is NULL for the model's own file. */
void sandbox_note_input(sandbox *box, const char *path, size_t bytes);

/* Zeroed. These two fail the import if memory runs out. */
void *sandbox_alloc(sandbox *box, size_t count, size_t size) __attribute__((returns_nonnull));
void sandbox_append(sandbox *box, geli_list *list, const void *item, size_t size);

#define APPEND(box, list, type, ...) sandbox_append(box, list, (type[]){__VA_ARGS__}, sizeof(type))

#endif
