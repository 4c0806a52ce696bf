/* How the scene is shown, as plain data that commands edit. Nothing here changes the simulation. */
#ifndef GELATIN_CONTROL_VIEW_H
#define GELATIN_CONTROL_VIEW_H

#include <gelatin/world.h>

#include "util/hard_edges.h"
#include "util/texture_source.h"

#define VIEW_PATH_SIZE 4096

typedef enum draw_mode {
    DRAW_QUADS,
    DRAW_LINES,
    DRAW_POINTS,
    DRAW_MODE_COUNT
} draw_mode;

/* The `view` command. Each but the first comes with a legend or a chart; the polariscope's shows with the status line.
 */
typedef enum coloring {
    COLORING_MATERIAL,
    COLORING_STRAIN,      /* needs scene_body.values of GEL_FIELD_STRAIN */
    COLORING_SPEED,       /* needs scene_body.values of GEL_FIELD_SPEED */
    COLORING_PINS,        /* nearness to a pin */
    COLORING_CORE,        /* needs GEL_VIEW_CORE */
    COLORING_CONTACTS,    /* needs scene.contacts */
    COLORING_ENERGY,      /* needs hud.plots */
    COLORING_STAGES,      /* needs hud.stage_seconds */
    COLORING_POLARISCOPE, /* needs scene_body.points */
    COLORING_VERLET       /* needs scene_body.marks */
} coloring;

typedef enum quality {
    QUALITY_AUTO, /* a window picks by its frame rate; recordings use high */
    QUALITY_LOW,
    QUALITY_MEDIUM,
    QUALITY_HIGH,
    QUALITY_TRACED,
    QUALITY_COUNT
} quality;

typedef enum backdrop {
    BACKDROP_STUDIO,
    BACKDROP_COLOR,
    BACKDROP_TRANSPARENT /* shadows stay, as alpha; a window shows the studio */
} backdrop;

/* The `finish` command: a body's look, apart from its physics. */
typedef enum surface_finish {
    FINISH_AUTO, /* that of its material */
    FINISH_JELLY,
    FINISH_GLASS,
    FINISH_RUBBER,
    FINISH_CLAY,
    FINISH_PLASTIC,
    FINISH_FOIL,
    FINISH_SILK,
    FINISH_COTTON,
    FINISH_COUNT
} surface_finish;

/* The `lens` command: an index that is graded by rest position. */
typedef enum lens_kind {
    LENS_NONE,
    LENS_LUNEBURG,
    LENS_ROD
} lens_kind;

/* Names in the order of the enums above, each list ending in NULL. */
extern const char *const draw_mode_names[], *const coloring_names[], *const shading_names[], *const quality_names[];
extern const char *const finish_names[], *const lens_names[];

#define JELLY_REFRACTIVE_INDEX 1.35f
#define GLASS_REFRACTIVE_INDEX 1.5f

/* How a translucent body bends light. A zeroed one has the defaults. */
typedef struct refraction {
    float index;      /* under 1: that of its finish */
    float dispersion; /* 1 is about that of dense flint glass */
    lens_kind lens;
} refraction;

/* What the user asked for in place of a model's own colours. */
typedef struct paint {
    bool colored;
    gel_vec3 color;               /* sRGB, 0 to 1 */
    char texture[VIEW_PATH_SIZE]; /* a path that can be opened, or empty */
    uint32_t palette;             /* the number of the body whose default colour it has; 0 for its own */
    cutout cutout;
    surface_finish finish;
    refraction refraction;
} paint;

#define MAX_BEAMS 16

typedef struct beam {
    gel_vec3 origin, direction;
    float width; /* m */
} beam;

/* How a collider is shown. */
typedef struct collider_look {
    bool colored, hidden;
    bool turned;    /* it has been given a rotation or a spin, so a sphere is marked to show it */
    gel_vec3 color; /* sRGB, 0 to 1 */
} collider_look;

/* The main lamp is drawn within these pitches, in degrees. Shadows from a lower one would run out of the picture. */
#define LIGHT_MIN_PITCH 10.0f
#define LIGHT_MAX_PITCH 90.0f

#define CAMERA_MAX_PITCH 89.0f
#define CAMERA_MIN_ZOOM 0.02f
#define CAMERA_MAX_ZOOM 100.0f
#define CAMERA_MIN_FOV 5.0f
#define CAMERA_MAX_FOV 120.0f

/* All of these are relative to the automatic framing, so they suit any model and any resolution. */
typedef struct camera_settings {
    float yaw, pitch; /* degrees; at 0, 0 the camera looks along -z, and positive pitch looks down */
    float zoom;       /* 1 frames the scene, and 2 is twice as close */
    float pan[2];     /* moves the point looked at right and up, in radii of the framed scene */
    float fov;        /* degrees, across the picture's shorter side */
    float turntable;  /* degrees a second of simulated time */
    float aperture;   /* depth of field in recordings, 0 to 10; 0 is none, and 1 is plainly visible */
    bool follow;      /* false keeps the present framing whatever the bodies do */
} camera_settings;

typedef struct view_settings {
    draw_mode draw;
    coloring coloring;
    shading shading;
    quality quality;
    paint paint; /* for bodies that have none of their own */
    backdrop backdrop;
    gel_vec3 background; /* sRGB, 0 to 1, for BACKDROP_COLOR */
    camera_settings camera;
    bool mark_pins;  /* (true) */
    bool hud;        /* the status line and messages in a window (true) */
    bool record_hud; /* the same in recordings (false) */

    bool grid;           /* the floor's lines (true) */
    bool ground_colored; /* else the floor's colour follows the backdrop */
    gel_vec3 ground;     /* sRGB, 0 to 1 */
    float light[2];      /* the main lamp's yaw from the camera's, and its pitch, in degrees */
    float blur;          /* the fraction of a frame that the shutter is open for, in recordings */
    const char *caption; /* UTF-8, or NULL */

    const char *panorama;  /* the path of an .hdr that lights traced pictures, or NULL */
    bool dark_room;        /* `environment dark` */
    float fringes;         /* multiplies the polariscope's sensitivity (1) */
    beam beams[MAX_BEAMS]; /* the latest first */
    uint32_t beam_count;
} view_settings;

view_settings view_defaults(void);

/* The colours that are shown, in sRGB, whether they were given or are automatic. A span eases from them. */
gel_vec3 view_background(const view_settings *view);
gel_vec3 view_ground(const view_settings *view);
gel_vec3 collider_color(const collider_look *look);

/* For a body with no colour of its own: the first has that of its finish or material, and the others cycle through a
 * palette. */
gel_vec3 default_body_color(gel_material material, surface_finish finish, uint32_t body_index);

float refractive_index(const refraction *refraction, surface_finish finish);

/* Whether its pictures are ray traced. The polariscope looks the same at every quality. */
bool view_is_traced(const view_settings *view);

/* The gel_view_part bits that drawing needs from gel_body_look. */
uint32_t view_parts(const view_settings *view);

#endif
