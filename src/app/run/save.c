#include "app/run/save.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "record/file.h"
#include "util/path.h"

/* Both formats name other files by paths relative to their own folder. */
static bool resolve(const char *path, char absolute[FILE_PATH_SIZE], gel_error *error)
{
    return path_resolve(path, absolute) || set_error(error, GEL_ERROR_FILE, "%s: %s", path, strerror(errno));
}

bool save_mesh(const gel_mesh *mesh, const char *path, gel_error *error)
{
    char absolute[FILE_PATH_SIZE];
    if (!resolve(path, absolute, error))
        return false;
    char *folder = path_folder(absolute);
    size_t size = 0;
    bool saved = gel_mesh_encode(NULL, mesh, folder, NULL, 0, &size, error) == GEL_OK;
    void *data = saved ? malloc(size) : NULL;
    saved = saved && (data || set_error(error, GEL_ERROR_MEMORY, "%s: out of memory", path)) &&
            gel_mesh_encode(NULL, mesh, folder, data, size, &size, error) == GEL_OK &&
            file_replace(path, data, size, error) == GEL_OK;
    free(data);
    free(folder);
    return saved;
}

/* Gives each piped model a file, and points its commands at that. */
static bool save_piped_models(script *journal, const char *script_path, arena *arena, gel_error *error)
{
    const char *stem = arena_copy(arena, script_path, path_stem_length(script_path));
    for (size_t i = 0; i < journal->count; i++) {
        const model *piped = journal->items[i].command.model;
        char path[FILE_PATH_SIZE];
        if (!piped || !piped->piped)
            continue;
        if (file_fresh_name(stem, "gelmesh", path, error) != GEL_OK || !save_mesh(piped->mesh, path, error))
            return false;
        model *saved = arena_own(arena, malloc(sizeof *saved));
        *saved = (model){.name = piped->name, .path = arena_copy(arena, path, sizeof path), .mesh = piped->mesh};
        for (size_t k = i; k < journal->count; k++)
            if (journal->items[k].command.model == piped)
                journal->items[k].command.model = saved;
    }
    return true;
}

bool save_replay(player *player, const char *path, gel_error *error)
{
    char absolute[FILE_PATH_SIZE];
    if (!resolve(path, absolute, error) || !save_piped_models(&player->journal, absolute, player->def.arena, error))
        return false;
    char *text = player_replay(player, absolute);
    bool saved = file_replace(path, text, strlen(text), error) == GEL_OK;
    free(text);
    return saved;
}
