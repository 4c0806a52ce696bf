/* MP4, WebM, MOV and GIF. Pictures stream to ffmpeg in a form that stays playable if it is cut short.
 *
 * An MP4 or MOV is written in fragments and rearranged at the end, since editors want one index at the front. A GIF
 * needs the palette of the whole clip first, so its frames wait on disk, without loss, while that is gathered. */
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"
#include "record/atomic_file.h"
#include "record/codecs.h"
#include "record/ffmpeg.h"
#include "record/io.h"
#include "record/writer.h"
#include "util/path.h"
#include "util/yuv.h"

#define TO_BT709 "scale=out_color_matrix=bt709:out_range=tv:flags=accurate_rnd+full_chroma_int,"

/* The colour tags come from the pictures for ProRes and since ffmpeg 7, and otherwise from the stream. */
#define MARK_BT709 "setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=bt709"
#define TAG_BT709 "-colorspace bt709 -color_primaries bt709 -color_trc bt709 -color_range tv"
#define FRAGMENTED " -movflags +empty_moov+delay_moov+default_base_moof -frag_duration 250000"
#define GIF_GATHER_OPTIONS "-c:v utvideo -pix_fmt gbrp -f nut pipe:1 -vf palettegen -c:v png -f image2pipe pipe:3"

/* An ordered dither stays still from frame to frame, so that only what moves is stored. */
#define GIF_DITHER "paletteuse=dither=bayer:bayer_scale=4"

typedef struct video_output {
    bool started;
    uint32_t width, height;
    uint8_t *pixels, *planes;
    atomic_file out;
    ffmpeg encoder;
    int feed;            /* the pipe to the encoder */
    int frames, palette; /* a GIF's temporary files */
    bool cut_short;
} video_output;

static void close_descriptor(int *descriptor)
{
    if (*descriptor >= 0)
        close(*descriptor);
    *descriptor = -1;
}

static void encoder_options(const video_output *self, const destination *to, char options[FILE_PATH_SIZE])
{
    const codec *codec = to->plan.codec;
    char coding[FILE_PATH_SIZE] = GIF_GATHER_OPTIONS;
    if (codec->options)
        path_print(coding, "-vf %s" MARK_BT709 ",format=%s " TAG_BT709 " -flush_packets 1 -c:v %s %s%s -f %s",
                   codec->subsampled ? "" : TO_BT709, codec->pixel_format, codec->encoders[0], codec->options,
                   codec->fragmented ? FRAGMENTED : "", to->extension);
    const char *format = codec->has_alpha ? "rgba" : "rgb0";
    uint32_t width = self->width, height = self->height;
    if (codec->subsampled) {
        format = "yuv420p";
        width = yuv420_side(width);
        height = yuv420_side(height);
    }
    path_print(options, "-f rawvideo -pix_fmt %s -s %ux%u -framerate %u -i pipe:0 %s", format, width, height,
               to->plan.video_rate, coding);
}

static gel_status start_encoder(video_output *self, const destination *to, const record_picture *first,
                                gel_error *error)
{
    const record_plan *plan = &to->plan;
    *self = (video_output){true, first->width, first->height, .feed = -1, .frames = -1, .palette = -1};
    bool gif = plan->format == RECORD_GIF;
    gel_status status = gif ? open_temp_file(&self->frames, error) : atomic_file_open(&self->out, plan->path, error);
    if (status == GEL_OK && gif)
        status = open_temp_file(&self->palette, error);
    if (status != GEL_OK)
        return status;
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return cannot_write(plan->path, error);
    self->feed = ends[1];
    fcntl(self->feed, F_SETPIPE_SZ, 1 << 20);

    char options[FILE_PATH_SIZE];
    encoder_options(self, to, options);
    ffmpeg_call call = {
        options, gif ? NULL : atomic_file_path(&self->out), {ends[0], self->frames, self->palette}, plan->path};
    status = ffmpeg_start(&self->encoder, &call, error);
    close(ends[0]);
    return status;
}

static bool has_content(int descriptor)
{
    struct stat found;
    return fstat(descriptor, &found) == 0 && (found.st_size > 0 || !S_ISREG(found.st_mode));
}

/* The old file stays until the encoder has written something. */
static gel_status publish_if_started(atomic_file *out, gel_error *error)
{
    return out->file && has_content(fileno(out->file)) ? atomic_file_publish(out, error) : GEL_OK;
}

static size_t picture_bytes(const video_output *self)
{
    return (size_t)self->width * self->height * 4;
}

/* A buffer for a picture that has to be changed; NULL if memory runs out. */
static uint8_t *own_pixels(video_output *self)
{
    if (!self->pixels)
        self->pixels = calloc(picture_bytes(self), 1);
    return self->pixels;
}

/* Scales a picture to fit the video, between black bars, after a window has been resized. */
static const uint8_t *fit(video_output *self, const record_picture *picture)
{
    if (picture->width == self->width && picture->height == self->height)
        return picture->pixels;
    uint8_t *fitted = own_pixels(self);
    double across = (double)picture->width / self->width, down = (double)picture->height / self->height;
    double step = across > down ? across : down;
    for (uint32_t y = 0; fitted && y < self->height; y++) {
        double row = (y + 0.5 - self->height / 2.0) * step + picture->height / 2.0;
        for (uint32_t x = 0; x < self->width; x++) {
            double column = (x + 0.5 - self->width / 2.0) * step + picture->width / 2.0;
            uint8_t *pixel = fitted + 4 * ((size_t)y * self->width + x);
            if (row >= 0 && row < picture->height && column >= 0 && column < picture->width)
                memcpy(pixel, picture->pixels + 4 * ((size_t)row * picture->width + (size_t)column), 4);
            else
                memset(pixel, 0, 4);
        }
    }
    return fitted;
}

/* Lays a transparent picture on white. Shadows are strong colours with little alpha, which cannot just be dropped. */
static const uint8_t *flatten(video_output *self, const uint8_t *pixels)
{
    uint8_t *flat = own_pixels(self);
    for (size_t i = 0; flat && i < picture_bytes(self); i += 4)
        for (size_t channel = 0; channel < 3; channel++)
            flat[i + channel] = (uint8_t)(255 - ((255 - pixels[i + channel]) * pixels[i + 3] + 127) / 255);
    return flat;
}

/* NULL if memory runs out. */
static const uint8_t *subsample(video_output *self, const uint8_t *pixels)
{
    if (!self->planes)
        self->planes = malloc(yuv420_size(self->width, self->height));
    if (self->planes)
        yuv420_from_rgba(pixels, self->width, self->height, self->planes);
    return self->planes;
}

static gel_status stop_encoder(video_output *self, const char *path, gel_error *error)
{
    close_descriptor(&self->feed);
    gel_status status = self->encoder.process ? ffmpeg_wait(&self->encoder, path, error) : GEL_OK;
    self->cut_short |= status != GEL_OK;
    return status;
}

static gel_status write_picture(void *state, const destination *to, const record_frame *frame, gel_error *error)
{
    video_output *self = state;
    gel_status status = self->started ? GEL_OK : start_encoder(self, to, &frame->picture, error);
    if (status != GEL_OK)
        return status;
    const uint8_t *pixels = fit(self, &frame->picture);
    if (pixels && frame->picture.transparent && !to->plan.codec->has_alpha)
        pixels = flatten(self, pixels);
    bool subsampled = to->plan.codec->subsampled;
    if (pixels && subsampled)
        pixels = subsample(self, pixels);
    if (!pixels)
        return geli_out_of_memory(error);
    if (write_all(self->feed, pixels, subsampled ? yuv420_size(self->width, self->height) : picture_bytes(self)))
        return publish_if_started(&self->out, error);
    self->cut_short = true;
    status = stop_encoder(self, to->plan.path, error);
    return status != GEL_OK ? status : geli_fail(error, GEL_ERROR_FILE, "%s: ffmpeg stopped early", to->plan.path);
}

static gel_status make_gif(video_output *self, const char *path, gel_error *error)
{
    if (self->frames < 0 || !has_content(self->frames))
        return GEL_OK;
    gel_status status = atomic_file_open(&self->out, path, error);
    if (status != GEL_OK)
        return status;
    lseek(self->frames, 0, SEEK_SET);
    lseek(self->palette, 0, SEEK_SET);

    /* If gathering was cut short there is no palette, and each frame gets its own. */
    const char *options = has_content(self->palette)
                              ? "-f nut -i pipe:0 -f png_pipe -i pipe:3 -lavfi " GIF_DITHER
                                ":diff_mode=rectangle -f gif"
                              : "-noxerror -f nut -i pipe:0 -lavfi split[a][b];[b]palettegen=stats_mode=single[p];"
                                "[a][p]" GIF_DITHER ":new=1 -f gif";
    return ffmpeg_run(&(ffmpeg_call){options, atomic_file_path(&self->out), {self->frames, -1, self->palette}, path},
                      error);
}

/* If this fails, on a full disk for instance, the fragmented file stays, and that is a whole video too. */
static void remux_faststart(const destination *to)
{
    const char *path = to->plan.path;
    struct stat found;
    atomic_file indexed;
    if (stat(path, &found) != 0 || !S_ISREG(found.st_mode))
        return;
    int fragments = open(path, O_RDONLY | O_CLOEXEC);
    if (fragments >= 0 && atomic_file_open(&indexed, path, NULL) == GEL_OK) {
        char options[FILE_PATH_SIZE];
        path_print(options, "-i file:/dev/stdin -c copy -movflags +faststart -f %s", to->extension);
        if (ffmpeg_run(&(ffmpeg_call){options, atomic_file_path(&indexed), {fragments, -1, -1}, path}, NULL) == GEL_OK)
            publish_if_started(&indexed, NULL);
        atomic_file_close(&indexed);
    }
    close_descriptor(&fragments);
}

static gel_status finish_video(void *state, const destination *to, gel_error *error)
{
    video_output *self = state;
    const char *path = to->plan.path;
    if (!self->started)
        return GEL_OK;
    gel_status status = stop_encoder(self, path, error);
    gel_status made = make_gif(self, path, status == GEL_OK ? error : NULL);
    status = status == GEL_OK ? made : status;
    made = publish_if_started(&self->out, status == GEL_OK ? error : NULL);
    status = status == GEL_OK ? made : status;
    if (status == GEL_OK && (!self->out.file || self->out.temporary[0]))
        status = geli_fail(error, GEL_ERROR_FILE, "%s: ffmpeg wrote nothing", path);
    atomic_file_close(&self->out);
    if (status == GEL_OK && !self->cut_short && to->plan.codec->fragmented)
        remux_faststart(to);
    close_descriptor(&self->frames);
    close_descriptor(&self->palette);
    free(self->pixels);
    free(self->planes);
    return status;
}

const writer video_writer = {sizeof(video_output), write_picture, finish_video};
