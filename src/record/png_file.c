#include "record/png_file.h"

#include <png.h>

#include "record/atomic_file.h"
#include "record/io.h"
#include "record/writer.h"

/* libpng's own handler would print. */
static void on_png_error(png_structp png, png_const_charp message)
{
    (void)message;
    png_longjmp(png, 1);
}

static void write_rows(png_structp png, png_infop info, const record_picture *picture)
{
    /* A fifth of the time of the defaults, for a slightly larger file. */
    png_set_compression_level(png, 1);
    png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_UP);
    png_set_IHDR(png, info, picture->width, picture->height, 8,
                 picture->transparent ? PNG_COLOR_TYPE_RGBA : PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_sRGB(png, info, PNG_sRGB_INTENT_PERCEPTUAL);
    png_write_info(png, info);
    if (!picture->transparent)
        png_set_filler(png, 0, PNG_FILLER_AFTER);
    for (size_t y = 0; y < picture->height; y++)
        png_write_row(png, picture->pixels + y * picture->width * 4);
    png_write_end(png, NULL);
}

static bool try_rows(png_structp png, png_infop info, const record_picture *picture)
{
    if (setjmp(png_jmpbuf(png)))
        return false;
    write_rows(png, info, picture);
    return true;
}

bool png_file_encode(FILE *file, const record_picture *picture)
{
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, on_png_error, NULL);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, file);
    bool done = info && try_rows(png, info, picture);
    png_destroy_write_struct(&png, &info);
    return done;
}

static gel_status write_png(void *state, const destination *to, const record_frame *frame, gel_error *error)
{
    (void)state;
    char path[FILE_PATH_SIZE];
    atomic_file out;
    gel_status status = destination_frame_path(to, frame->number, path, error);
    if (status == GEL_OK)
        status = atomic_file_open(&out, path, error);
    if (status != GEL_OK)
        return status;
    if (png_file_encode(out.file, &frame->picture))
        return atomic_file_commit(&out, error);
    status = cannot_write(path, error);
    atomic_file_close(&out);
    return status;
}

const writer png_writer = {0, write_png, NULL};
