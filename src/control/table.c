#include "control/table.h"

#include <stddef.h>

#include <gelatin/modelling.h>

#include "control/homes.h"
#include "control/text/scan.h"

#define MAX_ANGLE 36000 /* degrees, so that a span can make many turns */

static const char *const materials[] = {"classic", "jelly", "rubber", "clay", "balloon", "cloth", "auto", NULL};
static const char *const on_off[] = {"on", "off", NULL}, *const on_off_auto[] = {"on", "off", "auto", NULL};
static const char *const auto_on_off[] = {"auto", "on", "off", NULL};
static const char *const automatic[] = {"auto", NULL}, *const off[] = {"off", NULL}, *const none[] = {"none", NULL};
static const char *const file[] = {"file", NULL}, *const axes[] = {"y", "z", NULL};
static const char *const pin_steps[] = {"double", "half", NULL}, *const speed_steps[] = {"slower", "faster", NULL};
static const char *const backdrops[] = {"transparent", "studio", NULL}, *const rooms[] = {"studio", "dark", NULL};

// clang-format off
#define VALUE(kind, name, min, max) .type = ARGUMENT_##kind, .label = (name), .low = (min), .high = (max)
#define TEXT(kind, name) .type = ARGUMENT_##kind, .label = (name)
#define CHOICE(list) .type = ARGUMENT_WORD, .words = (list), .cycle = "next"
#define ON_OFF .type = ARGUMENT_WORD, .words = on_off, .cycle = "toggle"
#define POINT VALUE(TRIPLE, "X,Y,Z", -10000, 10000)
#define VERTEX VALUE(INTEGER, "VERTEX", 1, UINT32_MAX - 1)
#define ANGLES VALUE(TRIPLE, "X,Y,Z", -MAX_ANGLE, MAX_ANGLE)
#define SPIN VALUE(TRIPLE, "X,Y,Z", -GEL_MAX_SPIN, GEL_MAX_SPIN)
#define FRAMES(name, min) VALUE(INTEGER, name, min, MAX_FRAME), .frames = true
#define RGB VALUE(COLOR, "R,G,B", 0, 1)

/* The words leave the value to the library. */
#define UNSET(list) .words = (list), .field.unset = GEL_AUTO

#define IN(where, holder, kind, member) \
    .field.home = HOME_##where, .field.type = FIELD_##kind, .field.offset = offsetof(holder, member)
#define IN_BODY(kind, member) IN(BODY, gel_body_def, kind, member)
#define IN_EXTRAS(kind, member) IN(EXTRAS, body_extras, kind, member)
#define IN_PINS(member) IN(PINS, gel_target, FLOAT, member)
#define IN_WORLD(kind, member) IN(WORLD, gel_world_def, kind, member)
#define IN_COLLIDER(kind, member) IN(COLLIDER, collider_settings, kind, member)
#define IN_VIEW(kind, member) IN(VIEW, view_settings, kind, member)
#define GIVEN(holder, member) .field.given_offset = offsetof(holder, member)

#define BODY_SETTING .kind = KIND_SIMULATION, .traits = TRAIT_BODY | TRAIT_SETTING
#define BUILD_SETTING .kind = KIND_SIMULATION, .traits = TRAIT_BODY | TRAIT_SETTING | TRAIT_REBUILDS
#define WORLD_SETTING .kind = KIND_SIMULATION, .traits = TRAIT_SETTING
#define BODY_ACTION .kind = KIND_SIMULATION, .traits = TRAIT_BODY
#define COLLIDER .kind = KIND_SIMULATION, .traits = TRAIT_COLLIDER
#define NEW_COLLIDER .kind = KIND_SIMULATION, .traits = TRAIT_COLLIDER | TRAIT_SETTING
#define PAINT .kind = KIND_VIEW, .traits = TRAIT_BODY | TRAIT_SETTING

const command_row command_table[COMMAND_COUNT] = {
    [COMMAND_NONE] = {"", KIND_APP, .help = ""},

    [COMMAND_MATERIAL] = {"material", BODY_SETTING, .section = "Bodies",
        .help = "What the body is made of; it keeps its pose and pins", "jelly; cloth for a flat sheet",
        {{CHOICE(materials), .field.unset = GEL_AUTO, IN_BODY(CHOICE, material)}}},
    [COMMAND_YOUNG] = {"young", BODY_SETTING, .help = "Stiffness, as Young's modulus", "auto",
        {{VALUE(NUMBER, "PA", 100, 1e12), UNSET(automatic), IN_BODY(FLOAT, young)}}},
    [COMMAND_POISSON] = {"poisson", BODY_SETTING, .help = "How far the body bulges when pressed", "auto",
        {{VALUE(NUMBER, "NU", 0, 0.499), UNSET(automatic), IN_BODY(FLOAT, poisson)}}},
    [COMMAND_DENSITY] = {"density", BODY_SETTING, .help = "Mass of a cubic metre", "auto",
        {{VALUE(NUMBER, "KG_M3", 0.01, 1e6), UNSET(automatic), IN_BODY(FLOAT, density)}}},
    [COMMAND_FRICTION] = {"friction", BODY_SETTING, .help = "Grip on whatever it touches", "auto",
        {{VALUE(NUMBER, "MU", 0, 100), UNSET(automatic), IN_BODY(FLOAT, friction)}}},
    [COMMAND_VISCOSITY] = {"viscosity", BODY_SETTING,
        .help = "How fast a wobble dies away, per second; it never slows a roll, spin or fall", "auto",
        {{VALUE(NUMBER, "RATE", 0, 1000), UNSET(automatic), IN_BODY(FLOAT, viscosity)}}},
    [COMMAND_CLING] = {"cling", BODY_SETTING,
        .help = "How fast a wet body loses rebound and tumbling on contact, per second", "auto",
        {{VALUE(NUMBER, "RATE", 0, 1000), UNSET(automatic), IN_BODY(FLOAT, cling)}}},
    [COMMAND_THICKNESS] = {"thickness", BODY_SETTING, .help = "Thickness of a cloth or a balloon's skin", "auto",
        {{VALUE(NUMBER, "METRES", 1e-6, 1), UNSET(automatic), IN_BODY(FLOAT, thickness)}}},
    [COMMAND_BEND] = {"bend", BODY_SETTING,
        .help = "Cloth's bending length: 0.01 is silk, 0.04 denim and 0.15 card; 0 is none", "auto",
        {{VALUE(NUMBER, "METRES", 0, 100), UNSET(automatic), IN_BODY(FLOAT, bend)}}},
    [COMMAND_PRESSURE] = {"pressure", BODY_SETTING,
        .help = "Gas inside cloth, a balloon or classic, which plumps and wrinkles without growing", "off",
        {{VALUE(NUMBER, "PA", 0, 1e6), UNSET(off), IN_BODY(FLOAT, pressure)}}},
    [COMMAND_SELF_COLLISION] = {"self-collision", BODY_SETTING, .help = "Keep the body from passing through itself",
        "off for classic, else on",
        {{.type = ARGUMENT_WORD, .words = on_off_auto, .cycle = "toggle", IN_BODY(TRISTATE, self_collision)}}},
    [COMMAND_TEAR] = {"tear", BODY_SETTING, .help = "The stretch at which cloth and balloons split", "off",
        {{VALUE(NUMBER, "STRAIN", 0.001, 100), off, .off = 100, IN_BODY(FLOAT, tear)}}},
    [COMMAND_STIFFEN] = {"stiffen", BODY_SETTING,
        .help = "Multiply the stiffness in a region, written as a pin set; under 1 softens; none clears them all", NULL,
        {{TEXT(PINS, "SET"), .words = none},
         {VALUE(NUMBER, "FACTOR", 0.001, 1000), IN(REGION, body_region, FLOAT, factor)}}},
    [COMMAND_SIZE] = {"size", BUILD_SETTING, .help = "Longest side, or the file's units as metres; rebuilds the body",
        "1", {{VALUE(NUMBER, "METRES", 0.001, 1000), UNSET(file), IN_BODY(FLOAT, size)}}},
    [COMMAND_DROP] = {"drop", BUILD_SETTING, .help = "Start height of the lowest point; rebuilds the body",
        "0.5; 0 for one that plays a clip",
        {{VALUE(NUMBER, "METRES", 0, 10000), IN_BODY(FLOAT, base.y)}}},
    [COMMAND_UP] = {"up", BUILD_SETTING, .help = "The file's up axis; rebuilds the body", "y",
        {{.type = ARGUMENT_WORD, .words = axes, IN_BODY(SECOND_WORD, z_up)}}},
    [COMMAND_ROTATE] = {"rotate", BUILD_SETTING,
        .help = "Start orientation, in degrees about x, then y, then z; rebuilds the body", "0,0,0",
        {{ANGLES, IN_BODY(FLOAT, angles)}}},
    [COMMAND_SUBDIVIDE] = {"subdivide", BUILD_SETTING,
        .help = "Split faces N times, so that a coarse model can bend; rebuilds the body", "0",
        {{VALUE(INTEGER, "N", 0, 30), IN_BODY(INTEGER, subdivide)}}},
    [COMMAND_DETAIL] = {"detail", BUILD_SETTING, .help = "Core cells along the longest side; rebuilds the body",
        "auto", {{VALUE(INTEGER, "CELLS", 1, GEL_MAX_DETAIL), UNSET(automatic), IN_BODY(INTEGER, detail)}}},
    [COMMAND_GLUE] = {"glue", BUILD_SETTING,
        .help = "Hold loose parts together; auto joins those that touch, and small details; rebuilds the body", "auto",
        {{.type = ARGUMENT_WORD, .words = on_off_auto, IN_BODY(TRISTATE, glue)}}},

    [COMMAND_FONT] = {"font", BUILD_SETTING, .section = "Models",
        .help = "For text: an installed family, with any style after it, or a file; rebuilds the body",
        "DejaVu Sans Bold", {{TEXT(FONT, "NAME"), .words = automatic, IN_EXTRAS(TEXT, style.font)}}},
    [COMMAND_DEPTH] = {"depth", BUILD_SETTING,
        .help = "The thickness of text or an SVG, over its height; rebuilds the body", "0.3, over the number of lines",
        {{VALUE(NUMBER, "X", 0.01, 10), automatic, IN_EXTRAS(FLOAT, style.depth)}}},
    [COMMAND_REMESH] = {"remesh", BUILD_SETTING,
        .help = "Replace the surface with a closed, even one, N edges along its longest side; rebuilds the body", "off",
        {{VALUE(INTEGER, "N", GEL_MIN_REMESH, GEL_MAX_REMESH), off, IN_BODY(INTEGER, remesh)}}},
    [COMMAND_PLAY] = {"play", BODY_SETTING, .help = "Loop one of the file's animations, by its name or its number", "off",
        {{TEXT(TEXT, "CLIP"), .words = off, IN_EXTRAS(TEXT, clip)}}},
    [COMMAND_FOLLOW] = {"follow", BODY_SETTING,
        .help = "At 1 the body lies exactly on its clip; lower, its soft parts lag and wobble", "0.5",
        {{VALUE(NUMBER, "X", 0, 1), IN_BODY(FLOAT, follow)}}},
    [COMMAND_SPLIT] = {"split", BODY_ACTION, .help = "Make each loose part of the body a body of its own"},
    [COMMAND_CUT] = {"cut", BODY_ACTION,
        .help = "Slice the body along the plane through a point, with this normal; each piece becomes a body", NULL,
        {{POINT}, {VALUE(TRIPLE, "NX,NY,NZ", -10000, 10000)}}},

    [COMMAND_JIGGLE] = {"jiggle", BODY_SETTING, .section = "Playing", .help = "Seeded shaking", "off",
        {{ON_OFF, IN_BODY(SWITCH, jiggle)}}},
    [COMMAND_PUFF] = {"puff", BODY_SETTING, .help = "Pulsing along the normals", "off",
        {{ON_OFF, IN_BODY(SWITCH, puff)}}},
    [COMMAND_EXPERIMENT] = {"experiment", BODY_SETTING, .help = "A travelling twist wave", "off",
        {{ON_OFF, IN_BODY(SWITCH, experiment)}}},
    [COMMAND_STRENGTH] = {"strength", BODY_SETTING, .help = "How hard jiggle, puff and experiment act", "1",
        {{VALUE(NUMBER, "X", 0, 100), IN_BODY(FLOAT, strength)}}},
    [COMMAND_INFLATE] = {"inflate", BODY_SETTING,
        .help = "Reach X times the rest volume within about a second; on is 2", "1",
        {{VALUE(NUMBER, "X", 0.2, 8), on_off, "toggle", IN_BODY(FLOAT, inflate)}}},
    [COMMAND_SCALE] = {"scale", KIND_SIMULATION, TRAIT_BODY | TRAIT_SETTING | TRAIT_REPEATS,
        .help = "Multiply the size about the centre of the base", NULL,
        {{VALUE(NUMBER, "X", 0.001, 1000), IN_EXTRAS(FLOAT, scale)}}},
    [COMMAND_SQUASH] = {"squash", BODY_ACTION,
        .help = "Press the body to F of its height with a plate, then lift it", NULL, {{VALUE(NUMBER, "F", 0.01, 1)}}},
    [COMMAND_KICK] = {"kick", KIND_SIMULATION, .help = "Add a velocity to every body, in m/s", NULL,
        {{VALUE(TRIPLE, "VX,VY,VZ", -1000, 1000)}}},
    [COMMAND_VELOCITY] = {"velocity", BODY_ACTION, .help = "Add a velocity to the body, in m/s", NULL,
        {{VALUE(TRIPLE, "VX,VY,VZ", -1000, 1000)}}},
    [COMMAND_SPIN] = {"spin", BODY_ACTION, .help = "Add a spin to the body, in degrees a second", NULL, {{SPIN}}},
    [COMMAND_RESET] = {"reset", KIND_SIMULATION, .help = "Put every body back in its start shape, whole and at rest"},
    [COMMAND_GRAB] = {"grab", KIND_SIMULATION, .help = "Take hold of a vertex; both count from 1", NULL,
        {{VALUE(INTEGER, "BODY", 1, GEL_MAX_BODIES)}, {VERTEX}}},
    [COMMAND_DRAG] = {"drag", KIND_SIMULATION, .help = "Pull what is held toward a point", NULL, {{POINT}}},
    [COMMAND_RELEASE] = {"release", KIND_SIMULATION, .help = "Let go of it"},

    [COMMAND_PINS] = {"pins", KIND_SIMULATION, TRAIT_BODY | TRAIT_SETTING | TRAIT_REPEATS, .section = "Pins",
        .help = "Hold a set where it is now: none, starter, average:K, top, bottom, corners, rim, group:NAME, "
                "list:1,5,9 or box:X0,Y0,Z0,X1,Y1,Z1", "starter for classic and cloth, else none",
        {{TEXT(PINS, "SET"), .words = pin_steps, .cycle = "next"}}},
    [COMMAND_PINS_ADD] = {"pins add", BODY_ACTION, .help = "Hold a further set beside those held, and select it", NULL,
        {{TEXT(PINS, "SET")}}},
    [COMMAND_PINS_SELECT] = {"pins select", BODY_ACTION,
        .help = "Choose the set that the commands below act on; they count from 1", "the last added",
        {{VALUE(INTEGER, "N", 1, GEL_MAX_PIN_SETS)}}},
    [COMMAND_PINS_MOVE] = {"pins move", BODY_ACTION, .help = "The set's offset from where it was pinned", "0,0,0",
        {{VALUE(TRIPLE, "DX,DY,DZ", -10000, 10000), IN_PINS(position)}}},
    [COMMAND_PINS_ROTATE] = {"pins rotate", BODY_ACTION, .help = "Its turn about its own centre, in degrees", "0,0,0",
        {{ANGLES, IN_PINS(angles)}}},
    [COMMAND_PINS_SPIN] = {"pins spin", BODY_ACTION, .help = "Keep it turning, in degrees a second", "off",
        {{SPIN, off, IN_PINS(spin)}}},
    [COMMAND_ATTACH] = {"attach", KIND_SIMULATION,
        .help = "Tie the set to the nearest surface of another body, which it follows and pulls on", "off",
        {{VALUE(INTEGER, "BODY", 1, GEL_MAX_BODIES), off}}},
    [COMMAND_PIN] = {"pin", KIND_SIMULATION, .help = "Hold one vertex of the active body, or free it", NULL,
        {{VERTEX}, {ON_OFF}}},

    [COMMAND_GRAVITY] = {"gravity", WORLD_SETTING, .section = "The scene",
        .help = "Acceleration, in m/s²", "0,-9.81,0",
        {{POINT, off, "toggle", IN_WORLD(FLOAT, gravity)}}},
    [COMMAND_TILT] = {"tilt", KIND_SIMULATION, TRAIT_REPEATS, .help = "Lean gravity by degrees, as the camera sees it",
        NULL, {{VALUE(PAIR, "RIGHT,AWAY", -180, 180)}}},
    [COMMAND_WIND] = {"wind", WORLD_SETTING, .help = "Speed of the air, in m/s", "off",
        {{VALUE(TRIPLE, "X,Y,Z", -1000, 1000), off, "toggle", IN_WORLD(FLOAT, wind)}}},
    [COMMAND_ATTRACT] = {"attract", WORLD_SETTING, .help = "Pull every body toward a point, in m/s²; negative repels",
        "off", {{POINT, off, IN_WORLD(FLOAT, attractor)},
                {VALUE(NUMBER, "ACCELERATION", -10000, 10000), off, IN_WORLD(FLOAT, attraction)}}},
    [COMMAND_TURBULENCE] = {"turbulence", WORLD_SETTING, .help = "Seeded eddies that stir every body, in m/s²", "off",
        {{VALUE(NUMBER, "ACCELERATION", 0, 10000), off, IN_WORLD(FLOAT, turbulence)}}},
    [COMMAND_FLOOR] = {"floor", WORLD_SETTING, .help = "A floor at y = 0", "on", {{ON_OFF, IN_WORLD(SWITCH, floor)}}},
    [COMMAND_DAMPING] = {"damping", WORLD_SETTING, .help = "Drag on all motion; 0 turns it off", "auto",
        {{VALUE(NUMBER, "PER_SECOND", 0, 1000), UNSET(automatic), IN_WORLD(FLOAT, damping)}}},
    [COMMAND_SUBSTEPS] = {"substeps", WORLD_SETTING, .help = "Solver steps a frame; auto stops at 400", "auto",
        {{VALUE(INTEGER, "N", 1, GEL_MAX_SUBSTEPS), UNSET(automatic), IN_WORLD(INTEGER, substeps)}}},
    [COMMAND_SLEEP] = {"sleep", WORLD_SETTING, .help = "Let resting bodies sleep", "on",
        {{ON_OFF, IN_WORLD(SWITCH, sleep)}}},
    [COMMAND_SEED] = {"seed", WORLD_SETTING, .help = "The noise behind jiggle, gusts and turbulence", NULL,
        {{VALUE(INTEGER, "N", 0, UINT32_MAX), IN_WORLD(INTEGER, seed)}}},
    [COMMAND_LOAD] = {"load", KIND_SIMULATION, .help = "Replace every body and collider with this model", NULL,
        {{TEXT(MODEL, "MODEL")}}},
    [COMMAND_ADD] = {"add", KIND_SIMULATION,
        .help = "Add a body, with the centre of its base at the point or else in a clear place, and make it active",
        NULL, {{TEXT(MODEL, "MODEL")}, {POINT, .optional = true}}},
    [COMMAND_SELECT] = {"select", KIND_SIMULATION, .help = "Make a body the active one; they count from 1", NULL,
        {{VALUE(INTEGER, "N", 1, GEL_MAX_BODIES), .cycle = "next"}}},
    [COMMAND_REMOVE] = {"remove", KIND_SIMULATION, .help = "Remove the active body"},
    [COMMAND_RELOAD] = {"reload", KIND_SIMULATION,
        .help = "Read a model's file again and restart the bodies, keeping their settings", NULL,
        {{TEXT(MODEL, "MODEL")}}},
    [COMMAND_BROWSE] = {"browse", KIND_APP, .help = "Load the next model in the folder or the bundle"},
    [COMMAND_CLEAR] = {"clear", KIND_SIMULATION, .help = "Empty the scene and put every setting back to its default"},

    [COMMAND_COLLIDER_SPHERE] = {"collider sphere", NEW_COLLIDER, .section = "Colliders",
        .help = "A rigid ball, by its centre", NULL, {{POINT}, {VALUE(NUMBER, "R", 0.001, 10000)}}},
    [COMMAND_COLLIDER_BOX] = {"collider box", NEW_COLLIDER, .help = "A rigid box, by its centre", NULL,
        {{POINT}, {VALUE(TRIPLE, "W,H,D", 0.0001, 10000)}}},
    [COMMAND_COLLIDER_CYLINDER] = {"collider cylinder", NEW_COLLIDER,
        .help = "A rigid cylinder along z, by its centre", NULL,
        {{POINT}, {VALUE(NUMBER, "R", 0.001, 10000)}, {VALUE(NUMBER, "LENGTH", 0.0001, 10000)}}},
    [COMMAND_COLLIDER_MESH] = {"collider mesh", NEW_COLLIDER,
        .help = "A rigid model, by the centre of its base; with no size, its units are metres", NULL,
        {{TEXT(MODEL, "MODEL")}, {POINT}, {VALUE(NUMBER, "SIZE", 0.001, 1000), .optional = true}}},
    [COMMAND_COLLIDER_NONE] = {"collider none", COLLIDER, .help = "Remove every collider"},
    [COMMAND_COLLIDER_SELECT] = {"collider select", COLLIDER,
        .help = "Choose the collider that the commands below act on; they count from 1", "the last added",
        {{VALUE(INTEGER, "N", 1, GEL_MAX_OBSTACLES)}}},
    [COMMAND_COLLIDER_REMOVE] = {"collider remove", COLLIDER, .help = "Remove it"},
    [COMMAND_COLLIDER_MOVE] = {"collider move", COLLIDER,
        .help = "Its place; in a span it pushes and carries what it touches, and otherwise it jumps", NULL,
        {{POINT, IN_COLLIDER(FLOAT, target.position)}}},
    [COMMAND_COLLIDER_ROTATE] = {"collider rotate", COLLIDER, .help = "Its turn about its centre, in degrees; likewise",
        "0,0,0", {{ANGLES, IN_COLLIDER(FLOAT, target.angles)}}},
    [COMMAND_COLLIDER_SPIN] = {"collider spin", COLLIDER, .help = "Keep it turning, in degrees a second", "off",
        {{SPIN, off, IN_COLLIDER(FLOAT, target.spin)}}},
    [COMMAND_COLLIDER_PLAY] = {"collider play", COLLIDER, .help = "Loop one of its model's animations", "off",
        {{TEXT(TEXT, "CLIP"), .words = off}}},
    [COMMAND_COLLIDER_FRICTION] = {"collider friction", COLLIDER, .help = "Its grip on the bodies", "0.6",
        {{VALUE(NUMBER, "MU", 0, 100), IN_COLLIDER(FLOAT, friction)}}},
    [COMMAND_COLLIDER_COLOR] = {"collider color", KIND_VIEW, TRAIT_COLLIDER, .help = "Its colour", "auto",
        {{RGB, automatic, IN_COLLIDER(COLOR, look.color), GIVEN(collider_settings, look.colored)}}},
    [COMMAND_COLLIDER_VISIBLE] = {"collider visible", KIND_VIEW, TRAIT_COLLIDER, .help = "Draw it", "on",
        {{ON_OFF, IN_COLLIDER(SECOND_WORD, look.hidden)}}},

    [COMMAND_DRAW] = {"draw", KIND_VIEW, .section = "The picture", .help = "Faces, their sides, or the particles",
        "quads", {{CHOICE(draw_mode_names), IN_VIEW(CHOICE, draw)}}},
    [COMMAND_VIEW] = {"view", KIND_VIEW, .help = "The colouring or chart", "material",
        {{CHOICE(coloring_names), IN_VIEW(CHOICE, coloring)}}},
    [COMMAND_COLOR] = {"color", PAINT, .help = "The body's colour, from 0 to 1, as #rrggbb, or by name", "auto",
        {{RGB, automatic, IN_EXTRAS(COLOR, color), GIVEN(body_extras, colored)}}},
    [COMMAND_TEXTURE] = {"texture", PAINT, .help = "An image for a model that has UVs", "none",
        {{TEXT(IMAGE, "FILE"), .words = none, IN_EXTRAS(TEXT, texture)}}},
    [COMMAND_CUTOUT] = {"cutout", PAINT,
        .help = "Whether a texture's alpha cuts holes; auto tells a mask from gloss", "auto",
        {{CHOICE(auto_on_off), IN_EXTRAS(CHOICE, cutout)}}},
    [COMMAND_FINISH] = {"finish", PAINT, .help = "The body's look, apart from its physics", "auto",
        {{CHOICE(finish_names), IN_EXTRAS(CHOICE, finish)}}},
    [COMMAND_BACKGROUND] = {"background", KIND_VIEW, .help = "What is behind the scene", "studio",
        {{RGB, backdrops, IN_VIEW(FLOAT, background)}}},
    [COMMAND_GROUND] = {"ground", KIND_VIEW, .help = "The floor's colour", "auto",
        {{RGB, automatic, IN_VIEW(COLOR, ground), GIVEN(view_settings, ground_colored)}}},
    [COMMAND_GRID] = {"grid", KIND_VIEW, .help = "The floor's lines", "on", {{ON_OFF, IN_VIEW(SWITCH, grid)}}},
    [COMMAND_LIGHT] = {"light", KIND_VIEW, .help = "Where the main lamp stands, in degrees", NULL,
        {{VALUE(PAIR, "YAW,PITCH", -3600, 3600), IN_VIEW(FLOAT, light)}}},
    [COMMAND_BLUR] = {"blur", KIND_VIEW, .help = "Motion blur in recordings: the share of a frame that is exposed", "0",
        {{VALUE(NUMBER, "SHUTTER", 0, 1), off, IN_VIEW(FLOAT, blur)}}},
    [COMMAND_CAPTION] = {"caption", KIND_VIEW, .help = "A line of text in the picture; quote one that has a #", "off",
        {{TEXT(TEXT, "TEXT"), .words = off, IN_VIEW(TEXT, caption)}}},
    [COMMAND_SHADING] = {"shading", KIND_VIEW, .help = "Smooth or faceted; auto keeps hard edges", "auto",
        {{CHOICE(shading_names), IN_VIEW(CHOICE, shading)}}},
    [COMMAND_QUALITY] = {"quality", KIND_VIEW,
        .help = "Auto holds a window's frame rate, and records at high; traced follows the light itself", "auto",
        {{CHOICE(quality_names), IN_VIEW(CHOICE, quality)}}},
    [COMMAND_MARKS] = {"marks", KIND_VIEW, .help = "Mark the pins", "on", {{ON_OFF, IN_VIEW(SWITCH, mark_pins)}}},
    [COMMAND_HUD] = {"hud", KIND_VIEW, .help = "The status line; auto leaves it out of recordings", "auto",
        {{.type = ARGUMENT_WORD, .words = on_off_auto}}},
    [COMMAND_CAMERA_ORBIT] = {"camera orbit", KIND_VIEW, .help = "Where the camera stands, in degrees", NULL,
        {{VALUE(PAIR, "YAW,PITCH", -3600, 3600), IN_VIEW(FLOAT, camera.yaw)}}},
    [COMMAND_CAMERA_ZOOM] = {"camera zoom", KIND_VIEW, .help = "How close it is; 1 frames the scene", "1",
        {{VALUE(NUMBER, "X", 0.02, 100), IN_VIEW(FLOAT, camera.zoom)}}},
    [COMMAND_CAMERA_PAN] = {"camera pan", KIND_VIEW, .help = "Where it looks, in radii of the scene", "0,0",
        {{VALUE(PAIR, "RIGHT,UP", -1000, 1000), IN_VIEW(FLOAT, camera.pan)}}},
    [COMMAND_CAMERA_FOV] = {"camera fov", KIND_VIEW, .help = "Field of view across the shorter side", NULL,
        {{VALUE(NUMBER, "DEGREES", CAMERA_MIN_FOV, CAMERA_MAX_FOV), IN_VIEW(FLOAT, camera.fov)}}},
    [COMMAND_CAMERA_APERTURE] = {"camera aperture", KIND_VIEW,
        .help = "Depth of field in recordings; 1 plainly blurs what is nearer or further", "0",
        {{VALUE(NUMBER, "X", 0, 10), off, IN_VIEW(FLOAT, camera.aperture)}}},
    [COMMAND_CAMERA_TURNTABLE] = {"camera turntable", KIND_VIEW, .help = "Circle the scene, in degrees a second", "off",
        {{VALUE(NUMBER, "RATE", -3600, 3600), on_off, "toggle", true, IN_VIEW(FLOAT, camera.turntable)}}},
    [COMMAND_CAMERA_FOLLOW] = {"camera follow", KIND_VIEW, .help = "Keep the bodies in the picture", "on",
        {{ON_OFF, IN_VIEW(SWITCH, camera.follow)}}},
    [COMMAND_CAMERA_FRAME] = {"camera frame", KIND_VIEW, .help = "Frame the scene now"},
    [COMMAND_CAMERA_RESET] = {"camera reset", KIND_VIEW, .help = "Put every camera setting back to its default"},

    [COMMAND_TRACE] = {"trace", KIND_VIEW, .section = "Light", .help = "Switch to quality traced, or back", "off",
        {{ON_OFF}}},
    [COMMAND_ENVIRONMENT] = {"environment", KIND_VIEW,
        .help = "What lights the scene; a panorama needs quality traced", "studio",
        {{TEXT(IMAGE, "FILE.hdr"), .words = rooms, IN_VIEW(TEXT, panorama)}}},
    [COMMAND_IOR] = {"ior", PAINT, .help = "A translucent body's refractive index", "1.35; 1.5 for glass",
        {{VALUE(NUMBER, "N", 1, 4), UNSET(automatic), IN_EXTRAS(FLOAT, refraction.index)}}},
    [COMMAND_DISPERSION] = {"dispersion", PAINT, .help = "How far it spreads colours; 1 is like flint glass", "0",
        {{VALUE(NUMBER, "X", 0, 10), off, IN_EXTRAS(FLOAT, refraction.dispersion)}}},
    [COMMAND_LENS] = {"lens", PAINT, .help = "Grade its index, from its centre or from its longest axis", "none",
        {{CHOICE(lens_names), IN_EXTRAS(CHOICE, refraction.lens)}}},
    [COMMAND_BEAM] = {"beam", KIND_VIEW,
        .help = "Add a beam of light from a point, in a direction; a span moves the last one; none clears them all", NULL,
        {{POINT, none, IN_VIEW(FLOAT, beams[0].origin)},
         {VALUE(TRIPLE, "DX,DY,DZ", -10000, 10000), IN_VIEW(FLOAT, beams[0].direction)},
         {VALUE(NUMBER, "WIDTH", 0, 1000), .optional = true, IN_VIEW(FLOAT, beams[0].width)}}},
    [COMMAND_FRINGES] = {"fringes", KIND_VIEW, .help = "How sensitive the polariscope is", "1",
        {{VALUE(NUMBER, "X", 0.001, 1000), IN_VIEW(FLOAT, fringes)}}},

    [COMMAND_SPEED] = {"speed", KIND_VIEW, .section = "Time", .help = "Slow motion, in a window and in videos", "1",
        {{VALUE(NUMBER, "X", MIN_SPEED, MAX_SPEED), speed_steps, .field = {.home = HOME_SPEED, .type = FIELD_DOUBLE}}}},
    [COMMAND_REWIND] = {"rewind", KIND_SIMULATION, TRAIT_REPEATS,
        .help = "Put the scene back as it was N frames ago; the frame count goes on", NULL,
        {{FRAMES("N", 0)}}},
    [COMMAND_PAUSE] = {"pause", KIND_APP, .help = "Stop time in a window, or start it again", NULL,
        {{ON_OFF, .optional = true}}},
    [COMMAND_STEP] = {"step", KIND_APP, TRAIT_REPEATS, .help = "Pause, and go on by one frame or by N; for a window or --live", NULL,
        {{FRAMES("N", 1), .optional = true}}},
    [COMMAND_BACK] = {"back", KIND_APP, TRAIT_REPEATS, .help = "Pause, and rewind by one frame or by N; likewise", NULL,
        {{FRAMES("N", 1), .optional = true}}},
    [COMMAND_LENGTH] = {"length", KIND_APP, .help = "How long a recording lasts, unless an option gives its end", NULL,
        {{FRAMES("FRAMES", 1)}}},
    [COMMAND_QUIT] = {"quit", KIND_APP, .help = "Finish every output and end the run"},

    [COMMAND_RECORD] = {"record", KIND_APP, TRAIT_WRITES, .section = "The program",
        .help = "Record a video, as gelatin-001.mp4 and so on", "off", {{ON_OFF}}},
    [COMMAND_SCREENSHOT] = {"screenshot", KIND_APP, TRAIT_WRITES, .help = "Write a picture, as gelatin-001.png"},
    [COMMAND_SAVE] = {"save", KIND_APP, TRAIT_WRITES, .help = "Write the performance so far, as gelatin-001.gel"},
    [COMMAND_FORMAT] = {"format", KIND_APP, .help = "The format version of a script", NULL,
        {{VALUE(INTEGER, "N", 1, UINT32_MAX)}}},
    [COMMAND_EXPECT_HASH] = {"expect-hash", KIND_APP, .help = "Warn unless the scene's state has this hash", NULL,
        {{TEXT(HASH, "H")}}},
    [COMMAND_STATUS] = {"status", KIND_APP, .help = "Answer with the frame, the state's hash and the active body"},
    [COMMAND_BIND] = {"bind", KIND_APP, .help = "Make a key run a command", NULL,
        {{TEXT(KEY, "KEY")}, {TEXT(COMMAND, "COMMAND")}}},
    [COMMAND_UNBIND] = {"unbind", KIND_APP, .help = "Make a key do nothing", NULL, {{TEXT(KEY, "KEY")}}},
    [COMMAND_PANEL] = {"panel", KIND_APP, .help = "Show the sliders", NULL, {{ON_OFF, .optional = true}}},
    [COMMAND_CONSOLE] = {"console", KIND_APP, .help = "Open the console", NULL, {{ON_OFF, .optional = true}}},
    [COMMAND_HELP] = {"help", KIND_APP, .help = "Show the keys", NULL, {{ON_OFF, .optional = true}}},
    [COMMAND_FULLSCREEN] = {"fullscreen", KIND_APP, .help = "Fill the screen", NULL, {{ON_OFF, .optional = true}}},
    [COMMAND_ESCAPE] = {"escape", KIND_APP, .help = "Close an overlay, or else quit"},
};
// clang-format on

size_t argument_width(const argument *argument)
{
    switch (argument->type) {
    case ARGUMENT_INTEGER:
    case ARGUMENT_NUMBER:
        return 1;
    case ARGUMENT_PAIR:
        return 2;
    case ARGUMENT_TRIPLE:
    case ARGUMENT_COLOR:
        return 3;
    default:
        return 0;
    }
}

bool argument_eases(const argument *argument)
{
    return argument->field.type != FIELD_NONE && argument_width(argument) > 0;
}

setting_home command_home(command_id id)
{
    const argument *arguments = command_table[id].arguments;
    return arguments[0].field.home ? arguments[0].field.home : arguments[1].field.home;
}

command_id scan_command_name(const char **at)
{
    const char *start = *at;
    command_id found = COMMAND_NONE;
    for (command_id id = COMMAND_NONE + 1; id < COMMAND_COUNT; id++) {
        const char *end = start;
        if (scan_word(&end, command_table[id].name) && end > *at) {
            found = id;
            *at = end;
        }
    }
    return found;
}
