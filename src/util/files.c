#include "util/files.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "util/text.h"

#define FIRST_READ_BYTES 65536

bool is_standard_input(const char *name)
{
    return strcmp(name, "-") == 0 || strcmp(name, "/dev/stdin") == 0 || strcmp(name, "/dev/fd/0") == 0;
}

uint64_t file_stamp(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return 0;
    uint64_t time = (uint64_t)status.st_mtim.tv_sec * 1000000000 + (uint64_t)status.st_mtim.tv_nsec;
    return ((time * 1000003 + (uint64_t)status.st_size) * 1000003 + status.st_ino) * 2 + 1;
}

char *file_read_stream(FILE *file, size_t max_size, size_t *size)
{
    char *data = NULL;
    *size = 0;
    for (size_t capacity = FIRST_READ_BYTES;; capacity *= 2) {
        capacity = capacity > max_size ? max_size + 1 : capacity;
        char *larger = realloc(data, capacity);
        if (larger) {
            data = larger;
            *size += fread(data + *size, 1, capacity - *size, file);
        }
        if (!larger || ferror(file)) {
            free(data);
            return NULL;
        }
        if (feof(file) || *size > max_size)
            return data;
    }
}

char *file_read(const char *path, size_t max_size, size_t *size, gel_error *error)
{
    FILE *file = is_standard_input(path) ? stdin : fopen(path, "rbe");
    char *data = file ? file_read_stream(file, max_size, size) : NULL;
    if (!data)
        set_error(error, GEL_ERROR_FILE, "%s: %s", file == stdin ? "standard input" : path, strerror(errno));
    if (file && file != stdin)
        fclose(file);
    return data;
}

bool is_model_name(const char *name)
{
    const char *dot = strrchr(name, '.');
    char wanted[16];
    return name[0] != '.' && dot && snprintf(wanted, sizeof wanted, "|%s|", dot + 1) < (int)sizeof wanted &&
           !strchr(dot, '|') && strcasestr("|" MODEL_EXTENSIONS "|", wanted);
}

char *user_file(const char *variable, const char *fallback, const char *name)
{
    const char *base = getenv(variable), *home = getenv("HOME");
    char *path = NULL;
    int length = -1;
    if (base && *base)
        length = asprintf(&path, "%s/gelatin/%s", base, name);
    else if (home && *home)
        length = asprintf(&path, "%s/%s/gelatin/%s", home, fallback, name);
    return length < 0 ? NULL : path;
}
