#include "util/streams.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "util/text.h"

/* open takes the lowest free descriptor, and the wrong direction makes each use fail as it would have. */
void streams_reserve(void)
{
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0)
            open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

/* The errno of a failed write, or 0. */
static int flush(void)
{
    int cause = fflush(stdout) != 0 || ferror(stdout) ? errno : 0;
    clearerr(stdout);
    return cause;
}

static bool explain(int cause, gel_error *error)
{
    return cause == 0 || set_error(error, GEL_ERROR_FILE, "standard output: %s", strerror(cause));
}

bool stdout_flush(gel_error *error)
{
    return explain(flush(), error);
}

bool stdout_flush_listing(gel_error *error)
{
    int cause = flush();
    return explain(cause == EPIPE ? 0 : cause, error);
}
