// Usage: golden_battles FILE [--record]
// Plays 500 battles on random games and compares each one's states and events with the hash in
// FILE. To record is refused if a battle on the same tables has changed under the same rules
// version.
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/memory.h"
#include "tests/battle/engine/games/game.h"

enum {
    GAMES = 125,
    BATTLES_EACH = 4,
    BATTLES = GAMES * BATTLES_EACH,
    FILE_BYTES_MAX = 1 << 20,
    FILE_MODE = 0644,
    TABLES_DIGITS = 8,
};

static uint64_t play(game *made, battle_workspace *work) {
    battle *state = battle_start(memory_new(1, made->size), made->pack, &made->setup, work);
    battle_command commands[GAME_COMMANDS_MAX];
    size_t count = 0;
    uint64_t digest = 0;

    for (;;) {
        failure why;
        battle_progress status = battle_advance(state, commands, count, work, &why);
        digest = game_digest(digest ^ battle_hash(state), battle_record_events(work));
        if (status != BATTLE_DECIDING) {
            free(state);
            return digest;
        }
        count = game_choose(state, made->setup.seat_count, &made->luck, work, commands);
    }
}

// The rules version, and then a line for each battle: the hash of its tables, and its own.
static void play_all(buffer *out) {
    battle_workspace *work = memory_new(1, battle_workspace_size());
    buffer_format(out, "rules %d\n", BATTLE_RULES_VERSION);
    for (uint32_t number = 0; number < GAMES; number++) {
        game made;
        game_make(&made, number);
        uint32_t tables = (uint32_t)game_digest_bytes(0, buffer_slice(&made.tables));
        for (int i = 0; i < BATTLES_EACH; i++) {
            buffer_format(out, "%08" PRIx32 " %016" PRIx64 "\n", tables, play(&made, work));
            game_vary(&made);
        }
        game_free(&made);
    }
    free(work);
}

// How many battles differ from those recorded for the same tables and rules.
static int count_changed(const char *recorded, const char *played) {
    size_t head = strcspn(played, "\n") + 1;
    if (strlen(recorded) != strlen(played) || strncmp(recorded, played, head) != 0) {
        return 0;
    }

    int changed = 0;
    size_t length = strcspn(played + head, "\n") + 1;
    for (size_t at = head; played[at] != '\0'; at += length) {
        if (strncmp(recorded + at, played + at, TABLES_DIGITS) == 0 &&
            strncmp(recorded + at, played + at, length) != 0 && changed++ == 0) {
            (void)fprintf(stderr, "The first battle to differ is on game %zu.\n",
                          (at - head) / length / BATTLES_EACH);
        }
    }
    return changed;
}

static bool compare(const char *path, bool records, buffer *recorded, buffer *played,
                    failure *why) {
    if (!file_read(path, FILE_BYTES_MAX, recorded, why)) {
        return false;
    }
    play_all(played);

    int changed = count_changed(buffer_text(recorded), buffer_text(played));
    if (changed > 0) {
        return failure_set(
            why,
            "%d of %d battles have changed under rules version %d. If that is meant, raise "
            "BATTLE_RULES_VERSION and run this again with --record.",
            changed, BATTLES, BATTLE_RULES_VERSION);
    }
    if (records) {
        return file_write(path, buffer_slice(played), FILE_MODE, why);
    }
    return strcmp(buffer_text(recorded), buffer_text(played)) == 0 ||
           failure_set(why, "%s is for other rules or tables; run this again with --record.", path);
}

int main(int argc, char **argv) {
    bool records = argc == 3 && strcmp(argv[2], "--record") == 0;
    if (argc != 2 && !records) {
        (void)fputs("Usage: golden_battles FILE [--record]\n", stderr);
        return 2;
    }

    buffer recorded = {0};
    buffer played = {0};
    failure why;
    bool agrees = compare(argv[1], records, &recorded, &played, &why);
    (void)fprintf(stderr, "%s\n", agrees ? "The battles are as recorded." : why.message);
    buffer_free(&recorded);
    buffer_free(&played);
    return agrees ? 0 : 1;
}
