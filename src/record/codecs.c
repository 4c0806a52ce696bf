#include "record/codecs.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "record/ffmpeg.h"
#include "util/path.h"

#define OR_PICTURES ", or write pictures with -o 'frames/%%04d.png'"

/* Each format's best comes first. */
static const codec codecs[] = {
    /* The simplest sub-pixel search saves a quarter of the time, and 16.8 makes up for it with a tenth more bytes. */
    {RECORD_MP4, {"libx264"}, "yuv420p", "-preset veryfast -subq 1 -crf 16.8", .subsampled = true, .fragmented = true},

    /* It has no mode of constant quality, so its quantiser is fixed. */
    {RECORD_MP4, {"libopenh264"}, "yuv420p", "-coder cabac -qmin 21 -qmax 21", .subsampled = true, .fragmented = true},
    {RECORD_WEBM,
     {"libvpx-vp9"},
     "yuv420p",
     "-deadline realtime -cpu-used 8 -row-mt 1 -lag-in-frames 0 -crf 22 -b:v 0 -cluster_time_limit 250",
     .subsampled = true},

    /* A fixed quantiser spares the encoder its search for one, which is most of its time. */
    {RECORD_MOV,
     {"prores_ks"},
     "yuva444p10le",
     "-profile:v 4444 -qscale:v 3 -vendor apl0",
     .has_alpha = true,
     .fragmented = true},
    {RECORD_GIF, .encoders = {"gif", "utvideo", "png"}},
};

/* The first that the listing lacks, or NULL. Its rows start with six flags and a name, as in " V....D gif ". */
static const char *missing_encoder(const codec *codec, const char *listing)
{
    for (size_t i = 0; i < COUNT_OF(codec->encoders) && codec->encoders[i]; i++) {
        char word[FILE_PATH_SIZE];
        path_print(word, " %s ", codec->encoders[i]);
        const char *found = strstr(listing, word);
        while (found && !(found - listing >= 8 && strncmp(found - 8, "\n V", 3) == 0))
            found = strstr(found + 1, word);
        if (!found)
            return codec->encoders[i];
    }
    return NULL;
}

/* Fedora's ffmpeg lists libopenh264 even where that library is only a stub. */
static bool encodes_a_picture(const codec *codec, const char *subject)
{
    char options[FILE_PATH_SIZE];
    path_print(options, "-f rawvideo -pix_fmt %s -s 64x64 -i file:/dev/zero -frames:v 1 -c:v %s %s -f null -",
               codec->pixel_format, codec->encoders[0], codec->options);
    return ffmpeg_run(&(ffmpeg_call){options, NULL, {-1, -1, -1}, subject}, NULL) == GEL_OK;
}

gel_status codec_choose(record_plan *plan, gel_error *error)
{
    if (!ffmpeg_installed())
        return geli_fail(
            error, GEL_ERROR_FILE,
            "%s: video needs ffmpeg, which is not on the PATH; install it (sudo apt install ffmpeg)" OR_PICTURES,
            plan->path);

    /* An ffmpeg that cannot list its encoders is given the best, and will say for itself what is wrong. */
    char *listing = ffmpeg_encoders(), lacking[128] = "";
    for (const codec *each = codecs; each < codecs + COUNT_OF(codecs) && !plan->codec; each++) {
        if (each->format != plan->format)
            continue;
        const char *missing = listing ? missing_encoder(each, listing) : NULL;
        bool is_best = !lacking[0];
        if (!missing && (is_best || encodes_a_picture(each, plan->path)))
            plan->codec = each;
        else
            text_append(lacking, sizeof lacking, "%s%s", is_best ? "" : " or ", missing ? missing : each->encoders[0]);
    }
    free(listing);
    return plan->codec ? GEL_OK
                       : geli_fail(error, GEL_ERROR_FILE,
                                   "%s: this ffmpeg has no working %s encoder; install a full build of ffmpeg, choose "
                                   "another video format" OR_PICTURES,
                                   plan->path, lacking);
}
