#include "record/obj_names.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "base/utf8.h"

#define NO_BREAK_SPACE "\xc2\xa0"

static bool is_quote(char c)
{
    return c == '"' || c == '\'';
}

/* The hash in "Paint #1" or "Paint # 1" starts none. */
static bool holds_comment(const char *name)
{
    for (const char *hash = strchr(name, '#'); hash; hash = strchr(hash + 1, '#'))
        if ((hash == name || hash[-1] == ' ') && (!hash[1] || (hash[1] == ' ' && !isdigit((unsigned char)hash[2]))))
            return true;
    return false;
}

static bool reads_bare(const char *name)
{
    const char *last = name + strlen(name) - 1;
    return *name != ' ' && *last != ' ' && *last != '\\' && !is_quote(*name) && !holds_comment(name);
}

static void spell(char name[OBJ_NAME_SIZE], bool needs_quotes)
{
    name[OBJ_NAME_SIZE - 3] = '\0';
    geli_make_printable(name);
    if (!*name)
        memcpy(name, "_", 2);

    /* Even in quotes, a backslash and a space before the first hash would continue the line. */
    char *hash = strchr(name, '#'), *before = hash;
    while (before && before > name && before[-1] == ' ')
        before--;
    if (before != hash && before > name && before[-1] == '\\')
        before[-1] = '/';
    if (!needs_quotes && reads_bare(name))
        return;
    char quote = strchr(name, '"') && !strchr(name, '\'') ? '\'' : '"';
    size_t length = strlen(name);
    for (size_t i = length; i > 0; i--)
        name[i] = name[i - 1] == quote ? '\'' : name[i - 1];
    name[0] = name[length + 1] = quote;
    name[length + 2] = '\0';
}

void obj_spell_material(char name[OBJ_NAME_SIZE])
{
    if (strcasecmp(name, "(null)") == 0) /* which stands for no material */
        name[0] = name[5] = '_';
    spell(name, false);
}

void obj_spell_group(char name[OBJ_NAME_SIZE])
{
    /* Each word of a `g` line is a group. */
    spell(name, *name == '#' || strchr(name, ' ') || strstr(name, NO_BREAK_SPACE));
}

/* The length of the character at `text`, or 0 if a path cannot hold it. */
static size_t path_character(const char *text)
{
    uint32_t code = 0;
    size_t length = geli_utf8_decode(text, SIZE_MAX, &code);
    return length && geli_is_printable(code) && code != '\\' ? length : 0;
}

bool obj_can_state_path(const char *path)
{
    for (const char *at = path; *at; at += path_character(at)) {
        bool starts_option = at[0] == ' ' && at[1] == '-' && isalpha((unsigned char)at[2]);
        if (!path_character(at) || starts_option || (at[0] == ' ' && is_quote(at[1])))
            return false;
    }
    return *path && reads_bare(path) && !strcasestr(path, ".mtl ");
}

void obj_simplify_file_name(char *name)
{
    for (char *at = name; *at; at += path_character(at))
        if (!path_character(at) || strchr(" #\"'", *at))
            *at = '_';
}
