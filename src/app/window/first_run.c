#include "app/window/first_run.h"

#include <stdlib.h>

#include "record/file.h"
#include "util/files.h"

static char *marker_path(void)
{
    return user_file("XDG_STATE_HOME", ".local/state", "welcomed");
}

bool is_first_run(void)
{
    char *path = marker_path();
    bool first = !path || !file_stamp(path);
    free(path);
    return first;
}

void end_first_run(void)
{
    char *path = marker_path();
    if (path)
        file_replace(path, "", 0, NULL); /* at worst the hint shows again */
    free(path);
}
