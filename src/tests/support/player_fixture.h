/* For the tests of commands: a player with the bundled models, driven by lines of text. */
#ifndef GELATIN_TESTS_SUPPORT_PLAYER_FIXTURE_H
#define GELATIN_TESTS_SUPPORT_PLAYER_FIXTURE_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "app/inputs/model_cache.h"
#include "control/player.h"

typedef struct player_fixture {
    arena arena;
    logger logger;
    model_cache cache;
    player player;
    gel_error error; /* of the last line that failed */
} player_fixture;

/* A player before frame 0. */
player_fixture *player_fixture_create(size_t rewind_bytes);
void player_fixture_destroy(player_fixture *fixture);

/* Runs a script's lines at once, until one fails. */
bool try_lines(player_fixture *fixture, const char *lines);
void play_lines(player_fixture *fixture, const char *lines);
void play_frames(player_fixture *fixture, int frames);

uint64_t player_hash(const player_fixture *fixture);

/* The last command that ran, as it is kept for replay. */
void assert_last_command(const player_fixture *fixture, const char *text);

/* From 0 up to but not including `count`, seeded. */
uint32_t random_index(uint64_t *seed, uint32_t count);

#endif
