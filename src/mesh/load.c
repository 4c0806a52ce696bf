/* The public entry points that read a mesh: from a file, or from memory. */
#include "base/system.h"
#include "mesh/gelmesh/binary.h"
#include "mesh/obj/mtl_resolve.h"
#include "mesh/obj/obj.h"
#include "mesh/process/build.h"
#include "mesh/sniff.h"
#include "mesh/text/source_decode.h"

#include <errno.h>

/* OBJ has no signature, so it takes whatever no other format claims. */
static bool may_be_obj(const geli_source *source)
{
    (void)source;
    return true;
}

static void read_obj(geli_source *source, const char *folder)
{
    geli_source_decode(source);
    geli_reject_non_obj(source);
    geli_raw_mesh raw = {0};
    geli_materials materials = {.job = source->job, .finder = {.folder = folder}};
    geli_parse_obj(source, &raw, &materials);
    geli_source_free(source);
    geli_build_mesh(source->job, &raw);
    geli_resolve_materials(&materials, &raw);
}

typedef struct model_format {
    /* Looks at the source's first window, and consumes nothing. */
    bool (*sniff)(const geli_source *source);
    /* Fills in the job's mesh. Files that the model names are looked for from `folder`, unless it is NULL. */
    void (*read)(geli_source *source, const char *folder);
} model_format;

/* Tried in order. A new format is a new row above OBJ's. */
static const model_format formats[] = {
    {geli_is_gelmesh, geli_read_gelmesh},
    {may_be_obj, read_obj},
};

static void read_model(geli_source *source, const char *folder)
{
    const model_format *format = formats;
    while (!format->sniff(source))
        format++;
    format->read(source, folder);
}

static void load(geli_job *job, const void *request)
{
    const char *path = request;
    job->mesh->name = geli_owned_printable(job, path);
    job->model_file = geli_file_open(path, true);
    if (job->model_file < 0)
        geli_fail_unreadable(job, path, errno);
    geli_source source = geli_source_from_file(job, job->mesh->name, job->model_file);
    read_model(&source, geli_folder_of(job, path));
}

gel_status gel_mesh_load(const gel_context *context, const char *path, const gel_mesh **mesh, gel_error *error)
{
    return geli_run_job(context, load, path ? path : "", mesh, error);
}

typedef struct parse_request {
    const void *data;
    size_t size;
    const char *name, *folder;
} parse_request;

static void parse(geli_job *job, const void *request)
{
    const parse_request *given = request;
    job->mesh->name = geli_owned_printable(job, given->name);
    geli_source source = geli_source_from_memory(job, job->mesh->name, given->data, given->size);
    read_model(&source, given->folder);
}

gel_status gel_mesh_parse(const gel_context *context, const void *data, size_t size, const char *name,
                          const char *folder, const gel_mesh **mesh, gel_error *error)
{
    parse_request request = {data, data ? size : 0, name ? name : "model", folder};
    return geli_run_job(context, parse, &request, mesh, error);
}
