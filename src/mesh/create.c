/* The public entry points that make a mesh from the caller's arrays. */
#include <gelatin/mesh_def.h>

#include "base/vector.h"
#include "base/versioned.h"
#include "mesh/core/rig.h"
#include "mesh/core/unicode.h"
#include "mesh/process/build.h"
#include "mesh/process/finishes.h"
#include "mesh/text/paths.h"

#define MAX_UV 1e30f
#define MAX_IMAGE_BYTES ((size_t)1 << 31)

void gel_mesh_def_init(gel_mesh_def *def, size_t size)
{
    memset(def, 0, size);
    def->struct_size = (uint32_t)size;
}

static void require(geli_job *job, bool is_valid, const char *fault)
{
    if (!is_valid)
        geli_job_fail(job, GEL_ERROR_ARGUMENT, geli_whole_file(job), "%s", fault);
}

static void copy_vertices(geli_job *job, const gel_mesh_def *def, geli_raw_mesh *raw)
{
    uint32_t count = def->polygons.vertex_count;
    for (int axis = 0; axis < 3; axis++)
        require(job, fabs(def->origin[axis]) < GELI_MAX_COORDINATE / 2, "the origin is out of range");
    GELI_RESERVE(job, raw->points, count);
    for (uint32_t v = 0; v < count; v++) {
        gel_vec3 p = def->polygons.vertices[v];
        if (!vec_within(p, FLT_MAX))
            geli_job_fail(job, GEL_ERROR_ARGUMENT, geli_whole_file(job), "vertex %u is not finite", v);
        GELI_PUSH(job, raw->points) = (geli_point){{def->origin[0] + p.x, def->origin[1] + p.y, def->origin[2] + p.z}};
    }
    for (size_t v = 0; def->colors && v < count; v++)
        GELI_PUSH(job, raw->colors) = geli_color_of(&def->colors[4 * v]);
}

/* As in a file, a UV or a normal that is not finite does no harm. */
static void copy_uvs_and_normals(geli_job *job, const gel_mesh_def *def, geli_raw_mesh *raw)
{
    geli_check_limit(job, geli_whole_file(job), def->uv_count, GEL_MAX_VERTICES, "UVs");
    geli_check_limit(job, geli_whole_file(job), def->normal_count, GEL_MAX_VERTICES, "normals");
    for (size_t i = 0; def->uvs && i < def->uv_count; i++) {
        float u = def->uvs[2 * i], v = def->uvs[2 * i + 1];
        GELI_PUSH(job, raw->uvs) = (geli_uv){fabsf(u) <= MAX_UV ? u : 0, fabsf(v) <= MAX_UV ? v : 0};
    }
    for (uint32_t i = 0; def->normals && i < def->normal_count; i++)
        GELI_PUSH(job, raw->normals) = vec_within(def->normals[i], FLT_MAX) ? def->normals[i] : vec_all(0);
}

static uint32_t attribute_at(geli_job *job, const uint32_t *indices, size_t corner, uint32_t vertex, uint32_t count)
{
    uint32_t index = indices ? indices[corner] : vertex;
    require(job, index < count || index == GEL_NONE, "a corner has a UV or a normal that is not there");
    return index;
}

static void reserve_faces(geli_job *job, const gel_mesh_def *def, geli_raw_mesh *raw)
{
    uint64_t total = 0;
    for (uint32_t f = 0; f < def->polygons.face_count; f++)
        total += def->polygons.face_sizes[f];
    geli_check_limit(job, geli_whole_file(job), total, GEL_MAX_CORNERS, "corners");
    uint32_t corners = (uint32_t)total;
    GELI_RESERVE(job, raw->corner_vertex, corners);
    GELI_RESERVE(job, raw->face_start, def->polygons.face_count + 1);
    raw->corner_uv = raw->uvs.count ? geli_scratch(job, corners, sizeof(uint32_t)) : NULL;
    raw->corner_normal = raw->normals.count ? geli_scratch(job, corners, sizeof(uint32_t)) : NULL;
    if (def->face_finishes && def->finishes)
        raw->face_finish = geli_scratch(job, def->polygons.face_count, sizeof(uint32_t));
}

static void copy_face(geli_job *job, const gel_mesh_def *def, uint32_t face, size_t first, geli_raw_mesh *raw)
{
    const uint32_t *corners = def->polygons.corners, size = def->polygons.face_sizes[face];
    for (size_t c = first; c < first + size; c++)
        if (corners[c] >= def->polygons.vertex_count)
            geli_job_fail(job, GEL_ERROR_ARGUMENT, geli_whole_file(job), "face %u has vertex index %u, of %u vertices",
                          face, corners[c], def->polygons.vertex_count);
    if (size == 1 || size == 2) {
        GELI_PUSH(job, raw->segments) = (geli_segment){{corners[first], corners[first + size - 1]}};
        return;
    }
    for (size_t c = first; c < first + size; c++) {
        uint32_t to = raw->corner_vertex.count++;
        raw->corner_vertex.items[to] = corners[c];
        if (raw->corner_uv)
            raw->corner_uv[to] = attribute_at(job, def->corner_uvs, c, corners[c], def->uv_count);
        if (raw->corner_normal)
            raw->corner_normal[to] = attribute_at(job, def->corner_normals, c, corners[c], def->normal_count);
    }
    if (raw->face_finish) {
        uint32_t finish = raw->face_finish[geli_raw_face_count(raw)] = def->face_finishes[face];
        require(job, finish < def->finish_count || finish == GEL_NONE, "a face has a finish that is not there");
    }
    GELI_PUSH(job, raw->face_start) = raw->corner_vertex.count;
}

/* The caller's faces are the raw mesh's faces and segments, mixed. `segments` counts those before each. */
static void copy_groups(geli_job *job, const gel_mesh_def *def, const uint32_t *segments, geli_raw_mesh *raw)
{
    for (const gel_face_range *range = def->groups; range < def->groups + def->group_count; range++) {
        uint32_t first = range->first_face, end = first + range->face_count;
        require(job, range->name && first <= end && end <= def->polygons.face_count,
                "a group has no name, or faces that are not there");
        char name[GELI_NAME_SIZE];
        geli_to_utf8(name, sizeof name, geli_span_of(range->name));
        uint32_t group = geli_intern_name(job, &raw->group_names, geli_span_of(name));
        GELI_PUSH(job, raw->group_ranges) =
            (geli_group_range){group, first - segments[first], end - segments[end], segments[first], segments[end]};
    }
}

static void copy_faces(geli_job *job, const gel_mesh_def *def, geli_raw_mesh *raw)
{
    uint32_t count = def->polygons.face_count;
    uint32_t *segments = def->groups ? geli_scratch_zeroed(job, (size_t)count + 1, sizeof *segments) : NULL;
    reserve_faces(job, def, raw);
    GELI_PUSH(job, raw->face_start) = 0;
    size_t first = 0;
    for (uint32_t f = 0; f < count; first += def->polygons.face_sizes[f++]) {
        copy_face(job, def, f, first, raw);
        if (segments)
            segments[f + 1] = raw->segments.count;
    }
    if (segments)
        copy_groups(job, def, segments, raw);
    geli_scratch_free(job, segments);
}

static gel_vec3 color_in_range(gel_vec3 color)
{
    return vec(saturate(color.x), saturate(color.y), saturate(color.z));
}

/* `finish` starts as the caller's. */
static void own_finish(geli_job *job, geli_finder *finder, gel_finish *finish)
{
    finish->name = geli_owned_printable(job, finish->name ? finish->name : "");
    finish->diffuse = color_in_range(finish->diffuse);
    finish->ambient = color_in_range(finish->ambient);
    finish->specular = color_in_range(finish->specular);
    finish->shininess = clamp(finish->shininess, 0, 1e6f);
    finish->opacity = saturate(finish->opacity);
    for (int i = 0; i < 2; i++)
        require(job, fabsf(finish->texture_scale[i]) <= MAX_UV && fabsf(finish->texture_offset[i]) <= MAX_UV,
                "a texture's scale or offset is not finite");
    geli_set_texture(finish, geli_find_image(job, finder, finish->texture ? finish->texture : ""));
}

static gel_image copy_image(geli_job *job, geli_finder *finder, const gel_image *given)
{
    const char *name = given->name ? given->name : "";
    if (!given->data || given->size == 0)
        return geli_find_image(job, finder, name);
    require(job, given->size <= MAX_IMAGE_BYTES, "an image is over 2 GB");
    void *data = NULL;
    gel_image image = geli_owned_image(job, name, given->size, &data);
    memcpy(data, given->data, given->size);
    geli_hash_image(&image);
    return image;
}

static void copy_finishes(geli_job *job, const gel_mesh_def *def, uint32_t *face_finish)
{
    gel_mesh *mesh = job->mesh;
    geli_finder finder = {.folder = def->folder};
    geli_adopt_finishes(job, face_finish, def->finishes, def->finish_maps, def->finish_count);
    mesh->image_count = def->images ? def->image_count : 0;
    for (uint32_t i = 0; i < mesh->finish_count; i++) {
        require(job, geli_maps_are_valid(&mesh->finish_maps[i], mesh->image_count),
                "a finish has an image that is not there, or an alpha mode or cutoff out of range");
        own_finish(job, &finder, (gel_finish *)&mesh->finishes[i]);
    }
    gel_image *images = geli_owned_alloc(job, mesh->image_count, sizeof *images);
    for (uint32_t i = 0; i < mesh->image_count; i++)
        images[i] = copy_image(job, &finder, &def->images[i]);
    mesh->images = images;
    geli_warn_of_invisible_finishes(job);
}

static void copy_rig(geli_job *job, const gel_rig *given)
{
    gel_rig rig = {.struct_size = sizeof rig};
    geli_copy_def(&rig, given);
    if (rig.clip_count == 0)
        return;
    require(job, geli_rig_is_valid(&rig, job->mesh), "its animation has an index or a number that is out of range");
    job->mesh->rig = geli_owned_rig(job, &rig);
}

static void build(geli_job *job, const void *request)
{
    const gel_mesh_def *def = request;
    const gel_polygons *polygons = &def->polygons;
    job->mesh->name = geli_owned_printable(job, def->name ? def->name : "polygons");
    require(job, polygons->vertices && polygons->corners && polygons->face_sizes && polygons->face_count,
            "a mesh needs vertices and at least one face");
    geli_check_limit(job, geli_whole_file(job), polygons->vertex_count, GEL_MAX_VERTICES, "vertices");
    geli_check_limit(job, geli_whole_file(job), polygons->face_count, GEL_MAX_FACES, "faces");
    geli_raw_mesh raw = {0};
    copy_vertices(job, def, &raw);
    copy_uvs_and_normals(job, def, &raw);
    copy_faces(job, def, &raw);
    geli_build_mesh(job, &raw);
    if (raw.face_finish)
        copy_finishes(job, def, raw.face_finish);
    if (def->rig)
        copy_rig(job, def->rig);
}

gel_status gel_mesh_build(const gel_context *context, const gel_mesh_def *def, const gel_mesh **mesh, gel_error *error)
{
    gel_mesh_def complete = gel_default_mesh_def();
    if (def)
        geli_copy_def(&complete, def);
    return geli_run_job(context, build, &complete, mesh, error);
}

gel_status gel_mesh_create(const gel_context *context, const gel_polygons *polygons, const gel_mesh **mesh,
                           gel_error *error)
{
    gel_mesh_def def = gel_default_mesh_def();
    if (polygons)
        def.polygons = *polygons;
    return gel_mesh_build(context, &def, mesh, error);
}
