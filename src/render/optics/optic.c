#include "render/optics/optic.h"

#include <string.h>

#include "base/rims.h"
#include "base/vector.h"

/* A ray starts again this far off a face, in sizes of the body, plus a few roundings of its coordinates. Nearer, it
 * meets the same face again; further, it skips faces in creases. */
#define CLEARANCE 2e-6f
#define ROUNDING 5e-7f

/* Faces are moved outward by this many clearances, so that parts which touch overlap. Coincident faces would give one
 * hit for two crossings. */
#define OVERLAP 8.0f

/* A cap's centre stands this far out from its rim, in the rim's radii, or it might coincide with a face or a cap. */
#define CAP_BULGE 0.01f

/* A part whose caps would have this much of its own area is a sheet, and so is every open part of a mesh whose caps
 * together pass the second fraction: they are windows or panels, not holes. */
#define MAX_PART_CAP_AREA 0.85f
#define MAX_MESH_CAP_AREA 0.4f

typedef struct holes {
    const gel_rim *rims;
    uint32_t rim_count;
} holes;

static holes find_holes(geli_arena *arena, const gel_mesh *mesh)
{
    holes found = {0};
    bool *open = geli_arena_zeroed(arena, mesh->particle_count, sizeof *open);
    for (size_t e = 0; open && e < mesh->edge_count; e++)
        if (mesh->edge_faces[e] != 2)
            open[mesh->edges[2 * e]] = open[mesh->edges[2 * e + 1]] = true;
    geli_rim_search search = {mesh->triangle_particles, mesh->triangle_count, mesh->particle_count, open};
    if (open)
        geli_find_rims(arena, arena, &search, &found.rims, &found.rim_count);
    return found;
}

/* The rims of one hole are rims[first] to rims[end - 1]. */
typedef struct hole {
    uint32_t first, end;
    gel_vec3 centre, normal; /* the normal faces outward, and its length is twice the area that the rim encloses */
    float area;              /* twice that of its cap */
} hole;

static hole measure_hole(const holes *holes, uint32_t first, const gel_vec3 *positions)
{
    const gel_rim *rims = holes->rims;
    hole found = {.first = first, .end = first};
    gel_vec3 start = positions[rims[first].from], sum = vec_all(0);
    for (; found.end < holes->rim_count && rims[found.end].hole == rims[first].hole; found.end++)
        sum = vec_add(sum, vec_sub(positions[rims[found.end].from], start));
    found.centre = vec_add_scaled(start, sum, 1 / (float)(found.end - first));
    for (uint32_t i = first; i < found.end; i++) {
        gel_vec3 normal = triangle_normal(found.centre, positions[rims[i].to], positions[rims[i].from]);
        found.normal = vec_add(found.normal, normal);
        found.area += vec_length(normal);
    }
    return found;
}

/* Judged at rest, so that a part does not change its kind as it moves. */
static bool *find_thin_parts(geli_arena *arena, const gel_mesh *mesh, const holes *holes)
{
    bool *thin = geli_arena_zeroed(arena, mesh->part_count, sizeof *thin);
    float *areas = geli_arena_zeroed(arena, mesh->part_count, sizeof *areas);
    float *caps = geli_arena_zeroed(arena, mesh->part_count, sizeof *caps);
    if (arena->failed)
        return NULL;
    double all_faces = 0, all_caps = 0;
    for (size_t i = 0; i < 3 * (size_t)mesh->triangle_count; i += 3) {
        const uint32_t *corners = &mesh->triangle_particles[i];
        float area = vec_length(
            triangle_normal(mesh->positions[corners[0]], mesh->positions[corners[1]], mesh->positions[corners[2]]));
        areas[mesh->particle_part[corners[0]]] += area;
        all_faces += area;
    }
    for (hole each = {0}; each.end < holes->rim_count;) {
        each = measure_hole(holes, each.end, mesh->positions);
        caps[mesh->particle_part[holes->rims[each.first].from]] += each.area;
        all_caps += each.area;
    }
    for (uint32_t part = 0; part < mesh->part_count; part++)
        thin[part] = caps[part] > (all_caps > MAX_MESH_CAP_AREA * all_faces ? 0 : MAX_PART_CAP_AREA * areas[part]);
    return thin;
}

/* A fan over each hole. The first draw vertices are the particles. */
static void add_caps(optic *optic, const holes *holes)
{
    const gel_mesh *mesh = optic->drawable->mesh->source;
    for (hole each = {0}; each.end < holes->rim_count;) {
        each = measure_hole(holes, each.end, optic->positions);
        if (optic->thin_parts[mesh->particle_part[holes->rims[each.first].from]])
            continue;
        uint32_t centre = optic->vertex_count++;
        optic->normals[centre] = vec_unit(each.normal);
        optic->positions[centre] =
            vec_add_scaled(each.centre, optic->normals[centre], CAP_BULGE * sqrtf(each.area / 6));
        optic->bounds = box_with(optic->bounds, optic->positions[centre]);
        for (uint32_t i = each.first; i < each.end; i++)
            memcpy(&optic->indices[(size_t)3 * optic->triangle_count++],
                   (uint32_t[3]){holes->rims[i].to, holes->rims[i].from, centre}, sizeof(uint32_t[3]));
    }
}

static void place_vertices(optic *optic)
{
    const draw_mesh *mesh = optic->drawable->mesh;
    float overlap = optic->translucent ? OVERLAP * optic->clearance : 0;
    optic->bounds = box_empty();
    for (uint32_t v = 0; v < optic->vertex_count; v++) {
        uint32_t particle = v < mesh->source->particle_count ? v : mesh->layout.vertices[v].particle;
        optic->positions[v] = vec_add_scaled(mesh->positions[particle], mesh->normals[particle], overlap);
        optic->bounds = box_with(optic->bounds, optic->positions[v]);
    }
    draw_mesh_write_normals(mesh, optic->normals);
}

bool optic_make(optic *optic, geli_arena *arena, const drawable *drawable, optic_use use)
{
    const gel_mesh *mesh = drawable->mesh->source;
    float farthest = vec_peak(vec_max(drawable->bounds.high, vec_scale(drawable->bounds.low, -1)));
    *optic = (struct optic){.drawable = drawable,
                            .translucent = use == OPTIC_SHAPES || drawable_is_jelly(drawable),
                            .clearance = CLEARANCE * drawable->size + ROUNDING * farthest,
                            .vertex_count = drawable->mesh->layout.vertex_count,
                            .triangle_count = mesh->triangle_count};
    holes holes = optic->translucent && !mesh->closed ? find_holes(arena, mesh) : (struct holes){0};
    /* One vertex is spare, since Embree reads four floats at a time. */
    size_t vertices = (size_t)optic->vertex_count + holes.rim_count + 1;
    optic->positions = geli_arena_zeroed(arena, vertices, sizeof *optic->positions);
    optic->normals = geli_arena_alloc(arena, vertices, sizeof *optic->normals);
    optic->indices = geli_arena_alloc(arena, (size_t)mesh->triangle_count + holes.rim_count + 1, sizeof(uint32_t[3]));
    optic->thin_parts = holes.rim_count ? find_thin_parts(arena, mesh, &holes) : NULL;
    if (arena->failed)
        return false;
    memcpy(optic->indices, drawable->mesh->layout.indices, mesh->triangle_count * sizeof(uint32_t[3]));
    place_vertices(optic);
    if (optic->thin_parts)
        add_caps(optic, &holes);
    if (optic->translucent && use == OPTIC_REFRACTING)
        optic->medium = medium_make(arena, drawable);
    return !arena->failed;
}

bool optic_is_thin(const optic *optic, uint32_t triangle)
{
    const draw_mesh *mesh = optic->drawable->mesh;
    if (!optic->thin_parts || optic_is_cap(optic, triangle))
        return false;
    uint32_t particle = mesh->layout.vertices[optic->indices[(size_t)3 * triangle]].particle;
    return optic->thin_parts[mesh->source->particle_part[particle]];
}
