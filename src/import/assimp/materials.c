#include "import/assimp/materials.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <assimp/GltfMaterial.h>
#include <assimp/material.h>

#include "base/hash.h"
#include "base/vector.h"
#include "util/srgb.h"

#define NAME_SIZE 256

/* The Ks that stands for glTF's reflectance of 4%. */
#define GLTF_SPECULAR 0.5f

typedef struct conversion {
    sandbox *box;
    const struct aiScene *scene;
    const format_row *format;
    geli_list images;
    uint32_t *texture_images; /* what each embedded texture has become, plus 1 */
    geli_table names;         /* how often each has been used, by its hash */
} conversion;

float channel_in_srgb(const format_row *format, float value)
{
    return format->is_gltf && value < 1 ? linear_to_srgb_channel(saturate(value)) : saturate(value);
}

static const char *copy_text(sandbox *box, const char *text)
{
    return memcpy(sandbox_alloc(box, strlen(text) + 1, 1), text, strlen(text) + 1);
}

static float number_or(const struct aiMaterial *material, const char *key, unsigned type, unsigned index,
                       float fallback)
{
    ai_real value = fallback;
    return aiGetMaterialFloatArray(material, key, type, index, &value, NULL) == aiReturn_SUCCESS && isfinite(value)
               ? (float)value
               : fallback;
}

static gel_vec3 color_or(const conversion *work, const struct aiMaterial *material, const char *key, unsigned type,
                         unsigned index, float grey)
{
    struct aiColor4D color;
    if (aiGetMaterialColor(material, key, type, index, &color) != aiReturn_SUCCESS)
        return vec_all(grey);
    return vec(channel_in_srgb(work->format, color.r), channel_in_srgb(work->format, color.g),
               channel_in_srgb(work->format, color.b));
}

static const char *without_folders(const char *path)
{
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path, *backslash = strrchr(name, '\\');
    return backslash ? backslash + 1 : name;
}

static bool is_encoded(const struct aiTexture *texture)
{
    return texture->mHeight == 0 && texture->pcData;
}

/* assimp names an embedded texture by a star and its number, or by the file that it once was. */
static uint32_t find_embedded(const struct aiScene *scene, const char *path)
{
    if (*path == '*') {
        unsigned long number = strtoul(path + 1, NULL, 10);
        return number < scene->mNumTextures && is_encoded(scene->mTextures[number]) ? (uint32_t)number : GEL_NONE;
    }
    for (uint32_t i = 0; i < scene->mNumTextures; i++) {
        const struct aiTexture *texture = scene->mTextures[i];
        if (is_encoded(texture) && strcmp(without_folders(path), without_folders(texture->mFilename.data)) == 0)
            return i;
    }
    return GEL_NONE;
}

static uint32_t add_image(conversion *work, const char *path)
{
    uint32_t embedded = find_embedded(work->scene, path);
    if (embedded == GEL_NONE) {
        APPEND(work->box, &work->images, gel_image, {.name = copy_text(work->box, path)});
        return work->images.count - 1;
    }
    if (!work->texture_images[embedded]) {
        const struct aiTexture *texture = work->scene->mTextures[embedded];
        char name[NAME_SIZE];
        if (texture->mFilename.length)
            snprintf(name, sizeof name, "%.200s (embedded)", without_folders(texture->mFilename.data));
        else
            snprintf(name, sizeof name, "embedded image %u", embedded + 1);
        APPEND(work->box, &work->images, gel_image,
               {.name = copy_text(work->box, name), .data = texture->pcData, .size = texture->mWidth});
        work->texture_images[embedded] = work->images.count;
    }
    return work->texture_images[embedded] - 1;
}

/* The texture's path, or NULL. It notes how the texture lies. */
static const char *read_texture(const conversion *work, const struct aiMaterial *material, enum aiTextureType type,
                                gel_finish *finish, material_use *use)
{
    struct aiString path;
    enum aiTextureMapMode modes[3] = {aiTextureMapMode_Wrap, aiTextureMapMode_Wrap, aiTextureMapMode_Wrap};
    unsigned set = 0;
    if (aiGetMaterialTexture(material, type, 0, &path, NULL, &set, NULL, NULL, modes, NULL) != aiReturn_SUCCESS ||
        path.length == 0)
        return NULL;
    use->uv_set = set < AI_MAX_NUMBER_OF_TEXTURECOORDS ? set : 0;
    aiGetMaterialUVTransform(material, AI_MATKEY_UVTRANSFORM(type, 0), &use->uv_transform);
    finish->texture_clamp = modes[0] == aiTextureMapMode_Clamp && modes[1] == aiTextureMapMode_Clamp;
    return copy_text(work->box, path.data);
}

static void read_textures(conversion *work, const struct aiMaterial *material, gel_finish *finish,
                          gel_finish_maps *maps, material_use *use)
{
    const char *mask = read_texture(work, material, aiTextureType_OPACITY, finish, use);
    const char *color = read_texture(work, material, aiTextureType_DIFFUSE, finish, use);
    color = color ? color : read_texture(work, material, aiTextureType_BASE_COLOR, finish, use);
    if (mask)
        maps->mask = add_image(work, mask);
    if (color && find_embedded(work->scene, color) != GEL_NONE)
        maps->color = add_image(work, color);
    else
        finish->texture = color;
    use->brightness = color ? 1 : vec_peak(finish->diffuse);
}

static void read_alpha_mode(const struct aiMaterial *material, gel_finish *finish, gel_finish_maps *maps)
{
    struct aiString mode;
    if (aiGetMaterialString(material, AI_MATKEY_GLTF_ALPHAMODE, &mode) != aiReturn_SUCCESS)
        return;
    maps->alpha_mode = strcmp(mode.data, "BLEND") == 0  ? GEL_ALPHA_BLEND
                       : strcmp(mode.data, "MASK") == 0 ? GEL_ALPHA_MASK
                                                        : GEL_ALPHA_OPAQUE;
    float cutoff = number_or(material, AI_MATKEY_GLTF_ALPHACUTOFF, 0.5f);
    if (maps->alpha_mode == GEL_ALPHA_MASK)
        maps->alpha_cutoff = saturate(cutoff / max_f(finish->opacity, FLT_MIN));
    if (maps->alpha_mode != GEL_ALPHA_BLEND)
        finish->opacity = maps->alpha_mode == GEL_ALPHA_OPAQUE || finish->opacity >= cutoff ? 1 : 0;
}

/* Outputs tell materials apart by name, and a file need not. */
static const char *unique_name(conversion *work, const char *given, uint32_t index)
{
    uint64_t hash = 1;
    for (const char *c = given; *c; c++)
        hash = geli_hash_number(hash, (unsigned char)*c);
    uint32_t *uses = geli_table_at(&work->box->arena, &work->names, (uint32_t)(hash >> 33), (uint32_t)hash, 0);
    char name[NAME_SIZE];
    snprintf(name, sizeof name, "%.200s_%u", *given ? given : "material", index + 1);
    return copy_text(work->box, *given && uses && (*uses)++ == 0 ? given : name);
}

static material_use convert(conversion *work, uint32_t index, gel_finish *finish, gel_finish_maps *maps)
{
    const struct aiMaterial *material = work->scene->mMaterials[index];
    struct aiString name = {0};
    aiGetMaterialString(material, AI_MATKEY_NAME, &name);
    *finish = (gel_finish){
        .name = unique_name(work, name.data, index),
        .diffuse = color_or(work, material, AI_MATKEY_COLOR_DIFFUSE, 0.8f),
        .specular = color_or(work, material, AI_MATKEY_COLOR_SPECULAR, work->format->is_gltf ? GLTF_SPECULAR : 0),
        .shininess = number_or(material, AI_MATKEY_SHININESS, 0),
        .opacity = number_or(material, AI_MATKEY_OPACITY, 1),
        .texture_scale = {1, 1}};
    /* Exporters of Collada and FBX disagree on which end of the scale is clear, and nobody means an invisible model. */
    if (!work->format->is_gltf && finish->opacity <= 0)
        finish->opacity = 1;
    *maps = gel_default_finish_maps();
    material_use use = {index, .uv_transform = {.mScaling = {1, 1}}};
    read_alpha_mode(material, finish, maps);
    read_textures(work, material, finish, maps, &use);
    bool is_plain = !finish->texture && maps->color == GEL_NONE && maps->mask == GEL_NONE;
    bool is_gltf_default = work->format->is_gltf && name.length == 0 && index + 1 == work->scene->mNumMaterials;
    if (is_plain &&
        (!work->format->has_materials || is_gltf_default || strcmp(name.data, AI_DEFAULT_MATERIAL_NAME) == 0))
        use.finish = GEL_NONE;
    return use;
}

const material_use *convert_materials(sandbox *box, const struct aiScene *scene, const format_row *format,
                                      gel_mesh_def *def)
{
    conversion work = {box, scene, format, .texture_images = sandbox_alloc(box, scene->mNumTextures, sizeof(uint32_t))};
    gel_finish *finishes = sandbox_alloc(box, scene->mNumMaterials, sizeof *finishes);
    gel_finish_maps *maps = sandbox_alloc(box, scene->mNumMaterials, sizeof *maps);
    material_use *uses = sandbox_alloc(box, scene->mNumMaterials, sizeof *uses);
    for (uint32_t i = 0; i < scene->mNumMaterials; i++)
        uses[i] = convert(&work, i, &finishes[i], &maps[i]);
    def->finishes = finishes;
    def->finish_maps = maps;
    def->finish_count = scene->mNumMaterials;
    def->images = work.images.items;
    def->image_count = work.images.count;
    return uses;
}
