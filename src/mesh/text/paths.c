#include "mesh/text/paths.h"

#include "mesh/core/unicode.h"
#include "mesh/text/words.h"

#include <string.h>

enum {
    MAX_ENTRIES = 2000000,
    MAX_TAIL_DEPTH = 12, /* folders */
    KEY_SIZE = 2 * GELI_MAX_ENTRY_NAME + 8
};

const char *geli_file_name(const char *path)
{
    const char *name = path + strlen(path), *root_end = path + geli_root_length(path);
    while (name > root_end && !strchr(GELI_SEPARATORS, name[-1]))
        name--;
    return name;
}

static bool append(geli_path *path, geli_span part)
{
    size_t length = strlen(path->text);
    if (length + geli_length(part) + 2 > sizeof path->text)
        return false;
    if (length && !strchr(GELI_SEPARATORS, path->text[length - 1]))
        path->text[length++] = '/';
    memcpy(path->text + length, part.at, geli_length(part));
    path->text[length + geli_length(part)] = '\0';
    return true;
}

static bool start_at(geli_path *path, const char *folder)
{
    path->text[0] = '\0';
    return append(path, geli_span_of(*folder ? folder : "."));
}

/* Takes the next name off a path; it is empty at the end. */
static geli_span take_component(const char **path)
{
    const char *start = *path + strspn(*path, GELI_SEPARATORS);
    *path = start + strcspn(start, GELI_SEPARATORS);
    return (geli_span){start, *path};
}

static bool is_regular(const char *path)
{
    return geli_file_kind_at(path) == GELI_FILE_REGULAR;
}

typedef struct similar_search {
    geli_finder *finder;
    char wanted[KEY_SIZE], best[GELI_MAX_ENTRY_NAME + 1];
} similar_search;

static void consider_entry(void *data, const char *name)
{
    similar_search *search = data;
    char key[KEY_SIZE];
    size_t size = strlen(name) + 1;
    search->finder->entries_seen++;
    geli_to_folded(key, sizeof key, geli_trim(geli_span_of(name)));
    if (strcmp(key, search->wanted) == 0 && size <= sizeof search->best &&
        (!*search->best || strcmp(name, search->best) < 0))
        memcpy(search->best, name, size);
}

/* Appends the entry that differs from `part` only in case, accents, encoding or blanks at its ends; of several, the
 * first by its bytes. */
static bool append_similar(geli_finder *finder, geli_path *path, geli_span part)
{
    if (finder->entries_seen >= MAX_ENTRIES)
        return false;
    similar_search search = {.finder = finder};
    geli_to_folded(search.wanted, sizeof search.wanted, geli_trim(part));
    geli_list_folder(path->text, consider_entry, &search);
    return *search.best && append(path, geli_span_of(search.best));
}

typedef enum spelling {
    EXACT,
    SIMILAR
} spelling;

static bool match_path(geli_finder *finder, const char *folder, const char *tail, spelling how, geli_path *path)
{
    if (!start_at(path, folder))
        return false;
    for (geli_span part = take_component(&tail); !geli_is_empty(part); part = take_component(&tail)) {
        size_t length = strlen(path->text);
        if (geli_is_word(part, ".") || (append(path, part) && geli_file_kind_at(path->text) != GELI_FILE_MISSING))
            continue;
        path->text[length] = '\0';
        if (how == EXACT || !append_similar(finder, path, part))
            return false;
    }
    return is_regular(path->text);
}

static bool match_near(geli_finder *finder, const char *near, const char *tail, spelling how, geli_path *path)
{
    return (near && match_path(finder, near, tail, how, path)) || match_path(finder, finder->folder, tail, how, path);
}

static bool match_absolute(const char *name, geli_path *path)
{
    return geli_is_local_absolute(name) && is_regular(name) && start_at(path, name);
}

bool geli_find_exact_file(geli_finder *finder, const char *near, geli_span name, geli_path *found)
{
    geli_path wanted = {""};
    return finder->folder && append(&wanted, name) &&
           (match_absolute(wanted.text, found) || match_near(finder, near, wanted.text, EXACT, found));
}

/* Tries the whole path, then drops its leading folders one by one, and last looks in a folder named "textures". */
static bool find_tail(geli_finder *finder, const char *near, const char *name, geli_path *found)
{
    if (match_absolute(name, found))
        return true;
    size_t slashes = 0;
    for (const char *c = name; *c; c++)
        slashes += *c == '/';
    const char *tail = name;
    for (;; slashes--) {
        if ((tail == name || slashes <= MAX_TAIL_DEPTH) && match_near(finder, near, tail, SIMILAR, found))
            return true;
        if (!slashes)
            break;
        tail += strcspn(tail, "/") + 1;
    }
    geli_path in_textures = {"textures"};
    return append(&in_textures, geli_span_of(tail)) &&
           match_path(finder, finder->folder, in_textures.text, SIMILAR, found);
}

static int hex_digit(char c)
{
    if (geli_is_digit(c))
        return c - '0';
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'f' ? (c | 0x20) - 'a' + 10 : -1;
}

/* Undoes a URL's escapes, such as %20. False if there were none. */
static bool unescape(char *name)
{
    const char *in = name;
    for (; *in; in++, name++) {
        *name = *in;
        if (in[0] == '%' && hex_digit(in[1]) >= 2 && hex_digit(in[2]) >= 0) {
            *name = (char)(16 * hex_digit(in[1]) + hex_digit(in[2]));
            in += 2;
        }
    }
    *name = '\0';
    return name != in;
}

/* What a name means if it is a URL, or was written on Windows. */
static bool read_as_foreign(geli_span name, geli_path *path)
{
    if (geli_starts_with(name, "file://"))
        name.at += strlen("file://");
    if (geli_length(name) > 2 && name.at[1] == ':' && name.at[2] != '\\' && name.at[2] != '/')
        name.at += 2; /* a drive letter with no folder */
    if (geli_is_empty(name) || !append(path, name))
        return false;
    for (char *c = strchr(path->text, '\\'); c; c = strchr(c, '\\'))
        *c = '/';
    return true;
}

/* Here a colon or a backslash may be part of a file's name, and a file of exactly that name comes before any guess. */
bool geli_find_file(geli_finder *finder, const char *near, geli_span name, geli_path *found)
{
    name = geli_unquote(geli_trim(name));
    geli_path written = {""}, foreign = {""};
    if (!finder->folder || !append(&written, name) || !read_as_foreign(name, &foreign))
        return false;
    bool is_ambiguous = strcmp(written.text, foreign.text) != 0;
    return (is_ambiguous && geli_find_exact_file(finder, near, name, found)) ||
           find_tail(finder, near, foreign.text, found) ||
           (unescape(foreign.text) && find_tail(finder, near, foreign.text, found)) ||
           (is_ambiguous && find_tail(finder, near, written.text, found));
}

/* Without the last separator, unless that is the root's. */
static size_t folder_length(const char *path)
{
    size_t length = (size_t)(geli_file_name(path) - path);
    return length - (length > geli_root_length(path));
}

const char *geli_folder_of(geli_job *job, const char *path)
{
    size_t length = folder_length(path);
    return length ? geli_scratch_strdup(job, (geli_span){path, path + length}) : ".";
}

/* Like realpath, but what does not exist yet is taken as it is written. */
static bool resolve_folder(const char *folder, geli_path *path)
{
    geli_span root = {folder, folder + geli_root_length(folder)};
    geli_path start = {""};
    if (!append(&start, geli_is_empty(root) ? geli_span_of(".") : root) || !geli_real_path(start.text, path->text))
        return false;
    folder = root.end;
    for (geli_span part = take_component(&folder); !geli_is_empty(part); part = take_component(&folder)) {
        geli_path real;
        if (geli_is_word(part, ".."))
            path->text[folder_length(path->text)] = '\0';
        else if (!geli_is_word(part, ".") && !append(path, part))
            return false;
        if (geli_real_path(path->text, real.text))
            *path = real;
    }
    return true;
}

bool geli_relative_path(const char *folder, const char *file, geli_path *relative)
{
    const char *name = geli_file_name(file);
    geli_path file_folder = {""}, from, to;
    if (!append(&file_folder, (geli_span){file, name}) || !resolve_folder(folder, &from) ||
        !resolve_folder(file_folder.text, &to) || strncmp(from.text, to.text, geli_root_length(from.text)) != 0)
        return false;
    const char *from_rest = from.text, *to_rest = to.text;
    geli_span up = take_component(&from_rest), down = take_component(&to_rest);
    while (!geli_is_empty(up) && geli_length(up) == geli_length(down) && memcmp(up.at, down.at, geli_length(up)) == 0) {
        up = take_component(&from_rest);
        down = take_component(&to_rest);
    }
    relative->text[0] = '\0';
    for (; !geli_is_empty(up); up = take_component(&from_rest))
        if (!append(relative, geli_span_of("..")))
            return false;
    return append(relative, geli_span_of(down.at)) && append(relative, geli_span_of(name));
}

gel_image geli_image_at(geli_job *job, const geli_finder *finder, const geli_path *path)
{
    geli_path relative;
    const char *name = path->text;
    size_t length = strlen(finder->folder);
    if (strncmp(name, finder->folder, length) == 0 && name[length] == '/' && !strstr(name + length, "/../"))
        name += length + 1;
    else if (geli_relative_path(finder->folder, name, &relative))
        name = relative.text;
    return (gel_image){.name = geli_owned_printable(job, name), .path = geli_owned_strdup(job, path->text)};
}

void geli_warn_of_missing_image(geli_job *job, geli_location location, const char *name)
{
    geli_job_warn(job, location, "texture \"%.300s\" not found; put it beside the model", name);
}

gel_image geli_find_image(geli_job *job, geli_finder *finder, const char *name)
{
    geli_path found;
    if (geli_find_file(finder, NULL, geli_span_of(name), &found))
        return geli_image_at(job, finder, &found);
    if (*name)
        geli_warn_of_missing_image(job, geli_whole_file(job), name);
    return (gel_image){.name = ""};
}
