#include "import/ply_check.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "import/core/formats.h"

/* In bytes. Anything but a list has no count. */
typedef struct property {
    size_t count_size, item_size;
} property;

typedef struct element {
    char name[32];
    unsigned long long count;
    uint32_t first, end; /* its properties */
} element;

typedef struct reader {
    sandbox *box;
    const char *at, *end;
    size_t line;
    bool binary, big_endian;
    geli_list elements, properties;
} reader;

bool ply_is_binary(const char *data, size_t size)
{
    return memmem(data, size < FORMAT_HEAD_SIZE ? size : FORMAT_HEAD_SIZE, "format binary", 13);
}

static size_t size_of_type(const char *type)
{
    if (strstr(type, "char") || strstr(type, "int8"))
        return 1;
    if (strstr(type, "short") || strstr(type, "16"))
        return 2;
    return strstr(type, "double") || strstr(type, "64") ? 8 : 4;
}

/* False at the header's last line. */
static bool read_header_line(reader *self)
{
    const char *end = memchr(self->at, '\n', (size_t)(self->end - self->at));
    if (!end)
        sandbox_fail(self->box, GEL_ERROR_FORMAT, self->line,
                     "the PLY file is cut off or damaged: its header has no end; export or download it again");
    char line[256], words[4][32] = {""};
    snprintf(line, sizeof line, "%.*s", (int)(end - self->at < 255 ? end - self->at : 255), self->at);
    sscanf(line, "%31s %31s %31s %31s", words[0], words[1], words[2], words[3]);
    self->at = end + 1;
    self->line++;
    self->big_endian |= strcmp(words[1], "binary_big_endian") == 0;
    if (strcmp(words[0], "element") == 0) {
        element added = {"", strtoull(words[2], NULL, 10), self->properties.count, self->properties.count};
        memcpy(added.name, words[1], sizeof added.name);
        sandbox_append(self->box, &self->elements, &added, sizeof added);
    } else if (strcmp(words[0], "property") == 0 && self->elements.count) {
        bool list = strcmp(words[1], "list") == 0;
        APPEND(self->box, &self->properties, property,
               {list ? size_of_type(words[2]) : 0, size_of_type(words[list ? 3 : 1])});
        ((element *)self->elements.items)[self->elements.count - 1].end++;
    }
    return strcmp(words[0], "end_header") != 0;
}

/* False at the end of the file. The value is only of use as a count. */
static bool take_value(reader *self, size_t size, unsigned long long *value)
{
    *value = 0;
    if (self->binary) {
        if ((size_t)(self->end - self->at) < size)
            return false;
        for (size_t i = 0; i < size; i++)
            *value = *value << 8 | (unsigned char)self->at[self->big_endian ? i : size - 1 - i];
        self->at += size;
        return true;
    }
    size_t lines = 0;
    for (; isspace((unsigned char)*self->at); self->at++)
        lines += *self->at == '\n';
    size_t length = strcspn(self->at, " \t\n");
    self->line += length ? lines : 0;
    if (strspn(self->at, "0123456789+-.,eEnNaAiIfF") < length)
        sandbox_fail(self->box, GEL_ERROR_FORMAT, self->line, "'%.*s' is not a number",
                     (int)(length < 40 ? length : 40), self->at);
    *value = strtoull(self->at, NULL, 10);
    self->at += length;
    return length > 0;
}

static bool take_element(reader *self, const element *kind)
{
    bool whole = true;
    for (uint32_t i = kind->first; whole && i < kind->end; i++) {
        property each = ((const property *)self->properties.items)[i];
        unsigned long long count = 1, unused = 0;
        whole = !each.count_size || take_value(self, each.count_size, &count);
        for (; whole && count > 0; count--)
            whole = take_value(self, each.item_size, &unused);
    }
    return whole;
}

void ply_check(sandbox *box, const char *data, size_t size)
{
    reader self = {box, data, data + size, 1, .binary = ply_is_binary(data, size)};
    while (read_header_line(&self))
        continue;
    if (!self.binary && memchr(data, 0, size))
        sandbox_fail(box, GEL_ERROR_FORMAT, 0, "the PLY file is damaged: its header says text, and it is not");
    for (uint32_t e = 0; e < self.elements.count; e++) {
        const element *kind = (const element *)self.elements.items + e;
        for (unsigned long long i = 0; kind->end > kind->first && i < kind->count; i++)
            if (!take_element(&self, kind))
                sandbox_fail(box, GEL_ERROR_FORMAT, self.binary ? 0 : self.line,
                             "the PLY file is cut off: it ends at %s %llu of %llu; export or download it again",
                             kind->name, i + 1, kind->count);
    }
}
