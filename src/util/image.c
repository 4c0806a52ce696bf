#include "util/image.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include <png.h>
#include <stb/stb_image.h>
#include <turbojpeg.h>

#include "util/text.h"

#define TGA_HEADER_SIZE 18

typedef struct encoded {
    const uint8_t *data;
    size_t size;
    const char *name;
} encoded;

static bool allocate(const encoded *file, int64_t width, int64_t height, image *image, gel_error *error)
{
    if (width < 1 || height < 1)
        return set_error(error, GEL_ERROR_FORMAT, "%s: the image has no pixels", file->name);
    if (width > IMAGE_MAX_SIDE || height > IMAGE_MAX_SIDE)
        return set_error(error, GEL_ERROR_LIMIT, "%s: the image is %lldx%lld pixels, and the limit is %d a side",
                         file->name, (long long)width, (long long)height, IMAGE_MAX_SIDE);
    *image = (struct image){(uint32_t)width, (uint32_t)height, calloc((size_t)(width * height), 4)};
    return image->pixels || set_error(error, GEL_ERROR_MEMORY, "%s: out of memory", file->name);
}

static bool broken(const encoded *file, const char *format, const char *cause, gel_error *error)
{
    return set_error(error, GEL_ERROR_FORMAT, "%s: broken %s image (%s)", file->name, format, cause);
}

static bool decode_png(const encoded *file, image *image, gel_error *error)
{
    png_image png = {.version = PNG_IMAGE_VERSION};
    if (!png_image_begin_read_from_memory(&png, file->data, file->size))
        return broken(file, "PNG", png.message, error);
    png.format = PNG_FORMAT_RGBA;
    png.flags |= PNG_IMAGE_FLAG_16BIT_sRGB; /* as paint programs write them */
    bool decoded =
        allocate(file, png.width, png.height, image, error) &&
        (png_image_finish_read(&png, NULL, image->pixels, 0, NULL) || broken(file, "PNG", png.message, error));
    png_image_free(&png);
    return decoded;
}

/* Adobe stores CMYK inverted, so each of the first three channels times the fourth gives RGB. */
static void cmyk_to_rgb(image *image)
{
    for (uint8_t *p = image->pixels; p < image->pixels + (size_t)4 * image->width * image->height; p += 4) {
        for (int c = 0; c < 3; c++)
            p[c] = (uint8_t)(p[c] * p[3] / 255);
        p[3] = 255;
    }
}

static bool decode_jpeg_with(tjhandle jpeg, const encoded *file, image *image, gel_error *error)
{
    int width = 0;
    int height = 0;
    int sampling = 0;
    int colors = 0;
    if (tjDecompressHeader3(jpeg, file->data, file->size, &width, &height, &sampling, &colors) && !width)
        return broken(file, "JPEG", tjGetErrorStr2(jpeg), error);
    if (!allocate(file, width, height, image, error))
        return false;
    bool cmyk = colors == TJCS_CMYK || colors == TJCS_YCCK;
    if (tjDecompress2(jpeg, file->data, file->size, image->pixels, width, 0, height, cmyk ? TJPF_CMYK : TJPF_RGBA,
                      TJFLAG_LIMITSCANS) &&
        tjGetErrorCode(jpeg) == TJERR_FATAL)
        return broken(file, "JPEG", tjGetErrorStr2(jpeg), error);
    if (cmyk)
        cmyk_to_rgb(image);
    return true;
}

static bool decode_jpeg(const encoded *file, image *image, gel_error *error)
{
    tjhandle jpeg = tjInitDecompress();
    if (!jpeg)
        return set_out_of_memory(error);
    bool decoded = decode_jpeg_with(jpeg, file, image, error);
    tjDestroy(jpeg);
    return decoded;
}

static bool decode_with_stb(const encoded *file, const char *format, image *image, gel_error *error)
{
    int width = 0;
    int height = 0;
    int channels = 0;
    if (!stbi_info_from_memory(file->data, (int)file->size, &width, &height, &channels))
        return broken(file, format, "bad header", error);
    if (!allocate(file, width, llabs(height), image, error))
        return false;
    uint8_t *pixels = stbi_load_from_memory(file->data, (int)file->size, &width, &height, &channels, 4);
    if (!pixels)
        return broken(file, format, "bad pixel data", error);
    memcpy(image->pixels, pixels, (size_t)4 * image->width * image->height);
    stbi_image_free(pixels);
    return true;
}

static bool starts_with(const encoded *file, const char *magic)
{
    return file->size >= strlen(magic) && !memcmp(file->data, magic, strlen(magic));
}

/* TGA has no signature, so this goes by its header. */
static bool looks_like_tga(const encoded *file)
{
    if (file->size < TGA_HEADER_SIZE || file->data[1] > 1)
        return false;
    int kind = file->data[2] & ~8; /* 8 marks run-length coding */
    return kind >= 1 && kind <= 3;
}

const char *image_extension(const void *data, size_t size)
{
    encoded file = {data, size, ""};
    if (starts_with(&file, "\x89PNG"))
        return "png";
    if (starts_with(&file, "\xff\xd8\xff"))
        return "jpg";
    return starts_with(&file, "BM") ? "bmp" : looks_like_tga(&file) ? "tga" : "";
}

bool image_decode(const void *data, size_t size, const char *name, image *image, gel_error *error)
{
    encoded file = {data, size, name};
    const char *kind = image_extension(data, size);
    bool decoded = false;
    *image = (struct image){0};
    if (size > IMAGE_MAX_FILE_SIZE)
        set_error(error, GEL_ERROR_LIMIT, "%s: the file is too large for an image", name);
    else if (strcmp(kind, "png") == 0)
        decoded = decode_png(&file, image, error);
    else if (strcmp(kind, "jpg") == 0)
        decoded = decode_jpeg(&file, image, error);
    else if (*kind)
        decoded = decode_with_stb(&file, strcmp(kind, "bmp") == 0 ? "BMP" : "TGA", image, error);
    else
        set_error(error, GEL_ERROR_FORMAT, "%s: not a PNG, JPEG, TGA or BMP image; convert it to one of those", name);
    if (!decoded)
        image_free(image);
    return decoded;
}

static bool load_from(int descriptor, const char *path, image *image, gel_error *error)
{
    struct stat status;
    if (fstat(descriptor, &status) || !S_ISREG(status.st_mode))
        return set_error(error, GEL_ERROR_FILE, "%s: not a regular file", path);
    if (status.st_size > IMAGE_MAX_FILE_SIZE)
        return set_error(error, GEL_ERROR_LIMIT, "%s: the file is too large for an image", path);
    uint8_t *data = malloc((size_t)status.st_size + 1);
    if (!data)
        return set_error(error, GEL_ERROR_MEMORY, "%s: out of memory", path);
    size_t size = 0;
    ssize_t got = 0;
    do {
        got = read(descriptor, data + size, (size_t)status.st_size - size);
        size += got > 0 ? (size_t)got : 0;
    } while (got > 0 || (got < 0 && errno == EINTR));
    bool loaded = got < 0 ? set_error(error, GEL_ERROR_FILE, "%s: %s", path, strerror(errno))
                          : image_decode(data, size, path, image, error);
    free(data);
    return loaded;
}

bool image_load(const char *path, image *image, gel_error *error)
{
    *image = (struct image){0};
    /* Merely opening a device can disturb it, so check first; load_from checks again what was really opened. */
    struct stat status;
    if (!stat(path, &status) && !S_ISREG(status.st_mode))
        return set_error(error, GEL_ERROR_FILE, "%s: not a regular file", path);
    int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (descriptor < 0)
        return set_error(error, GEL_ERROR_FILE, "%s: %s", path, strerror(errno));
    bool loaded = load_from(descriptor, path, image, error);
    close(descriptor);
    return loaded;
}

void image_free(image *image)
{
    free(image->pixels);
    *image = (struct image){0};
}
