#include "mesh/obj/mtl_resolve.h"

#include "mesh/core/unicode.h"
#include "mesh/process/finishes.h"
#include "mesh/text/source_decode.h"
#include "mesh/text/source_lines.h"
#include "mesh/text/words.h"

#include <stdio.h>
#include <string.h>

enum {
    MAX_MTLLIB_LINES = 10000,
    MAX_NAMES_PER_LINE = 64,
    MAX_HASHES = 4,  /* how many of the hashes in a name are tried as the start of a comment */
    MAX_MTL_MB = 256 /* of all MTL files together */
};

void geli_add_mtllib(geli_materials *materials, geli_span text, uint32_t line)
{
    if (geli_is_empty(geli_strip_comment(text)) ||
        geli_intern_name(materials->job, &materials->mtllib_args, geli_trim(text)) < materials->mtllib_lines.count)
        return;
    if (materials->mtllib_lines.count == MAX_MTLLIB_LINES)
        geli_job_fail(materials->job, GEL_ERROR_LIMIT, (geli_location){materials->job->mesh->name, line},
                      "more material libraries than the limit of %d; merge them", MAX_MTLLIB_LINES);
    GELI_PUSH(materials->job, materials->mtllib_lines) = line;
}

static void read_statements(geli_materials *materials, const char *path)
{
    geli_source source = geli_source_from_file(materials->job, path, materials->job->mtl_file);
    geli_source_decode(&source);
    materials->folder = geli_folder_of(materials->job, path);
    materials->is_in_entry = false;
    geli_location location;
    for (geli_span line; geli_take_line(&source, &line, &location);) {
        geli_span keyword = geli_take_word(&line);
        geli_read_material_statement(materials, keyword, line, location);
    }
    geli_source_free(&source);
}

/* What looks like a comment, an option or a second name may be part of a file's name. So this looks for a file named by
 * all the rest of a line, or by all but a comment that follows another hash. */
static bool find_whole_line(geli_materials *materials, const char *near, geli_span line, geli_path *found)
{
    if (geli_find_exact_file(&materials->finder, near, line, found))
        return true;
    const char *first = memchr(line.at, '#', geli_length(line));
    int tries = 0;
    for (const char *at = line.end; first && --at > first && tries < MAX_HASHES;) {
        if (*at != '#')
            continue;
        if (geli_find_exact_file(&materials->finder, near, geli_trim((geli_span){line.at, at}), found))
            return true;
        tries++;
    }
    return false;
}

/* A hash may be part of a file's name, but one that follows its extension more likely starts a comment. */
static bool find_file(geli_materials *materials, const char *near, geli_span name, geli_path *found)
{
    const char *dot = memchr(name.at, '.', geli_length(name));
    int tries = 0;
    for (const char *at = dot; at && at < name.end && tries < MAX_HASHES; at++) {
        if (*at != '#')
            continue;
        if (geli_find_file(&materials->finder, near, (geli_span){name.at, at}, found))
            return true;
        tries++;
    }
    return geli_find_file(&materials->finder, near, name, found);
}

static void read_mtl_at(geli_materials *materials, const char *path)
{
    geli_job *job = materials->job;
    uint32_t known = materials->mtl_paths.list.count;
    if (geli_intern_name(job, &materials->mtl_paths, geli_span_of(path)) < known)
        return;

    geli_location location = {geli_owned_strdup(job, path), 0};
    GELI_PUSH(job, materials->found_mtl_files) = location.file;
    uint64_t size = 0;
    job->mtl_file = geli_file_open(location.file, false);
    if (job->mtl_file < 0 || !geli_file_size(job->mtl_file, &size)) {
        geli_job_warn(job, location, "the material library cannot be read; check its permissions");
    } else if (materials->mtl_bytes + size > (uint64_t)MAX_MTL_MB << 20) {
        geli_job_warn(job, location, "left out: material libraries are past the limit of %d MB", MAX_MTL_MB);
    } else if (size > 0) { /* the kernel's endless files claim to be empty */
        materials->mtl_bytes += size;
        read_statements(materials, location.file);
    }
    if (job->mtl_file >= 0)
        geli_file_close(job->mtl_file);
    job->mtl_file = -1;
}

/* False if there is no such file. */
static bool read_mtl_file(geli_materials *materials, geli_span name)
{
    geli_path found;
    if (!find_file(materials, NULL, name, &found))
        return false;
    read_mtl_at(materials, found.text);
    return true;
}

static bool has_mtl_extension(geli_span name)
{
    return geli_length(name) >= 4 && geli_is_word((geli_span){name.end - 4, name.end}, ".mtl");
}

/* The words in quotes, or up to one that ends in .mtl; failing that, one word. */
static geli_span take_mtl_name(geli_span *text)
{
    geli_span first = geli_take_phrase(text), rest = *text;
    bool is_quoted = geli_unquote(first).at != first.at;
    for (geli_span word = first; !is_quoted && !geli_is_empty(word); word = geli_take_word(&rest)) {
        if (has_mtl_extension(word)) {
            *text = rest;
            return (geli_span){first.at, word.end};
        }
    }
    return geli_unquote(first);
}

/* Taken as one name, "./a.mtl ./b.mtl" would be found by its tail, and a.mtl never read. */
static bool lists_paths(geli_span text)
{
    const char *start = text.at;
    geli_span first = take_mtl_name(&text);
    return (first.at != start || has_mtl_extension(first)) &&
           (memchr(text.at, '/', geli_length(text)) || memchr(text.at, '\\', geli_length(text)));
}

/* One name with spaces in it, or several names. */
static void read_mtllib_line(geli_materials *materials, geli_span text, geli_location location)
{
    geli_path found;
    if (find_whole_line(materials, NULL, text, &found)) {
        read_mtl_at(materials, found.text);
        return;
    }
    text = geli_strip_comment(text);
    if (!lists_paths(text) && read_mtl_file(materials, text))
        return;
    for (int i = 0; i < MAX_NAMES_PER_LINE; i++) {
        geli_span name = take_mtl_name(&text);
        if (geli_is_empty(name) || (i && *name.at == '#'))
            return;
        if (!read_mtl_file(materials, name))
            geli_job_warn(materials->job, location, "material library \"%.*s\" not found; put it beside the model",
                          (int)geli_length(name), name.at);
    }
}

/* Tries the MTL file with the model's own name: people rename both files, and the model still names the old one. */
static void read_same_name_mtl(geli_materials *materials)
{
    const char *name = geli_file_name(materials->job->mesh->name), *dot = strrchr(name, '.');
    geli_path path;
    (void)snprintf(path.text, sizeof path.text, "%.*s.mtl", (int)(dot ? (size_t)(dot - name) : strlen(name)), name);
    read_mtl_file(materials, geli_span_of(path.text));
}

/* Ways to compare material names, from the strictest to the loosest. */
typedef enum match_level {
    MATCH_EXACT,
    MATCH_FOLDED,
    MATCH_WITHOUT_COMMENT,
    MATCH_BEFORE_HASH, /* "red #1" is "red", but not "red #2" */
    MATCH_LEVELS
} match_level;

/* The first entry for each key. */
typedef struct entry_index {
    geli_name_table keys;
    geli_indices entries;
    uint32_t entries_seen;
} entry_index;

static const char *key_of(const char *name, match_level level, char buffer[GELI_NAME_SIZE])
{
    if (level == MATCH_EXACT)
        return name;
    geli_span text =
        level == MATCH_BEFORE_HASH ? geli_trim((geli_span){name, name + strcspn(name, "#")}) : geli_span_of(name);
    geli_to_folded(buffer, GELI_NAME_SIZE, level == MATCH_WITHOUT_COMMENT ? geli_strip_likely_comment(text) : text);
    return buffer;
}

static uint32_t find_entry(geli_materials *materials, entry_index indices[MATCH_LEVELS], const char *name,
                           match_level level)
{
    char buffer[GELI_NAME_SIZE];
    entry_index *index = &indices[level];
    for (; index->entries_seen < materials->entries.count; index->entries_seen++) {
        const char *key = key_of(materials->entries.items[index->entries_seen].finish.name, level, buffer);
        if (geli_intern_name(materials->job, &index->keys, geli_span_of(key)) == index->entries.count)
            GELI_PUSH(materials->job, index->entries) = index->entries_seen;
    }
    uint32_t found = geli_find_name(&index->keys, key_of(name, level, buffer));
    if (found >= index->entries.count)
        return GEL_NONE;
    uint32_t entry = index->entries.items[found];
    bool both_hashed = strchr(name, '#') && strchr(materials->entries.items[entry].finish.name, '#');
    return level == MATCH_BEFORE_HASH && both_hashed ? GEL_NONE : entry;
}

/* For each name that a face uses, its entry; GEL_NONE for the others. */
static uint32_t *match_names(geli_materials *materials, const geli_raw_mesh *raw)
{
    geli_job *job = materials->job;
    uint32_t count = raw->finish_names.list.count, *entries = geli_scratch_indices(job, count);
    for (uint32_t f = 0; f < job->mesh->face_count; f++)
        if (raw->face_finish[f] != GEL_NONE)
            entries[raw->face_finish[f]] = 0;

    entry_index indices[MATCH_LEVELS] = {0};
    bool tried_same_name = false;
    for (uint32_t i = 0; i < count; i++) {
        const char *name = raw->finish_names.list.items[i];
        if (entries[i] == GEL_NONE)
            continue;
        if (!tried_same_name && find_entry(materials, indices, name, MATCH_EXACT) == GEL_NONE) {
            tried_same_name = true;
            read_same_name_mtl(materials);
        }
        entries[i] = GEL_NONE;
        for (match_level level = MATCH_EXACT; level < MATCH_LEVELS && entries[i] == GEL_NONE; level++)
            entries[i] = find_entry(materials, indices, name, level);
        bool already_warned =
            materials->mtllib_args.list.count && !materials->found_mtl_files.count && !materials->entries.count;
        if (entries[i] == GEL_NONE && !already_warned)
            geli_job_warn(job, (geli_location){job->mesh->name, materials->use_lines.items[i]},
                          "material \"%.200s\" is not defined; its faces get the default colour", name);
    }
    return entries;
}

static gel_image find_map(geli_materials *materials, const geli_material *entry, geli_map map)
{
    if (!map.name)
        return (gel_image){0};
    geli_path found;
    bool is_ambiguous = strcmp(map.line, map.name) != 0 || strchr(map.line, '#');
    if ((is_ambiguous && find_whole_line(materials, entry->folder, geli_span_of(map.line), &found)) ||
        find_file(materials, entry->folder, geli_span_of(map.name), &found))
        return geli_image_at(materials->job, &materials->finder, &found);
    geli_warn_of_missing_image(materials->job, map.location, map.name);
    return (gel_image){0};
}

typedef GELI_LIST(gel_image) image_list;

static gel_finish make_finish(geli_materials *materials, const geli_material *entry, gel_finish_maps *maps,
                              image_list *masks)
{
    gel_finish finish = entry->finish;
    finish.name = geli_owned_printable(materials->job, finish.name);
    geli_set_texture(&finish, find_map(materials, entry, entry->color));
    bool is_known_missing =
        !finish.texture && entry->color.name && entry->mask.name && strcmp(entry->color.name, entry->mask.name) == 0;
    gel_image mask = is_known_missing ? (gel_image){0} : find_map(materials, entry, entry->mask);
    *maps = gel_default_finish_maps();
    if (mask.path) {
        maps->mask = masks->count;
        GELI_PUSH(materials->job, *masks) = mask;
    }
    if (entry->mask.name && finish.opacity == 0) /* some exporters mean that the mask takes its place */
        finish.opacity = 1;
    return finish;
}

static void choose_finishes(geli_materials *materials, const geli_raw_mesh *raw)
{
    geli_job *job = materials->job;
    uint32_t *chosen = match_names(materials, raw), *entry_finish = geli_scratch_indices(job, materials->entries.count);
    gel_finish *finishes = geli_scratch(job, raw->finish_names.list.count, sizeof *finishes);
    gel_finish_maps *maps = geli_scratch(job, raw->finish_names.list.count, sizeof *maps);
    image_list masks = {0};
    uint32_t count = 0;
    for (uint32_t i = 0; i < raw->finish_names.list.count; i++) {
        uint32_t entry = chosen[i];
        if (entry == GEL_NONE)
            continue;
        if (entry_finish[entry] == GEL_NONE) {
            finishes[count] = make_finish(materials, &materials->entries.items[entry], &maps[count], &masks);
            entry_finish[entry] = count++;
        }
        chosen[i] = entry_finish[entry];
    }
    for (uint32_t f = 0; f < job->mesh->face_count; f++)
        if (raw->face_finish[f] != GEL_NONE)
            raw->face_finish[f] = chosen[raw->face_finish[f]];
    geli_adopt_finishes(job, raw->face_finish, finishes, maps, count);
    geli_warn_of_invisible_finishes(job);
    job->mesh->image_count = masks.count;
    job->mesh->images = masks.count ? geli_owned_adopt(job, masks.items, masks.count, sizeof(gel_image)) : NULL;
}

void geli_resolve_materials(geli_materials *materials, const geli_raw_mesh *raw)
{
    gel_mesh *mesh = materials->job->mesh;
    for (uint32_t i = 0; i < materials->mtllib_args.list.count; i++)
        read_mtllib_line(materials, geli_span_of(materials->mtllib_args.list.items[i]),
                         (geli_location){mesh->name, materials->mtllib_lines.items[i]});
    if (raw->face_finish)
        choose_finishes(materials, raw);
    mesh->library_count = materials->found_mtl_files.count;
    if (mesh->library_count)
        mesh->libraries = geli_owned_adopt(materials->job, (void *)materials->found_mtl_files.items,
                                           mesh->library_count, sizeof(char *));
}
