/* Retained mode: a world that owns soft bodies and steps them a frame at a time, using only the stages of physics.h.
 * base.h has the rules for units, errors and threads. One thread at a time may use a world. */
#ifndef GELATIN_WORLD_H
#define GELATIN_WORLD_H

#include "base.h"
#include "mesh.h"
#include "particles.h"
#include "transform.h"

#define GEL_FRAME_RATE 60
#define GEL_MAX_BODIES 1024
#define GEL_MAX_OBSTACLES 1024
#define GEL_MAX_SUBSTEPS 10000
#define GEL_MAX_AUTO_SUBSTEPS 400
#define GEL_MAX_DETAIL 128

/* Leaves a setting to the material. */
#define GEL_AUTO (-1)

typedef struct gel_world gel_world;
typedef struct gel_snapshot gel_snapshot;
typedef struct gel_pool gel_pool;

/* Handles. Zero is none, and the handle of what has been removed is refused. Handles survive gel_world_restore. */
typedef uint32_t gel_body;
typedef uint32_t gel_obstacle;

/* ---- Threads ---- */

/* A scheduler for gel_context. `threads` counts the caller's; 0 means one for each processor that it may use. */
GEL_API gel_status gel_pool_create(const gel_context *context, uint32_t threads, gel_pool **pool, gel_error *error);
GEL_API void gel_pool_destroy(gel_pool *pool);

/* Set a context's `schedule` to this and its `scheduler` to the pool. One thread at a time may use a pool. */
GEL_API void gel_pool_schedule(void *pool, gel_task_fn *task, void *job, uint32_t count);

/* ---- The world ---- */

typedef struct gel_world_def {
    uint32_t struct_size;
    gel_vec3 gravity; /* m/s², each within ±10,000 (0, -9.81, 0) */
    gel_vec3 wind;    /* m/s, each within ±1,000; air acts only while this is not zero */
    float damping;    /* drag on all motion, 0 to 1,000 a second (GEL_AUTO) */
    int32_t substeps; /* steps a frame, 1 to GEL_MAX_SUBSTEPS (GEL_AUTO) */
    uint32_t seed;    /* of jiggle and gusts */
    bool floor;       /* a plane at y = 0 (true) */
    bool sleep;       /* let resting bodies sleep (true) */
    bool profile;     /* fill gel_world_view.stage_seconds; never changes a result (false) */

    gel_vec3 attractor;   /* m, each within ±10,000: the point that `attraction` pulls toward */
    float attraction;     /* m/s², within ±10,000, at any distance; negative repels (0) */
    float turbulence;     /* m/s² RMS, 0 to 10,000, of seeded eddies (0) */
    bool record_contacts; /* for gel_world_contacts; never changes a result (false) */
} gel_world_def;

/* Fills the first `size` bytes with defaults. From C, call it through gel_default_world_def. */
GEL_API void gel_world_def_init(gel_world_def *def, size_t size);

static inline gel_world_def gel_default_world_def(void)
{
    gel_world_def def;
    gel_world_def_init(&def, sizeof def);
    return def;
}

/* The context is copied; its allocator and scheduler must outlive the world and its snapshots. `def` may be NULL. */
GEL_API gel_status gel_world_create(const gel_context *context, const gel_world_def *def, gel_world **world,
                                    gel_error *error);
GEL_API void gel_world_destroy(gel_world *world);

/* To change a setting, get the definition into one from gel_default_world_def, edit it and set it. */
GEL_API void gel_world_get_def(const gel_world *world, gel_world_def *def);
GEL_API gel_status gel_world_set_def(gel_world *world, const gel_world_def *def, gel_error *error);

/* Advances 1/GEL_FRAME_RATE s. A body that turns non-finite goes back to where it began the frame, at rest, and shows
 * GEL_NOTICE_RECOVERED. The only error is GEL_ERROR_MEMORY, after which the world is whole but the frame is unfinished.
 */
GEL_API gel_status gel_world_step(gel_world *world, gel_error *error);

/* Puts every body back in its start shape and place, untorn and at rest, with its pins. The first piece of a
 * cut body becomes the whole again, and the others go. Settings, scale and the clock go on. */
GEL_API gel_status gel_world_reset(gel_world *world, gel_error *error);

/* An impulse: adds a velocity, each component within ±1,000 m/s, to every body. */
GEL_API gel_status gel_world_kick(gel_world *world, gel_vec3 velocity, gel_error *error);

/* ---- Bodies ---- */

typedef enum gel_material {
    GEL_MATERIAL_AUTO = GEL_AUTO, /* jelly; cloth for a flat sheet; classic for a model with no faces */
    GEL_MATERIAL_CLASSIC = 0,
    GEL_MATERIAL_JELLY,
    GEL_MATERIAL_RUBBER,
    GEL_MATERIAL_CLAY,
    GEL_MATERIAL_BALLOON,
    GEL_MATERIAL_CLOTH,
    GEL_MATERIAL_COUNT
} gel_material;

/* "classic", "jelly" and so on; NULL for anything else. */
GEL_API const char *gel_material_name(gel_material material);

typedef struct gel_body_def {
    uint32_t struct_size;

    /* Changing one of these rebuilds the body and resets it. */
    float size;         /* the longest side, 0.001 to 1,000 m; GEL_AUTO takes the file's units as metres (1) */
    gel_vec3 base;      /* where the centre of its base starts, each within ±10,000 m (0, 0.5, 0) */
    bool keep_clear;    /* start beside `base` if another body is there, or above it if an obstacle is (true) */
    bool z_up;          /* the file's up axis is z (false) */
    uint32_t subdivide; /* split faces this many times first (0) */
    int32_t detail;     /* the lattice's resolution: cells along the longest side, 1 to GEL_MAX_DETAIL (GEL_AUTO) */

    /* Changing these keeps the pose and the pins. Each may be GEL_AUTO, and starts so. */
    gel_material material;
    float young;            /* 100 to 1e12 Pa */
    float poisson;          /* 0 to 0.499 */
    float density;          /* 0.01 to 1e6 kg/m³ */
    float friction;         /* 0 to 100 */
    float thickness;        /* of a shell, 1e-6 to 1 m */
    int32_t self_collision; /* 0 or 1; GEL_AUTO is on for all but classic */

    float tear;     /* the strain, up to 100, at which cloth and balloons tear; 0 is never (0) */
    float inflate;  /* volume to reach, 0.2 to 8 times that at rest (1) */
    float strength; /* of the three animations below (see gel_modes), 0 to 100 (1) */
    bool jiggle, puff, experiment;

    /* Changing these two keeps the pose and the pins. Each is 0 to 1,000 a second, or GEL_AUTO as it starts. */
    float viscosity; /* how fast a wobble dies away; it never slows rigid motion */
    float cling;     /* how fast a wet body loses rebound and spin on what it touches */

    /* Whether a model's loose parts hold together: 0, 1, or GEL_AUTO for those that touch and for small details.
     * Changing it rebuilds the body and resets it. (GEL_AUTO) */
    int32_t glue;

    /* Changing these two keeps the pose and the pins. Each may be GEL_AUTO, and starts so. */
    float bend;     /* a shell's bending length, 0 to 100 m; GEL_AUTO follows `young` and `thickness` */
    float pressure; /* of gas in a shell, 0 to 1e6 Pa, while `inflate` is 1; GEL_AUTO is none */

    /* Its start orientation, as in transform.h. The box round it still stands on `base`. Changing it rebuilds the body
     * and resets it. (0, 0, 0) */
    gel_vec3 angles;

    /* Replace the surface with gel_mesh_remesh's, of this many edges, before subdividing; 0 keeps it. Changing it
     * rebuilds the body and resets it. (0) */
    uint32_t remesh;

    /* One of the clips of the mesh's rig, to loop where the body starts, or GEL_NONE. Changing it starts that clip from
     * its beginning, and so does a reset. (GEL_NONE) */
    uint32_t clip;
    float follow; /* 0 to 1: at 1 the body lies exactly on its clip; lower, it lags and wobbles more (0.5) */
} gel_body_def;

/* Fills the first `size` bytes with defaults. From C, call it through gel_default_body_def. */
GEL_API void gel_body_def_init(gel_body_def *def, size_t size);

static inline gel_body_def gel_default_body_def(void)
{
    gel_body_def def;
    gel_body_def_init(&def, sizeof def);
    return def;
}

/* The world retains the mesh. `def` and `body` may be NULL. The body starts with GEL_PINS_DEFAULT. */
GEL_API gel_status gel_world_add_body(gel_world *world, const gel_mesh *mesh, const gel_body_def *def, gel_body *body,
                                      gel_error *error);
GEL_API gel_status gel_world_remove_body(gel_world *world, gel_body body, gel_error *error);

/* Bodies in the order they were added; 0 past the last. */
GEL_API uint32_t gel_world_body_count(const gel_world *world);
GEL_API gel_body gel_world_body(const gel_world *world, uint32_t index);

/* As for the world's definition. With `resolved`, the material's own values stand in place of GEL_AUTO. */
GEL_API gel_status gel_body_get_def(const gel_world *world, gel_body body, bool resolved, gel_body_def *def);
GEL_API gel_status gel_body_set_def(gel_world *world, gel_body body, const gel_body_def *def, gel_error *error);

/* gel_body_set_def that rebuilds and resets the body whatever has changed. With NULL it keeps its definition. */
GEL_API gel_status gel_body_rebuild(gel_world *world, gel_body body, const gel_body_def *def, gel_error *error);

/* The same, on another mesh unless that is NULL. The body keeps its handle and its place in the list. */
GEL_API gel_status gel_body_replace_mesh(gel_world *world, gel_body body, const gel_mesh *mesh, const gel_body_def *def,
                                         gel_error *error);

/* Multiplies the size about the centre of the base, rest shape and pins included. The result stays within the range
 * of gel_body_def.size. */
GEL_API gel_status gel_body_scale(gel_world *world, gel_body body, float factor, gel_error *error);

/* A plate presses the body to `fraction` (0.01 to 1) of its present height and lifts away, within two seconds. */
GEL_API gel_status gel_body_squash(gel_world *world, gel_body body, float fraction, gel_error *error);

/* ---- Pins and grabbing. Particles are those of the mesh in the body's view. ---- */

typedef enum gel_pin_set {
    GEL_PINS_DEFAULT = 0, /* starter for classic and cloth, else none; follows the material until the first step */
    GEL_PINS_NONE,
    GEL_PINS_STARTER, /* top; the corners of a flat sheet or a level net; an end of each level rope */
    GEL_PINS_AVERAGE, /* every particle i >= 1 with i mod step = 0 */
    GEL_PINS_TOP,     /* the upper 4% of the rest height */
    GEL_PINS_BOTTOM,
    GEL_PINS_CORNERS, /* the two highest neighbouring corners; on a level sheet, those of least z */
    GEL_PINS_RIM,     /* every particle on an open edge */
    GEL_PINS_GROUP,
    GEL_PINS_LIST,
    GEL_PINS_BOX
} gel_pin_set;

typedef struct gel_pins_def {
    uint32_t struct_size;
    gel_pin_set set;
    uint32_t step;            /* GEL_PINS_AVERAGE */
    const char *group;        /* GEL_PINS_GROUP */
    const uint32_t *vertices; /* GEL_PINS_LIST: `v` numbers */
    uint32_t vertex_count;
    double low[3], high[3]; /* GEL_PINS_BOX: the rest shape, in the file's units and axes */
} gel_pins_def;

static inline gel_pins_def gel_default_pins_def(gel_pin_set set)
{
    gel_pins_def def = {sizeof(gel_pins_def), set, 1, NULL, NULL, 0, {0, 0, 0}, {0, 0, 0}};
    return def;
}

GEL_API void gel_pins_def_init(gel_pins_def *def, size_t size, gel_pin_set set);

/* Replaces the body's pins, holding particles where they are now. The set is chosen again after a rebuild. */
GEL_API gel_status gel_body_set_pins(gel_world *world, gel_body body, const gel_pins_def *def, gel_error *error);

/* Holds one particle where it is now, or frees it. */
GEL_API gel_status gel_body_pin(gel_world *world, gel_body body, uint32_t particle, bool held, gel_error *error);

/* A mouse joint, of which the world has one. Grabbing attaches it to a particle and the patch around it, dragging sets
 * its target, and releasing lets go with whatever speed the patch has. Dragging with nothing grabbed does nothing. */
GEL_API gel_status gel_world_grab(gel_world *world, gel_body body, uint32_t particle, gel_error *error);
GEL_API gel_status gel_world_drag(gel_world *world, gel_vec3 target, gel_error *error);
GEL_API void gel_world_release(gel_world *world);

/* ---- Obstacles. directing.h moves them. ---- */

typedef enum gel_obstacle_kind {
    GEL_OBSTACLE_SPHERE,
    GEL_OBSTACLE_BOX,
    GEL_OBSTACLE_MESH,
    GEL_OBSTACLE_CYLINDER /* along z */
} gel_obstacle_kind;

typedef struct gel_obstacle_def {
    uint32_t struct_size;
    gel_obstacle_kind kind;
    gel_vec3 position;    /* the centre of a sphere, box or cylinder; the centre of a mesh's base */
    gel_vec3 extent;      /* a box's width, height and depth; z is a cylinder's length too */
    float radius;         /* a sphere's or a cylinder's */
    float size;           /* a mesh's longest side; GEL_AUTO takes the file's units as metres */
    const gel_mesh *mesh; /* retained by the world */
    bool z_up;
} gel_obstacle_def;

static inline gel_obstacle_def gel_default_obstacle_def(gel_obstacle_kind kind)
{
    gel_obstacle_def def = {sizeof(gel_obstacle_def), kind, {0, 0, 0}, {1, 1, 1}, 0.5f, GEL_AUTO, NULL, false};
    return def;
}

GEL_API void gel_obstacle_def_init(gel_obstacle_def *def, size_t size, gel_obstacle_kind kind);

GEL_API gel_status gel_world_add_obstacle(gel_world *world, const gel_obstacle_def *def, gel_error *error);
GEL_API void gel_world_clear_obstacles(gel_world *world);

/* ---- Views: read-only state. The library owns them and may add fields at their ends. They last until the world next
 * changes. ---- */

/* Warning flags. */
typedef enum gel_notice {
    GEL_NOTICE_COARSE = 1,          /* too few vertices to show bending; subdivide helps */
    GEL_NOTICE_SUBSTEPS_CAPPED = 2, /* needs more than GEL_MAX_AUTO_SUBSTEPS, so it is softer than asked */
    GEL_NOTICE_RECOVERED = 4        /* turned non-finite in the last frame, and was put back */
} gel_notice;

typedef struct gel_body_view {
    gel_body body;
    const gel_mesh *mesh;      /* after remeshing, subdividing and tearing */
    uint32_t revision;         /* changes when `mesh` does; no two meshes in one world share a revision */
    const gel_vec3 *positions; /* one for each particle of the mesh */
    const gel_vec3 *normals;   /* likewise, smooth and of unit length (zero without faces); NULL unless asked for */
    gel_box bounds;
    gel_material material;
    bool awake;
    uint32_t notices;  /* gel_notice bits */
    uint32_t substeps; /* that it needs a frame */

    gel_pin_set pin_set; /* never GEL_PINS_DEFAULT */
    uint32_t pin_step;
    uint32_t pin_count;
    const gel_pin *pins;

    /* The start pose is scene = offset + scale * turn(mesh position), where turn takes (x, y, z) to (x, z, -y) if z_up.
     * gel_body_view_to_file undoes it. */
    double offset[3], scale;
    bool z_up;

    bool squashing;
    gel_box plate;

    uint32_t skin_particle_count, skin_edge_count; /* the skin: the surface that is simulated */
    uint32_t node_count, cell_count;               /* the core: a solid's lattice */
    const gel_vec3 *nodes;                         /* NULL unless asked for */
    const uint32_t *cells;                         /* 8 nodes a cell; bits 0, 1 and 2 of a corner are its x, y and z */

    bool can_tear; /* its material heeds gel_body_def.tear */
    bool is_shell; /* it simulates the mesh's own particles, so gel_body_def.pressure acts */

    uint32_t pin_set_count, region_count; /* see directing.h; there is always at least one pin set */
    const uint32_t *pin_owners;           /* the set of each of `pins` */

    float damping; /* gel_world_def.damping, or its material's where that is GEL_AUTO */
} gel_body_view;

typedef enum gel_view_part {
    GEL_VIEW_NORMALS = 1,
    GEL_VIEW_CORE = 2
} gel_view_part;

/* Gets a body's view. `parts` holds gel_view_part bits. Work is done once after each change. NULL for a bad handle. */
GEL_API const gel_body_view *gel_body_look(gel_world *world, gel_body body, uint32_t parts);

/* A point of the scene in the units and axes of the body's file. */
GEL_API void gel_body_view_to_file(const gel_body_view *view, gel_vec3 point, double file[3]);

typedef enum gel_field {
    GEL_FIELD_STRAIN, /* the mean relative change in length of the edges there; stretch is positive */
    GEL_FIELD_SPEED   /* m/s */
} gel_field;

/* Writes one value for each particle of the view's mesh. */
GEL_API gel_status gel_body_sample(gel_world *world, gel_body body, gel_field field, float *values);

typedef struct gel_obstacle_view {
    gel_obstacle_kind kind;
    gel_box bounds;            /* where it is now; all there is to a sphere, or to a box that has not been turned */
    const gel_mesh *mesh;      /* NULL for any other kind */
    const gel_vec3 *positions; /* one for each particle of the mesh, as it was added or as a clip has posed it there */
    uint32_t revision;         /* no two obstacles in one world share one; moving does not change it */

    gel_obstacle obstacle;
    gel_box start_bounds;    /* as it was added */
    gel_transform transform; /* takes a point of it as added, less the centre of `start_bounds`, to where it is now */
    float friction;

    bool plays; /* a clip, so `positions` change with each step */
} gel_obstacle_view;

/* Gets an obstacle's view; NULL past the last. */
GEL_API const gel_obstacle_view *gel_obstacle_look(const gel_world *world, uint32_t index);

typedef enum gel_stage {
    GEL_STAGE_EDGES, /* with integration and bending */
    GEL_STAGE_CORE,
    GEL_STAGE_VOLUME,
    GEL_STAGE_DETECT,
    GEL_STAGE_CONTACTS,
    GEL_STAGE_OTHER,
    GEL_STAGE_COUNT
} gel_stage;

/* "edges", "core" and so on; NULL past the last. */
GEL_API const char *gel_stage_name(gel_stage stage);

typedef struct gel_world_view {
    uint64_t clock; /* frames stepped */
    uint32_t obstacle_count;
    gel_body grabbed; /* 0 if nothing is grabbed */
    uint32_t grabbed_particle;
    gel_vec3 grab_target;
    const double *stage_seconds; /* GEL_STAGE_COUNT totals for the last frame, over all threads */
} gel_world_view;

/* Gets the world's view. */
GEL_API const gel_world_view *gel_world_look(gel_world *world);

/* Statistics, totalled over all bodies. */
typedef struct gel_measures {
    double kinetic, potential; /* J; the potential is elastic plus gravity's, which is zero at the origin */
    double volume;             /* m³, with holes capped */
    double mean_strain, max_strain;
    uint32_t contacts; /* touching the floor, a plate, an obstacle or a body */
    uint32_t awake;    /* bodies */
} gel_measures;

/* Costs about as much as a substep. It lasts as a view does. */
GEL_API const gel_measures *gel_world_measure(gel_world *world);

/* Writes where things touch, up to `capacity` points, and returns how many there are. */
GEL_API uint32_t gel_world_contact_points(gel_world *world, gel_vec3 *points, uint32_t capacity);

/* ---- Saving and restoring ---- */

/* A snapshot holds all that affects the next step: bodies, obstacles, settings, the grab and the clock. It shares
 * topology with the world, may be restored any number of times into the world it came from, and may outlive it. */
GEL_API gel_status gel_world_save(const gel_world *world, gel_snapshot **snapshot, gel_error *error);
GEL_API gel_status gel_world_restore(gel_world *world, const gel_snapshot *snapshot, gel_error *error);
GEL_API void gel_snapshot_destroy(gel_snapshot *snapshot);

/* Bytes that the snapshot holds of its own. */
GEL_API size_t gel_snapshot_size(const gel_snapshot *snapshot);

/* Covers all that a snapshot holds, with the geometry of its meshes, but not handles or revisions. It is the same for
 * the same state on any thread count, SIMD path or compiler, but may differ between releases. */
GEL_API uint64_t gel_world_hash(const gel_world *world);

#endif
