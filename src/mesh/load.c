/* The public entry points that make a mesh: from a file, from memory, or from the caller's polygons. */
#include "mesh/gelmesh/binary.h"
#include "mesh/obj/mtl_resolve.h"
#include "mesh/obj/obj.h"
#include "mesh/process/build.h"
#include "mesh/sniff.h"
#include "mesh/text/source_decode.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>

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
    job->model_file = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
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

static void copy_vertices(geli_job *job, const gel_polygons *polygons, geli_raw_mesh *raw)
{
    GELI_RESERVE(job, raw->points, polygons->vertex_count);
    for (uint32_t v = 0; v < polygons->vertex_count; v++) {
        gel_vec3 p = polygons->vertices[v];
        if (!isfinite(p.x) || !isfinite(p.y) || !isfinite(p.z))
            geli_job_fail(job, GEL_ERROR_ARGUMENT, geli_whole_file(job), "vertex %u is not finite", v);
        GELI_PUSH(job, raw->points) = (geli_point){{p.x, p.y, p.z}};
    }
}

static void copy_faces(geli_job *job, const gel_polygons *polygons, geli_raw_mesh *raw)
{
    GELI_PUSH(job, raw->face_start) = 0;
    const uint32_t *corners = polygons->corners;
    for (uint32_t f = 0; f < polygons->face_count; corners += polygons->face_sizes[f++]) {
        uint32_t size = polygons->face_sizes[f];
        geli_check_limit(job, geli_whole_file(job), (uint64_t)raw->corner_vertex.count + size, GEL_MAX_CORNERS,
                         "corners");
        for (uint32_t i = 0; i < size; i++)
            if (corners[i] >= polygons->vertex_count)
                geli_job_fail(job, GEL_ERROR_ARGUMENT, geli_whole_file(job),
                              "face %u has vertex index %u, of %u vertices", f, corners[i], polygons->vertex_count);
        if (size == 1 || size == 2) {
            GELI_PUSH(job, raw->segments) = (geli_segment){{corners[0], corners[size - 1]}};
            continue;
        }
        for (uint32_t i = 0; i < size; i++)
            GELI_PUSH(job, raw->corner_vertex) = corners[i];
        GELI_PUSH(job, raw->face_start) = raw->corner_vertex.count;
    }
}

static void create(geli_job *job, const void *request)
{
    const gel_polygons *polygons = request;
    job->mesh->name = "polygons";
    if (!polygons || !polygons->vertices || !polygons->corners || !polygons->face_sizes || !polygons->face_count)
        geli_job_fail(job, GEL_ERROR_ARGUMENT, geli_whole_file(job), "a mesh needs vertices and at least one face");
    geli_check_limit(job, geli_whole_file(job), polygons->vertex_count, GEL_MAX_VERTICES, "vertices");
    geli_check_limit(job, geli_whole_file(job), polygons->face_count, GEL_MAX_FACES, "faces");
    geli_raw_mesh raw = {0};
    copy_vertices(job, polygons, &raw);
    copy_faces(job, polygons, &raw);
    geli_build_mesh(job, &raw);
}

gel_status gel_mesh_create(const gel_context *context, const gel_polygons *polygons, const gel_mesh **mesh,
                           gel_error *error)
{
    return geli_run_job(context, create, polygons, mesh, error);
}
