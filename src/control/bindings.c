#include "control/bindings.h"

#include <stdlib.h>
#include <string.h>

#include "control/parse.h"

const key_row key_table[] = {
    {NULL, "Start here", {NULL}},
    {"Drag a body", "grab and throw", {NULL}},
    {"Drag outside", "orbit", {NULL}},
    {"Wheel", "zoom", {NULL}},
    {"j", "jiggle", {"jiggle toggle"}},
    {"i", "inflate", {"inflate toggle"}},
    {"x", "squash", {"squash 0.4"}},
    {"m", "next material", {"material next"}},
    {"r", "reset", {"reset"}},
    {"Space", "pause", {"pause"}},
    {"v", "record a video", {"record toggle"}},
    {"p", "sliders", {"panel"}},
    {"h ? F1", "help", {"help"}},
    {"q", "quit", {"quit"}},
    {NULL, "Play", {NULL}},
    {"k", "kick", {"kick 0,3.5,0"}},
    {"u", "puff", {"puff toggle"}},
    {"e", "experiment: a twist wave", {"experiment toggle"}},
    {"+ =", "larger", {"scale 1.1"}},
    {"-", "smaller", {"scale 0.90909091"}},
    {"Shift+drag", "cut", {NULL}},
    {NULL, "Pins", {NULL}},
    {"s", "hang it up", {"pins starter"}},
    {"a", "pin evenly; again, fewer", {"pins next"}},
    {"Shift+a Alt+a", "half, twice as many pins", {"pins double", "pins half"}},
    {"n", "no pins", {"pins none"}},
    {"Ctrl+click", "pin or free a spot", {NULL}},
    {"Drag a pin", "move its set", {NULL}},
    {NULL, "Scene", {NULL}},
    {"w", "wind", {"wind toggle"}},
    {"g", "gravity on or off", {"gravity toggle"}},
    {"Left Right", "tilt gravity sideways", {"tilt -10,0", "tilt 10,0"}},
    {"Up Down", "tilt it away, back", {"tilt 0,10", "tilt 0,-10"}},
    {"Tab", "next body", {"select next"}},
    {"o", "next model", {"browse"}},
    {"Drag a collider", "move it", {NULL}},
    {NULL, "Picture", {NULL}},
    {"1 2 3", "quads, lines, points", {"draw quads", "draw lines", "draw points"}},
    {"c", "next colouring", {"view next"}},
    {"l", "ray tracing on or off", {"trace toggle"}},
    {"t", "turntable", {"camera turntable toggle"}},
    {"Right drag", "pan", {NULL}},
    {"Enter", "frame the scene", {"camera frame"}},
    {"f", "fullscreen", {"fullscreen"}},
    {NULL, "Time", {NULL}},
    {". ,", "a frame on, back", {"step", "back"}},
    {"> <", "a second on, back", {"step 60", "back 60"}},
    {"[ ]", "slower, faster", {"speed slower", "speed faster"}},
    {NULL, "Program", {NULL}},
    {"F12", "screenshot", {"screenshot"}},
    {"F2", "save a replay", {"save"}},
    {":", "console", {"console"}},
    {"Esc", "close an overlay, or quit", {"escape"}},
};
const size_t key_table_count = COUNT_OF(key_table);

static void add(bindings *bindings, binding binding)
{
    bindings->items = array_grow(bindings->items, bindings->count, sizeof binding);
    bindings->items[bindings->count++] = binding;
}

bindings bindings_defaults(arena *arena)
{
    bindings made = {0};
    for (const key_row *row = key_table; row < key_table + key_table_count; row++) {
        const char *const *line = row->commands;
        for (const char *name = row->keys; *line && *name; name += *name == ' ') {
            gel_error error;
            size_t length = strcspn(name, " ");
            binding each = {.key = key_parse(name, length, &error), .row = row};
            if (each.key && command_parse(*line, arena, &each.command, &error))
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

const binding *bindings_find(const bindings *bindings, keystroke stroke)
{
    const int names[] = {stroke.plain, stroke.key, stroke.key & ~KEY_SHIFT};
    const binding *found = NULL;
    for (size_t i = 0; !found && i < COUNT_OF(names); i++)
        found = find_exactly(bindings, names[i]);
    return found;
}
