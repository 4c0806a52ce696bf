/* Golden scenes: whole runs whose results are pinned, so that any change of behaviour fails a test. */
#ifndef GELATIN_TESTS_LIB_GOLDEN_H
#define GELATIN_TESTS_LIB_GOLDEN_H

#include "tests/support/lib_scenes.h"

typedef struct golden_result {
    uint64_t state;       /* gel_world_hash, folded over every frame */
    uint64_t motion;      /* the views' positions, likewise */
    uint32_t sleep_frame; /* when all bodies last fell asleep; 0 if they never did */
} golden_result;

typedef struct golden_run golden_run;

typedef struct golden_scene {
    const char *name;
    void (*play)(golden_run *run);
    golden_result pinned;
} golden_scene;

extern const golden_scene golden_scenes[];
extern const uint32_t golden_scene_count;

/* Plays a scene. If the result is not the pinned one, prints it in the form of the table and returns false. */
bool golden_matches(const golden_scene *golden, const gel_context *context);

#endif
