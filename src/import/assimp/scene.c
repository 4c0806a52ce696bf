/* None of assimp's own processing is used: polygons stay polygons, and the library welds and repairs. */
#include "import/assimp/scene.h"

#include <math.h>
#include <string.h>

#include "base/hash.h"
#include "base/vector.h"
#include "import/assimp/files.h"
#include "import/assimp/materials.h"
#include "import/assimp/skeleton.h"

/* A node that is this far from the origin, in the file's units, would cost its floats their precision. */
#define FAR_AWAY 1e4

/* In vertices. Waiting for the hash table would take a fifth of a large STL file's time. */
#define LOOK_AHEAD 32

typedef struct vertex {
    gel_vec3 position;
    uint8_t color[4];
} vertex;

typedef struct gathering {
    sandbox *box;
    flat_scene flat;
    const material_use *uses;
    gel_mesh_def def;
    bool has_uvs, has_normals, has_colors;
    geli_list positions, colors, uvs, normals;
    geli_list corners, corner_uvs, corner_normals, sizes, finishes, groups;
    bool has_edges; /* and not only points */
} gathering;

static material_use use_of(const gathering *work, const struct aiMesh *mesh)
{
    if (mesh->mMaterialIndex < work->flat.scene->mNumMaterials)
        return work->uses[mesh->mMaterialIndex];
    return (material_use){GEL_NONE, .uv_transform = {.mScaling = {1, 1}}, .brightness = 1};
}

/* Exporters often write a colour set that is all white. */
static bool is_colored(const struct aiMesh *mesh)
{
    for (uint32_t v = 0; mesh->mColors[0] && v < mesh->mNumVertices; v++)
        if (mesh->mColors[0][v].r < 1 || mesh->mColors[0][v].g < 1 || mesh->mColors[0][v].b < 1)
            return true;
    return false;
}

static uint8_t byte_of(float value)
{
    return (uint8_t)(255 * saturate(value) + 0.5f);
}

/* Beside vertex colours only the hue of a finish is drawn, so a mesh that has none carries its finish's brightness. */
static void paint(const gathering *work, const struct aiMesh *mesh, bool colored, uint32_t index, uint8_t color[4])
{
    material_use use = use_of(work, mesh);
    memset(color, use.finish == GEL_NONE ? 255 : byte_of(use.brightness), 3);
    color[3] = 255;
    if (!colored)
        return;
    struct aiColor4D given = mesh->mColors[0][index];
    const float channels[3] = {given.r, given.g, given.b};
    for (int i = 0; i < 3; i++)
        color[i] = byte_of(channel_in_srgb(work->flat.format, channels[i]));
    color[3] = byte_of(given.a);
}

static bool is_vertex(const gathering *work, uint32_t index, const vertex *wanted)
{
    gel_vec3 position = ((const gel_vec3 *)work->positions.items)[index];
    return vec_is_zero(vec_sub(position, wanted->position)) &&
           (!work->has_colors ||
            memcmp((const uint8_t *)work->colors.items + 4 * (size_t)index, wanted->color, 4) == 0);
}

static size_t first_slot(const vertex *wanted, size_t slot_count)
{
    return (geli_hash_words(1, wanted, sizeof *wanted) >> 32) * slot_count >> 32;
}

/* Where the format's reader gives each corner a vertex of its own, equal ones are made one again. `slots` is then a
 * hash table of those so far, each plus 1. */
static uint32_t add_vertex(gathering *work, const vertex *added, uint32_t *slots, size_t slot_count)
{
    size_t slot = slots ? first_slot(added, slot_count) : 0;
    for (; slots && slots[slot]; slot = slot + 1 < slot_count ? slot + 1 : 0)
        if (is_vertex(work, slots[slot] - 1, added))
            return slots[slot] - 1;
    sandbox_append(work->box, &work->positions, &added->position, sizeof added->position);
    if (work->has_colors)
        sandbox_append(work->box, &work->colors, added->color, sizeof added->color);
    if (slots)
        slots[slot] = work->positions.count;
    return work->positions.count - 1;
}

static void add_vertices(gathering *work, instance *placed)
{
    const struct aiMesh *mesh = placed->mesh;
    gel_vec3 *positions = pose_instance(&work->flat, placed, work->def.origin);
    size_t slot_count = (size_t)mesh->mNumVertices + mesh->mNumVertices / 4 + 1;
    uint32_t *slots = work->flat.format->keeps_indices ? NULL : sandbox_alloc(work->box, slot_count, sizeof *slots);
    bool colored = is_colored(mesh);
    placed->first_vertex = work->positions.count;
    placed->vertices = sandbox_alloc(work->box, mesh->mNumVertices, sizeof *placed->vertices);
    for (uint32_t v = 0; v < mesh->mNumVertices; v++) {
        vertex added = {.position = positions[v]};
        if (!vec_within(added.position, FLT_MAX))
            sandbox_fail(work->box, GEL_ERROR_FORMAT, 0,
                         "it is damaged: a vertex has a coordinate that is not a finite number");
        if (work->has_colors)
            paint(work, mesh, colored, v, added.color);
        if (slots && !work->has_colors && v + LOOK_AHEAD < mesh->mNumVertices)
            __builtin_prefetch(&slots[first_slot(&(vertex){.position = positions[v + LOOK_AHEAD]}, slot_count)]);
        placed->vertices[v] = add_vertex(work, &added, slots, slot_count);
    }
    geli_arena_free(&work->box->arena, positions);
    geli_arena_free(&work->box->arena, slots);
}

/* As assimp defines it: scaled, turned about the image's centre, and then moved. */
static void transform_uv(const struct aiUVTransform *by, float uv[2])
{
    float u = uv[0] * by->mScaling.x, v = uv[1] * by->mScaling.y;
    if (by->mRotation != 0) {
        float cosine = cosf(by->mRotation), sine = sinf(by->mRotation);
        float across = u - by->mScaling.x / 2, up = v - by->mScaling.y / 2;
        u = cosine * across + sine * up + by->mScaling.x / 2;
        v = cosine * up - sine * across + by->mScaling.y / 2;
    }
    uv[0] = u + by->mTranslation.x;
    uv[1] = v + by->mTranslation.y;
}

/* Each returns where the mesh's start in the list, or GEL_NONE if it has none. */
static uint32_t add_uvs(gathering *work, const struct aiMesh *mesh)
{
    material_use use = use_of(work, mesh);
    const struct aiVector3D *given = mesh->mTextureCoords[mesh->mTextureCoords[use.uv_set] ? use.uv_set : 0];
    for (uint32_t v = 0; given && v < mesh->mNumVertices; v++) {
        float uv[2] = {given[v].x, given[v].y};
        transform_uv(&use.uv_transform, uv);
        sandbox_append(work->box, &work->uvs, uv, sizeof uv);
    }
    return given ? work->uvs.count - mesh->mNumVertices : GEL_NONE;
}

/* They are only compared with each other, so the node's own turn does for them. */
static uint32_t add_normals(gathering *work, const instance *placed)
{
    const struct aiMesh *mesh = placed->mesh;
    if (!work->has_normals || !mesh->mNormals)
        return GEL_NONE;
    affine turn = work->flat.nodes[placed->node].world;
    turn.rows[0][3] = turn.rows[1][3] = turn.rows[2][3] = 0;
    for (uint32_t v = 0; v < mesh->mNumVertices; v++) {
        double normal[3] = {0, 0, 0};
        affine_accumulate(&turn, mesh->mNormals[v], 1, normal);
        APPEND(work->box, &work->normals, gel_vec3, {(float)normal[0], (float)normal[1], (float)normal[2]});
    }
    return work->normals.count - mesh->mNumVertices;
}

static void add_faces(gathering *work, const instance *placed)
{
    const struct aiMesh *mesh = placed->mesh;
    uint32_t first_uv = add_uvs(work, mesh), first_normal = add_normals(work, placed);
    uint32_t finish = use_of(work, mesh).finish;
    bool mirrored = !mesh->mNumBones && affine_determinant(&work->flat.nodes[placed->node].world) < 0;
    for (const struct aiFace *face = mesh->mFaces; face < mesh->mFaces + mesh->mNumFaces; face++) {
        for (uint32_t i = 0; i < face->mNumIndices; i++) {
            uint32_t index = face->mIndices[mirrored && i ? face->mNumIndices - i : i];
            if (index >= mesh->mNumVertices)
                sandbox_fail(work->box, GEL_ERROR_FORMAT, 0,
                             "it is damaged: a face has vertex index %u, of %u vertices", index, mesh->mNumVertices);
            APPEND(work->box, &work->corners, uint32_t, placed->vertices[index]);
            if (work->has_uvs)
                APPEND(work->box, &work->corner_uvs, uint32_t, first_uv == GEL_NONE ? GEL_NONE : first_uv + index);
            if (work->has_normals)
                APPEND(work->box, &work->corner_normals, uint32_t,
                       first_normal == GEL_NONE ? GEL_NONE : first_normal + index);
        }
        work->has_edges |= face->mNumIndices >= 2;
        APPEND(work->box, &work->sizes, uint32_t, face->mNumIndices);
        APPEND(work->box, &work->finishes, uint32_t, finish);
    }
}

/* A node is a group, unless assimp made up its name. */
static void add_instance(gathering *work, instance *placed)
{
    const char *name = work->flat.nodes[placed->node].node->mName.data;
    if (*name && *name != '<')
        APPEND(work->box, &work->groups, gel_face_range, {name, work->sizes.count, placed->mesh->mNumFaces});
    add_vertices(work, placed);
    add_faces(work, placed);
}

/* STL's normals are only its triangles'. */
static void survey(gathering *work, model_format format)
{
    for (uint32_t i = work->flat.instance_count; i-- > 0;) {
        const instance *placed = &work->flat.instances[i];
        work->has_uvs |= placed->mesh->mTextureCoords[0] != NULL;
        work->has_normals |= placed->mesh->mNormals && format != FORMAT_STL;
        work->has_colors |= is_colored(placed->mesh);
        for (int axis = 0; axis < 3; axis++) {
            double shift = work->flat.nodes[placed->node].world.rows[axis][3];
            work->def.origin[axis] = fabs(shift) > FAR_AWAY && !placed->mesh->mNumBones ? shift : 0;
        }
    }
}

static void fill_def(gathering *work)
{
    gel_mesh_def *def = &work->def;
    def->name = work->box->name;
    def->folder = work->box->folder;
    def->polygons = (gel_polygons){work->positions.items, work->positions.count, work->corners.items, work->sizes.items,
                                   work->sizes.count};
    def->colors = work->colors.items;
    def->uvs = work->uvs.items;
    def->uv_count = work->uvs.count;
    def->corner_uvs = work->corner_uvs.items;
    def->normals = work->normals.items;
    def->normal_count = work->normals.count;
    def->corner_normals = work->corner_normals.items;
    def->face_finishes = work->finishes.items;
    def->groups = work->groups.items;
    def->group_count = work->groups.count;
}

static const gel_mesh *build(gathering *work)
{
    gel_rig rig = convert_rig(&work->flat, work->positions.count);
    const gel_mesh *mesh = NULL;
    gel_error error;
    work->def.rig = &rig;
    if (gel_mesh_build(NULL, &work->def, &mesh, &error) == GEL_ERROR_ARGUMENT && rig.clip_count) {
        work->def.rig = NULL;
        if (gel_mesh_build(NULL, &work->def, &mesh, &error) == GEL_OK)
            sandbox_warn(work->box, "its animation is damaged, and is left out");
    }
    work->def.rig = NULL;
    if (mesh)
        return mesh;
    error.status = error.status == GEL_ERROR_ARGUMENT ? GEL_ERROR_FORMAT : error.status;
    sandbox_pass_on(work->box, &error);
}

const gel_mesh *scene_import(sandbox *box, model_format format, char *data, size_t size)
{
    const struct aiScene *scene = read_assimp_scene(box, format, data, size);
    gathering work = {box, flatten_scene(box, scene, &format_table[format]), .def = gel_default_mesh_def()};
    work.uses = convert_materials(box, scene, &format_table[format], &work.def);
    survey(&work, format);
    for (uint32_t i = 0; i < work.flat.instance_count; i++)
        add_instance(&work, &work.flat.instances[i]);
    if (!work.has_edges)
        sandbox_fail(box, GEL_ERROR_FORMAT, 0, "%s",
                     scene->mNumMeshes && scene->mMeshes[0]->mNumVertices
                         ? "it is a point cloud, with no faces; make a surface from it, with MeshLab for instance"
                         : "it has no geometry; export it again with its meshes");
    fill_def(&work);
    return build(&work);
}
