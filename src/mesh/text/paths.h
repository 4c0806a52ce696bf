/* Finds the files that a model names, even if the paths were written on another computer. */
#ifndef GELATIN_MESH_TEXT_PATHS_H
#define GELATIN_MESH_TEXT_PATHS_H

#include "base/system.h"
#include "mesh/core/job.h"

typedef struct geli_path {
    char text[GELI_PATH_SIZE];
} geli_path;

typedef struct geli_finder {
    const char *folder;    /* the model's, or NULL if nothing is to be looked for */
    uint32_t entries_seen; /* directory entries read so far; capped, so that time stays linear */
} geli_finder;

/* Looks for a regular file from `near`, which may be NULL, and from the model's folder. */
bool geli_find_file(geli_finder *finder, const char *near, geli_span name, geli_path *found);

/* The same, for a file of exactly this name. */
bool geli_find_exact_file(geli_finder *finder, const char *near, geli_span name, geli_path *found);

/* The image in a file that geli_find_file found. Its texts belong to the mesh. */
gel_image geli_image_at(geli_job *job, const geli_finder *finder, const geli_path *path);

/* Looks for an image from the model's folder. Empty text names none; any other that is not found gets a warning. */
gel_image geli_find_image(geli_job *job, geli_finder *finder, const char *name);
void geli_warn_of_missing_image(geli_job *job, geli_location location, const char *name);

static inline void geli_set_texture(gel_finish *finish, gel_image image)
{
    finish->texture = image.path ? image.name : NULL;
    finish->texture_path = image.path;
}

/* What follows the path's last folder. */
const char *geli_file_name(const char *path);

/* "." for a bare name. The text is scratch. */
const char *geli_folder_of(geli_job *job, const char *path);

/* The relative path from a folder, which need not exist yet, to a file. There is none between two drives. */
bool geli_relative_path(const char *folder, const char *file, geli_path *relative);

#endif
