#include "app/window/keyboard.h"

#include <X11/XKBlib.h>
#include <X11/keysym.h>
#include <ctype.h>
#include <string.h>

#include "util/text.h"

/* The rows of a US keyboard, plain and with Shift. Keycodes name places, and are the same in every layout. */
static const struct {
    unsigned first_keycode;
    const char *characters[2];
} rows[] = {{10, {"1234567890-=", "!@#$%^&*()_+"}},
            {24, {"qwertyuiop[]", "qwertyuiop{}"}},
            {38, {"asdfghjkl;'`", "asdfghjkl:\"~"}},
            {51, {"\\zxcvbnm,./", "|zxcvbnm<>?"}}};

/* On the home row, where every Latin layout has a letter. */
#define KEYCODE_OF_F 41

static const struct {
    KeySym symbol, on_keypad;
    int key;
} named_keys[] = {{XK_BackSpace, XK_BackSpace, KEY_BACKSPACE},
                  {XK_Tab, XK_ISO_Left_Tab, KEY_TAB},
                  {XK_Return, XK_KP_Enter, KEY_ENTER},
                  {XK_Escape, XK_Escape, KEY_ESCAPE},
                  {XK_Delete, XK_KP_Delete, KEY_DELETE},
                  {XK_Left, XK_KP_Left, KEY_LEFT},
                  {XK_Up, XK_KP_Up, KEY_UP},
                  {XK_Right, XK_KP_Right, KEY_RIGHT},
                  {XK_Down, XK_KP_Down, KEY_DOWN},
                  {XK_Page_Up, XK_KP_Page_Up, KEY_PAGE_UP},
                  {XK_Page_Down, XK_KP_Page_Down, KEY_PAGE_DOWN},
                  {XK_Home, XK_KP_Home, KEY_HOME},
                  {XK_End, XK_KP_End, KEY_END},
                  {XK_Insert, XK_KP_Insert, KEY_INSERT}};

int keyboard_modifiers(unsigned state)
{
    return (state & ShiftMask ? KEY_SHIFT : 0) | (state & ControlMask ? KEY_CTRL : 0) |
           (state & Mod1Mask ? KEY_ALT : 0);
}

/* What the layout puts on a key, or 0 if that has no name here. */
static int key_by_symbol(Display *display, unsigned keycode, unsigned state)
{
    KeySym symbol = NoSymbol;
    XkbLookupKeySym(display, (KeyCode)keycode, state, &(unsigned){0}, &symbol);
    for (size_t i = 0; i < COUNT_OF(named_keys); i++)
        if (symbol == named_keys[i].symbol || symbol == named_keys[i].on_keypad)
            return named_keys[i].key;
    if (symbol >= XK_F1 && symbol <= XK_F12)
        return KEY_F1 + (int)(symbol - XK_F1);
    if ((symbol >= XK_KP_Multiply && symbol <= XK_KP_9) || symbol == XK_KP_Equal)
        symbol -= XK_KP_Space; /* which leaves the ASCII code */
    return symbol >= XK_space && symbol <= XK_asciitilde ? tolower((int)symbol) : 0;
}

static int key_by_place(unsigned keycode, bool shifted)
{
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (keycode - rows[i].first_keycode < strlen(rows[i].characters[0]))
            return rows[i].characters[shifted][keycode - rows[i].first_keycode];
    return 0;
}

/* A layout with no Latin letters gets them by place, even where it has a sign, as Greek has in place of Q. */
static int key_of(const XKeyEvent *press, unsigned state)
{
    int written = key_by_symbol(press->display, press->keycode, state);
    if (key_by_symbol(press->display, KEYCODE_OF_F, XkbBuildCoreState(0, XkbGroupForCoreState(state))))
        return written;
    int placed = key_by_place(press->keycode, state & ShiftMask);
    return isalpha(placed) || !written ? placed : written;
}

keystroke keyboard_stroke(const XKeyEvent *press)
{
    unsigned state = press->state & ~(unsigned)(LockMask | ControlMask | Mod1Mask);
    int key = key_of(press, state), plain = key_of(press, state & ~(unsigned)ShiftMask);
    int modifiers = keyboard_modifiers(press->state);
    return (keystroke){key ? key | modifiers : 0, plain ? plain | modifiers : 0};
}
