/* Runs ffmpeg, with no shell. */
#ifndef GELATIN_RECORD_FFMPEG_H
#define GELATIN_RECORD_FFMPEG_H

#include <sys/types.h>

#include <gelatin/base.h>

/* All zeros is a process that is not running. */
typedef struct ffmpeg {
    pid_t process;
    int log;
} ffmpeg;

typedef struct ffmpeg_call {
    const char *options; /* split at spaces, so never text from the user */
    const char *output;  /* a file for the last argument, or NULL */
    int streams[3];      /* the descriptors that it sees as pipe:0, pipe:1 and pipe:3; -1 for none */
    const char *subject; /* the file that messages name */
} ffmpeg_call;

bool ffmpeg_installed(void);

gel_status ffmpeg_start(ffmpeg *self, const ffmpeg_call *call, gel_error *error);

/* If ffmpeg failed, the error holds the first line of its log. */
gel_status ffmpeg_wait(ffmpeg *self, const char *subject, gel_error *error);

gel_status ffmpeg_run(const ffmpeg_call *call, gel_error *error);

/* What `ffmpeg -encoders` prints, in a new string; NULL if that fails or is no such list. */
char *ffmpeg_encoders(void);

#endif
