#include "tests/support/player_fixture.h"

#include <stdlib.h>
#include <string.h>

player_fixture *player_fixture_create(size_t rewind_bytes)
{
    player_fixture *made = or_exit(calloc(1, sizeof *made));
    made->cache = (model_cache){.logger = &made->logger, .arena = &made->arena};
    player_def def = {.arena = &made->arena, .rewind_bytes = rewind_bytes};
    assert_true(player_create(&made->player, &def, &made->error));
    return made;
}

void player_fixture_destroy(player_fixture *fixture)
{
    player_destroy(&fixture->player);
    progress_line_close(&fixture->logger.progress);
    model_cache_free(&fixture->cache);
    arena_free(&fixture->arena);
    free(fixture);
}

bool try_lines(player_fixture *fixture, const char *lines)
{
    static const command_origin test = {"test", NULL, TRUST_USER};
    script script = {0};
    file_resolver resolver = model_cache_resolver(&fixture->cache);
    bool good = script_read(&script, lines, strlen(lines), &test, &fixture->arena, &fixture->error) &&
                script_resolve_files(&script, &resolver, &fixture->error);
    for (size_t i = 0; good && i < script.count; i++)
        good = player_run(&fixture->player, &script.items[i].command, &fixture->error);
    script_free(&script);
    return good;
}

void play_lines(player_fixture *fixture, const char *lines)
{
    if (!try_lines(fixture, lines))
        fail_msg("%s: %s", lines, fixture->error.message);
}

void play_frames(player_fixture *fixture, int frames)
{
    while (frames-- > 0)
        assert_true(player_advance(&fixture->player, &fixture->error));
}

uint64_t player_hash(const player_fixture *fixture)
{
    return gel_world_hash(fixture->player.simulation->world);
}

void assert_last_command(const player_fixture *fixture, const char *text)
{
    char written[COMMAND_TEXT_SIZE];
    command last = fixture->player.journal.items[fixture->player.journal.count - 1].command;
    last.frame = UNTIMED;
    assert_string_equal(command_text(&last, written), text);
}

uint32_t random_index(uint64_t *seed, uint32_t count)
{
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*seed >> 33) % count;
}
