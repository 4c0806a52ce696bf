#include "record/glb/material.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/vector.h"
#include "record/png_file.h"
#include "util/files.h"
#include "util/srgb.h"

#define GLTF_CLAMP_TO_EDGE 33071

float glb_srgb_to_linear(float srgb)
{
    return saturate(srgb_to_linear_channel(saturate(srgb)));
}

static bool decodes_to(const void *bytes, size_t size, const image *wanted)
{
    image found = {0};
    bool same = image_decode(bytes, size, "", &found, NULL) && found.width == wanted->width &&
                found.height == wanted->height &&
                memcmp(found.pixels, wanted->pixels, (size_t)4 * found.width * found.height) == 0;
    image_free(&found);
    return same;
}

/* glTF holds PNG and JPEG, which are copied. Anything else becomes a PNG, as does an image whose alpha was changed on
 * loading: viewers do not all ignore the alpha of an opaque material. Returns the media type, or NULL. */
static const char *encode_image(const texture_source *source, const image *decoded, gel_alpha_mode mode, FILE *into)
{
    size_t size = source->color.size;
    char *read = source->color.path ? file_read(source->color.path, IMAGE_MAX_FILE_SIZE, &size, NULL) : NULL;
    const void *bytes = read ? read : source->color.data;
    const char *type = bytes && !image_is_present(&source->mask) ? image_extension(bytes, size) : "";
    bool jpeg = strcmp(type, "jpg") == 0,
         copied = jpeg || (strcmp(type, "png") == 0 && decodes_to(bytes, size, decoded));
    bool written = copied ? fwrite(bytes, 1, size, into) == size
                          : png_file_encode(into, &(record_picture){decoded->pixels, decoded->width, decoded->height,
                                                                    .transparent = mode != GEL_ALPHA_OPAQUE});
    free(read);
    return !written ? NULL : jpeg ? "image/jpeg" : "image/png";
}

static bool add_image(gltf *document, const texture_source *source, glb_added *added)
{
    image decoded;
    if (!texture_source_load(source, &decoded, &added->alpha_mode, NULL))
        return false;
    char *bytes = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&bytes, &size);
    const char *type = stream ? encode_image(source, &decoded, added->alpha_mode, stream) : NULL;
    image_free(&decoded);
    if (!stream || ferror(stream))
        document->failed = true;
    bool encoded = stream && fclose(stream) == 0 && type;
    if (encoded) {
        cJSON *entry = gltf_entry(document, GLTF_IMAGES, &added->image);
        gltf_string(document, entry, "mimeType", type);
        gltf_number(document, entry, "bufferView", gltf_view(document, size, 0, 0));
        gltf_store(document, bytes, size);
    }
    free(bytes);
    return encoded;
}

/* Materials with the same texture share its image. NULL if there is none, or it cannot be read. */
static const glb_added *image_for(glb_materials *self, const surface_material *material)
{
    const texture_source *texture = &material->texture;
    glb_added *added = &self->added[material->first_with_texture];
    if (texture_is_present(texture) && !added->tried_image) {
        added->tried_image = true;
        added->has_image = add_image(self->document, texture, added);
        if (!added->has_image)
            destination_notify(self->to, "%s cannot be read as an image, and is left out", texture_name(texture));
    }
    return added->has_image ? added : NULL;
}

static void add_transform(gltf *document, cJSON *reference, const gel_finish *finish)
{
    const float *scale = finish->texture_scale, *offset = finish->texture_offset;
    if (scale[0] == 1 && scale[1] == 1 && offset[0] == 0 && offset[1] == 0)
        return;
    static const char extension[] = "KHR_texture_transform";
    gltf_declare(document, "extensionsUsed", extension);
    cJSON *transform = gltf_object(document, gltf_object(document, reference, "extensions"), extension);
    gltf_add(document, transform, "scale", cJSON_CreateFloatArray(scale, 2));

    /* glTF's v runs down from the top. */
    gltf_add(document, transform, "offset", cJSON_CreateFloatArray((float[]){offset[0], 1 - scale[1] - offset[1]}, 2));
}

static void add_texture(gltf *document, cJSON *surface, const gel_finish *finish, int source)
{
    int index, sampler;
    cJSON *texture = gltf_entry(document, GLTF_TEXTURES, &index);
    gltf_number(document, texture, "source", source);
    if (finish->texture_clamp) {
        cJSON *clamped = gltf_entry(document, GLTF_SAMPLERS, &sampler);
        gltf_number(document, clamped, "wrapS", GLTF_CLAMP_TO_EDGE);
        gltf_number(document, clamped, "wrapT", GLTF_CLAMP_TO_EDGE);
        gltf_number(document, texture, "sampler", sampler);
    }
    cJSON *reference = gltf_object(document, surface, "baseColorTexture");
    gltf_number(document, reference, "index", index);
    add_transform(document, reference, finish);
}

static int add_material(glb_materials *self, const surface_material *from)
{
    gltf *document = self->document;
    const gel_finish *finish = &from->finish;
    int index;
    cJSON *material = gltf_entry(document, GLTF_MATERIALS, &index);
    gltf_string(document, material, "name", finish->name ? finish->name : "plain");
    gltf_add(document, material, "doubleSided", cJSON_CreateTrue());
    cJSON *surface = gltf_object(document, material, "pbrMetallicRoughness");

    const glb_added *image = image_for(self, from);
    if (image)
        add_texture(document, surface, finish, image->image);

    bool patterned = from->vertex_colors || (image && image_is_present(&from->texture.color));
    gel_vec3 color = patterned && !from->overridden ? pattern_tint(finish) : finish->diffuse;
    float base[] = {glb_srgb_to_linear(color.x), glb_srgb_to_linear(color.y), glb_srgb_to_linear(color.z),
                    clamp(finish->opacity, 0, 1)};
    gltf_add(document, surface, "baseColorFactor", cJSON_CreateFloatArray(base, 4));
    gltf_number(document, surface, "metallicFactor", 0);
    gltf_number(document, surface, "roughnessFactor", 1 - sqrtf(clamp(finish->shininess / 1000, 0, 1)));
    gel_alpha_mode mode = image ? image->alpha_mode : GEL_ALPHA_OPAQUE;
    if (base[3] < 1 || mode == GEL_ALPHA_BLEND)
        gltf_string(document, material, "alphaMode", "BLEND");
    else if (mode == GEL_ALPHA_MASK) /* loading has moved its cutoff to glTF's default, one half */
        gltf_string(document, material, "alphaMode", "MASK");
    return index;
}

int glb_material_index(glb_materials *materials, uint32_t item)
{
    glb_added *added = &materials->added[item];
    if (!added->has_material)
        added->material = add_material(materials, &materials->table->items[item]);
    added->has_material = true;
    return added->material;
}
