/* The ways to encode each video format, and the choice of one that the installed ffmpeg has. */
#ifndef GELATIN_RECORD_CODECS_H
#define GELATIN_RECORD_CODECS_H

#include "record/types.h"

/* ffmpeg names each container by its extension. A GIF has no pixel format or options, as it is made in two passes. */
typedef struct codec {
    record_format format;
    const char *encoders[3]; /* all that it needs, the main one first */
    const char *pixel_format, *options;
    bool subsampled; /* it takes the planes of util/yuv.h */
    bool has_alpha, fragmented;
} codec;

/* Sets the codec of a video's plan. This asks ffmpeg, which takes about a tenth of a second. */
gel_status codec_choose(record_plan *plan, gel_error *error);

#endif
