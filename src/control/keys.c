#include "control/keys.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "util/guess.h"

const key_row key_table[] = {
    {NULL, "Play", {NULL}},
    {"j", "jiggle", {"jiggle toggle"}},
    {"i", "inflate", {"inflate toggle"}},
    {"u", "puff", {"puff toggle"}},
    {"e", "experiment: a twist wave", {"experiment toggle"}},
    {"k", "kick", {"kick 0,3.5,0"}},
    {"x", "squash", {"squash 0.4"}},
    {"+ =", "larger", {"scale 1.1"}},
    {"-", "smaller", {"scale 0.90909091"}},
    {"m", "next material", {"material next"}},
    {"r", "reset", {"reset"}},
    {NULL, "Pins", {NULL}},
    {"a", "average pins, K+1", {"pins next"}},
    {"Shift+a Alt+a", "2K, K/2", {"pins double", "pins half"}},
    {"s", "starter pins", {"pins starter"}},
    {"n", "no pins", {"pins none"}},
    {NULL, "Scene", {NULL}},
    {"g", "gravity on or off", {"gravity toggle"}},
    {"Left Right", "tilt gravity sideways", {"tilt -10,0", "tilt 10,0"}},
    {"Up Down", "tilt it away, back", {"tilt 0,10", "tilt 0,-10"}},
    {"w", "wind", {"wind toggle"}},
    {"Tab", "next body", {"select next"}},
    {"o", "next model", {"browse"}},
    {NULL, "Picture", {NULL}},
    {"1 2 3", "quads, lines, points", {"draw quads", "draw lines", "draw points"}},
    {"c", "next colouring", {"view next"}},
    {"t", "turntable", {"camera turntable toggle"}},
    {"Enter", "frame the scene", {"camera frame"}},
    {"f", "fullscreen", {"fullscreen"}},
    {NULL, "Time", {NULL}},
    {"Space", "pause", {"pause"}},
    {". ,", "a frame on, back", {"step", "back"}},
    {"> <", "a second on, back", {"step 60", "back 60"}},
    {"[ ]", "slower, faster", {"speed slower", "speed faster"}},
    {NULL, "Program", {NULL}},
    {"v", "record a video", {"record toggle"}},
    {"F12", "screenshot", {"screenshot"}},
    {"F2", "save the performance", {"save"}},
    {"p", "panel of sliders", {"panel"}},
    {":", "console", {"console"}},
    {"h ? F1", "help", {"help"}},
    {"Esc", "close an overlay, or quit", {"escape"}},
    {"q", "quit", {"quit"}},
    {NULL, "Mouse", {NULL}},
    {"Drag a body", "grab and throw", {NULL}},
    {"Drag outside", "orbit", {NULL}},
    {"Right drag", "pan", {NULL}},
    {"Wheel", "zoom", {NULL}},
    {"Ctrl+click", "pin or free a spot", {NULL}},
};
const size_t key_table_count = COUNT_OF(key_table);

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
    guess guess = {.typed = name, .length = length};
    for (size_t i = 0; i < COUNT_OF(named_keys); i++) {
        if (strlen(named_keys[i].name) == length && strncasecmp(name, named_keys[i].name, length) == 0)
            return named_keys[i].key;
        guess_offer(&guess, named_keys[i].name);
    }
    set_error(error, GEL_ERROR_ARGUMENT, "there is no key '%.*s'; %s '%s'%s", (int)length, name,
              guess.best ? "did you mean" : "write a character, or a name such as", guess.best ? guess.best : "Ctrl+F5",
              guess.best ? "?" : "");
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

static void add(bindings *bindings, binding binding)
{
    bindings->items = grow(bindings->items, bindings->count, sizeof binding);
    bindings->items[bindings->count++] = binding;
}

bindings bindings_defaults(pool *pool)
{
    bindings made = {0};
    for (const key_row *row = key_table; row < key_table + key_table_count; row++) {
        const char *const *line = row->commands;
        for (const char *name = row->keys; *line && *name; name += *name == ' ') {
            gel_error error;
            size_t length = strcspn(name, " ");
            binding each = {.key = key_parse(name, length, &error), .row = row};
            if (each.key && command_parse(*line, pool, &each.command, &error))
                add(&made, each);
            name += length;
            line += line[1] != NULL;
        }
    }
    return made;
}

void bindings_free(bindings *bindings)
{
    free(bindings->items);
    *bindings = (struct bindings){0};
}

static binding *find_exactly(const bindings *bindings, int key)
{
    for (size_t i = 0; i < bindings->count; i++)
        if (bindings->items[i].key == key)
            return &bindings->items[i];
    return NULL;
}

void bindings_set(bindings *bindings, int key, const command *command)
{
    binding *old = find_exactly(bindings, key);
    if (old) {
        bindings->count--;
        memmove(old, old + 1, (size_t)(bindings->items + bindings->count - old) * sizeof *old);
    }
    if (command)
        add(bindings, (binding){key, *command, NULL});
}

const binding *bindings_find(const bindings *bindings, int key)
{
    const binding *found = find_exactly(bindings, key);
    return found ? found : find_exactly(bindings, key & ~KEY_SHIFT);
}
