/* Which corners of a particle share a normal: those whose `vn` agree, or else those of one `s` group. */
#include "mesh/process/stages.h"

#include "mesh/process/topology.h"

/* cos 2 degrees: wider than any exporter's rounding, and narrower than a crease that anyone means. */
static const float SAME_DIRECTION = 0.9994f;

enum {
    MAX_COMPARED = 16 /* of a particle's latest shadings, which keeps the time linear */
};

/* One of the distinct normals at a particle. */
typedef struct shading {
    uint32_t source;   /* a `vn` index or an `s` group */
    uint32_t previous; /* at the same particle, or GEL_NONE */
    uint32_t number : 31, is_normal : 1;
} shading;

typedef struct matcher {
    geli_job *job;
    const gel_vec3 *normals;
    uint32_t *latest; /* for each particle */
    GELI_LIST(shading) shadings;
} matcher;

/* Those with no direction become zero. Returns whether any has one. */
static bool normalize_all(gel_vec3 *normals, uint32_t count)
{
    bool any = false;
    for (uint32_t n = 0; n < count; n++) {
        geli_dvec3 v = geli_dvec3_of(normals[n]);
        double length = geli_dvec3_length(v), scale = length > 0 ? 1 / length : 0;
        normals[n] = length > 0 ? (gel_vec3){(float)(v.x * scale), (float)(v.y * scale), (float)(v.z * scale)}
                                : (gel_vec3){0, 0, 0};
        any |= length > 0;
    }
    return any;
}

static float normal_dot(const gel_vec3 *normals, uint32_t a, uint32_t b)
{
    return normals[a].x * normals[b].x + normals[a].y * normals[b].y + normals[a].z * normals[b].z;
}

static bool matches(const matcher *self, shading a, shading b)
{
    if (a.is_normal != b.is_normal)
        return false;
    return a.is_normal ? normal_dot(self->normals, a.source, b.source) > SAME_DIRECTION
                       : a.source == b.source && a.source != 0;
}

static uint32_t shading_number(matcher *self, uint32_t particle, shading wanted)
{
    wanted.previous = self->latest[particle];
    for (uint32_t s = wanted.previous, seen = 0; s < self->shadings.count && seen < MAX_COMPARED; seen++) {
        shading known = self->shadings.items[s];
        if (matches(self, known, wanted))
            return known.number;
        if (seen == 0)
            wanted.number = (known.number + 1u) & INT32_MAX;
        s = known.previous;
    }
    self->latest[particle] = self->shadings.count;
    GELI_PUSH(self->job, self->shadings) = wanted;
    return wanted.number;
}

static void number_corners(geli_job *job, const geli_raw_mesh *raw)
{
    const gel_mesh *mesh = job->mesh;
    matcher self = {
        .job = job, .normals = raw->normals.items, .latest = geli_scratch_indices(job, mesh->particle_count)};
    for (uint32_t f = 0; f < mesh->face_count; f++) {
        for (uint32_t c = mesh->face_start[f]; c < mesh->face_start[f + 1]; c++) {
            uint32_t normal = raw->corner_normal[c];
            shading wanted = {.source = normal, .is_normal = true};
            if (normal == GEL_NONE || normal_dot(self.normals, normal, normal) == 0)
                wanted = (shading){.source = raw->face_smoothing ? raw->face_smoothing[f] : 0};
            raw->corner_normal[c] = shading_number(&self, geli_corner_particle(mesh, c), wanted);
        }
    }
    geli_scratch_free(job, self.latest);
    geli_scratch_free(job, self.shadings.items);
}

void geli_find_smoothing(geli_job *job, geli_raw_mesh *raw)
{
    if (!normalize_all(raw->normals.items, raw->normals.count)) {
        geli_scratch_free(job, raw->corner_normal);
        raw->corner_normal = NULL;
    }
    if (!raw->corner_normal && raw->face_smoothing)
        raw->corner_normal = geli_scratch_indices(job, raw->corner_vertex.count);
    if (raw->corner_normal)
        number_corners(job, raw);
    geli_scratch_free(job, raw->normals.items);
    geli_scratch_free(job, raw->face_smoothing);
}
