#include "record/path.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define DIGITS "0123456789"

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

size_t path_folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (size_t)(slash - path) + 1 : 0;
}

size_t path_stem_length(const char *path)
{
    const char *dot = strrchr(path + path_folder_length(path), '.');
    return dot ? (size_t)(dot - path) : strlen(path);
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
    size_t shared = 0;
    for (size_t i = 0; start[i] && start[i] == end[i]; i++)
        if (start[i] == '/')
            shared = i + 1;
    if (shared == 1) /* unrelated trees do not move together, so the absolute path lasts longer */
        return path_print(relative, "%s", end);
    size_t length = 0;
    for (const char *c = start + shared; *c && length + 3 < FILE_PATH_SIZE; c++)
        if (*c == '/')
            length += (size_t)snprintf(relative + length, 4, "../");
    return path_print(start, "%.*s%s", (int)length, relative, end + shared) && path_print(relative, "%s", start);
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

bool pattern_find(const char *path, pattern *found)
{
    for (const char *percent = strchr(path, '%'); percent; percent = strchr(percent + 1, '%')) {
        size_t digits = strspn(percent + 1, DIGITS);
        if (percent[1 + digits] == 'd') {
            size_t start = (size_t)(percent - path);
            *found = (pattern){start, start + digits + 2, strtoul(percent + 1, NULL, 10)};
            return true;
        }
    }
    return false;
}

bool pattern_expand(const char *path, uint64_t frame, char expanded[FILE_PATH_SIZE])
{
    pattern found;
    if (!pattern_find(path, &found))
        return path_print(expanded, "%s", path);
    int width = found.width < FILE_PATH_SIZE ? (int)found.width : FILE_PATH_SIZE;
    return path_print(expanded, "%.*s%0*" PRIu64 "%s", (int)found.start, path, width, frame, path + found.end);
}

bool pattern_covers(const char *path, const char *other)
{
    pattern found;
    char resolved[FILE_PATH_SIZE], frame_path[FILE_PATH_SIZE];
    if (!pattern_find(path, &found) || !path_resolve(other, resolved))
        return file_same(path, other);

    /* If a frame is that file, its number stands somewhere in the file's path. */
    for (const char *start = resolved; *start; start++) {
        uint64_t frame = 0;
        for (size_t i = 0; i < 19 && start[i] >= '0' && start[i] <= '9'; i++) {
            frame = frame * 10 + (uint64_t)(start[i] - '0');
            if (pattern_expand(path, frame, frame_path) && file_same(frame_path, resolved))
                return true;
        }
    }
    return false;
}
