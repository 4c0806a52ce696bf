#include "util/path.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "util/memory.h"
#include "util/text.h"

const char *path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

char *path_folder(const char *path)
{
    size_t length = (size_t)(path_name(path) - path);
    return or_exit(length ? strndup(path, length > 1 ? length - 1 : 1) : strdup("."));
}

char *path_join(const char *folder, const char *name)
{
    const char *home = getenv("HOME");
    if (home && strncmp(name, "~/", 2) == 0) {
        folder = home;
        name += 2;
    }
    if (!folder || name[0] == '/' || strcmp(folder, ".") == 0)
        return or_exit(strdup(name));
    char *path = NULL;
    return or_exit(asprintf(&path, "%s%s%s", folder, text_ends_with(folder, "/") ? "" : "/", name) < 0 ? NULL : path);
}

char *path_absolute(const char *path)
{
    char *folder = path_folder(path), *real = realpath(folder, NULL);
    if (!real && strlen(folder) < strlen(path) && strchr(path, '/'))
        real = path_absolute(folder);
    char *whole = path_join(real, path_name(path));
    free(folder);
    free(real);
    return whole;
}

char *path_between(const char *from, const char *to)
{
    size_t shared = 0;
    for (size_t i = 0; from[i] && from[i] == to[i]; i++)
        if (from[i] == '/')
            shared = i + 1;
    if (shared <= 1)
        return or_exit(strdup(to));
    size_t size = 3 * strlen(from) + strlen(to) + 1;
    char *path = or_exit(calloc(size, 1));
    for (const char *at = from + shared; *at; at++)
        if (*at == '/')
            text_append(path, size, "../");
    text_append(path, size, "%s", to + shared);
    return path;
}

bool path_is_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}
