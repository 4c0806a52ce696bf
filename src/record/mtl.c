#include "record/mtl.h"

#include <inttypes.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "record/decimal.h"
#include "record/file.h"
#include "record/io.h"
#include "record/obj_names.h"
#include "util/files.h"
#include "util/path.h"

static const char first_line[] = "# Materials written by Gelatin, which may replace this file\n";
static const char default_name[] = "gelatin_plain";

static int compare_text(const void *a, const void *b)
{
    return strcmp(a, b);
}

/* The material's own name if that is free, and else the name with a number. `taken` is a tree for tsearch. */
static char *claim_name(const surface_material *material, void **taken)
{
    const char *own = material->finish.name ? material->finish.name : default_name;
    char name[OBJ_NAME_SIZE];
    uint32_t number = material->namesakes + 1;
    do {
        snprintf(name, sizeof name, "%.4096s", own);
        if (number > 1)
            text_append(name, sizeof name, ".%u", number);
        obj_spell_material(name);
        number++;
    } while (tfind(name, taken, compare_text));
    char *copy = strdup(name);
    if (copy && tsearch(copy, taken, compare_text))
        return copy;
    free(copy);
    return NULL;
}

static void keep_name(void *name)
{
    (void)name;
}

static bool name_materials(mtl_library *library)
{
    const material_table *table = &library->materials;
    void *taken = NULL;
    bool named = true;
    /* Numbered names come last, so that they take no material's own. */
    for (int numbered = 0; numbered < 2; numbered++)
        for (uint32_t i = 0; named && i < table->count; i++)
            if (table->items[i].has_faces && (table->items[i].namesakes > 0) == numbered)
                named = (library->names[i] = claim_name(&table->items[i], &taken)) != NULL;
    tdestroy(taken, keep_name);
    return named;
}

bool mtl_library_build(mtl_library *library, const record_frame *frame)
{
    library->names = NULL;
    material_table *table = &library->materials;
    if (!material_table_build(table, frame))
        return false;
    bool needed = false;
    for (uint32_t i = 0; i < table->count; i++)
        needed |= table->items[i].has_faces && table->items[i].finish.name;
    if (!needed)
        return true;
    library->names = calloc(table->count, sizeof *library->names);
    return library->names && name_materials(library);
}

void mtl_library_free(mtl_library *library)
{
    for (uint32_t i = 0; library->names && i < library->materials.count; i++)
        free(library->names[i]);
    free(library->names);
    material_table_free(&library->materials);
}

/* FNV-1a */
static uint32_t hash_bytes(const void *bytes, size_t size)
{
    uint32_t hash = 2166136261U;
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const uint8_t *)bytes)[i]) * 16777619U;
    return hash;
}

static void put_numbers(FILE *file, const char *key, const float *values, size_t count)
{
    fputs(key, file);
    for (size_t i = 0; i < count; i++) {
        char text[DECIMAL_SIZE + 1] = " ";
        fwrite(text, 1, (size_t)(decimal_significant(text + 1, values[i], 6) - text), file);
    }
}

static void put_color(FILE *file, const char *key, gel_vec3 color)
{
    put_numbers(file, key, (float[]){color.x, color.y, color.z}, 3);
}

/* Writes an image beside the OBJ, named for its content, and gives that name; it is empty if this is no image. */
static gel_status save_image(const gel_image *image, const char *beside, char name[FILE_PATH_SIZE], gel_error *error)
{
    size_t size = image->size;
    char *read = image->path ? file_read(image->path, IMAGE_MAX_FILE_SIZE, &size, NULL) : NULL, path[FILE_PATH_SIZE];
    const void *bytes = read ? read : image->data;
    const char *extension = bytes ? image_extension(bytes, size) : "";
    gel_status status = GEL_OK;
    name[0] = '\0';
    if (*extension) {
        path_print(name, "texture-%016" PRIx64 ".%s", read ? hash_bytes(read, size) : image->hash, extension);
        if (!path_print(path, "%.*s%s", (int)path_folder_length(beside), beside, name))
            status = cannot_write(beside, error);
        else if (!file_stamp(path))
            status = file_replace(path, bytes, size, error);
    }
    free(read);
    return status;
}

/* An image stays where it is, unless a model holds it in itself or its path cannot be stated. */
static gel_status put_map(FILE *file, const char *key, const gel_finish *finish, const gel_image *image,
                          const char *beside, gel_error *error)
{
    char path[FILE_PATH_SIZE];
    bool stated = image->path && path_relative(beside, image->path, path) && obj_can_state_path(path);
    gel_status status = stated ? GEL_OK : save_image(image, beside, path, error);
    if (status != GEL_OK || !path[0])
        return status;
    const float *scale = finish->texture_scale, *offset = finish->texture_offset;
    fputs(key, file);
    if (scale[0] != 1 || scale[1] != 1)
        put_numbers(file, " -s", (float[]){scale[0], scale[1], 1}, 3);
    if (offset[0] != 0 || offset[1] != 0)
        put_numbers(file, " -o", (float[]){offset[0], offset[1], 0}, 3);
    fprintf(file, "%s %s%s", finish->texture_clamp ? " -clamp on" : "", path[0] == '-' ? "./" : "", path);
    return GEL_OK;
}

static gel_status put_material(FILE *file, const surface_material *material, const char *beside, gel_error *error)
{
    const gel_finish *finish = &material->finish;
    put_color(file, "\nKd", finish->diffuse);
    if (!finish->name)
        return GEL_OK;
    put_color(file, "\nKa", finish->ambient);
    put_color(file, "\nKs", finish->specular);
    put_numbers(file, "\nNs", &finish->shininess, 1);
    put_numbers(file, "\nd", &finish->opacity, 1);
    const texture_source *texture = &material->texture;
    bool is_own_mask = !image_is_present(&texture->mask) && texture->alpha_mode >= GEL_ALPHA_MASK;
    gel_status status = put_map(file, "\nmap_Kd", finish, &texture->color, beside, error);
    return status == GEL_OK
               ? put_map(file, "\nmap_d", finish, is_own_mask ? &texture->color : &texture->mask, beside, error)
               : status;
}

static gel_status put_materials(FILE *file, const mtl_library *library, const char *beside, gel_error *error)
{
    gel_status status = GEL_OK;
    fputs(first_line, file);
    for (uint32_t i = 0; status == GEL_OK && i < library->materials.count; i++) {
        if (!library->names[i])
            continue;
        fprintf(file, "\nnewmtl %s", library->names[i]);
        status = put_material(file, &library->materials.items[i], beside, error);
        fputc('\n', file);
    }
    return status;
}

/* A sequence's MTL file is named for its content, so that frames share it, a change of scene gets another, and a run
 * that writes only some of the frames still picks the same name. */
static bool mtl_stem(const char *obj_path, const destination *to, const char *text, char stem[FILE_PATH_SIZE])
{
    size_t folder = path_folder_length(obj_path);
    if (to->plan.sequence)
        return path_print(stem, "%.*smaterials-%08x", (int)folder, obj_path, hash_bytes(text, strlen(text)));
    char name[FILE_PATH_SIZE];
    if (!path_print(name, "%.*s", (int)path_stem_length(obj_path + folder), obj_path + folder))
        return false;
    if (obj_can_state_path(name))
        return path_print(stem, "%.*s%s", (int)folder, obj_path, name);

    /* The hash keeps apart names that differ only in what is replaced. */
    uint32_t hash = hash_bytes(name, strlen(name));
    obj_simplify_file_name(name);
    return path_print(stem, "%.*s%s-%08x", (int)folder, obj_path, name, hash);
}

static gel_status save_text(const char *obj_path, char mtl_path[FILE_PATH_SIZE], const destination *to,
                            const char *text, gel_error *error)
{
    char stem[FILE_PATH_SIZE], path[FILE_PATH_SIZE];
    bool named = mtl_stem(obj_path, to, text, stem) && path_print(path, "%s.mtl", stem);
    for (unsigned number = 2; named && !destination_may_write_beside(to, path, first_line); number++)
        named = path_print(path, "%s-%u.mtl", stem, number);
    if (!named)
        return cannot_write(obj_path, error);
    if (to->plan.sequence && strcmp(path, mtl_path) == 0)
        return GEL_OK;
    memcpy(mtl_path, path, sizeof path);
    return file_replace(path, text, strlen(text), error);
}

gel_status mtl_save(const mtl_library *library, const char *obj_path, char mtl_path[FILE_PATH_SIZE],
                    const destination *to, gel_error *error)
{
    char *text = NULL;
    size_t size;
    FILE *file = open_memstream(&text, &size);
    if (!file)
        return geli_out_of_memory(error);
    gel_status status = put_materials(file, library, obj_path, error);
    bool whole = !ferror(file);
    whole &= fclose(file) == 0;
    if (status == GEL_OK)
        status = whole && text ? save_text(obj_path, mtl_path, to, text, error) : geli_out_of_memory(error);
    free(text);
    return status;
}
