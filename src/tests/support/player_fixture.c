#include "tests/support/player_fixture.h"

#include <stdlib.h>
#include <string.h>

rig *rig_create(size_t rewind_bytes)
{
    rig *made = or_exit(calloc(1, sizeof *made));
    made->library = (library){.voice = &made->voice, .pool = &made->pool};
    player_def def = {.pool = &made->pool, .rewind_bytes = rewind_bytes};
    assert_true(player_create(&made->player, &def, &made->error));
    return made;
}

void rig_destroy(rig *rig)
{
    player_destroy(&rig->player);
    library_free(&rig->library);
    arena_free(&rig->pool);
    free(rig);
}

bool rig_try(rig *rig, const char *lines)
{
    static const source test = {"test", NULL, TRUST_USER};
    script script = {0};
    finder finder = library_finder(&rig->library);
    bool good = script_read(&script, lines, strlen(lines), &test, &rig->pool, &rig->error) &&
                script_find_files(&script, &finder, &rig->error);
    for (size_t i = 0; good && i < script.count; i++)
        good = player_run(&rig->player, &script.cues[i].command, &rig->error);
    script_free(&script);
    return good;
}

void rig_run(rig *rig, const char *lines)
{
    if (!rig_try(rig, lines))
        fail_msg("%s: %s", lines, rig->error.message);
}

void rig_advance(rig *rig, int frames)
{
    while (frames-- > 0)
        assert_true(player_advance(&rig->player, &rig->error));
}

uint64_t rig_hash(const rig *rig)
{
    return gel_world_hash(rig->player.simulation->world);
}

void assert_last_command(const rig *rig, const char *text)
{
    char written[COMMAND_TEXT_SIZE];
    command last = rig->player.journal.cues[rig->player.journal.count - 1].command;
    last.frame = UNTIMED;
    assert_string_equal(command_text(&last, written), text);
}

uint32_t playing_random(uint64_t *seed, uint32_t count)
{
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*seed >> 33) % count;
}
