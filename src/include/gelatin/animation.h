/* Animation: a model's skeleton, morph targets and clips, as glTF defines them, and the pose that they give at a time.
 * gel_body_def.clip and gel_obstacle_play play one in a world. A rig's lengths are in the file's units and axes. */
#ifndef GELATIN_ANIMATION_H
#define GELATIN_ANIMATION_H

#include "core.h"
#include "mesh.h"
#include "transform.h"

#define GEL_MAX_RIG_ITEMS 100000000u /* in each of a rig's arrays */

/* A node scales, then rotates, then translates, within its parent. */
typedef struct gel_rig_node {
    uint32_t parent; /* an earlier node, or GEL_NONE */
    gel_vec3 translation;
    gel_quat rotation;
    gel_vec3 scale;
} gel_rig_node;

/* A node as a skin sees it. The inverse bind transform takes a point p into the node's space, as origin + axes * p. */
typedef struct gel_bone {
    uint32_t node;
    gel_matrix axes;
    gel_vec3 origin;
} gel_bone;

typedef struct gel_influence {
    uint32_t bone;
    float weight;
} gel_influence;

/* A vertex in the bind pose. Its weights sum to 1; with no influences, only morph targets move it. */
typedef struct gel_rig_point {
    gel_vec3 position;
    uint32_t first_influence, influence_count;
} gel_rig_point;

typedef struct gel_morph_offset {
    uint32_t point;
    gel_vec3 offset; /* at a weight of 1, before skinning */
} gel_morph_offset;

typedef struct gel_morph {
    uint32_t first_offset, offset_count;
    float weight; /* where no track sets it */
} gel_morph;

typedef enum gel_track_kind {
    GEL_TRACK_TRANSLATION,
    GEL_TRACK_ROTATION,
    GEL_TRACK_SCALE,
    GEL_TRACK_WEIGHT
} gel_track_kind;

typedef struct gel_key {
    float time;     /* s from the start of the clip */
    gel_vec4 value; /* a vector, a quaternion, or a weight in x */
} gel_key;

/* At least one key, in order of time. Values are linear between keys, and held beyond the first and the last. */
typedef struct gel_track {
    uint32_t kind;   /* a gel_track_kind */
    uint32_t target; /* a node; for a weight, a morph target */
    uint32_t first_key, key_count;
} gel_track;

typedef struct gel_clip {
    const char *name;
    float seconds;
    uint32_t first_track, track_count;
} gel_clip;

/* Point i is the vertex whose `v` number is i + 1. Ranges into one array rise, and do not overlap. Start a rig zeroed,
 * with its size. */
struct gel_rig {
    uint32_t struct_size;
    uint32_t node_count, bone_count, influence_count, point_count, offset_count, morph_count, key_count, track_count;
    uint32_t clip_count;
    const gel_rig_node *nodes;
    const gel_bone *bones;
    const gel_influence *influences;
    const gel_rig_point *points;
    const gel_morph_offset *offsets;
    const gel_morph *morphs;
    const gel_key *keys;
    const gel_track *tracks;
    const gel_clip *clips;
};

/* Bytes of workspace for gel_mesh_pose, aligned as malloc's are. */
GEL_API size_t gel_pose_workspace_size(const gel_rig *rig);

/* Writes where each particle is at this time of a clip, in the units of the mesh's `positions`. Unless `turns` is NULL,
 * it gets what the bones there have done to directions since the nodes' own pose. The mesh's rig must have the clip. */
GEL_API void gel_mesh_pose(const gel_mesh *mesh, uint32_t clip, float seconds, void *workspace, gel_vec3 *positions,
                           gel_matrix *turns);

#endif
