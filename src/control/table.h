/* The one table of commands. Keys, options, scripts, the console, the help and the manual all come from it. */
#ifndef GELATIN_CONTROL_TABLE_H
#define GELATIN_CONTROL_TABLE_H

#include <gelatin/base.h>

#define SCRIPT_FORMAT 1
#define MAX_ARGUMENTS 3
#define MAX_FRAME 1000000000
#define MIN_SPEED 0.01
#define MAX_SPEED 8.0

typedef enum command_id {
    COMMAND_NONE, /* a blank line */

    COMMAND_MATERIAL,
    COMMAND_YOUNG,
    COMMAND_POISSON,
    COMMAND_DENSITY,
    COMMAND_FRICTION,
    COMMAND_VISCOSITY,
    COMMAND_CLING,
    COMMAND_THICKNESS,
    COMMAND_BEND,
    COMMAND_PRESSURE,
    COMMAND_SELF_COLLISION,
    COMMAND_TEAR,
    COMMAND_STIFFEN,
    COMMAND_SIZE,
    COMMAND_DROP,
    COMMAND_UP,
    COMMAND_ROTATE,
    COMMAND_SUBDIVIDE,
    COMMAND_DETAIL,
    COMMAND_GLUE,

    COMMAND_FONT,
    COMMAND_DEPTH,
    COMMAND_REMESH,
    COMMAND_PLAY,
    COMMAND_FOLLOW,
    COMMAND_SPLIT,
    COMMAND_CUT,

    COMMAND_JIGGLE,
    COMMAND_PUFF,
    COMMAND_EXPERIMENT,
    COMMAND_STRENGTH,
    COMMAND_INFLATE,
    COMMAND_SCALE,
    COMMAND_SQUASH,
    COMMAND_KICK,
    COMMAND_VELOCITY,
    COMMAND_SPIN,
    COMMAND_RESET,
    COMMAND_GRAB,
    COMMAND_DRAG,
    COMMAND_RELEASE,

    COMMAND_PINS,
    COMMAND_PINS_ADD,
    COMMAND_PINS_SELECT,
    COMMAND_PINS_MOVE,
    COMMAND_PINS_ROTATE,
    COMMAND_PINS_SPIN,
    COMMAND_ATTACH,
    COMMAND_PIN,

    COMMAND_GRAVITY,
    COMMAND_TILT,
    COMMAND_WIND,
    COMMAND_ATTRACT,
    COMMAND_TURBULENCE,
    COMMAND_FLOOR,
    COMMAND_DAMPING,
    COMMAND_SUBSTEPS,
    COMMAND_SLEEP,
    COMMAND_SEED,
    COMMAND_LOAD,
    COMMAND_ADD,
    COMMAND_SELECT,
    COMMAND_REMOVE,
    COMMAND_RELOAD,
    COMMAND_BROWSE,
    COMMAND_CLEAR,

    COMMAND_COLLIDER_SPHERE,
    COMMAND_COLLIDER_BOX,
    COMMAND_COLLIDER_CYLINDER,
    COMMAND_COLLIDER_MESH,
    COMMAND_COLLIDER_NONE,
    COMMAND_COLLIDER_SELECT,
    COMMAND_COLLIDER_REMOVE,
    COMMAND_COLLIDER_MOVE,
    COMMAND_COLLIDER_ROTATE,
    COMMAND_COLLIDER_SPIN,
    COMMAND_COLLIDER_PLAY,
    COMMAND_COLLIDER_FRICTION,
    COMMAND_COLLIDER_COLOR,
    COMMAND_COLLIDER_VISIBLE,

    COMMAND_DRAW,
    COMMAND_VIEW,
    COMMAND_COLOR,
    COMMAND_TEXTURE,
    COMMAND_CUTOUT,
    COMMAND_FINISH,
    COMMAND_BACKGROUND,
    COMMAND_GROUND,
    COMMAND_GRID,
    COMMAND_LIGHT,
    COMMAND_BLUR,
    COMMAND_CAPTION,
    COMMAND_SHADING,
    COMMAND_QUALITY,
    COMMAND_MARKS,
    COMMAND_HUD,
    COMMAND_CAMERA_ORBIT,
    COMMAND_CAMERA_ZOOM,
    COMMAND_CAMERA_PAN,
    COMMAND_CAMERA_FOV,
    COMMAND_CAMERA_APERTURE,
    COMMAND_CAMERA_TURNTABLE,
    COMMAND_CAMERA_FOLLOW,
    COMMAND_CAMERA_FRAME,
    COMMAND_CAMERA_RESET,

    COMMAND_TRACE,
    COMMAND_ENVIRONMENT,
    COMMAND_IOR,
    COMMAND_DISPERSION,
    COMMAND_LENS,
    COMMAND_BEAM,
    COMMAND_FRINGES,

    COMMAND_SPEED,
    COMMAND_REWIND,
    COMMAND_PAUSE,
    COMMAND_STEP,
    COMMAND_BACK,
    COMMAND_LENGTH,
    COMMAND_QUIT,

    COMMAND_RECORD,
    COMMAND_SCREENSHOT,
    COMMAND_SAVE,
    COMMAND_FORMAT,
    COMMAND_EXPECT_HASH,
    COMMAND_STATUS,
    COMMAND_BIND,
    COMMAND_UNBIND,
    COMMAND_PANEL,
    COMMAND_CONSOLE,
    COMMAND_HELP,
    COMMAND_FULLSCREEN,
    COMMAND_ESCAPE,
    COMMAND_COUNT
} command_id;

typedef enum command_kind {
    KIND_SIMULATION, /* changes what happens; is rewound and replayed */
    KIND_VIEW,       /* changes what is seen; is replayed */
    KIND_APP         /* controls the program; is not replayed */
} command_kind;

typedef enum command_trait {
    TRAIT_BODY = 1,      /* acts on the active body, or after `all` on every one */
    TRAIT_SETTING = 2,   /* as an option, it runs before the bodies are added */
    TRAIT_WRITES = 4,    /* writes a file, so other people's scripts may not use it */
    TRAIT_REPEATS = 8,   /* runs again while its key is held */
    TRAIT_REBUILDS = 16, /* rebuilds the body in its start pose */
    TRAIT_COLLIDER = 32  /* adds, selects or acts on a collider */
} command_trait;

typedef enum argument_type {
    ARGUMENT_NONE,
    ARGUMENT_WORD,
    ARGUMENT_INTEGER,
    ARGUMENT_NUMBER,
    ARGUMENT_PAIR,
    ARGUMENT_TRIPLE,
    ARGUMENT_COLOR,
    ARGUMENT_MODEL,
    ARGUMENT_IMAGE,
    ARGUMENT_FONT, /* a file, or a name */
    ARGUMENT_TEXT,
    ARGUMENT_PINS,
    ARGUMENT_HASH,
    ARGUMENT_KEY,
    ARGUMENT_COMMAND
} argument_type;

/* The struct that a setting lives in. */
typedef enum setting_home {
    HOME_NONE,     /* the command is not a setting */
    HOME_BODY,     /* gel_body_def */
    HOME_EXTRAS,   /* body_extras */
    HOME_PINS,     /* the gel_target of a pin set */
    HOME_REGION,   /* body_region */
    HOME_WORLD,    /* gel_world_def */
    HOME_COLLIDER, /* collider_settings */
    HOME_VIEW,     /* view_settings */
    HOME_SPEED     /* the player's speed */
} setting_home;

typedef enum field_type {
    FIELD_NONE,
    FIELD_FLOAT, /* one for each of the argument's numbers */
    FIELD_COLOR, /* three floats, and a bool that says whether they were given */
    FIELD_DOUBLE,
    FIELD_INTEGER,     /* 32 bits */
    FIELD_SWITCH,      /* a bool that is true for the first word */
    FIELD_SECOND_WORD, /* a bool that is true for the second */
    FIELD_TRISTATE,    /* 1 for on, 0 for off, or GEL_AUTO */
    FIELD_CHOICE,      /* an enum in the order of the words */
    FIELD_TEXT         /* a string, or NULL for a word */
} field_type;

/* Where an argument's value is kept. */
typedef struct field {
    setting_home home;
    field_type type;
    size_t offset, given_offset; /* bytes into the home; the second is for FIELD_COLOR */
    double unset;                /* what is stored for a word in place of a number, or for a last choice of `auto` */
} field;

typedef struct argument {
    argument_type type;
    const char *label; /* NULL for ARGUMENT_WORD */
    double low, high;
    const char *const *words; /* that may stand in place of a value, ending in NULL; may be NULL */
    const char *cycle;        /* the word that asks for the value after the present one, or NULL */
    bool optional;
    bool frames; /* it counts frames, so it may be given in seconds */
    double off;  /* the number that a word stands for at either end of a span */
    field field;
} argument;

/* Indices into the word lists that have no enum of their own. */
enum {
    SWITCH_ON,
    SWITCH_OFF,
    SWITCH_AUTO
};
enum {
    PINS_DOUBLE,
    PINS_HALF
};
enum {
    SPEED_SLOWER,
    SPEED_FASTER
};
enum {
    UP_Y,
    UP_Z
};
enum {
    BACKGROUND_TRANSPARENT,
    BACKGROUND_STUDIO
};
enum {
    ENVIRONMENT_STUDIO,
    ENVIRONMENT_DARK
};

typedef struct command_row {
    const char *name; /* one word or two */
    command_kind kind;
    unsigned traits;
    const char *help;
    const char *default_text; /* the default as the help gives it, or NULL */
    argument arguments[MAX_ARGUMENTS];
    const char *section; /* the heading that starts at this row, or NULL */
} command_row;

extern const command_row command_table[COMMAND_COUNT];

static inline bool argument_names_a_file(argument_type type)
{
    return type == ARGUMENT_MODEL || type == ARGUMENT_IMAGE || type == ARGUMENT_FONT;
}

/* How many numbers an argument holds. */
size_t argument_width(const argument *argument);

/* Whether it is a setting's number, which a span can change. */
bool argument_eases(const argument *argument);

setting_home command_home(command_id id);

/* Takes the longest name that the text starts with, or gives COMMAND_NONE. */
command_id scan_command_name(const char **at);

#endif
