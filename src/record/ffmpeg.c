#include "record/ffmpeg.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/error.h"
#include "util/path.h"

#define MAX_WORDS 96
#define MAX_LISTING (1 << 20)

bool ffmpeg_installed(void)
{
    const char *folders = getenv("PATH");
    for (const char *folder = folders ? folders : "/bin:/usr/bin";; folder++) {
        size_t length = strcspn(folder, ":");
        char path[FILE_PATH_SIZE];
        struct stat found;
        if (path_print(path, "%.*s%sffmpeg", (int)length, folder, length ? "/" : "") && stat(path, &found) == 0 &&
            S_ISREG(found.st_mode) && access(path, X_OK) == 0)
            return true;
        folder += length;
        if (!*folder)
            return false;
    }
}

/* Returns an errno value. */
static int connect_streams(posix_spawn_file_actions_t *actions, const ffmpeg_call *call, int log)
{
    /* Each descriptor is first duplicated to a spare number, in case its own is one that another is about to take. */
    const int sources[] = {call->streams[0], call->streams[1], log, call->streams[2]};
    int spare = 4, failure = 0;
    for (int i = 0; i < 4; i++)
        spare = sources[i] >= spare ? sources[i] + 1 : spare;
    for (int i = 0; i < 4 && !failure; i++)
        failure = sources[i] < 0 ? posix_spawn_file_actions_addopen(actions, spare + i, "/dev/null", O_RDWR, 0)
                                 : posix_spawn_file_actions_adddup2(actions, sources[i], spare + i);
    for (int i = 0; i < 4 && !failure; i++) {
        failure = posix_spawn_file_actions_adddup2(actions, spare + i, i);
        failure = failure ? failure : posix_spawn_file_actions_addclose(actions, spare + i);
    }
    return failure;
}

static int spawn(ffmpeg *self, const ffmpeg_call *call, char *const words[])
{
    /* In a group of its own, it outlives a terminal's Ctrl+C and can finish the file. */
    posix_spawnattr_t attributes;
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    int failure = connect_streams(&actions, call, self->log);
    if (!failure)
        failure = posix_spawnp(&self->process, "ffmpeg", &actions, &attributes, words, environ);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    return failure;
}

gel_status ffmpeg_start(ffmpeg *self, const ffmpeg_call *call, gel_error *error)
{
    /* Without -xerror it reports success after failing to write the end of a file. */
    char text[FILE_PATH_SIZE], output[FILE_PATH_SIZE + sizeof "file:"], *words[MAX_WORDS + 2] = {0}, *rest;
    size_t count = 0;
    path_print(text, "ffmpeg -v error -nostdin -xerror -y %s", call->options);
    for (char *word = strtok_r(text, " ", &rest); word && count < MAX_WORDS; word = strtok_r(NULL, " ", &rest))
        words[count++] = word;
    if (call->output) {
        /* The prefix keeps a name with a dash or a colon from being read as an option or a protocol. */
        *stpncpy(stpcpy(output, "file:"), call->output, FILE_PATH_SIZE - 1) = '\0';
        words[count] = output;
    }
    *self = (ffmpeg){.log = memfd_create("ffmpeg-log", MFD_CLOEXEC)}; /* in memory, so that it works on a full disk */
    int failure = self->log < 0 ? errno : spawn(self, call, words);
    if (!failure)
        return GEL_OK;
    if (self->log >= 0)
        close(self->log);
    *self = (ffmpeg){0};
    return geli_fail(error, GEL_ERROR_FILE, "%s: cannot start ffmpeg: %s", call->subject, strerror(failure));
}

gel_status ffmpeg_wait(ffmpeg *self, const char *subject, gel_error *error)
{
    int result = 0;
    while (waitpid(self->process, &result, 0) < 0 && errno == EINTR)
        continue;
    char message[400];
    ssize_t length = pread(self->log, message, sizeof message - 1, 0);
    message[length > 0 ? length : 0] = '\0';
    message[strcspn(message, "\r\n")] = '\0';
    close(self->log);
    *self = (ffmpeg){0};

    /* Only errors are logged, and some, such as failing to close the file, leave the exit status at 0. */
    if (WIFSIGNALED(result))
        return geli_fail(error, GEL_ERROR_FILE, "%s: ffmpeg died: %s", subject, strsignal(WTERMSIG(result)));
    if (WEXITSTATUS(result) != 0 || strncmp(message, "Error", strlen("Error")) == 0)
        return geli_fail(error, GEL_ERROR_FILE, "%s: ffmpeg failed (status %d)%s%s", subject, WEXITSTATUS(result),
                         message[0] ? ": " : "", message);
    return GEL_OK;
}

gel_status ffmpeg_run(const ffmpeg_call *call, gel_error *error)
{
    ffmpeg process;
    gel_status status = ffmpeg_start(&process, call, error);
    return status == GEL_OK ? ffmpeg_wait(&process, call->subject, error) : status;
}

char *ffmpeg_encoders(void)
{
    int output = memfd_create("ffmpeg-encoders", MFD_CLOEXEC);
    if (output < 0)
        return NULL;
    bool ran = ffmpeg_run(&(ffmpeg_call){"-encoders", NULL, {-1, output, -1}, "ffmpeg"}, NULL) == GEL_OK;
    char *listing = ran ? calloc(MAX_LISTING + 1, 1) : NULL;
    bool listed = listing && pread(output, listing, MAX_LISTING, 0) > 0 && strstr(listing, "\n V");
    close(output);
    if (listed)
        return listing;
    free(listing);
    return NULL;
}
