#include "control/text/keys.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "util/nearest_word.h"
#include "util/text.h"

typedef struct key_word {
    const char *name;
    int key;
} key_word;

static const key_word modifiers[] = {{"Ctrl+", KEY_CTRL}, {"Alt+", KEY_ALT}, {"Shift+", KEY_SHIFT}};

static const key_word named_keys[] = {
    {"Space", ' '},          {"Hash", '#'},
    {"Tab", KEY_TAB},        {"Backspace", KEY_BACKSPACE},
    {"Enter", KEY_ENTER},    {"Return", KEY_ENTER},
    {"Esc", KEY_ESCAPE},     {"Escape", KEY_ESCAPE},
    {"Left", KEY_LEFT},      {"Right", KEY_RIGHT},
    {"Up", KEY_UP},          {"Down", KEY_DOWN},
    {"Home", KEY_HOME},      {"End", KEY_END},
    {"Insert", KEY_INSERT},  {"Delete", KEY_DELETE},
    {"PageUp", KEY_PAGE_UP}, {"PageDown", KEY_PAGE_DOWN},
    {"F1", KEY_F1},          {"F2", KEY_F1 + 1},
    {"F3", KEY_F1 + 2},      {"F4", KEY_F1 + 3},
    {"F5", KEY_F1 + 4},      {"F6", KEY_F1 + 5},
    {"F7", KEY_F1 + 6},      {"F8", KEY_F1 + 7},
    {"F9", KEY_F1 + 8},      {"F10", KEY_F1 + 9},
    {"F11", KEY_F1 + 10},    {"F12", KEY_F1 + 11},
};

int key_parse(const char *name, size_t length, gel_error *error)
{
    for (size_t i = 0; i < COUNT_OF(modifiers); i++) {
        size_t prefix = strlen(modifiers[i].name);
        if (length > prefix && length < KEY_NAME_SIZE && strncasecmp(name, modifiers[i].name, prefix) == 0) {
            int key = key_parse(name + prefix, length - prefix, error);
            return key ? key | modifiers[i].key : 0;
        }
    }
    if (length == 1 && isgraph((unsigned char)*name))
        return tolower((unsigned char)*name);
    nearest_word nearest = {.typed = name, .length = length};
    for (size_t i = 0; i < COUNT_OF(named_keys); i++) {
        if (strlen(named_keys[i].name) == length && strncasecmp(name, named_keys[i].name, length) == 0)
            return named_keys[i].key;
        nearest_word_consider(&nearest, named_keys[i].name);
    }
    set_error(error, GEL_ERROR_ARGUMENT, "there is no key '%.*s'; %s '%s'%s", (int)length, name,
              nearest.best ? "did you mean" : "write a character, or a name such as",
              nearest.best ? nearest.best : "Ctrl+F5", nearest.best ? "?" : "");
    return 0;
}

const char *key_name(int key, char name[KEY_NAME_SIZE])
{
    name[0] = 0;
    for (size_t i = 0; i < COUNT_OF(modifiers); i++)
        if (key & modifiers[i].key)
            text_append(name, KEY_NAME_SIZE, "%s", modifiers[i].name);
    key &= ~KEY_MODIFIERS;
    for (size_t i = 0; i < COUNT_OF(named_keys); i++)
        if (named_keys[i].key == key) {
            text_append(name, KEY_NAME_SIZE, "%s", named_keys[i].name);
            return name;
        }
    text_append(name, KEY_NAME_SIZE, "%c", key);
    return name;
}
