#include "tests/support/lib_mesh.h"

#include <gelatin/modelling.h>

#include "mesh/core/rig.h"
#include "mesh/gelmesh/pages.h"
#include "mesh/process/topology.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define REQUIRE(condition)                                                                                             \
    do {                                                                                                               \
        if (!(condition))                                                                                              \
            return #condition;                                                                                         \
    } while (0)

static bool all_below(const uint32_t *indices, size_t count, uint32_t limit, bool allows_none)
{
    for (size_t i = 0; indices && i < count; i++)
        if (indices[i] >= limit && !(allows_none && indices[i] == GEL_NONE))
            return false;
    return true;
}

static bool is_rising(const uint32_t *values, size_t count, uint32_t min_step)
{
    for (size_t i = 1; i < count; i++)
        if (values[i] < values[i - 1] + min_step)
            return false;
    return true;
}

static bool is_printable(const char *text)
{
    for (const unsigned char *c = (const unsigned char *)text; c && *c; c++)
        if (*c < ' ' || *c == 0x7f || *c >= 0xf8 || (*c == 0xc2 && c[1] < 0xa0))
            return false;
    return true;
}

static const char *check_labels(const gel_mesh *mesh)
{
    for (uint32_t g = 0; g < mesh->group_count; g++) {
        const gel_group *group = &mesh->groups[g];
        REQUIRE(is_printable(group->name) && is_rising(group->particles, group->particle_count, 1));
        REQUIRE(all_below(group->particles, group->particle_count, mesh->particle_count, false));
    }
    for (uint32_t i = 0; i < mesh->finish_count; i++) {
        const gel_finish *finish = &mesh->finishes[i];
        REQUIRE(is_printable(finish->name) && is_printable(finish->texture));
        REQUIRE(isfinite(finish->diffuse.x + finish->opacity + finish->shininess + finish->texture_scale[0]));
    }
    for (uint32_t i = 0; i < mesh->warning_count; i++)
        REQUIRE(is_printable(mesh->warnings[i]));
    return NULL;
}

const char *mesh_check_ranges(const gel_mesh *mesh)
{
    uint32_t corners = geli_corner_count(mesh), particles = mesh->particle_count;
    for (uint32_t p = 0; p < particles; p++)
        REQUIRE(fabsf(mesh->positions[p].x) + fabsf(mesh->positions[p].y) + fabsf(mesh->positions[p].z) <= 6);
    for (size_t i = 0; i < 2 * (size_t)mesh->uv_count; i++)
        REQUIRE(isfinite(mesh->uvs[i]));
    REQUIRE(particles && all_below(mesh->particle_part, particles, mesh->part_count, false));
    REQUIRE(all_below(mesh->vertex_particle, mesh->vertex_count, particles, false));
    REQUIRE(is_rising(mesh->vertex_number, mesh->vertex_count, 1) &&
            is_rising(mesh->face_start, mesh->face_count + 1, 3));
    REQUIRE(all_below(mesh->corner_vertex, corners, mesh->vertex_count, false));
    REQUIRE(all_below(mesh->corner_uv, corners, mesh->uv_count, true));
    REQUIRE(all_below(mesh->face_finish, mesh->face_count, mesh->finish_count, true));
    REQUIRE(all_below(mesh->edges, 2 * ((size_t)mesh->edge_count + mesh->segment_count), particles, false));
    REQUIRE(mesh->triangle_count == corners - 2 * mesh->face_count && isfinite(mesh->area) && isfinite(mesh->volume));
    for (size_t f = 0, i = 0; f < mesh->face_count; f++) {
        for (; i < 3 * (mesh->face_start[f + 1] - 2 * (f + 1)); i++) {
            uint32_t corner = mesh->triangle_corners[i];
            REQUIRE(corner >= mesh->face_start[f] && corner < mesh->face_start[f + 1]);
            REQUIRE(mesh->triangle_particles[i] == mesh->vertex_particle[mesh->corner_vertex[corner]]);
        }
    }
    return check_labels(mesh);
}

static uint64_t side_key(uint32_t a, uint32_t b)
{
    return a < b ? (uint64_t)a << 32 | b : (uint64_t)b << 32 | a;
}

static int compare_keys(const void *first, const void *second)
{
    uint64_t a = *(const uint64_t *)first, b = *(const uint64_t *)second;
    return (a > b) - (a < b);
}

/* How many of the sorted keys are below this one. */
static size_t rank_of(const uint64_t *keys, size_t count, uint64_t key)
{
    size_t low = 0;
    for (size_t high = count; low < high;) {
        size_t middle = (low + high) / 2;
        *(keys[middle] < key ? &low : &high) = middle + (keys[middle] < key);
    }
    return low;
}

/* Counts sides by sorting, which shares nothing with the library's way. */
static const char *check_edges(const gel_mesh *mesh, uint64_t *keys)
{
    size_t corners = geli_corner_count(mesh), matched = 0, open = 0;
    for (uint32_t f = 0; f < mesh->face_count; f++)
        for (uint32_t c = mesh->face_start[f], before = mesh->face_start[f + 1] - 1; c < mesh->face_start[f + 1];
             before = c++)
            keys[c] = side_key(geli_corner_particle(mesh, before), geli_corner_particle(mesh, c));
    qsort(keys, corners, sizeof *keys, compare_keys);
    for (size_t e = 0; e < (size_t)mesh->edge_count + mesh->segment_count; e++) {
        uint32_t a = mesh->edges[2 * e], b = mesh->edges[2 * e + 1];
        size_t faces = rank_of(keys, corners, side_key(a, b) + 1) - rank_of(keys, corners, side_key(a, b));
        REQUIRE(a != b && mesh->particle_part[a] == mesh->particle_part[b]);
        REQUIRE((faces < 255 ? faces : 255) == (e < mesh->edge_count ? mesh->edge_faces[e] : 0));
        matched += faces;
        open += faces == 1;
    }
    REQUIRE(matched == corners && open == mesh->open_edge_count && !(open && mesh->closed));
    return NULL;
}

const char *mesh_check_topology(const gel_mesh *mesh)
{
    const char *fault = mesh_check_ranges(mesh);
    uint64_t *keys = malloc(((size_t)geli_corner_count(mesh) + 1) * sizeof *keys);
    if (!fault)
        fault = keys ? check_edges(mesh, keys) : "out of memory";
    free(keys);
    return fault;
}

static bool same_bytes(const void *a, const void *b, size_t size)
{
    return size == 0 || (a && b ? memcmp(a, b, size) == 0 : a == b);
}

#define SAME(field) REQUIRE(memcmp(&a->field, &b->field, sizeof a->field) == 0)
#define SAME_FROM(first, last)                                                                                         \
    REQUIRE(same_bytes(&a->first, &b->first, (size_t)((const char *)(&a->last + 1) - (const char *)&a->first)))
#define SAME_ARRAY(field, count) REQUIRE(same_bytes(a->field, b->field, (count) * sizeof *a->field))

static const char *label_difference(const gel_mesh *a, const gel_mesh *b)
{
    for (uint32_t i = 0; i < a->finish_count; i++) {
        REQUIRE(strcmp(a->finishes[i].name, b->finishes[i].name) == 0);
        SAME_FROM(finishes[i].diffuse, finishes[i].opacity);
        SAME_FROM(finishes[i].texture_scale, finishes[i].texture_clamp);
    }
    for (uint32_t g = 0; g < a->group_count; g++) {
        REQUIRE(strcmp(a->groups[g].name, b->groups[g].name) == 0);
        SAME(groups[g].particle_count);
        SAME_ARRAY(groups[g].particles, a->groups[g].particle_count);
    }
    return NULL;
}

static const char *extras_difference(const gel_mesh *a, const gel_mesh *b)
{
    REQUIRE(a->image_count == b->image_count && !a->rig == !b->rig);
    SAME_ARRAY(finish_maps, a->finish_count);
    for (uint32_t i = 0; i < a->image_count; i++)
        SAME_FROM(images[i].size, images[i].hash);
    if (!a->rig)
        return NULL;
    SAME_FROM(rig->node_count, rig->clip_count);
#define SAME_RIG_ARRAY(array, count) SAME_ARRAY(rig->array, a->rig->count);
    GELI_RIG_ARRAYS(SAME_RIG_ARRAY)
    for (uint32_t i = 0; i < a->rig->clip_count; i++) {
        REQUIRE(strcmp(a->rig->clips[i].name, b->rig->clips[i].name) == 0);
        SAME_FROM(rig->clips[i].seconds, rig->clips[i].track_count);
    }
    return NULL;
}

const char *mesh_difference(const gel_mesh *a, const gel_mesh *b)
{
    SAME_FROM(origin, particle_count);
    SAME_FROM(edge_count, segment_count);
    SAME_FROM(part_count, flat);
    SAME_FROM(area, file_vertex_count);
    SAME_FROM(open_edge_count, flipped_face_count);
    SAME_FROM(cavity_count, inside_out);
    REQUIRE(a->vertex_count == b->vertex_count && a->face_count == b->face_count && a->uv_count == b->uv_count);
    REQUIRE(a->triangle_count == b->triangle_count && a->finish_count == b->finish_count &&
            a->group_count == b->group_count);
    SAME_ARRAY(positions, a->particle_count);
    SAME_ARRAY(particle_part, a->particle_count);
    SAME_ARRAY(vertex_particle, a->vertex_count);
    SAME_ARRAY(vertex_number, a->vertex_count);
    SAME_ARRAY(vertex_colors, 4 * a->vertex_count);
    SAME_ARRAY(face_start, a->face_count + 1);
    SAME_ARRAY(face_finish, a->face_count);
    SAME_ARRAY(corner_vertex, geli_corner_count(a));
    SAME_ARRAY(corner_uv, geli_corner_count(a));
    SAME_ARRAY(corner_smooth, geli_corner_count(a));
    SAME_ARRAY(uvs, 2 * a->uv_count);
    SAME_ARRAY(triangle_corners, 3 * a->triangle_count);
    SAME_ARRAY(triangle_particles, 3 * a->triangle_count);
    SAME_ARRAY(edges, 2 * (a->edge_count + a->segment_count));
    SAME_ARRAY(edge_faces, a->edge_count);
    const char *fault = label_difference(a, b);
    return fault ? fault : extras_difference(a, b);
}

void *mesh_encoded(const gel_mesh *mesh, const char *folder, size_t *size)
{
    void *data = gel_mesh_encode(NULL, mesh, folder, NULL, 0, size, NULL) == GEL_OK ? malloc(*size) : NULL;
    if (data && gel_mesh_encode(NULL, mesh, folder, data, *size, size, NULL) == GEL_OK)
        return data;
    free(data);
    return NULL;
}

/* Releases the mesh. */
static const char *check_and_round_trip(const gel_mesh *mesh)
{
    size_t size = 0;
    const char *fault = mesh_check_topology(mesh);
    void *data = mesh_encoded(mesh, NULL, &size);
    const gel_mesh *again = NULL;
    if (!fault && gel_mesh_parse(NULL, data, size, "again", NULL, &again, NULL) == GEL_OK)
        fault = mesh_difference(mesh, again);
    else if (!fault)
        fault = "its .gelmesh is refused";
    free(data);
    gel_mesh_release(again);
    gel_mesh_release(mesh);
    return fault;
}

/* Subdivides it, and tears off its first face. */
static void try_posing(const gel_mesh *mesh)
{
    for (uint32_t clip = 0; mesh->rig && clip < mesh->rig->clip_count; clip++) {
        void *workspace = malloc(gel_pose_workspace_size(mesh->rig));
        gel_vec3 *positions = calloc(mesh->particle_count, sizeof *positions);
        if (workspace && positions)
            gel_mesh_pose(mesh, clip, 0.3f, workspace, positions, NULL);
        free(workspace);
        free(positions);
    }
}

static const char *try_slicing(const gel_mesh *mesh)
{
    gel_slice_def def = gel_default_slice_def();
    def.normal = (gel_vec3){1, 0.5f, 0.25f};
    const gel_mesh *piece = NULL;
    REQUIRE(gel_mesh_slice(NULL, mesh, &def, &piece, NULL) == GEL_OK);
    const char *fault = piece ? mesh_check_topology(piece) : NULL;
    gel_mesh_release(piece);
    return fault;
}

static const char *try_deriving(const gel_mesh *mesh)
{
    enum {
        MAX_CORNERS = 2000
    };
    uint32_t corners = geli_corner_count(mesh), count = mesh->particle_count, particles[MAX_CORNERS];
    if (corners > MAX_CORNERS || mesh->vertex_count > MAX_CORNERS || mesh->segment_count > MAX_CORNERS)
        return NULL;
    const gel_mesh *made = NULL;
    REQUIRE(gel_mesh_subdivide(NULL, mesh, 1, &made, NULL) == GEL_OK);
    const char *fault = made == mesh ? NULL : mesh_check_topology(made);
    gel_mesh_release(made);
    try_posing(mesh);
    if (fault || (fault = try_slicing(mesh)))
        return fault;
    for (uint32_t c = 0; c < corners; c++)
        particles[c] = c < mesh->face_start[1] ? count++ : geli_corner_particle(mesh, c);
    REQUIRE(gel_mesh_split(NULL, mesh, particles, count, &made, NULL) == GEL_OK);
    fault = mesh_check_topology(made);
    gel_mesh_release(made);
    return fault;
}

const char *mesh_check_input(const void *data, size_t size, const char *folder)
{
    const gel_mesh *mesh = NULL;
    gel_error error;
    if (gel_mesh_parse(NULL, data, size, "tried", folder, &mesh, &error) != GEL_OK) {
        REQUIRE(!mesh && strncmp(error.message, "tried:", 6) == 0 && is_printable(error.message));
        return NULL;
    }
    const char *fault = mesh_check_ranges(mesh);
    if (!fault)
        fault = try_deriving(mesh);
    /* A forged .gelmesh may misstate its edges; it need only be safe. */
    if (!fault && (size < 8 || memcmp(data, GELI_MAGIC, 8) != 0))
        return check_and_round_trip(mesh);
    gel_mesh_release(mesh);
    return fault;
}

const char *mesh_check_with_fixed_checksums(const void *data, size_t size)
{
    if (size <= GELI_HEADER_SIZE + GELI_CHECKSUM_SIZE)
        return NULL;
    size_t body_size = size - GELI_HEADER_SIZE - GELI_CHECKSUM_SIZE;
    unsigned char *fixed = malloc(geli_paged_size(body_size));
    REQUIRE(fixed);
    geli_write_pages(fixed, (const unsigned char *)data + GELI_HEADER_SIZE, body_size,
                     ((const unsigned char *)data)[8] == 2 ? 2 : 1);
    const char *fault = mesh_check_input(fixed, geli_paged_size(body_size), NULL);
    free(fixed);
    return fault;
}
