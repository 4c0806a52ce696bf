/* For the tests of commands: a player with the bundled models, driven by lines of text. */
#ifndef GELATIN_TESTS_SUPPORT_PLAYER_FIXTURE_H
#define GELATIN_TESTS_SUPPORT_PLAYER_FIXTURE_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "app/model_cache.h"
#include "control/player.h"

typedef struct rig {
    pool pool;
    voice voice;
    library library;
    player player;
    gel_error error; /* of the last line that failed */
} rig;

/* A player before frame 0. */
rig *rig_create(size_t rewind_bytes);
void rig_destroy(rig *rig);

/* Runs a script's lines at once, until one fails. */
bool rig_try(rig *rig, const char *lines);
void rig_run(rig *rig, const char *lines);
void rig_advance(rig *rig, int frames);

uint64_t rig_hash(const rig *rig);

/* The last command that ran, as it is kept for replay. */
void assert_last_command(const rig *rig, const char *text);

/* From 0 up to but not including `count`, seeded. */
uint32_t playing_random(uint64_t *seed, uint32_t count);

#endif
