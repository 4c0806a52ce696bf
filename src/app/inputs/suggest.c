#include "app/inputs/suggest.h"

#include <dirent.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "app/inputs/assets.h"
#include "util/files.h"
#include "util/nearest_word.h"
#include "util/path.h"
#include "util/text.h"

/* Keeps its own copy of the best name, since the candidates do not last. */
typedef struct suggestion {
    nearest_word nearest;
    char best[NAME_MAX + 1];
} suggestion;

static void suggest(suggestion *suggestion, const char *name)
{
    nearest_word_consider(&suggestion->nearest, name);
    if (suggestion->nearest.best == name) {
        snprintf(suggestion->best, sizeof suggestion->best, "%s", name);
        suggestion->nearest.best = suggestion->best;
    }
}

static bool suggest_neighbour(const char *path, gel_error *error)
{
    suggestion near = {.nearest = {.typed = path_name(path), .length = strlen(path_name(path))}};
    char *folder = path_folder(path);
    DIR *listing = opendir(folder);
    for (const struct dirent *entry; listing && (entry = readdir(listing));)
        if ((is_model_name(entry->d_name) || text_ends_with(entry->d_name, ".gel")) && !strchr(entry->d_name, ' '))
            suggest(&near, entry->d_name);
    if (listing)
        closedir(listing);
    free(folder);
    bool close = near.nearest.best && near.nearest.distance <= 2 && strcmp(near.best, near.nearest.typed) != 0;
    if (close)
        set_error(error, GEL_ERROR_FILE, "%s; did you mean %s?", error->message, near.best);
    return close;
}

void suggest_file(const char *name, const char *path, gel_error *error)
{
    if (suggest_neighbour(path, error))
        return;
    char stem[ASSET_NAME_SIZE], models[ASSET_LIST_SIZE], demos[ASSET_LIST_SIZE];
    suggestion near = {.nearest = {.typed = name, .length = strcspn(name, ".")}};
    for (const asset *each = assets; each->name; each++)
        if (asset_stem(each, ".obj", stem) || asset_stem(each, ".gel", stem))
            suggest(&near, stem);
    if (near.nearest.best)
        set_error(error, GEL_ERROR_FILE, "%s; did you mean the bundled '%s'?", error->message, near.best);
    else if (!strpbrk(name, "./"))
        set_error(error, GEL_ERROR_FILE, "%s; the bundled models are %s, and the demos %s", error->message,
                  asset_list(".obj", ", ", models), asset_list(".gel", ", ", demos));
}
