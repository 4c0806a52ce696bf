#include "control/model/clips.h"

#include <stdlib.h>
#include <string.h>

#include <gelatin/animation.h>

#include "util/path.h"

#define LIST_SIZE 700

/* FBX names a clip "Armature|Walk". */
static const char *short_name(const char *name)
{
    const char *bar = strrchr(name, '|');
    return bar ? bar + 1 : name;
}

static uint32_t search(const gel_rig *rig, const char *name)
{
    for (int way = 0; way < 3; way++)
        for (uint32_t i = 0; i < rig->clip_count; i++)
            if ((way == 0 ? strcmp : strcasecmp)(way == 2 ? short_name(rig->clips[i].name) : rig->clips[i].name,
                                                 name) == 0)
                return i;
    char *end = NULL;
    unsigned long number = strtoul(name, &end, 10);
    return !*end && number >= 1 && number <= rig->clip_count ? (uint32_t)number - 1 : GEL_NONE;
}

bool clip_find(const gel_mesh *mesh, const char *name, uint32_t *clip, gel_error *error)
{
    *clip = name && mesh && mesh->rig ? search(mesh->rig, name) : GEL_NONE;
    if (!name || *clip != GEL_NONE)
        return true;
    if (!mesh || !mesh->rig)
        return set_error(error, GEL_ERROR_ARGUMENT, "%s has no animation to play",
                         mesh ? path_name(mesh->name) : "that collider");
    char list[LIST_SIZE] = "";
    uint32_t listed = 0;
    for (; listed < mesh->rig->clip_count && strlen(list) < LIST_SIZE - 100; listed++) {
        const char *known = mesh->rig->clips[listed].name;
        text_append(list, sizeof list, "%s%u%s%.60s", listed ? ", " : "", listed + 1, *known ? " " : "", known);
    }
    return set_error(error, GEL_ERROR_ARGUMENT, "%.100s has no clip '%.60s'; it has %s%s", path_name(mesh->name), name,
                     list, listed < mesh->rig->clip_count ? " and more, which --info --json lists" : "");
}
