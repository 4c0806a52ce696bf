#include "import/assimp/files.h"

#include <string.h>
#include <sys/stat.h>

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/config.h>

#include "mesh/text/paths.h"
#include "util/path.h"

typedef struct file_system {
    sandbox *box;
    char name[32]; /* what assimp is told that the model is called, so that its format picks the reader */
    char *data;
    size_t size;
    geli_finder finder;
    geli_path last;               /* the file that was opened before; assimp opens each twice */
    char missing[FILE_PATH_SIZE]; /* the first that was not found */
} file_system;

typedef struct open_file {
    struct aiFile calls;
    FILE *stream;
    size_t size;
} open_file;

static size_t read_items(struct aiFile *file, char *into, size_t size, size_t count)
{
    return fread(into, size, count, ((open_file *)file)->stream);
}

static size_t tell(struct aiFile *file)
{
    return (size_t)ftell(((open_file *)file)->stream);
}

static size_t size_of(struct aiFile *file)
{
    return ((open_file *)file)->size;
}

static enum aiReturn seek(struct aiFile *file, size_t offset, enum aiOrigin origin)
{
    int whence = origin == aiOrigin_SET ? SEEK_SET : origin == aiOrigin_CUR ? SEEK_CUR : SEEK_END;
    return fseek(((open_file *)file)->stream, (long)offset, whence) == 0 ? aiReturn_SUCCESS : aiReturn_FAILURE;
}

static FILE *open_companion(file_system *files, const char *name, size_t *size)
{
    geli_path found;
    struct stat status;
    if (!geli_find_file(&files->finder, NULL, geli_span_of(name), &found) || stat(found.text, &status) != 0) {
        if (!*files->missing)
            snprintf(files->missing, sizeof files->missing, "%s", name);
        return NULL;
    }
    *size = (size_t)status.st_size;
    if (strcmp(found.text, files->last.text) != 0)
        sandbox_note_input(files->box, found.text, *size);
    files->last = found;
    return fopen(found.text, "rbe");
}

static struct aiFile *open_named(struct aiFileIO *io, const char *name, const char *mode)
{
    file_system *files = (file_system *)io->UserData;
    open_file *file = sandbox_alloc(files->box, 1, sizeof *file);
    *file = (open_file){{.ReadProc = read_items, .TellProc = tell, .FileSizeProc = size_of, .SeekProc = seek},
                        .size = files->size};
    if (mode[0] != 'r')
        return NULL;
    file->stream = strcmp(path_name(name), files->name) == 0 ? fmemopen(files->data, files->size, "r")
                                                             : open_companion(files, name, &file->size);
    return file->stream ? &file->calls : NULL;
}

static void close_file(struct aiFileIO *io, struct aiFile *file)
{
    (void)io;
    fclose(((open_file *)file)->stream);
}

static _Noreturn void explain_failure(const file_system *files, model_format format)
{
    const char *said = aiGetErrorString();
    if (*files->missing && strstr(said, "referenced file"))
        sandbox_fail(files->box, GEL_ERROR_FILE, 0,
                     "it needs the file \"%.300s\", which is not found; put it beside the model",
                     path_name(files->missing));
    sandbox_fail(files->box, GEL_ERROR_FORMAT, 0,
                 "it cannot be read as %s, and may be damaged or cut off; export or download it again (assimp: %.300s)",
                 format_table[format].name, said);
}

const struct aiScene *read_assimp_scene(sandbox *box, model_format format, char *data, size_t size)
{
    file_system *files = sandbox_alloc(box, 1, sizeof *files);
    *files = (file_system){.box = box, .data = data, .size = size, .finder = {.folder = box->folder}};
    snprintf(files->name, sizeof files->name, "the model%s", format_table[format].extension);
    struct aiFileIO io = {open_named, close_file, (aiUserData)files};
    struct aiPropertyStore *settings = aiCreatePropertyStore();
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
    const struct aiScene *scene = aiImportFileExWithProperties(files->name, 0, &io, settings);
    if (!scene || !scene->mRootNode)
        explain_failure(files, format);
    return scene;
}
