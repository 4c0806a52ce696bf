#include "render/traced/panorama.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include <stb/stb_image.h>

#include "util/text.h"

typedef struct source {
    FILE *file;
    bool cut_short;
} source;

/* stb_image reads zeros past the end of a file, and its run-length decoder then never ends. Runs do end it. */
static int read_source(void *user, char *data, int size)
{
    source *source = user;
    memset(data, 0xff, (size_t)size);
    size_t got = fread(data, 1, (size_t)size, source->file);
    source->cut_short |= got == 0;
    return got ? (int)got : size;
}

static void skip_source(void *user, int count)
{
    fseek(((source *)user)->file, count, SEEK_CUR);
}

static int source_ended(void *user)
{
    return ((source *)user)->cut_short;
}

static bool decode(FILE *file, const char *path, panorama *panorama, gel_error *error)
{
    int width = 0, height = 0, channels = 0;
    if (!stbi_is_hdr_from_file(file))
        return set_error(error, GEL_ERROR_FORMAT, "%s: not a Radiance .hdr picture; convert it to one", path);
    if (!stbi_info_from_file(file, &width, &height, &channels) || width < 1 || height < 1)
        return set_error(error, GEL_ERROR_FORMAT, "%s: the header needs FORMAT=32-bit_rle_rgbe and a size as -Y H +X W",
                         path);
    if (width > PANORAMA_MAX_WIDTH || height > PANORAMA_MAX_HEIGHT)
        return set_error(error, GEL_ERROR_LIMIT, "%s: it is %dx%d, and a panorama may be up to %dx%d; scale it down",
                         path, width, height, PANORAMA_MAX_WIDTH, PANORAMA_MAX_HEIGHT);
    source source = {file, false};
    stbi_io_callbacks callbacks = {read_source, skip_source, source_ended};
    panorama->texels = (gel_vec3 *)stbi_loadf_from_callbacks(&callbacks, &source, &width, &height, &channels, 3);
    panorama->width = (uint32_t)width;
    panorama->height = (uint32_t)height;
    if (source.cut_short)
        return set_error(error, GEL_ERROR_FORMAT, "%s: the file is cut short", path);
    return panorama->texels ||
           set_error(error, GEL_ERROR_FORMAT, "%s: the picture is damaged (%s)", path, stbi_failure_reason());
}

bool panorama_load(const char *path, panorama *panorama, gel_error *error)
{
    *panorama = (struct panorama){0};
    FILE *file = fopen(path, "rbe");
    if (!file)
        return set_error(error, GEL_ERROR_FILE, "%s: %s", path, strerror(errno));
    bool decoded = decode(file, path, panorama, error);
    fclose(file);
    if (!decoded)
        panorama_free(panorama);
    return decoded;
}

void panorama_free(panorama *panorama)
{
    stbi_image_free(panorama->texels);
    *panorama = (struct panorama){0};
}
