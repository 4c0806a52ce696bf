/* Subdivision. A quad becomes four quads, and any other face four triangles for each of its own. Every new point, a
 * quad's centre included, is the midpoint of a triangle's side, so neither the shape nor the texture on it moves, even
 * on concave faces. */
#include "base/error.h"
#include "mesh/process/derive.h"
#include "mesh/process/triangulate.h"

#include <string.h>

/* The midpoints of pairs of vertices, or of UVs. Quads' centres come first, one a quad. */
/* What a refusal suggests. The limit itself would take many gigabytes. */
#define MODEST_VERTICES 300000

typedef struct midpoints {
    uint32_t old_count, centre_count;
    uint32_t *centre_ends; /* 2 a centre */
    geli_pair_set sides;
} midpoints;

typedef struct corner {
    uint32_t vertex, uv, smooth;
} corner;

typedef struct divider {
    const gel_mesh *source;
    midpoints vertices, uvs;
    geli_parents *centre_parents;
    uint32_t quad_count, face_count, corner_count; /* so far */
    uint32_t *face_start, *face_finish, *corner_vertex, *corner_uv, *corner_smooth;
} divider;

/* The counts that decide the size of the next level. */
typedef struct element_counts {
    uint64_t vertices, inner_sides, sides, segments, quads, triangles;
} element_counts;

static element_counts count_elements(const gel_mesh *mesh)
{
    element_counts counts = {
        .vertices = mesh->vertex_count, .sides = mesh->edge_count, .segments = mesh->segment_count};
    for (uint32_t f = 0; f < mesh->face_count; f++) {
        uint32_t size = mesh->face_start[f + 1] - mesh->face_start[f];
        counts.quads += size == 4;
        counts.triangles += size == 4 ? 0 : size - 2;
        counts.inner_sides += size == 4 ? 0 : size - 3;
    }
    return counts;
}

/* The vertex count is a lower bound, since a side on a seam gets a vertex for each face. */
static uint32_t max_levels(element_counts now, uint64_t max_vertices)
{
    for (uint32_t levels = 0;; levels++) {
        uint64_t sides = now.sides + now.inner_sides;
        now = (element_counts){.vertices = now.vertices + sides + now.segments + now.quads,
                               .sides = 2 * sides + 4 * now.quads + 3 * now.triangles,
                               .segments = 2 * now.segments,
                               .quads = 4 * now.quads,
                               .triangles = 4 * now.triangles};
        if (now.vertices > max_vertices || now.quads + now.triangles > GEL_MAX_FACES)
            return levels;
    }
}

static midpoints make_midpoints(geli_job *job, uint32_t old_count, uint32_t centre_count, size_t max_sides)
{
    return (midpoints){old_count, centre_count, geli_scratch_zeroed(job, centre_count, 2 * sizeof(uint32_t)),
                       geli_pair_set_make(job, old_count, max_sides)};
}

/* `centre` is a quad's number, or GEL_NONE for a side. */
static uint32_t midpoint_of(midpoints *made, uint32_t a, uint32_t b, uint32_t centre)
{
    if (centre == GEL_NONE)
        return made->old_count + made->centre_count + geli_intern_edge(&made->sides, a, b);
    made->centre_ends[2 * (size_t)centre] = a;
    made->centre_ends[2 * (size_t)centre + 1] = b;
    return made->old_count + centre;
}

static const uint32_t *ends_of(const midpoints *made, size_t i)
{
    return i < made->centre_count ? &made->centre_ends[2 * i] : &made->sides.ends[2 * (i - made->centre_count)];
}

static corner old_corner(const gel_mesh *mesh, uint32_t c)
{
    return (corner){mesh->corner_vertex[c], mesh->corner_uv ? mesh->corner_uv[c] : GEL_NONE,
                    mesh->corner_smooth ? mesh->corner_smooth[c] : 0};
}

static corner between(divider *self, corner a, corner b, uint32_t centre)
{
    corner made = {midpoint_of(&self->vertices, a.vertex, b.vertex, centre), GEL_NONE, 0};
    if (a.uv != GEL_NONE && b.uv != GEL_NONE)
        made.uv = midpoint_of(&self->uvs, a.uv, b.uv, centre);
    /* Two faces are smooth at the middle of a side if they are at both its ends. */
    bool rises = self->source->vertex_particle[a.vertex] < self->source->vertex_particle[b.vertex];
    uint64_t both = rises ? (uint64_t)a.smooth << 32 | b.smooth : (uint64_t)b.smooth << 32 | a.smooth;
    made.smooth = a.smooth == b.smooth ? a.smooth : (uint32_t)(geli_hash(0, both) >> 32);
    return made;
}

static void add_face(divider *self, uint32_t parent, const corner *corners, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++, self->corner_count++) {
        self->corner_vertex[self->corner_count] = corners[i].vertex;
        if (self->corner_uv)
            self->corner_uv[self->corner_count] = corners[i].uv;
        if (self->corner_smooth)
            self->corner_smooth[self->corner_count] = corners[i].smooth;
    }
    if (self->face_finish)
        self->face_finish[self->face_count] = self->source->face_finish[parent];
    self->face_start[++self->face_count] = self->corner_count;
}

/* `first` is a corner at one end of the quad's diagonal. */
static void divide_quad(divider *self, uint32_t face, uint32_t first)
{
    uint32_t start = self->source->face_start[face], quad = self->quad_count++;
    corner ends[4], sides[4];
    for (uint32_t i = 0; i < 4; i++) {
        uint32_t c = start + (first - start + i) % 4;
        ends[i] = old_corner(self->source, c);
        self->centre_parents[quad].of[i / 2 + i % 2 * 2] = geli_corner_particle(self->source, c);
    }
    for (uint32_t i = 0; i < 4; i++)
        sides[i] = between(self, ends[i], ends[(i + 1) % 4], GEL_NONE);
    corner centre = between(self, ends[0], ends[2], quad);
    add_face(self, face, (corner[]){ends[0], sides[0], centre, sides[3]}, 4);
    add_face(self, face, (corner[]){sides[0], ends[1], sides[1], centre}, 4);
    add_face(self, face, (corner[]){centre, sides[1], ends[2], sides[2]}, 4);
    add_face(self, face, (corner[]){sides[3], centre, sides[2], ends[3]}, 4);
}

static void divide_triangle(divider *self, uint32_t face, size_t triangle)
{
    const uint32_t *particles = &self->source->triangle_particles[3 * triangle];
    if (particles[0] == particles[1] || particles[1] == particles[2] || particles[2] == particles[0])
        return; /* the slit of a keyhole polygon */
    corner ends[3], sides[3];
    for (size_t i = 0; i < 3; i++)
        ends[i] = old_corner(self->source, self->source->triangle_corners[3 * triangle + i]);
    for (size_t i = 0; i < 3; i++)
        sides[i] = between(self, ends[i], ends[(i + 1) % 3], GEL_NONE);
    for (size_t i = 0; i < 3; i++)
        add_face(self, face, (corner[]){ends[i], sides[i], sides[(i + 2) % 3]}, 3);
    add_face(self, face, sides, 3);
}

static void divide_faces(geli_job *job, divider *self, element_counts counts)
{
    const gel_mesh *source = self->source;
    size_t quads = (size_t)counts.quads, triangles = (size_t)counts.triangles;
    size_t faces = 4 * (quads + triangles), corners = 16 * quads + 12 * triangles;
    gel_mesh *mesh = job->mesh;
    mesh->face_start = self->face_start = geli_owned_alloc(job, faces + 1, sizeof(uint32_t));
    mesh->corner_vertex = self->corner_vertex = geli_owned_alloc(job, corners, sizeof(uint32_t));
    if (source->face_finish)
        mesh->face_finish = self->face_finish = geli_owned_alloc(job, faces, sizeof(uint32_t));
    if (source->corner_uv)
        mesh->corner_uv = self->corner_uv = geli_owned_alloc(job, corners, sizeof(uint32_t));
    if (source->corner_smooth)
        mesh->corner_smooth = self->corner_smooth = geli_owned_alloc(job, corners, sizeof(uint32_t));
    self->face_start[0] = 0;
    for (uint32_t f = 0; f < source->face_count; f++) {
        size_t triangle = geli_first_triangle(source, f), end = geli_first_triangle(source, f + 1);
        if (end - triangle == 2)
            divide_quad(self, f, source->triangle_corners[3 * triangle]);
        else
            while (triangle < end)
                divide_triangle(self, f, triangle++);
    }
    mesh->face_count = self->face_count;
}

/* Returns the vertex at the middle of each segment. */
static uint32_t *divide_segments(geli_job *job, divider *self)
{
    const gel_mesh *source = self->source;
    uint32_t *particle_vertex = geli_scratch_indices(job, source->particle_count),
             *made = geli_scratch_indices(job, source->segment_count);
    for (uint32_t v = source->vertex_count; v--;)
        particle_vertex[source->vertex_particle[v]] = v;
    for (size_t s = 0; s < source->segment_count; s++) {
        const uint32_t *ends = &source->edges[2 * (source->edge_count + s)];
        made[s] = midpoint_of(&self->vertices, particle_vertex[ends[0]], particle_vertex[ends[1]], GEL_NONE);
    }
    return made;
}

/* Adds the new vertices. Those on sides that join the same two particles share one new particle. */
static void add_points(geli_job *job, const divider *self)
{
    const gel_mesh *source = self->source;
    uint32_t quads = self->quad_count, added = quads + self->vertices.sides.count;
    geli_check_limit(job, geli_whole_file(job), (uint64_t)source->vertex_count + added, GEL_MAX_VERTICES, "vertices");
    geli_vertices vertices = geli_add_vertices(job, added);
    geli_parents *parents = geli_scratch_resize(job, self->centre_parents, added, sizeof *parents);
    geli_pair_set sides = geli_pair_set_make(job, source->particle_count, added - quads);
    for (size_t i = 0, v = source->vertex_count; i < added; i++, v++) {
        const uint32_t *ends = ends_of(&self->vertices, i);
        uint32_t a = source->vertex_particle[ends[0]], b = source->vertex_particle[ends[1]];
        uint32_t particle = i < quads ? (uint32_t)i : quads + geli_intern_edge(&sides, a, b);
        if (i >= quads)
            parents[particle] = (geli_parents){{a, b, a, b}};
        vertices.particles[v] = source->particle_count + particle;
        for (size_t k = 0; k < 4 && vertices.colors; k++)
            vertices.colors[4 * v + k] =
                (uint8_t)((vertices.colors[4 * (size_t)ends[0] + k] + vertices.colors[4 * (size_t)ends[1] + k] + 1) /
                          2);
    }
    geli_add_particles(job, parents, quads + sides.count);
    geli_pair_set_free(job, &sides);
    geli_pair_set_free(job, &self->vertices.sides);
    geli_scratch_free(job, parents);
}

static void add_uvs(geli_job *job, const midpoints *made)
{
    gel_mesh *mesh = job->mesh;
    uint32_t added = made->centre_count + made->sides.count;
    geli_check_limit(job, geli_whole_file(job), (uint64_t)made->old_count + added, GEL_MAX_VERTICES,
                     "texture coordinates");
    float *uvs = geli_owned_extend(job, mesh->uvs, made->old_count, made->old_count + added, 2 * sizeof *uvs);
    for (size_t i = 0; i < added; i++) {
        const uint32_t *ends = ends_of(made, i);
        for (size_t k = 0; k < 2; k++)
            uvs[2 * (made->old_count + i) + k] = (uvs[2 * (size_t)ends[0] + k] + uvs[2 * (size_t)ends[1] + k]) / 2;
    }
    mesh->uvs = uvs;
    mesh->uv_count += added;
    geli_pair_set_free(job, &made->sides);
}

static void divide(geli_job *job, const void *request)
{
    const gel_mesh *source = request;
    geli_derive(job, source, source);
    element_counts counts = count_elements(source);
    uint32_t quads = (uint32_t)counts.quads; /* max_levels has kept every count far within 32 bits */
    size_t sides = (size_t)(4 * counts.quads + 3 * counts.triangles);
    divider self = {.source = source, .centre_parents = geli_scratch(job, quads, sizeof(geli_parents))};
    self.vertices = make_midpoints(job, source->vertex_count, quads, sides + source->segment_count);
    if (source->corner_uv)
        self.uvs = make_midpoints(job, source->uv_count, quads, sides);
    divide_faces(job, &self, counts);
    const uint32_t *segment_midpoints = divide_segments(job, &self);
    add_points(job, &self);
    if (source->corner_uv)
        add_uvs(job, &self.uvs);

    geli_pair_set edges = geli_find_sides(job, 2 * source->segment_count);
    for (size_t i = 0; i < 2 * (size_t)source->segment_count; i++)
        geli_intern_edge(&edges, source->edges[2 * (size_t)source->edge_count + i],
                         job->mesh->vertex_particle[segment_midpoints[i / 2]]);
    geli_finish_edges(job, &edges);
    geli_triangulate(job);
    geli_find_triangle_particles(job);
}

gel_status gel_mesh_subdivide(const gel_context *context, const gel_mesh *source, uint32_t times, const gel_mesh **mesh,
                              gel_error *error)
{
    if (!source || !mesh)
        return geli_fail(error, GEL_ERROR_ARGUMENT, "there is no mesh to subdivide");
    if (source->edge_count + source->segment_count == 0)
        times = 0;
    uint32_t allowed = times ? max_levels(count_elements(source), GEL_MAX_VERTICES) : 0;
    if (times > allowed)
        return geli_fail(
            error, GEL_ERROR_LIMIT,
            "%.500s: subdividing %u times would pass the limit of %u million vertices or %u million faces; "
            "it allows at most %u, but that takes gigabytes, so try %u",
            source->name, times, GEL_MAX_VERTICES / 1000000, GEL_MAX_FACES / 1000000, allowed,
            max_levels(count_elements(source), MODEST_VERTICES));
    const gel_mesh *level = gel_mesh_retain(source);
    for (uint32_t i = 0; i < times; i++) {
        const gel_mesh *finer = NULL;
        gel_status status = geli_run_job(context, divide, level, &finer, error);
        gel_mesh_release(level);
        if (status != GEL_OK)
            return status;
        level = finer;
    }
    *mesh = level;
    return GEL_OK;
}
