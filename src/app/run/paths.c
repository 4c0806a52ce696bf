#include "app/run/paths.h"

#include <stdio.h>
#include <stdlib.h>

#include "record/file.h"
#include "render/optics/beams.h"
#include "util/memory.h"
#include "util/text.h"

static bool write_paths(const beam_paths *beams, const char *path, gel_error *error)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = or_exit(open_memstream(&text, &size));
    fputs("ray,x,y,z,power\n", out);
    for (uint32_t i = 0, ray = 0; i < beams->path_count; i++) {
        const beam_path *each = &beams->paths[i];
        for (uint32_t p = each->first; each->brightest && p < each->first + each->count; p++) {
            const path_point *point = &beams->points[p];
            fprintf(out, "%u,%.8g,%.8g,%.8g,%.6g\n", ray, point->position.x, point->position.y, point->position.z,
                    point->power);
        }
        ray += each->brightest;
    }
    bool saved = (fclose(out) == 0 || set_out_of_memory(error)) && file_replace(path, text, size, error) == GEL_OK;
    free(text);
    return saved;
}

bool save_paths(const picture *picture, const char *path, gel_error *error)
{
    texture_cache textures = {0};
    drawable_list drawables = {0};
    beam_paths beams = {0};
    bool saved = (drawable_list_update(&drawables, picture, &textures) || set_out_of_memory(error)) &&
                 beam_paths_trace(&beams, picture, &drawables, error) && write_paths(&beams, path, error);
    beam_paths_free(&beams);
    drawable_list_free(&drawables);
    texture_cache_clear(&textures);
    return saved;
}
