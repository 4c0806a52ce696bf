#include "util/frame_pattern.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"

bool pattern_find(const char *path, frame_pattern *found)
{
    for (const char *percent = strchr(path, '%'); percent; percent = strchr(percent + 1, '%')) {
        size_t digits = strspn(percent + 1, DIGITS);
        if (percent[1 + digits] == 'd') {
            size_t start = (size_t)(percent - path);
            *found = (frame_pattern){start, start + digits + 2, strtoul(percent + 1, NULL, 10)};
            return true;
        }
    }
    return false;
}

bool pattern_expand(const char *path, uint64_t frame, char expanded[FILE_PATH_SIZE])
{
    frame_pattern found;
    if (!pattern_find(path, &found))
        return path_print(expanded, "%s", path);
    int width = found.width < FILE_PATH_SIZE ? (int)found.width : FILE_PATH_SIZE;
    return path_print(expanded, "%.*s%0*" PRIu64 "%s", (int)found.start, path, width, frame, path + found.end);
}

bool pattern_covers(const char *path, const char *other)
{
    frame_pattern found;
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
