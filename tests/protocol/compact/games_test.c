// Every message of the random games decodes to its JSON. With COMPACT_CORPUS=FILE the frames are
// written there too, for other languages' decoders: a line for each, of its hex, a tab, and its
// JSON or nothing. An empty line ends a connection.
#include <criterion/criterion.h>
#include <stdlib.h>

#include "tests/battle/engine/games/game.h"
#include "tests/protocol/compact/stream.h"

enum {
    GAMES = 60,
    GAMES_IN_CORPUS = 24,
    STEPS_MAX = 24,
    STEPS_BETWEEN_STATES = 8,
};

static battle_workspace *work;

TestSuite(games, .timeout = 300);

static void send_record(stream *link, const char *type, int step, battle_json_message message) {
    char *head = memory_format("{\"type\":\"%s\",\"battle\":\"b%d\",\"step\":%d}", type,
                               step / STEPS_BETWEEN_STATES, step);
    message.head = slice_of(head);
    stream_send(link, &message);
    free(head);
}

static void send_to_each_view(stream *link, const char *type, int step, battle_record record,
                              const char *list) {
    for (int view = 0; view < BATTLE_VIEWS; view++) {
        send_record(link, type, step,
                    (battle_json_message){.record = record, .list = list, .view = view});
    }
}

static void play(stream *link, game *made) {
    failure why;
    battle *state = battle_start(memory_new(1, made->size), made->pack, &made->setup, work);
    battle_command commands[GAME_COMMANDS_MAX];
    size_t count = 0;

    battle_progress progress = BATTLE_DECIDING;
    for (int step = 0; step < STEPS_MAX && progress == BATTLE_DECIDING; step++) {
        if (step % STEPS_BETWEEN_STATES == 0) {
            send_to_each_view(link, "battle_start_sync", step, battle_record_state(state, work),
                              NULL);
        }
        progress = battle_advance(state, commands, count, work, &why);
        send_to_each_view(link, "battle_turn_result", step, battle_record_events(work), "events");
        if (progress != BATTLE_DECIDING) {
            break;
        }

        count = game_choose(state, made->setup.seat_count, &made->luck, work, commands);
        for (size_t seat = 0; seat < made->setup.seat_count; seat++) {
            battle_record prompt =
                battle_record_prompt(state, (int)seat, commands, step % 2 * count, work);
            send_record(link, "battle_prompt", step,
                        (battle_json_message){.record = prompt, .view = BATTLE_VIEW_FULL});
        }
    }
    free(state);
}

Test(games, every_message_decodes_to_its_json) {
    const char *corpus = getenv("COMPACT_CORPUS");
    stream link = {.encoder = compact_encoder_new(1)};
    link.corpus = corpus != NULL ? fopen(corpus, "w") : NULL;
    cr_assert(corpus == NULL || link.corpus != NULL, "cannot write %s", corpus);
    work = memory_new(1, battle_workspace_size());

    for (uint32_t number = 0; number < (corpus != NULL ? GAMES_IN_CORPUS : GAMES); number++) {
        game made;
        game_make(&made, number);
        play(&link, &made);
        game_free(&made);
        compact_forget_addresses(link.encoder);
        if (number % 4 == 3) {
            stream_close(&link);
        }
    }

    cr_assert(corpus == NULL || fclose(link.corpus) == 0);
    compact_encoder_free(link.encoder);
    free(work);
}
