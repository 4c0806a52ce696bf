#include "mesh/gelmesh/extras.h"

#include "mesh/core/rig.h"
#include "mesh/process/finishes.h"

#include <math.h>

enum {
    MAPS_WORDS = sizeof(gel_finish_maps) / sizeof(uint32_t)
};

_Static_assert(MAPS_WORDS == 4, "a finish's maps are stored as they lie in memory");

bool geli_has_extras(const gel_mesh *mesh)
{
    bool any = mesh->rig || mesh->image_count;
    for (uint32_t i = 0; i < mesh->finish_count; i++)
        any |= mesh->finish_maps[i].alpha_mode != GEL_ALPHA_UNSTATED;
    return any;
}

void geli_write_image_name(geli_page_writer *writer, const gel_image *image, const char *folder)
{
    geli_path relative;
    bool moved = image->path && folder && geli_relative_path(folder, image->path, &relative);
    geli_write_text(writer, moved ? relative.text : image->name);
}

static void write_rig(geli_page_writer *writer, const gel_rig *rig)
{
    for (const gel_clip *clip = rig->clips; clip < rig->clips + rig->clip_count; clip++) {
        geli_write_text(writer, clip->name);
        geli_write_double(writer, clip->seconds);
        geli_write_word(writer, clip->first_track);
        geli_write_word(writer, clip->track_count);
    }
#define WRITE(array, count)                                                                                            \
    geli_write_word(writer, rig->count);                                                                               \
    geli_write_words(writer, rig->array, rig->count *(sizeof *rig->array / sizeof(uint32_t)));
    GELI_RIG_ARRAYS(WRITE)
#undef WRITE
}

void geli_write_extras(geli_page_writer *writer, const gel_mesh *mesh, const char *folder)
{
    geli_write_word(writer, mesh->image_count);
    for (uint32_t i = 0; i < mesh->image_count; i++) {
        geli_write_image_name(writer, &mesh->images[i], folder);
        geli_write_word(writer, (uint32_t)mesh->images[i].size);
        if (mesh->images[i].data)
            geli_write_bytes(writer, mesh->images[i].data, mesh->images[i].size);
    }
    geli_write_words(writer, mesh->finish_maps, (size_t)mesh->finish_count * MAPS_WORDS);
    geli_write_word(writer, mesh->rig ? mesh->rig->clip_count : 0);
    if (mesh->rig)
        write_rig(writer, mesh->rig);
}

/* A count of things that take at least a word each, unpacked. */
static uint32_t read_count(geli_page_reader *reader)
{
    uint32_t count = geli_read_word(reader);
    geli_require(reader, count <= reader->body_size / sizeof(uint32_t));
    return count;
}

static gel_image read_image(geli_page_reader *reader, geli_finder *finder)
{
    geli_job *job = reader->source->job;
    char name[GELI_NAME_SIZE];
    geli_read_text(reader, name);
    uint32_t size = geli_read_word(reader);
    geli_require(reader, size <= reader->body_size);
    if (size == 0)
        return geli_find_image(job, finder, name);
    void *data = NULL;
    gel_image image = geli_owned_image(job, name, size, &data);
    geli_read_bytes(reader, data, size);
    geli_hash_image(&image);
    return image;
}

static void *read_array(geli_page_reader *reader, uint32_t *count, size_t size)
{
    *count = geli_read_word(reader);
    geli_require(reader, *count <= GEL_MAX_RIG_ITEMS);
    geli_require_words(reader, (uint64_t)*count * size / sizeof(uint32_t));
    void *items = geli_owned_alloc(reader->source->job, *count, size);
    geli_read_words(reader, items, *count * (size / sizeof(uint32_t)));
    return items;
}

static const gel_rig *read_rig(geli_page_reader *reader, uint32_t clip_count)
{
    geli_job *job = reader->source->job;
    gel_clip *clips = geli_owned_alloc(job, clip_count, sizeof *clips);
    for (gel_clip *clip = clips; clip < clips + clip_count; clip++) {
        char name[GELI_NAME_SIZE];
        geli_read_text(reader, name);
        clip->name = geli_owned_printable(job, name);
        double seconds = geli_read_double(reader);
        clip->seconds = fabs(seconds) < 1e30 ? (float)seconds : -1;
        clip->first_track = geli_read_word(reader);
        clip->track_count = geli_read_word(reader);
    }
    gel_rig *rig = geli_owned_alloc(job, 1, sizeof *rig);
    *rig = (gel_rig){.struct_size = sizeof *rig, .clip_count = clip_count, .clips = clips};
#define READ(array, count) rig->array = read_array(reader, &rig->count, sizeof *rig->array);
    GELI_RIG_ARRAYS(READ)
#undef READ
    geli_require(reader, geli_rig_is_valid(rig, job->mesh));
    return rig;
}

/* Posing relies on it. */
static bool particles_follow_vertices(const gel_mesh *mesh)
{
    uint32_t next = 0;
    for (uint32_t v = 0; v < mesh->vertex_count; v++)
        next += mesh->vertex_particle[v] == next;
    return next == mesh->particle_count;
}

void geli_read_extras(geli_page_reader *reader, geli_finder *finder)
{
    geli_job *job = reader->source->job;
    gel_mesh *mesh = job->mesh;
    gel_finish_maps *maps = geli_owned_alloc(job, mesh->finish_count, sizeof *maps);
    mesh->finish_maps = maps;
    for (uint32_t i = 0; i < mesh->finish_count; i++)
        maps[i] = gel_default_finish_maps();
    if (reader->version < 3)
        return;
    mesh->image_count = read_count(reader);
    gel_image *images = geli_owned_alloc(job, mesh->image_count, sizeof *images);
    mesh->images = images;
    for (uint32_t i = 0; i < mesh->image_count; i++)
        images[i] = read_image(reader, finder);
    geli_read_words(reader, maps, (size_t)mesh->finish_count * MAPS_WORDS);
    for (uint32_t i = 0; i < mesh->finish_count; i++)
        geli_require(reader, geli_maps_are_valid(&maps[i], mesh->image_count));
    uint32_t clip_count = read_count(reader);
    if (clip_count == 0)
        return;
    geli_require(reader, particles_follow_vertices(mesh));
    mesh->rig = read_rig(reader, clip_count);
}
