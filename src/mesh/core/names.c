#include "mesh/core/names.h"

#include "mesh/core/unicode.h"

#include <string.h>

typedef struct name_key {
    const geli_name_table *names;
    const char *name;
} name_key;

static bool name_matches(const void *key, uint32_t item)
{
    const name_key *wanted = key;
    return strcmp(wanted->names->list.items[item], wanted->name) == 0;
}

static uint32_t *name_link(const geli_name_table *names, const char *name)
{
    uint64_t hash = 0;
    for (const char *c = name; *c; c++)
        hash = geli_hash(hash, (unsigned char)*c);
    name_key key = {names, name};
    return geli_hash_index_find(&names->index, geli_hash_slot(hash, names->index.bucket_count), hash, name_matches,
                                &key);
}

uint32_t geli_find_name(const geli_name_table *names, const char *name)
{
    return names->list.count ? *name_link(names, name) : GEL_NONE;
}

static void grow_table(geli_job *job, geli_name_table *names)
{
    GELI_RESERVE(job, names->list, 1);
    geli_hash_index_free(job, &names->index);
    names->index = geli_hash_index_make(job, names->list.capacity, names->list.capacity);
    for (uint32_t i = 0; i < names->list.count; i++)
        geli_hash_index_add(&names->index, name_link(names, names->list.items[i]), i);
}

uint32_t geli_intern_name(geli_job *job, geli_name_table *names, geli_span name)
{
    char text[GELI_NAME_SIZE];
    geli_to_utf8(text, sizeof text, name);
    if (names->list.count == names->list.capacity)
        grow_table(job, names);
    uint32_t *link = name_link(names, text);
    if (*link == GEL_NONE) {
        names->list.items[names->list.count] = geli_scratch_strdup(job, geli_span_of(text));
        geli_hash_index_add(&names->index, link, names->list.count++);
    }
    return *link;
}
