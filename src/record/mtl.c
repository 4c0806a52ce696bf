#include "record/mtl.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "record/decimal.h"
#include "record/file.h"
#include "record/geometry.h"
#include "record/io.h"
#include "util/files.h"
#include "util/path.h"

static const char first_line[] = "# Materials written by Gelatin, which may replace this file\n";
static const char default_name[] = "gelatin_plain";

static bool is_safe_name(const char *name)
{
    for (const unsigned char *c = (const unsigned char *)name; *c; c++)
        if (*c <= ' ' || *c == '#' || *c == '\\' || *c == 0x7f)
            return false;
    return name[0] != '\0';
}

void put_safe_name(FILE *file, const char *name, size_t length)
{
    for (size_t i = 0; i < length; i++)
        fputc(is_safe_name((char[]){name[i], '\0'}) ? name[i] : '_', file);
    if (length == 0)
        fputc('_', file);
}

void mtl_put_name(FILE *file, const record_frame *frame, uint32_t body, uint32_t finish)
{
    if (finish == GEL_NONE) {
        fputs(default_name, file);
        return;
    }
    /* The numbers keep apart names that two bodies share, or that differ only in what put_safe_name replaces. */
    const char *name = geometry_finish(frame, body, finish)->name;
    put_safe_name(file, name, strlen(name));
    if (!is_safe_name(name))
        fprintf(file, "_%u", finish + 1);
    if (frame->body_count > 1)
        fprintf(file, ".%u", body + 1);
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

/* An image that a model holds in itself gets a file beside the OBJ, named for its content. */
static bool path_of_image(const gel_image *image, const char *beside, char path[FILE_PATH_SIZE])
{
    if (image->path)
        return path_print(path, "%s", image->path);
    const char *extension = image->data ? image_extension(image->data, image->size) : "";
    return *extension && path_print(path, "%.*stexture-%016" PRIx64 ".%s", (int)path_folder_length(beside), beside,
                                    image->hash, extension);
}

static gel_status save_images(const gel_mesh *mesh, const char *beside, gel_error *error)
{
    gel_status status = GEL_OK;
    for (uint32_t i = 0; status == GEL_OK && i < mesh->image_count; i++) {
        const gel_image *image = &mesh->images[i];
        char path[FILE_PATH_SIZE];
        if (image->data && path_of_image(image, beside, path) && !file_stamp(path))
            status = file_replace(path, image->data, image->size, error);
    }
    return status;
}

static void put_map(FILE *file, const char *key, const gel_finish *finish, const gel_image *image, const char *beside)
{
    char whole[FILE_PATH_SIZE], path[FILE_PATH_SIZE];
    if (!path_of_image(image, beside, whole) || !path_relative(beside, whole, path) || strpbrk(path, "\r\n"))
        return;
    const float *scale = finish->texture_scale, *offset = finish->texture_offset;
    fputs(key, file);
    if (scale[0] != 1 || scale[1] != 1)
        put_numbers(file, " -s", (float[]){scale[0], scale[1], 1}, 3);
    if (offset[0] != 0 || offset[1] != 0)
        put_numbers(file, " -o", (float[]){offset[0], offset[1], 0}, 3);
    fprintf(file, "%s %s%s", finish->texture_clamp ? " -clamp on" : "", path[0] == '-' ? "./" : "", path);
}

static void put_texture(FILE *file, const gel_finish *finish, texture_source texture, const char *beside)
{
    bool is_own_mask = !image_is_present(&texture.mask) && texture.alpha_mode >= GEL_ALPHA_MASK;
    put_map(file, "\nmap_Kd", finish, &texture.color, beside);
    put_map(file, "\nmap_d", finish, is_own_mask ? &texture.color : &texture.mask, beside);
}

static bool has_default_faces(const record_frame *frame)
{
    for (uint32_t body = 0; body < frame->body_count; body++)
        for (uint32_t face = 0; face < frame->bodies[body].mesh->face_count; face++)
            if (geometry_face_finish(frame, body, face) == GEL_NONE)
                return true;
    return false;
}

static void put_materials(FILE *file, const record_frame *frame, const char *beside)
{
    fputs(first_line, file);
    for (uint32_t body = 0; body < frame->body_count; body++) {
        for (uint32_t i = 0; i < geometry_finish_count(frame, body); i++) {
            const gel_finish *finish = geometry_finish(frame, body, i);
            fputs("\nnewmtl ", file);
            mtl_put_name(file, frame, body, i);
            put_color(file, "\nKd", finish->diffuse);
            put_color(file, "\nKa", finish->ambient);
            put_color(file, "\nKs", finish->specular);
            put_numbers(file, "\nNs", &finish->shininess, 1);
            put_numbers(file, "\nd", &finish->opacity, 1);
            put_texture(file, finish, geometry_texture(frame, body, i), beside);
            fputc('\n', file);
        }
    }
    if (has_default_faces(frame))
        fprintf(file, "\nnewmtl %s\nKd 0.8 0.8 0.8\n", default_name);
}

/* A sequence's MTL file is named for its content, so that frames share it, a change of scene gets another, and a run
 * that writes only some of the frames still picks the same name. */
static bool mtl_stem(const char *obj_path, const destination *to, const char *text, char stem[FILE_PATH_SIZE])
{
    size_t folder = path_folder_length(obj_path);
    if (to->plan.sequence) {
        uint32_t hash = 2166136261U; /* FNV-1a */
        for (const char *c = text; *c; c++)
            hash = (hash ^ (uint8_t)*c) * 16777619U;
        return path_print(stem, "%.*smaterials-%08x", (int)folder, obj_path, hash);
    }
    if (!path_print(stem, "%.*s", (int)path_stem_length(obj_path), obj_path))
        return false;
    for (char *c = stem + folder; *c; c++)
        if (!is_safe_name((char[]){*c, '\0'}))
            *c = '_';
    return true;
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

gel_status mtl_save(const char *obj_path, char mtl_path[FILE_PATH_SIZE], const destination *to,
                    const record_frame *frame, gel_error *error)
{
    uint32_t body = 0;
    while (body < frame->body_count && geometry_finish_count(frame, body) == 0)
        body++;
    if (body == frame->body_count) {
        mtl_path[0] = '\0';
        return GEL_OK;
    }
    for (; body < frame->body_count; body++) {
        gel_status status = save_images(frame->bodies[body].mesh, obj_path, error);
        if (status != GEL_OK)
            return status;
    }
    char *text = NULL;
    size_t size;
    FILE *file = open_memstream(&text, &size);
    if (!file)
        return geli_out_of_memory(error);
    put_materials(file, frame, obj_path);
    bool whole = !ferror(file);
    whole &= fclose(file) == 0;
    gel_status status = whole && text ? save_text(obj_path, mtl_path, to, text, error) : geli_out_of_memory(error);
    free(text);
    return status;
}
