#include "util/path.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "util/memory.h"

bool path_print(char path[FILE_PATH_SIZE], const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(path, FILE_PATH_SIZE, format, arguments);
    va_end(arguments);
    if (length >= 0 && length < FILE_PATH_SIZE)
        return true;
    errno = ENAMETOOLONG;
    return false;
}

const char *path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

size_t path_folder_length(const char *path)
{
    return (size_t)(path_name(path) - path);
}

size_t path_stem_length(const char *path)
{
    const char *dot = strrchr(path_name(path), '.');
    return dot ? (size_t)(dot - path) : strlen(path);
}

char *path_folder(const char *path)
{
    size_t length = path_folder_length(path);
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

char *path_between(const char *from, const char *to)
{
    size_t shared = 0;
    for (size_t i = 0; from[i] && from[i] == to[i]; i++)
        if (from[i] == '/')
            shared = i + 1;
    if (shared <= 1) /* unrelated trees do not move together, so the absolute path lasts longer */
        return or_exit(strdup(to));
    size_t size = 3 * strlen(from) + strlen(to) + 1;
    char *path = or_exit(calloc(size, 1));
    for (const char *at = from + shared; *at; at++)
        if (*at == '/')
            text_append(path, size, "../");
    text_append(path, size, "%s", to + shared);
    return path;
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

bool path_resolve(const char *path, char resolved[FILE_PATH_SIZE])
{
    if (!realpath(path[0] == '/' ? "/" : ".", resolved))
        return false;
    for (const char *part = path + strspn(path, "/"); *part;) {
        size_t length = strcspn(part, "/");
        char joined[FILE_PATH_SIZE];
        if (!path_print(joined, "%s/%.*s", resolved[1] ? resolved : "", (int)length, part))
            return false;
        if (!realpath(joined, resolved)) {
            /* In a folder that is still to be made, . and .. can only be read as text. */
            bool dots = length <= 2 && strspn(part, ".") == length;
            for (size_t up = 0; dots && up < length && path_folder_length(joined) > 0; up++)
                joined[path_folder_length(joined) - 1] = '\0';
            path_print(resolved, "%s", joined[0] ? joined : "/");
        }
        part += length + strspn(part + length, "/");
    }
    return true;
}

bool path_relative(const char *from, const char *path, char relative[FILE_PATH_SIZE])
{
    char start[FILE_PATH_SIZE], end[FILE_PATH_SIZE];
    if (!path_resolve(from, start) || !path_resolve(path, end))
        return false;
    char *between = path_between(start, end);
    bool fits = path_print(relative, "%s", between);
    free(between);
    return fits;
}

bool file_same(const char *a, const char *b)
{
    char first[FILE_PATH_SIZE], second[FILE_PATH_SIZE];
    if (!path_resolve(a, first) || !path_resolve(b, second))
        return strcmp(a, b) == 0;
    struct stat one, other;
    if (stat(first, &one) == 0 && stat(second, &other) == 0)
        return one.st_dev == other.st_dev && one.st_ino == other.st_ino;
    return strcmp(first, second) == 0;
}

bool path_is_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool path_can_write(const char *path)
{
    struct stat found;
    if (stat(path, &found) == 0) {
        errno = EISDIR;
        if (S_ISDIR(found.st_mode) || access(path, W_OK) != 0)
            return false;
        if (!S_ISREG(found.st_mode))
            return true;
    } else if (errno != ENOENT) {
        return false;
    }
    char folder[FILE_PATH_SIZE];
    if (!path_resolve(path, folder))
        return false;
    do {
        size_t length = path_folder_length(folder);
        folder[length > 1 ? length - 1 : 1] = '\0';
    } while (folder[1] && access(folder, F_OK) != 0);
    return access(folder, W_OK | X_OK) == 0;
}

bool path_make_folders(const char *path)
{
    char folder[FILE_PATH_SIZE];
    if (!path_print(folder, "%s", path))
        return false;
    for (char *slash = strchr(folder + (folder[0] == '/'), '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (access(folder, F_OK) != 0 && mkdir(folder, 0777) != 0 && errno != EEXIST)
            return false;
        *slash = '/';
    }
    return true;
}
