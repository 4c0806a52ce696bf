#include "import/import.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "import/assimp/scene.h"
#include "import/flat/lettering.h"
#include "import/flat/svg.h"
#include "import/mending.h"
#include "util/path.h"

static size_t size_of(const import_source *source)
{
    struct stat status;
    return source->data || stat(source->name, &status) != 0 ? source->size : (size_t)status.st_size;
}

/* A private mapping: it is written to in a few places at most, and need not be copied. */
static model_bytes map_file(sandbox *box, const char *path)
{
    size_t size = size_of(&(import_source){.name = path});
    int file = open(path, O_RDONLY | O_CLOEXEC);
    char *data = file < 0 ? MAP_FAILED : mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE, file, 0);
    if (data == MAP_FAILED)
        sandbox_fail(box, GEL_ERROR_FILE, 0, "it cannot be read: %s", strerror(errno));
    close(file);
    return (model_bytes){data, size};
}

static const gel_mesh *read_model(sandbox *box, const void *request)
{
    const import_source *source = request;
    sandbox_note_input(box, NULL, size_of(source));
    model_bytes file = source->data ? (model_bytes){(char *)source->data, source->size} : map_file(box, source->name);
    model_bytes bytes = mend_model(box, source->format, file);
    return source->format == FORMAT_SVG ? svg_extrude(box, bytes.data, bytes.size, source->depth)
                                        : scene_import(box, source->format, bytes.data, bytes.size);
}

bool import_model(const import_source *source, imported *result, gel_error *error)
{
    if (size_of(source) > IMPORT_MAX_BYTES)
        return set_error(error, GEL_ERROR_LIMIT, "%s: a file of this format may be up to 2 GB; use a simpler model",
                         source->name);
    char *folder = path_folder(source->data ? "" : source->name);
    bool read = sandbox_run(read_model, source, source->name, folder, result, error);
    free(folder);
    return read;
}

typedef struct text_request {
    const char *words, *font;
    float depth;
} text_request;

static const gel_mesh *read_text(sandbox *box, const void *request)
{
    const text_request *text = request;
    return lettering_extrude(box, text->words, text->font, text->depth);
}

bool import_text(const char *name, const char *words, const char *font, float depth, imported *result, gel_error *error)
{
    return sandbox_run(read_text, &(text_request){words, font, depth}, name, NULL, result, error);
}

static const gel_mesh *check_font(sandbox *box, const void *font)
{
    lettering_check_font(box, font);
    return NULL;
}

bool import_check_font(const char *font, arena *arena, gel_error *error)
{
    return sandbox_run(check_font, font, font, NULL, &(imported){.arena = arena}, error);
}
