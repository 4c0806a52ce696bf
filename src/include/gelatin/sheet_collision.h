/* Immediate mode for sheets that must not cross themselves or each other: cloth, membranes and ropes. Contacts keep
 * their faces and edges a gap apart. Where that fails, an exact test finds what has crossed, and takes back the motion
 * that did it. No stage allocates; base.h has the common rules.
 *
 *     gel_sheets_begin(...);
 *     for each substep:
 *         the sheets' own constraints
 *         gel_sheets_solve(...);
 *         other contacts
 *         gel_sheets_review(...);
 *
 * If nothing crosses when a frame begins, nothing does after its last review. What did cross is left so.
 */
#ifndef GELATIN_SHEET_COLLISION_H
#define GELATIN_SHEET_COLLISION_H

#include "base.h"
#include "particles.h"

#define GEL_MAX_SHEETS 16384

/* ---- A sheet ---- */

/* A mesh cut into small connected patches. It never changes, and may be moved or shared. */
typedef struct gel_sheet gel_sheet;

/* Any mesh serves, with indices in range. Triangles are best wound consistently, which makes smooth cloth cheap. */
typedef struct gel_sheet_def {
    uint32_t particle_count, triangle_count, segment_count;
    const gel_vec3 *rest;      /* m. Parts that lie closer here than the gap may stay so. */
    const uint32_t *triangles; /* 3 different particles each */
    const uint32_t *segments;  /* 2 each */
} gel_sheet_def;

/* To build one, give gel_sheet_size this much scratch, and then gel_sheet_build that same scratch, unchanged, and the
 * bytes that it asked for. All memory is aligned as malloc's is. */
GEL_API size_t gel_sheet_scratch_size(const gel_sheet_def *def);
GEL_API size_t gel_sheet_size(const gel_sheet_def *def, void *scratch);
GEL_API gel_sheet *gel_sheet_build(const gel_sheet_def *def, void *scratch, void *memory);

/* ---- A frame of some sheets ---- */

typedef struct gel_sheet_collider {
    const gel_sheet *sheet;
    gel_particle *particles;
    gel_vec3 *pose; /* NULL, or one for each particle, kept between frames; see gel_sheets_poses */
    float gap;      /* m between layers; under an edge. Two sheets keep the smaller. */
    float friction; /* Coulomb's coefficient; two sheets take the geometric mean */
    bool meets_itself, meets_others;
    bool fixed; /* its particles are not moved */
} gel_sheet_collider;

typedef struct gel_sheets_def {
    const gel_sheet_collider *colliders; /* copied; no two share particles */
    uint32_t count;                      /* up to GEL_MAX_SHEETS */
    uint32_t substeps;                   /* at least 1 */
    float dt;                            /* s */
    float floor;                         /* m: no correction takes a particle below this y; -FLT_MAX for none */
    bool has_poses;                      /* every sheet that is not fixed has a pose, and all are from one frame */
    bool tangled; /* as gel_sheets_are_tangled last said; if that is not known, false will do for a frame */

    /* The memory is as some earlier frame left it, and nothing else has changed the poses or the masses since. That
     * may save a search, and never changes a result. */
    bool resumes;
} gel_sheets_def;

/* The state of one frame. It holds pointers, so it may not be moved within the frame. */
typedef struct gel_sheets gel_sheets;

GEL_API size_t gel_sheets_size(const gel_sheets_def *def);

/* Before the first substep: finds the first contacts. */
GEL_API gel_sheets *gel_sheets_begin(const gel_context *context, const gel_sheets_def *def, void *memory);

/* How many contacts may push before the next review. */
GEL_API uint32_t gel_sheets_contact_count(const gel_sheets *sheets);

/* One sweep over the contacts, on the calling thread. Returns the largest correction, in gaps; over about a fifth,
 * another sweep is worth its cost. */
GEL_API float gel_sheets_solve(gel_sheets *sheets);

/* Ends a substep. When the contacts are out of date, or the frame is over, it undoes crossings and searches again. */
GEL_API void gel_sheets_review(const gel_context *context, gel_sheets *sheets);

/* Contacts come and go with the least movement of a tight fold, and each change kicks it, so a heap would never rest.
 * So while the sheets stay near their poses, a frame's contacts are found there, and are the same each time. */
typedef enum gel_pose_state {
    GEL_POSES_KEPT,
    GEL_POSES_WRITTEN, /* in this frame */
    GEL_POSES_STALE    /* the sheets have moved on, and the next frame must not use them */
} gel_pose_state;

/* After the last review. */
GEL_API gel_pose_state gel_sheets_poses(const gel_sheets *sheets);

/* After the last review: whether some patch has so many old crossings that its contacts could only fight. */
GEL_API bool gel_sheets_are_tangled(const gel_sheets *sheets);

typedef struct gel_sheet_touch {
    uint32_t a, b; /* into the colliders; the same for a sheet that touches itself */
    gel_vec3 point;
} gel_sheet_touch;

/* Writes the contacts that pushed in the last substep, up to `capacity`, and returns how many did. */
GEL_API uint32_t gel_sheets_touches(const gel_sheets *sheets, gel_sheet_touch *touches, uint32_t capacity);

#endif
