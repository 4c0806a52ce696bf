#include "mesh/obj/mtl.h"

#include "mesh/core/unicode.h"
#include "mesh/text/number.h"

#include <math.h>

enum {
    MAX_MATERIALS = 1000000
};

static float clamp(double value, double high)
{
    return (float)(value < 0 ? 0 : value < high ? value : high);
}

/* One number is a grey. Some exporters write channels from 0 to 255. */
static bool read_color(geli_span text, gel_vec3 *color)
{
    geli_span rest = text;
    if (geli_is_word(geli_take_word(&rest), "xyz"))
        text = rest;
    geli_numbers numbers = geli_read_numbers(text);
    double rgb[3], scale = 1;
    for (uint32_t i = 0; i < 3; i++) {
        rgb[i] = numbers.values[numbers.count >= 3 ? i : 0];
        if (numbers.count == 0 || isnan(rgb[i]))
            return false;
        if (rgb[i] > 2)
            scale = 255;
    }
    *color = (gel_vec3){clamp(rgb[0] / scale, 1), clamp(rgb[1] / scale, 1), clamp(rgb[2] / scale, 1)};
    return true;
}

static bool read_value(geli_span text, double high, float *value)
{
    geli_span rest = text;
    if (geli_is_word(geli_take_word(&rest), "-halo"))
        text = rest;
    geli_numbers numbers = geli_read_numbers(text);
    if (numbers.count == 0 || isnan(numbers.values[0]))
        return false;
    *value = clamp(numbers.values[0], high);
    return true;
}

/* How many words the option takes at most, or 0 if it is none. */
static int option_size(geli_span word)
{
    static const struct {
        const char *name;
        int size;
    } options[] = {{"-s", 3},      {"-o", 3},       {"-t", 3},    {"-mm", 2},        {"-bm", 1},
                   {"-boost", 1},  {"-texres", 1},  {"-cc", 1},   {"-clamp", 1},     {"-blendu", 1},
                   {"-blendv", 1}, {"-imfchan", 1}, {"-type", 1}, {"-colorspace", 1}};
    for (size_t i = 0; i < sizeof options / sizeof *options; i++)
        if (geli_is_word(word, options[i].name))
            return options[i].size;
    return 0;
}

static void take_option(geli_span option, geli_span *text, gel_finish *finish)
{
    int size = option_size(option);
    if (size == 1) {
        geli_span value = geli_take_word(text);
        if (geli_is_word(option, "-clamp"))
            finish->texture_clamp = geli_is_word(value, "on");
        return;
    }
    for (int i = 0; i < size; i++) {
        geli_span rest = *text;
        geli_numbers number = geli_read_numbers(geli_take_word(&rest));
        if (number.count != 1 || !(fabs(number.values[0]) < 1e30))
            return;
        *text = rest;
        if (i < 2 && geli_is_word(option, "-s"))
            finish->texture_scale[i] = (float)number.values[0];
        if (i < 2 && geli_is_word(option, "-o"))
            finish->texture_offset[i] = (float)number.values[0];
    }
}

/* The image's name, which may hold spaces, is the words between the options that lead and those that follow. */
static void read_map(geli_job *job, geli_span text, geli_location location, geli_map *map, gel_finish *finish)
{
    geli_span name = {NULL, NULL};
    bool is_named = false;
    const char *line_end = geli_trim(text).end;
    text = geli_strip_comment(text);
    while (!geli_is_empty(text)) {
        geli_span word = geli_take_phrase(&text);
        if (option_size(word)) {
            take_option(word, &text, finish);
            is_named = name.at != NULL;
        } else if (!is_named) {
            name = (geli_span){name.at ? name.at : word.at, word.end};
        }
    }
    if (!name.at)
        return;
    geli_scratch_free(job, map->name);
    geli_scratch_free(job, map->line);
    *map =
        (geli_map){geli_scratch_strdup(job, name), geli_scratch_strdup(job, (geli_span){name.at, line_end}), location};
}

/* A mask lies as the colour texture does, so its own options count only where there is none. */
static void read_color_or_mask(geli_job *job, geli_span text, geli_location location, geli_material *entry,
                               bool is_mask)
{
    gel_finish unused = entry->finish;
    read_map(job, text, location, is_mask ? &entry->mask : &entry->color,
             is_mask && entry->color.name ? &unused : &entry->finish);
    if (entry->color.name && !entry->has_diffuse)
        entry->finish.diffuse = (gel_vec3){1, 1, 1};
}

static void start_entry(geli_materials *materials, geli_span text, geli_location location)
{
    geli_check_limit(materials->job, location, materials->entries.count + 1, MAX_MATERIALS, "materials");
    char name[GELI_NAME_SIZE];
    geli_to_utf8(name, sizeof name, geli_unquote(geli_strip_comment(text)));
    gel_finish finish = {.name = geli_scratch_strdup(materials->job, geli_span_of(name)),
                         .diffuse = {0.8f, 0.8f, 0.8f},
                         .opacity = 1,
                         .texture_scale = {1, 1}};
    GELI_PUSH(materials->job, materials->entries) = (geli_material){.finish = finish, .folder = materials->folder};
    materials->is_in_entry = true;
}

void geli_read_material_statement(geli_materials *materials, geli_span keyword, geli_span text, geli_location location)
{
    if (geli_is_word(keyword, "newmtl"))
        start_entry(materials, text, location);
    if (!materials->is_in_entry)
        return;
    geli_material *entry = &materials->entries.items[materials->entries.count - 1];
    gel_finish *finish = &entry->finish;
    float transparency = 0;
    if (geli_is_word(keyword, "kd"))
        entry->has_diffuse |= read_color(text, &finish->diffuse);
    else if (geli_is_word(keyword, "ka"))
        read_color(text, &finish->ambient);
    else if (geli_is_word(keyword, "ks"))
        read_color(text, &finish->specular);
    else if (geli_is_word(keyword, "ns"))
        read_value(text, 1e6, &finish->shininess);
    else if (geli_is_word(keyword, "d"))
        entry->has_dissolve |= read_value(text, 1, &finish->opacity);
    else if (geli_is_word(keyword, "tr") && !entry->has_dissolve && read_value(text, 1, &transparency))
        finish->opacity = transparency == 1 ? 1 : 1 - transparency; /* nobody exports an invisible material */
    else if (geli_is_word(keyword, "map_kd") || geli_is_word(keyword, "map_d"))
        read_color_or_mask(materials->job, text, location, entry, geli_is_word(keyword, "map_d"));
}
