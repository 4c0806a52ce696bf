#include "app/inputs/model_cache.h"

#include <errno.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "app/inputs/assets.h"
#include "app/inputs/suggest.h"
#include "import/import.h"
#include "mesh/text/paths.h"
#include "render/traced/panorama.h"
#include "util/files.h"
#include "util/image.h"
#include "util/path.h"

#define MAX_PIPED_BYTES ((size_t)1 << (sizeof(size_t) > 4 ? 32 : 30))

typedef struct input_key {
    const char *path;
    input_kind kind;
    size_t index;
} input_key;

static int compare_inputs(const void *first, const void *second)
{
    const input_key *a = first, *b = second;
    return a->kind != b->kind ? (int)a->kind - (int)b->kind : strcmp(a->path, b->path);
}

void model_cache_free(model_cache *cache)
{
    for (size_t i = 0; i < cache->model_count; i++)
        gel_mesh_release(cache->models[i]->mesh);
    free(cache->models);
    free(cache->inputs);
    tdestroy(cache->input_tree, free);
}

input *model_cache_track_input(model_cache *cache, const char *path, input_kind kind)
{
    char *absolute = path_absolute(path);
    uint64_t stamp = file_stamp(absolute);
    input_key *key = or_exit(malloc(sizeof *key));
    *key = (input_key){absolute, kind, cache->input_count};
    const input_key *found = *(input_key **)or_exit(tsearch(key, &cache->input_tree, compare_inputs));
    if (found != key) {
        free(key);
        free(absolute);
        input *known = &cache->inputs[found->index];
        known->model = known->stamp == stamp ? known->model : NULL;
        known->stamp = known->watched_stamp = stamp;
        return known;
    }
    cache->inputs = array_grow(cache->inputs, cache->input_count, sizeof *cache->inputs);
    input *added = &cache->inputs[cache->input_count++];
    *added = (input){.path = arena_own(cache->arena, absolute), .kind = kind, .stamp = stamp, .watched_stamp = stamp};
    return added;
}

void model_cache_track_standard_input(model_cache *cache)
{
    char *path = realpath("/dev/stdin", NULL);
    if (path && path_is_file(path))
        model_cache_track_input(cache, path, INPUT_REDIRECTED);
    free(path);
}

static void track_files(model_cache *cache, const model *made, const imported *notes)
{
    const gel_mesh *mesh = made->mesh;
    for (uint32_t i = 0; i < mesh->finish_count; i++)
        if (mesh->finishes[i].texture_path)
            model_cache_track_input(cache, mesh->finishes[i].texture_path, INPUT_IMAGE);
    for (uint32_t i = 0; i < mesh->image_count; i++)
        if (mesh->images[i].path)
            model_cache_track_input(cache, mesh->images[i].path, INPUT_IMAGE);
    for (uint32_t i = 0; i < mesh->library_count; i++)
        model_cache_track_input(cache, mesh->libraries[i], INPUT_COMPANION)->owner = made->path;
    for (size_t i = 0; i < notes->files.count; i++)
        model_cache_track_input(cache, notes->files.items[i], INPUT_COMPANION)->owner = made->path;
}

/* The model gets the mesh that was read, if there is one. */
static const model *add_to_cache(model_cache *cache, model made, const imported *read)
{
    made.mesh = read->mesh;
    made.owner = cache;
    for (size_t i = 0; i < read->warnings.count; i++)
        log_message(cache->logger, LOG_WARNING, "%s", read->warnings.items[i]);
    for (uint32_t i = 0; made.mesh && i < made.mesh->warning_count; i++)
        log_message(cache->logger, LOG_WARNING, "%s", made.mesh->warnings[i]);
    if (made.mesh)
        track_files(cache, &made, read);
    model *cached = arena_own(cache->arena, malloc(sizeof *cached));
    *cached = made;
    cache->models = array_grow(cache->models, cache->model_count, sizeof(const model *));
    return cache->models[cache->model_count++] = cached;
}

static bool same_style(model_style a, model_style b)
{
    return a.depth == b.depth && (a.font && b.font ? strcmp(a.font, b.font) == 0 : a.font == b.font);
}

static const model *restyle(const model *from, model_style style, gel_error *error)
{
    model_cache *cache = from->owner;
    model made = *from;
    made.unstyled = from->unstyled ? from->unstyled : from;
    made.style = (model_style){from->path ? NULL : style.font, style.depth};
    for (size_t i = 0; i < cache->model_count; i++) {
        const model *known = cache->models[i];
        if (known->mesh && (known == made.unstyled || known->unstyled == made.unstyled) &&
            same_style(known->style, made.style))
            return known;
    }
    imported read = {.arena = cache->arena};
    import_source drawing = {FORMAT_SVG, from->path, .depth = style.depth};
    bool done = from->path ? import_model(&drawing, &read, error)
                           : import_text(from->name, model_words(from->name), style.font, style.depth, &read, error);
    return done ? add_to_cache(cache, made, &read) : NULL;
}

static model_format format_of_file(const char *path)
{
    char head[FORMAT_HEAD_SIZE];
    struct stat status = {0};
    FILE *file = fopen(path, "rbe");
    size_t size = file && fstat(fileno(file), &status) == 0 ? fread(head, 1, sizeof head, file) : 0;
    if (file)
        fclose(file);
    return format_of(path, head, size, (uint64_t)status.st_size);
}

static const model *load_file(model_cache *cache, const char *path, gel_error *error)
{
    input *file = model_cache_track_input(cache, path, INPUT_MODEL);
    size_t index = (size_t)(file - cache->inputs);
    if (file->model)
        return file->model;
    import_source source = {.format = format_of_file(path), .name = path};
    model made = {
        .name = path_name(file->path), .path = file->path, .restyle = source.format == FORMAT_SVG ? restyle : NULL};
    imported read = {.arena = cache->arena};
    progress_line_begin(&cache->logger->progress, "reading", made.name);
    bool good = source.format == FORMAT_NATIVE ? gel_mesh_load(cache->context, path, &read.mesh, error) == GEL_OK
                                               : import_model(&source, &read, error);
    progress_line_show(&cache->logger->progress, NULL);
    if (!good)
        return NULL;
    const model *cached = add_to_cache(cache, made, &read); /* may move the inputs */
    return cache->inputs[index].model = cached;
}

/* A line break in the words is written \n, so that the name fits a line of a replay. */
static const model *load_words(model_cache *cache, const char *name, gel_error *error)
{
    const char *words = model_words(name);
    if (!words[strspn(words, " \t\r\n")]) {
        set_error(error, GEL_ERROR_ARGUMENT, "%s", "text: has no words after it; write them as in text:JELLY");
        return NULL;
    }
    char *escaped = arena_own(cache->arena, calloc(strlen(name) + 1, 2)), *to = escaped;
    for (; *name; name++)
        to = *name == '\n' ? stpcpy(to, "\\n") : *name == '\r' ? to : mempcpy(to, name, 1);
    for (size_t i = 0; i < cache->model_count; i++)
        if (!cache->models[i]->mesh && strcmp(cache->models[i]->name, escaped) == 0)
            return cache->models[i];
    return add_to_cache(cache, (model){.name = escaped, .restyle = restyle}, &(imported){0});
}

static const model *load_bundled(model_cache *cache, const asset *asset, gel_error *error)
{
    char stem[ASSET_NAME_SIZE];
    asset_stem(asset, ".obj", stem);
    for (size_t i = 0; i < cache->model_count; i++)
        if (!cache->models[i]->path && !cache->models[i]->piped && strcmp(cache->models[i]->name, stem) == 0)
            return cache->models[i];
    model made = {.name = arena_copy(cache->arena, stem, sizeof stem)};
    imported read = {0};
    if (gel_mesh_parse(cache->context, asset->data, asset->size, made.name, NULL, &read.mesh, error) != GEL_OK)
        return NULL;
    return add_to_cache(cache, made, &read);
}

/* A script from Windows may give a name with backslashes, a drive, the wrong case or Latin-1, as an OBJ may. A name
 * with a slash in it is used exactly as written, or else a mistyped folder could lead to some other file. */
static char *locate(const char *folder, const char *name)
{
    char *path = path_join(folder, name);
    geli_path found;
    bool may_be_foreign = strchr(name, '\\') || (folder && !strchr(name, '/') && strchr(name, '.'));
    if (!may_be_foreign || file_stamp(path) ||
        !geli_find_file(&(geli_finder){.folder = folder ? folder : "."}, NULL, geli_span_of(name), &found))
        return path;
    free(path);
    return or_exit(strdup(found.text));
}

static void explain_missing(const char *name, const char *path, gel_error *error)
{
    struct stat status;
    if (stat(path, &status) == 0) {
        set_error(error, GEL_ERROR_FILE, "%s: this is %s", path,
                  S_ISDIR(status.st_mode) ? "a folder" : "not a regular file");
        return;
    }
    set_error(error, GEL_ERROR_FILE, "%s: %s", path, strerror(errno));
    suggest_file(name, path, error);
}

static const model *find_model(void *user, const char *name, const char *folder, gel_error *error)
{
    if (model_words(name))
        return load_words(user, name, error);
    char *path = locate(folder, name);
    const asset *bundled = asset_find(name, ".obj");
    const model *found = NULL;
    if (path_is_file(path))
        found = load_file(user, path, error);
    else if (bundled)
        found = load_bundled(user, bundled, error);
    else
        explain_missing(name, path, error);
    free(path);
    return found;
}

static const char *find_image(void *user, const char *name, const char *folder, gel_error *error)
{
    char *path = locate(folder, name);
    image decoded = {0};
    const char *found =
        image_load(path, &decoded, error) ? model_cache_track_input(user, path, INPUT_IMAGE)->path : NULL;
    image_free(&decoded);
    free(path);
    return found;
}

static const char *find_panorama(void *user, const char *name, const char *folder, gel_error *error)
{
    char *path = locate(folder, name);
    panorama decoded = {0};
    const char *found = NULL;
    if (!path_is_file(path))
        explain_missing(name, path, error);
    else if (panorama_load(path, &decoded, error))
        found = model_cache_track_input(user, path, INPUT_IMAGE)->path;
    panorama_free(&decoded);
    free(path);
    return found;
}

static const char *find_font(void *user, const char *name, const char *folder, gel_error *error)
{
    model_cache *cache = user;
    char *path = locate(folder, name);
    const char *found = name;
    if (path_is_file(path)) {
        found = model_cache_track_input(cache, path, INPUT_FONT)->path;
    } else if (strchr(name, '/')) {
        explain_missing(name, path, error);
        found = NULL;
    }
    free(path);
    return found && import_check_font(found, cache->arena, error) ? found : NULL;
}

file_resolver model_cache_resolver(model_cache *cache)
{
    return (file_resolver){find_model, find_image, cache, find_panorama, find_font};
}

const model *model_cache_load_operand(model_cache *cache, const char *name, gel_error *error)
{
    struct stat status;
    bool standard = is_standard_input(name);
    if (!standard && (stat(name, &status) != 0 || !S_ISFIFO(status.st_mode)))
        return find_model(cache, name, NULL, error);
    model made = {.name = standard ? "stdin" : name, .piped = true};
    for (size_t i = 0; i < cache->model_count; i++)
        if (cache->models[i]->piped && strcmp(cache->models[i]->name, made.name) == 0)
            return cache->models[i];
    if (standard)
        model_cache_track_standard_input(cache);
    size_t size = 0;
    char *data = file_read(name, MAX_PIPED_BYTES, &size, error);
    bool read =
        data && (size <= MAX_PIPED_BYTES ||
                 set_error(error, GEL_ERROR_LIMIT, "%s: a piped model may be up to %zu GB; name its file instead",
                           made.name, MAX_PIPED_BYTES >> 30));
    import_source source = {read ? format_of(name, data, size, size) : FORMAT_NATIVE, made.name, data, size, 0};
    imported result = {.arena = cache->arena};
    read = read && (source.format == FORMAT_NATIVE
                        ? gel_mesh_parse(cache->context, data, size, made.name, ".", &result.mesh, error) == GEL_OK
                        : import_model(&source, &result, error));
    free(data);
    return read ? add_to_cache(cache, made, &result) : NULL;
}
