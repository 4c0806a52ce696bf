/* Gives the job's mesh its finishes. */
#ifndef GELATIN_MESH_PROCESS_FINISHES_H
#define GELATIN_MESH_PROCESS_FINISHES_H

#include "mesh/core/job.h"

/* Takes over `face_finish`, which is scratch, and keeps the finishes that it names, in their order. Their texts are not
 * copied. `maps` may be NULL. */
void geli_adopt_finishes(geli_job *job, uint32_t *face_finish, const gel_finish *finishes, const gel_finish_maps *maps,
                         uint32_t count);

void geli_warn_of_invisible_finishes(geli_job *job);

bool geli_maps_are_valid(const gel_finish_maps *maps, uint32_t image_count);

/* An image in the mesh's own memory, with room for its bytes in `data`. geli_hash_image is for once they are there. */
gel_image geli_owned_image(geli_job *job, const char *name, size_t size, void **data);
void geli_hash_image(gel_image *image);

#endif
