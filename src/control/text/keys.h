/* Key codes and their names. */
#ifndef GELATIN_CONTROL_TEXT_KEYS_H
#define GELATIN_CONTROL_TEXT_KEYS_H

#include <gelatin/base.h>

#define KEY_NAME_SIZE 32

/* A key code is a character, with letters in lower case, or one of these. The modifier bits may be added to either. */
enum {
    KEY_BACKSPACE = 8,
    KEY_TAB = 9,
    KEY_ENTER = 13,
    KEY_ESCAPE = 27,
    KEY_DELETE = 127,
    KEY_F1 = 256,
    KEY_LEFT = KEY_F1 + 12,
    KEY_UP,
    KEY_RIGHT,
    KEY_DOWN,
    KEY_PAGE_UP,
    KEY_PAGE_DOWN,
    KEY_HOME,
    KEY_END,
    KEY_INSERT,

    KEY_SHIFT = 1 << 9,
    KEY_CTRL = 1 << 10,
    KEY_ALT = 1 << 11,
    KEY_MODIFIERS = KEY_SHIFT | KEY_CTRL | KEY_ALT
};

/* A key as it was pressed, with every modifier that was held. Shift+1 on a US keyboard is '!' and '1'. */
typedef struct keystroke {
    int key;
    int plain; /* with the character that it has without Shift */
} keystroke;

/* Reads a name such as "j", "F5" or "ctrl+space". 0, with an error, if there is no such key. */
int key_parse(const char *name, size_t length, gel_error *error);
const char *key_name(int key, char name[KEY_NAME_SIZE]);

#endif
