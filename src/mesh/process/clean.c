/* Drops collapsed and repeated faces, moving the rest down in place. */
#include "mesh/process/stages.h"

typedef struct face_key {
    const geli_raw_mesh *raw;
    const uint32_t *vertex_particle;
    uint32_t start, count;
    uint32_t min_particle;
    uint32_t signature;   /* the same from any corner and in either direction */
    uint32_t *signatures; /* of the faces kept */
} face_key;

static uint32_t particle_at(const face_key *face, uint32_t corner)
{
    return face->vertex_particle[face->raw->corner_vertex.items[corner]];
}

/* Whether the face has the same particles as the one at `start`, read from its corner `offset` in steps of `step`. */
static bool same_cycle(const face_key *face, uint32_t start, uint32_t offset, uint32_t step)
{
    for (uint32_t i = 0; i < face->count; i++, offset = (offset + step) % face->count)
        if (particle_at(face, face->start + i) != particle_at(face, start + offset))
            return false;
    return true;
}

static bool is_same_face(const void *key, uint32_t other)
{
    enum {
        MAX_VISITS = 16 /* by one face to one particle, which keeps the time linear */
    };
    const face_key *face = key;
    const uint32_t *start = &face->raw->face_start.items[other];
    if (face->signatures[other] != face->signature || start[1] - start[0] != face->count)
        return false;
    for (uint32_t i = 0, visits = 0; i < face->count && visits < MAX_VISITS; i++) {
        if (particle_at(face, start[0] + i) != particle_at(face, face->start))
            continue;
        if (same_cycle(face, start[0], i, 1) || same_cycle(face, start[0], i, face->count - 1))
            return true;
        visits++;
    }
    return false;
}

/* Moves corners down to face->start, skipping any that has the same particle as the one before it. */
static void gather_corners(face_key *face, uint32_t start, uint32_t end)
{
    const geli_raw_mesh *raw = face->raw;
    uint32_t to = face->start, previous = GEL_NONE;
    face->count = 0;
    for (uint32_t c = start; c < end; c++) {
        if (raw->corner_vertex.items[c] == GEL_NONE)
            return;
        uint32_t particle = particle_at(face, c);
        if (particle == previous)
            continue;
        if (to != c) {
            raw->corner_vertex.items[to] = raw->corner_vertex.items[c];
            if (raw->corner_uv)
                raw->corner_uv[to] = raw->corner_uv[c];
            if (raw->corner_normal)
                raw->corner_normal[to] = raw->corner_normal[c];
        }
        to++;
        previous = particle;
    }
    face->count = to - face->start;
    if (face->count > 1 && previous == particle_at(face, face->start))
        face->count--;
}

/* Sets `min_particle` and `signature`. False if the face has fewer than three distinct particles. */
static bool compute_key(face_key *face)
{
    if (face->count < 3)
        return false;
    uint32_t first = particle_at(face, face->start), second = particle_at(face, face->start + 1);
    uint32_t from = particle_at(face, face->start + face->count - 1);
    uint64_t sum = 0;
    bool has_third = false;
    face->min_particle = first;
    for (uint32_t i = 0; i < face->count; i++) {
        uint32_t to = particle_at(face, face->start + i);
        has_third |= to != first && to != second;
        face->min_particle = to < face->min_particle ? to : face->min_particle;
        sum += geli_hash((uint64_t)(from + to) << 32, from < to ? from : to);
        from = to;
    }
    face->signature = (uint32_t)(sum >> 32);
    return has_third;
}

static void report(geli_job *job)
{
    uint32_t collapsed = job->mesh->collapsed_face_count, repeated = job->mesh->repeated_face_count;
    if (collapsed)
        geli_job_warn(job, geli_whole_file(job), "dropped %u degenerate face%s, collapsed to a line or a point",
                      collapsed, collapsed == 1 ? "" : "s");
    if (repeated)
        geli_job_warn(job, geli_whole_file(job), "dropped %u duplicate face%s, repeated or back to back", repeated,
                      repeated == 1 ? "" : "s");
}

void geli_clean_faces(geli_job *job, geli_raw_mesh *raw)
{
    gel_mesh *mesh = job->mesh;
    uint32_t count = geli_raw_face_count(raw), kept = 0, *face_start = raw->face_start.items;
    geli_hash_index index = geli_hash_index_make(job, mesh->particle_count, count);
    face_key face = {.raw = raw, .vertex_particle = mesh->vertex_particle};
    face.signatures = geli_scratch(job, count, sizeof(uint32_t));
    for (uint32_t f = 0, start = 0; f < count; f++) {
        uint32_t end = face_start[f + 1];
        gather_corners(&face, start, end);
        start = end;
        if (!compute_key(&face)) {
            mesh->collapsed_face_count++;
            continue;
        }
        uint32_t *link =
            geli_hash_index_find(&index, face.min_particle, (uint64_t)face.signature << 32, is_same_face, &face);
        if (*link != GEL_NONE) {
            mesh->repeated_face_count++;
            continue;
        }
        geli_hash_index_add(&index, link, kept);
        face.signatures[kept] = face.signature;
        if (raw->face_finish)
            raw->face_finish[kept] = raw->face_finish[f];
        if (raw->face_smoothing)
            raw->face_smoothing[kept] = raw->face_smoothing[f];
        face_start[++kept] = face.start += face.count;
    }
    raw->face_start.count = kept + 1;
    raw->corner_vertex.count = face.start;
    geli_hash_index_free(job, &index);
    geli_scratch_free(job, face.signatures);
    report(job);
}
