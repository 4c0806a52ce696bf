#include "app/cli/info.h"

#include <cJSON.h>
#include <stdlib.h>
#include <string.h>

#include <gelatin/animation.h>

#include "base/utf8.h"

#define MAX_LISTED 12

static char *printable_copy(const char *text)
{
    char *copy = or_exit(strdup(text));
    geli_make_printable(copy);
    return copy;
}

static void print_printable(FILE *out, const char *before, const char *text)
{
    char *clean = printable_copy(text);
    fprintf(out, "%s%s", before, clean);
    free(clean);
}

/* Adds "N things" to a list in a line, unless N is 0. */
static void print_count(FILE *out, int *listed, uint32_t count, const char *one, const char *many)
{
    if (count)
        fprintf(out, "%s%u %s", (*listed)++ ? ", " : "", count, count == 1 ? one : many);
}

static void print_surface(FILE *out, const gel_mesh *mesh)
{
    int listed = 1;
    fprintf(out, "  Surface    %s",
            !mesh->face_count ? "none"
            : mesh->closed    ? "closed"
            : mesh->flat      ? "a flat sheet"
                              : "open");
    print_count(out, &listed, mesh->open_edge_count, "open edge", "open edges");
    print_count(out, &listed, mesh->branched_edge_count, "edge with over two faces", "edges with over two faces");
    fprintf(out, "\n  Area       %.6g\n", mesh->area);
    if (mesh->closed)
        fprintf(out, "  Volume     %.6g\n", mesh->volume);
}

static void print_repairs(FILE *out, const gel_mesh *mesh)
{
    int listed = 0;
    fputs("  Repairs    ", out);
    print_count(out, &listed, mesh->welded_vertex_count, "vertex welded", "vertices welded");
    print_count(out, &listed, mesh->unused_vertex_count, "unused vertex dropped", "unused vertices dropped");
    print_count(out, &listed, mesh->collapsed_face_count, "collapsed face dropped", "collapsed faces dropped");
    print_count(out, &listed, mesh->repeated_face_count, "repeated face dropped", "repeated faces dropped");
    print_count(out, &listed, mesh->flipped_face_count, "face flipped", "faces flipped");
    fputs(listed ? "\n" : "nothing welded, dropped or flipped\n", out);
}

/* Of the finish's colour texture or its mask; NULL if it has none. */
static const char *image_name(const gel_mesh *mesh, uint32_t finish, bool of_mask)
{
    uint32_t image = of_mask ? mesh->finish_maps[finish].mask : mesh->finish_maps[finish].color;
    if (image == GEL_NONE)
        return of_mask ? NULL : mesh->finishes[finish].texture;
    return *mesh->images[image].name ? mesh->images[image].name : NULL;
}

static void print_clips(FILE *out, const gel_rig *rig)
{
    for (uint32_t i = 0; i < rig->clip_count && i < MAX_LISTED; i++) {
        fprintf(out, "%s%u", i ? "             " : "  Clips      ", i + 1);
        print_printable(out, *rig->clips[i].name ? " " : "", rig->clips[i].name);
        fprintf(out, ": %.3g s\n", rig->clips[i].seconds);
    }
    if (rig->clip_count > MAX_LISTED)
        fprintf(out, "             and %u more\n", rig->clip_count - MAX_LISTED);
}

static void print_names(FILE *out, const gel_mesh *mesh)
{
    for (uint32_t i = 0; i < mesh->finish_count && i < MAX_LISTED; i++) {
        const gel_finish *finish = &mesh->finishes[i];
        print_printable(out, i ? "             " : "  Materials  ", finish->name);
        fprintf(out, ": colour %.3g,%.3g,%.3g", finish->diffuse.x, finish->diffuse.y, finish->diffuse.z);
        if (finish->opacity < 1)
            fprintf(out, ", opacity %.3g", finish->opacity);
        if (image_name(mesh, i, false))
            print_printable(out, ", texture ", image_name(mesh, i, false));
        if (image_name(mesh, i, true))
            print_printable(out, ", mask ", image_name(mesh, i, true));
        fputc('\n', out);
    }
    if (mesh->finish_count > MAX_LISTED)
        fprintf(out, "             and %u more\n", mesh->finish_count - MAX_LISTED);
    for (uint32_t i = 0; i < mesh->group_count && i < MAX_LISTED; i++)
        print_printable(out, i ? ", " : "  Groups     ", mesh->groups[i].name);
    if (mesh->group_count > MAX_LISTED)
        fprintf(out, " and %u more", mesh->group_count - MAX_LISTED);
    if (mesh->group_count)
        fputc('\n', out);
}

void info_print(FILE *out, const model *model)
{
    const gel_mesh *mesh = model->mesh;
    const double *low = mesh->low, *high = mesh->high;
    print_printable(out, "", model->name);
    fprintf(out, "\n  Size       %.6g x %.6g x %.6g in the file's units, from %.8g,%.8g,%.8g to %.8g,%.8g,%.8g\n",
            high[0] - low[0], high[1] - low[1], high[2] - low[2], low[0], low[1], low[2], high[0], high[1], high[2]);
    fprintf(out, "  Vertices   %u%s%s\n", mesh->file_vertex_count, mesh->corner_uv ? ", with UVs" : "",
            mesh->vertex_colors ? ", with colours" : "");
    fprintf(out, "  Particles  %u\n  Faces      %u", mesh->particle_count, mesh->face_count);
    if (mesh->triangle_count != mesh->face_count)
        fprintf(out, ", which make %u triangles", mesh->triangle_count);
    fprintf(out, "\n  Edges      %u", mesh->edge_count);
    if (mesh->segment_count)
        fprintf(out, ", and %u from lines", mesh->segment_count);
    fprintf(out, "\n  Parts      %u\n", mesh->part_count);
    if (mesh->cavity_count)
        fprintf(out, "  Cavities   %u\n", mesh->cavity_count);
    print_surface(out, mesh);
    print_repairs(out, mesh);
    print_names(out, mesh);
    if (mesh->rig)
        print_clips(out, mesh->rig);
}

/* The number as the file had it, without the digits that converting a float to a double adds. */
static double as_written(float number)
{
    char text[32];
    snprintf(text, sizeof text, "%.7g", number);
    return strtod(text, NULL);
}

static void add_finish(cJSON *materials, cJSON *textures, const gel_finish *finish, const char *image)
{
    double diffuse[] = {as_written(finish->diffuse.x), as_written(finish->diffuse.y), as_written(finish->diffuse.z)};
    char *name = printable_copy(finish->name), *texture = image ? printable_copy(image) : NULL;
    cJSON *entry = cJSON_AddObjectToObject(materials, name), *listed = textures->child;
    cJSON_AddItemToObject(entry, "Kd", cJSON_CreateDoubleArray(diffuse, 3));
    cJSON_AddNumberToObject(entry, "d", as_written(finish->opacity));
    while (texture && listed && strcmp(listed->valuestring, texture) != 0)
        listed = listed->next;
    if (texture && !listed)
        cJSON_AddItemToArray(textures, cJSON_CreateString(texture));
    free(name);
    free(texture);
}

void info_print_json(FILE *out, const model *model)
{
    const gel_mesh *mesh = model->mesh;
    const struct {
        const char *name;
        uint32_t count;
    } counts[] = {{"vertices", mesh->file_vertex_count}, {"faces", mesh->face_count},
                  {"triangles", mesh->triangle_count},   {"particles", mesh->particle_count},
                  {"edges", mesh->edge_count},           {"segments", mesh->segment_count},
                  {"parts", mesh->part_count},           {"open_edges", mesh->open_edge_count},
                  {"cavities", mesh->cavity_count}};
    cJSON *info = or_exit(cJSON_CreateObject());
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        cJSON_AddNumberToObject(info, counts[i].name, counts[i].count);
    cJSON_AddBoolToObject(info, "closed", mesh->closed);
    cJSON_AddNumberToObject(info, "area", mesh->area);
    cJSON_AddItemToObject(info, "volume", mesh->closed ? cJSON_CreateNumber(mesh->volume) : cJSON_CreateNull());
    cJSON_AddItemToObject(info, "bbox_min", cJSON_CreateDoubleArray(mesh->low, 3));
    cJSON_AddItemToObject(info, "bbox_max", cJSON_CreateDoubleArray(mesh->high, 3));
    cJSON *materials = or_exit(cJSON_AddObjectToObject(info, "materials"));
    cJSON *textures = or_exit(cJSON_AddArrayToObject(info, "textures"));
    for (uint32_t i = 0; i < mesh->finish_count; i++)
        add_finish(materials, textures, &mesh->finishes[i], image_name(mesh, i, false));
    cJSON *clips = or_exit(cJSON_AddArrayToObject(info, "clips"));
    for (uint32_t i = 0; mesh->rig && i < mesh->rig->clip_count; i++) {
        cJSON *clip = or_exit(cJSON_CreateObject());
        cJSON_AddStringToObject(clip, "name", mesh->rig->clips[i].name);
        cJSON_AddNumberToObject(clip, "seconds", as_written(mesh->rig->clips[i].seconds));
        cJSON_AddItemToArray(clips, clip);
    }
    char *text = or_exit(cJSON_PrintUnformatted(info));
    fprintf(out, "%s\n", text);
    cJSON_free(text);
    cJSON_Delete(info);
}
