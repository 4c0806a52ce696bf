#include "record/destination.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "base/error.h"
#include "record/io.h"
#include "util/frame_pattern.h"

gel_status destination_frame_path(const destination *to, uint64_t frame, char path[FILE_PATH_SIZE], gel_error *error)
{
    if (!pattern_expand(to->plan.path, frame, path))
        return cannot_write(to->plan.path, error);

    /* A frame's name may be a link to an input, which no check of the pattern could have seen. */
    struct stat found;
    if (!to->plan.sequence || lstat(path, &found) != 0 || !S_ISLNK(found.st_mode))
        return GEL_OK;
    for (size_t i = 0; i < to->settings.reserved_count; i++)
        if (file_same(path, to->settings.reserved_paths[i]))
            return geli_fail(error, GEL_ERROR_FILE, "%s: is a link to %s, which this run uses", path,
                             to->settings.reserved_paths[i]);
    return GEL_OK;
}

static bool starts_with(const char *path, const char *first_line)
{
    FILE *file = fopen(path, "rbe");
    if (!file)
        return false;
    char line[128];
    bool same = fgets(line, sizeof line, file) && strcmp(line, first_line) == 0;
    fclose(file);
    return same;
}

bool destination_may_write_beside(const destination *to, const char *path, const char *first_line)
{
    for (size_t i = 0; i < to->settings.reserved_count; i++)
        if (file_same(to->settings.reserved_paths[i], path) || pattern_covers(to->settings.reserved_paths[i], path))
            return false;
    struct stat found;
    if (lstat(path, &found) != 0)
        return true; /* if lstat failed for another reason than absence, writing will report it */
    return S_ISREG(found.st_mode) && starts_with(path, first_line);
}

void destination_notify(const destination *to, const char *format, ...)
{
    if (!to->settings.notify)
        return;
    gel_error note;
    char text[sizeof note.message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    geli_fail(&note, GEL_OK, "%s: %s", to->plan.path, text);
    to->settings.notify(to->settings.listener, note.message);
}
