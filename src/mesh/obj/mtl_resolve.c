#include "mesh/obj/mtl_resolve.h"

#include "mesh/core/unicode.h"
#include "mesh/text/source_decode.h"
#include "mesh/text/source_lines.h"
#include "mesh/text/words.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MAX_LIBRARIES = 10000,
    MAX_NAMES_A_LINE = 64,
    MAX_HASHES = 4,      /* in a name, that are tried as the start of a comment */
    MAX_LIBRARY_MB = 256 /* of all together */
};

void geli_note_library(geli_materials *materials, geli_span text, uint32_t line)
{
    text = geli_name_part(text);
    if (geli_is_empty(text) ||
        geli_name_add(materials->job, &materials->libraries, text) < materials->library_lines.count)
        return;
    if (materials->library_lines.count == MAX_LIBRARIES)
        geli_refuse(materials->job, GEL_ERROR_LIMIT, (geli_place){materials->job->mesh->name, line},
                    "more material libraries than the limit of %d; merge them", MAX_LIBRARIES);
    GELI_PUSH(materials->job, materials->library_lines) = line;
}

static void read_statements(geli_materials *materials, const char *path)
{
    geli_source source = geli_source_from_file(materials->job, path, materials->job->library_file);
    geli_source_decode(&source);
    materials->folder = geli_folder_of(materials->job, path);
    materials->is_in_entry = false;
    geli_place place;
    for (geli_span line; geli_take_line(&source, &line, &place);) {
        geli_span keyword = geli_take_word(&line);
        geli_read_material_statement(materials, keyword, line, place);
    }
    geli_source_drop(&source);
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

/* False if there is no such file. */
static bool read_library(geli_materials *materials, geli_span name)
{
    geli_job *job = materials->job;
    geli_path found;
    if (!find_file(materials, NULL, name, &found))
        return false;
    uint32_t known = materials->library_paths.list.count;
    if (geli_name_add(job, &materials->library_paths, geli_span_of(found.text)) < known)
        return true;

    geli_place place = {geli_keep_text(job, found.text), 0};
    GELI_PUSH(job, materials->found_libraries) = place.file;
    struct stat facts;
    job->library_file = open(place.file, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (job->library_file < 0 || fstat(job->library_file, &facts) != 0 || !S_ISREG(facts.st_mode)) {
        geli_warn(job, place, "the material library cannot be read; check its permissions");
    } else if (materials->library_bytes + (uint64_t)facts.st_size > (uint64_t)MAX_LIBRARY_MB << 20) {
        geli_warn(job, place, "left out: material libraries are past the limit of %d MB", MAX_LIBRARY_MB);
    } else if (facts.st_size > 0) { /* the kernel's endless files claim to be empty */
        materials->library_bytes += (uint64_t)facts.st_size;
        read_statements(materials, place.file);
    }
    if (job->library_file >= 0)
        close(job->library_file);
    job->library_file = -1;
    return true;
}

static bool has_library_ending(geli_span name)
{
    return geli_length(name) >= 4 && geli_is_word((geli_span){name.end - 4, name.end}, ".mtl");
}

/* The words in quotes, or up to one that ends in .mtl; failing that, one word. */
static geli_span take_library_name(geli_span *text)
{
    geli_span first = geli_take_phrase(text), rest = *text;
    bool is_quoted = geli_unquote(first).at != first.at;
    for (geli_span word = first; !is_quoted && !geli_is_empty(word); word = geli_take_word(&rest)) {
        if (has_library_ending(word)) {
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
    geli_span first = take_library_name(&text);
    return (first.at != start || has_library_ending(first)) &&
           (memchr(text.at, '/', geli_length(text)) || memchr(text.at, '\\', geli_length(text)));
}

/* One name with spaces in it, or several names. */
static void read_library_line(geli_materials *materials, geli_span text, geli_place place)
{
    if (!lists_paths(text) && read_library(materials, text))
        return;
    for (int i = 0; i < MAX_NAMES_A_LINE; i++) {
        geli_span name = take_library_name(&text);
        if (geli_is_empty(name) || (i && *name.at == '#'))
            return;
        if (!read_library(materials, name))
            geli_warn(materials->job, place, "material library \"%.*s\" not found; put it beside the model",
                      (int)geli_length(name), name.at);
    }
}

/* People rename a model and its library together, and the model still names the old one. */
static void read_namesake(geli_materials *materials)
{
    const char *name = materials->job->mesh->name, *slash = strrchr(name, '/');
    name = slash ? slash + 1 : name;
    const char *dot = strrchr(name, '.');
    geli_path path;
    (void)snprintf(path.text, sizeof path.text, "%.*s.mtl", (int)(dot ? (size_t)(dot - name) : strlen(name)), name);
    read_library(materials, geli_span_of(path.text));
}

/* Each way of comparing names forgives more than the one before. */
typedef enum leniency {
    EXACT,
    FOLDED,
    UNCOMMENTED,
    UNHASHED, /* "red #1" is "red", but not "red #2" */
    LENIENCIES
} leniency;

/* The first entry for each key. */
typedef struct entry_index {
    geli_names keys;
    geli_indices entries;
    uint32_t entries_seen;
} entry_index;

static const char *key_of(const char *name, leniency level, char buffer[GELI_NAME_SIZE])
{
    if (level == EXACT)
        return name;
    geli_span text = level == UNHASHED ? geli_trim((geli_span){name, name + strcspn(name, "#")}) : geli_span_of(name);
    geli_fold(buffer, GELI_NAME_SIZE, level == UNCOMMENTED ? geli_without_remark(text) : text);
    return buffer;
}

static uint32_t find_entry(geli_materials *materials, entry_index indices[LENIENCIES], const char *name, leniency level)
{
    char buffer[GELI_NAME_SIZE];
    entry_index *index = &indices[level];
    for (; index->entries_seen < materials->entries.count; index->entries_seen++) {
        const char *key = key_of(materials->entries.items[index->entries_seen].finish.name, level, buffer);
        if (geli_name_add(materials->job, &index->keys, geli_span_of(key)) == index->entries.count)
            GELI_PUSH(materials->job, index->entries) = index->entries_seen;
    }
    uint32_t found = geli_name_find(&index->keys, key_of(name, level, buffer));
    if (found >= index->entries.count)
        return GEL_NONE;
    uint32_t entry = index->entries.items[found];
    bool both_hashed = strchr(name, '#') && strchr(materials->entries.items[entry].finish.name, '#');
    return level == UNHASHED && both_hashed ? GEL_NONE : entry;
}

/* For each name that a face uses, its entry; GEL_NONE for the others. */
static uint32_t *match_names(geli_materials *materials, const geli_draft *draft)
{
    geli_job *job = materials->job;
    uint32_t count = draft->finish_names.list.count, *entries = geli_nones(job, count);
    for (uint32_t f = 0; f < job->mesh->face_count; f++)
        if (draft->face_finish[f] != GEL_NONE)
            entries[draft->face_finish[f]] = 0;

    entry_index indices[LENIENCIES] = {0};
    bool tried_namesake = false;
    for (uint32_t i = 0; i < count; i++) {
        const char *name = draft->finish_names.list.items[i];
        if (entries[i] == GEL_NONE)
            continue;
        if (!tried_namesake && find_entry(materials, indices, name, EXACT) == GEL_NONE) {
            tried_namesake = true;
            read_namesake(materials);
        }
        entries[i] = GEL_NONE;
        for (leniency level = EXACT; level < LENIENCIES && entries[i] == GEL_NONE; level++)
            entries[i] = find_entry(materials, indices, name, level);
        bool is_explained =
            materials->libraries.list.count && !materials->found_libraries.count && !materials->entries.count;
        if (entries[i] == GEL_NONE && !is_explained)
            geli_warn(job, (geli_place){job->mesh->name, materials->use_lines.items[i]},
                      "material \"%.200s\" is not defined; its faces get the default colour", name);
    }
    return entries;
}

static gel_finish make_finish(geli_materials *materials, const geli_material *entry)
{
    gel_finish finish = entry->finish;
    finish.name = geli_keep_printable(materials->job, finish.name);
    if (!entry->image)
        return finish;
    geli_path found;
    if (find_file(materials, entry->folder, geli_span_of(entry->image), &found))
        geli_set_texture(materials->job, &materials->finder, &found, &finish);
    else
        geli_warn(materials->job, entry->image_place, "texture \"%.300s\" not found; put it beside the model",
                  entry->image);
    return finish;
}

static void choose_finishes(geli_materials *materials, const geli_draft *draft)
{
    geli_job *job = materials->job;
    gel_mesh *mesh = job->mesh;
    uint32_t *chosen = match_names(materials, draft), *entry_finish = geli_nones(job, materials->entries.count);
    gel_finish *finishes = geli_scratch(job, draft->finish_names.list.count, sizeof *finishes);
    for (uint32_t i = 0; i < draft->finish_names.list.count; i++) {
        uint32_t entry = chosen[i];
        if (entry == GEL_NONE)
            continue;
        if (entry_finish[entry] == GEL_NONE) {
            entry_finish[entry] = mesh->finish_count;
            finishes[mesh->finish_count++] = make_finish(materials, &materials->entries.items[entry]);
        }
        chosen[i] = entry_finish[entry];
    }
    if (mesh->finish_count == 0)
        return;
    for (uint32_t f = 0; f < mesh->face_count; f++)
        if (draft->face_finish[f] != GEL_NONE)
            draft->face_finish[f] = chosen[draft->face_finish[f]];
    mesh->finishes = geli_keep(job, finishes, mesh->finish_count, sizeof *finishes);
    mesh->face_finish = geli_keep(job, draft->face_finish, mesh->face_count, sizeof(uint32_t));
}

void geli_apply_materials(geli_materials *materials, const geli_draft *draft)
{
    gel_mesh *mesh = materials->job->mesh;
    for (uint32_t i = 0; i < materials->libraries.list.count; i++)
        read_library_line(materials, geli_span_of(materials->libraries.list.items[i]),
                          (geli_place){mesh->name, materials->library_lines.items[i]});
    if (draft->face_finish)
        choose_finishes(materials, draft);
    mesh->library_count = materials->found_libraries.count;
    if (mesh->library_count)
        mesh->libraries =
            geli_keep(materials->job, (void *)materials->found_libraries.items, mesh->library_count, sizeof(char *));
}
