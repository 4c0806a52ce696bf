#include "mesh/process/finishes.h"

#include "base/hash.h"

void geli_adopt_finishes(geli_job *job, uint32_t *face_finish, const gel_finish *finishes, const gel_finish_maps *maps,
                         uint32_t count)
{
    gel_mesh *mesh = job->mesh;
    uint32_t *numbers = geli_scratch_indices(job, count), used = 0;
    for (uint32_t f = 0; f < mesh->face_count; f++) {
        if (face_finish[f] != GEL_NONE && numbers[face_finish[f]] == GEL_NONE)
            numbers[face_finish[f]] = used++;
    }
    if (used == 0)
        return;
    gel_finish *kept = geli_owned_alloc(job, used, sizeof *kept);
    gel_finish_maps *kept_maps = geli_owned_alloc(job, used, sizeof *kept_maps);
    for (uint32_t i = 0; i < count; i++) {
        if (numbers[i] == GEL_NONE)
            continue;
        numbers[i] = mesh->finish_count++;
        kept[numbers[i]] = finishes[i];
        kept_maps[numbers[i]] = maps ? maps[i] : gel_default_finish_maps();
    }
    for (uint32_t f = 0; f < mesh->face_count; f++)
        face_finish[f] = face_finish[f] == GEL_NONE ? GEL_NONE : numbers[face_finish[f]];
    mesh->finishes = kept;
    mesh->finish_maps = kept_maps;
    mesh->face_finish = geli_owned_adopt(job, face_finish, mesh->face_count, sizeof *face_finish);
    geli_scratch_free(job, numbers);
}

void geli_warn_of_invisible_finishes(geli_job *job)
{
    for (uint32_t i = 0; i < job->mesh->finish_count; i++)
        if (job->mesh->finishes[i].opacity == 0)
            geli_job_warn(job, geli_whole_file(job),
                          "material \"%.200s\" has an opacity of 0 (d 0), so its faces are invisible; correct it, or "
                          "give the body a color",
                          job->mesh->finishes[i].name);
}

bool geli_maps_are_valid(const gel_finish_maps *maps, uint32_t image_count)
{
    return (maps->color < image_count || maps->color == GEL_NONE) &&
           (maps->mask < image_count || maps->mask == GEL_NONE) && (unsigned)maps->alpha_mode <= GEL_ALPHA_BLEND &&
           maps->alpha_cutoff >= 0 && maps->alpha_cutoff <= 1;
}

/* Zeros pad the bytes to whole words, for the hash. */
gel_image geli_owned_image(geli_job *job, const char *name, size_t size, void **data)
{
    uint32_t *words = geli_owned_alloc(job, size / 4 + 1, sizeof *words);
    words[size / 4] = 0;
    *data = words;
    return (gel_image){.name = geli_owned_printable(job, name), .data = words, .size = size};
}

void geli_hash_image(gel_image *image)
{
    image->hash = geli_hash_words(geli_hash_number(1, image->size), image->data, image->size / 4 * 4 + 4);
}
