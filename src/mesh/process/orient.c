/* Makes the winding consistent and outward in each patch: a set of faces joined by edges where just two meet. */
#include "mesh/process/stages.h"

#include "mesh/process/topology.h"

/* An open patch's volume over area^1.5, which is 0.1 for half a sphere. Under the first it is too flat to have an
 * inside; over the second it has one whatever the rest of the model is like. */
static const double SHALLOW = 0.005, DEEP = 0.05;

/* Sums over a patch's faces, each wound like its first face. Areas and normals are doubled. */
typedef struct patch {
    double area, turned_area; /* the latter of the faces that the file winds the other way */
    double moment;            /* position . normal */
    geli_wide normal, centre; /* the centre is weighted by area */
} patch;

/* Each face has a link: twice its parent, plus 1 if it is wound against that parent. Returns the same for the root. */
static uint32_t find_root(uint32_t *links, uint32_t face)
{
    uint32_t against = 0;
    while (links[face] >> 1 != face) {
        links[face] = links[links[face] >> 1] ^ (links[face] & 1);
        against ^= links[face] & 1;
        face = links[face] >> 1;
    }
    return 2 * face + against;
}

/* Each of a and b is twice a face, plus 1 if it runs up their shared side. Neighbours must run opposite ways. */
static void join(uint32_t *links, uint32_t a, uint32_t b)
{
    uint32_t root_a = find_root(links, a >> 1), root_b = find_root(links, b >> 1);
    uint32_t against = (root_a ^ root_b ^ a ^ b ^ 1) & 1;
    if (root_a >> 1 < root_b >> 1)
        links[root_b >> 1] = (root_a & ~1u) | against;
    else if (root_b >> 1 < root_a >> 1)
        links[root_a >> 1] = (root_b & ~1u) | against;
}

/* Returns twice each face's patch, plus 1 if the face is wound against the patch's first. */
static uint32_t *find_patches(geli_job *job, geli_pairs *sides, uint32_t *patch_count)
{
    const gel_mesh *mesh = job->mesh;
    uint32_t *links = geli_scratch(job, mesh->face_count, sizeof *links);
    uint32_t *first_user = geli_scratch(job, mesh->edge_count, sizeof *first_user), seen = 0;
    for (uint32_t f = 0; f < mesh->face_count; f++) {
        links[f] = 2 * f;
        uint32_t end = mesh->face_start[f + 1], from = geli_corner_particle(mesh, end - 1);
        for (uint32_t c = mesh->face_start[f]; c < end; c++) {
            uint32_t to = geli_corner_particle(mesh, c), side = geli_edge_number(sides, from, to);
            if (side == seen)
                first_user[seen++] = 2 * f + (from < to);
            else if (mesh->edge_faces[side] == 2)
                join(links, first_user[side], 2 * f + (from < to));
            from = to;
        }
    }
    geli_drop(job, first_user);
    for (uint32_t f = 0; f < mesh->face_count; f++)
        links[f] = links[f] >> 1 == f ? 2 * (*patch_count)++ : links[links[f] >> 1] ^ (links[f] & 1);
    return links;
}

static void add_face(patch *sums, const gel_mesh *mesh, uint32_t face, bool is_turned)
{
    uint32_t start = mesh->face_start[face];
    geli_wide a = geli_corner_position(mesh, start), b = geli_corner_position(mesh, start + 1);
    geli_wide normal = {0, 0, 0}, corner_sum = geli_wide_add(a, 1, b);
    for (uint32_t corner = start + 2; corner < mesh->face_start[face + 1]; corner++) {
        geli_wide c = geli_corner_position(mesh, corner);
        normal = geli_wide_add(normal, is_turned ? -1 : 1, geli_wide_normal(a, b, c));
        corner_sum = geli_wide_add(corner_sum, 1, c);
        b = c;
    }
    double area = geli_wide_length(normal);
    sums->area += area;
    sums->turned_area += is_turned ? area : 0;
    sums->moment += geli_wide_dot(a, normal);
    sums->normal = geli_wide_add(sums->normal, 1, normal);
    sums->centre = geli_wide_add(sums->centre, area / (mesh->face_start[face + 1] - start), corner_sum);
}

/* A closed patch goes by its volume. So does an open one that curves round its centre, unless it is a shallow dent
 * that the model's centre sees the other way. Otherwise most of the file is taken to be right. */
static bool faces_inward(const patch *sums)
{
    bool mostly_turned = 2 * sums->turned_area > sums->area;
    if (sums->area == 0)
        return mostly_turned;
    double volume = (sums->moment - geli_wide_dot(sums->centre, sums->normal) / sums->area) / 6;
    double depth = fabs(volume) / (sums->area / 2 * sqrt(sums->area / 2));
    bool is_closed = geli_wide_length(sums->normal) < 1e-9 * sums->area;
    bool centre_agrees = (sums->moment < 0) == (volume < 0);
    if (depth > DEEP || (depth > SHALLOW && centre_agrees) || (depth > 1e-9 && is_closed))
        return volume < 0;
    return mostly_turned;
}

/* The first corner stays, so that a quad keeps its diagonal. */
static void reverse(uint32_t *values, uint32_t start, uint32_t end)
{
    for (uint32_t a = start + 1, b = end - 1; values && a < b; a++, b--) {
        uint32_t value = values[a];
        values[a] = values[b];
        values[b] = value;
    }
}

void geli_orient(geli_job *job, const geli_draft *draft, geli_pairs *sides)
{
    gel_mesh *mesh = job->mesh;
    uint32_t patch_count = 0, *face_patch = find_patches(job, sides, &patch_count);
    patch *patches = geli_zeros(job, patch_count, sizeof *patches);
    for (uint32_t f = 0; f < mesh->face_count; f++)
        add_face(&patches[face_patch[f] >> 1], mesh, f, face_patch[f] & 1);
    bool *inward = geli_scratch(job, patch_count, sizeof *inward);
    for (uint32_t p = 0; p < patch_count; p++)
        inward[p] = faces_inward(&patches[p]);
    for (uint32_t f = 0; f < mesh->face_count; f++) {
        if (inward[face_patch[f] >> 1] == (face_patch[f] & 1))
            continue;
        uint32_t start = mesh->face_start[f], end = mesh->face_start[f + 1];
        reverse(draft->corner_vertex.items, start, end);
        reverse(draft->corner_uv, start, end);
        reverse(draft->corner_normal, start, end);
        mesh->flipped_face_count++;
    }
    geli_drop(job, face_patch);
    geli_drop(job, patches);
    geli_drop(job, inward);
}
