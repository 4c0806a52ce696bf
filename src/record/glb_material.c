#include "record/glb_material.h"

#include <math.h>
#include <stb_image.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/vector.h"
#include "record/png_file.h"

#define MAX_IMAGE_SIDE 16384
#define GLTF_CLAMP_TO_EDGE 33071

float glb_srgb_to_linear(float srgb)
{
    srgb = clamp(srgb, 0, 1);
    return srgb <= 0.04045f ? srgb / 12.92f : min_f(powf((srgb + 0.055f) / 1.055f, 2.4f), 1);
}

static bool copy_file(FILE *from, FILE *into)
{
    char block[1 << 14];
    for (size_t size; (size = fread(block, 1, sizeof block, from)) > 0;)
        fwrite(block, 1, size, into);
    return !ferror(from);
}

static bool convert_to_png(FILE *from, FILE *into)
{
    int width, height, channels;
    uint8_t *pixels = stbi_load_from_file(from, &width, &height, &channels, 4);
    bool done = pixels && png_file_encode(into, &(record_picture){pixels, (uint32_t)width, (uint32_t)height,
                                                                  .transparent = channels % 2 == 0});
    stbi_image_free(pixels);
    return done;
}

/* glTF holds PNG and JPEG, which are copied; anything else becomes a PNG. Returns the media type, or NULL. */
static const char *read_image(const char *path, FILE *into, bool *has_alpha)
{
    struct stat found;
    FILE *file = stat(path, &found) == 0 && S_ISREG(found.st_mode) ? fopen(path, "rbe") : NULL;
    if (!file)
        return NULL;
    char magic[3] = "";
    int width = 0, height = 0, channels = 0;
    bool readable = fread(magic, 1, sizeof magic, file) == sizeof magic && fseek(file, 0, SEEK_SET) == 0 &&
                    stbi_info_from_file(file, &width, &height, &channels) && width <= MAX_IMAGE_SIDE &&
                    abs(height) <= MAX_IMAGE_SIDE;
    bool jpeg = memcmp(magic, "\xff\xd8\xff", 3) == 0, png = memcmp(magic, "\x89PN", 3) == 0;
    readable = readable && (jpeg || png ? copy_file(file, into) : convert_to_png(file, into));
    fclose(file);
    *has_alpha = channels % 2 == 0;
    return !readable ? NULL : jpeg ? "image/jpeg" : "image/png";
}

/* Images remember their source, to be shared by the materials that name it, until the scene is built. */
static cJSON *find_image(gltf *document, const char *path, int *index)
{
    cJSON *image;
    *index = 0;
    cJSON_ArrayForEach (image, cJSON_GetObjectItem(document->root, "images")) {
        const char *source = cJSON_GetStringValue(cJSON_GetObjectItem(cJSON_GetObjectItem(image, "extras"), "path"));
        if (source && strcmp(source, path) == 0)
            return image;
        ++*index;
    }
    return NULL;
}

static cJSON *add_image(gltf *document, const char *path, int *index)
{
    char *bytes = NULL;
    size_t size = 0;
    bool has_alpha = false;
    FILE *stream = open_memstream(&bytes, &size);
    const char *type = stream ? read_image(path, stream, &has_alpha) : NULL;
    if (!stream || ferror(stream))
        document->failed = true;
    cJSON *image = NULL;
    if (stream && fclose(stream) == 0 && type) {
        image = gltf_entry(document, "images", index);
        gltf_string(document, image, "mimeType", type);
        gltf_number(document, image, "bufferView", gltf_view(document, size, 0));
        gltf_store(document, bytes, size);
        cJSON *source = gltf_object(document, image, "extras");
        gltf_string(document, source, "path", path);
        gltf_add(document, source, "alpha", cJSON_CreateBool(has_alpha));
    }
    free(bytes);
    return image;
}

static void add_transform(gltf *document, cJSON *reference, const gel_finish *finish)
{
    const float *scale = finish->texture_scale, *offset = finish->texture_offset;
    if (scale[0] == 1 && scale[1] == 1 && offset[0] == 0 && offset[1] == 0)
        return;
    static const char extension[] = "KHR_texture_transform";
    cJSON *used = gltf_list(document, document->root, "extensionsUsed");
    if (cJSON_GetArraySize(used) == 0)
        gltf_string(document, used, NULL, extension);
    cJSON *transform = gltf_object(document, gltf_object(document, reference, "extensions"), extension);
    gltf_add(document, transform, "scale", cJSON_CreateFloatArray(scale, 2));

    /* glTF's v runs down from the top. */
    gltf_add(document, transform, "offset", cJSON_CreateFloatArray((float[]){offset[0], 1 - scale[1] - offset[1]}, 2));
}

/* Returns the image, or NULL if it cannot be read. */
static const cJSON *add_texture(gltf *document, cJSON *surface, const gel_finish *finish)
{
    int source, index, sampler;
    cJSON *image = find_image(document, finish->texture_path, &source);
    if (!image && !(image = add_image(document, finish->texture_path, &source)))
        return NULL;
    cJSON *texture = gltf_entry(document, "textures", &index);
    gltf_number(document, texture, "source", source);
    if (finish->texture_clamp) {
        cJSON *clamped = gltf_entry(document, "samplers", &sampler);
        gltf_number(document, clamped, "wrapS", GLTF_CLAMP_TO_EDGE);
        gltf_number(document, clamped, "wrapT", GLTF_CLAMP_TO_EDGE);
        gltf_number(document, texture, "sampler", sampler);
    }
    cJSON *reference = gltf_object(document, surface, "baseColorTexture");
    gltf_number(document, reference, "index", index);
    add_transform(document, reference, finish);
    return image;
}

int glb_add_material(gltf *document, const destination *to, const gel_finish *finish, bool has_uvs)
{
    static const gel_finish default_finish = {
        .name = "plain", .diffuse = {0.8f, 0.8f, 0.8f}, .shininess = 250, .opacity = 1};
    finish = finish ? finish : &default_finish;
    int index;
    cJSON *material = gltf_entry(document, "materials", &index);
    gltf_string(document, material, "name", finish->name);
    gltf_add(document, material, "doubleSided", cJSON_CreateTrue());
    cJSON *surface = gltf_object(document, material, "pbrMetallicRoughness");

    bool textured = finish->texture_path && has_uvs;
    const cJSON *image = textured ? add_texture(document, surface, finish) : NULL;
    if (textured && !image)
        destination_notify(to, "%s cannot be read as an image, and is left out", finish->texture_path);

    /* Some exporters write a black Kd beside a texture that is meant to show. */
    gel_vec3 color = image && vec_is_zero(finish->diffuse) ? vec_all(1) : finish->diffuse;
    float base[] = {glb_srgb_to_linear(color.x), glb_srgb_to_linear(color.y), glb_srgb_to_linear(color.z),
                    clamp(finish->opacity, 0, 1)};
    gltf_add(document, surface, "baseColorFactor", cJSON_CreateFloatArray(base, 4));
    gltf_number(document, surface, "metallicFactor", 0);
    gltf_number(document, surface, "roughnessFactor", 1 - sqrtf(clamp(finish->shininess / 1000, 0, 1)));
    if (base[3] < 1)
        gltf_string(document, material, "alphaMode", "BLEND");
    else if (cJSON_IsTrue(cJSON_GetObjectItem(cJSON_GetObjectItem(image, "extras"), "alpha")))
        gltf_string(document, material, "alphaMode", "MASK");
    return index;
}
