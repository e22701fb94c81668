#include "tests/battle/engine/games/game.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/json_read.h"
#include "tests/battle/engine/games/grammar.h"

enum {
    LEGAL_MAX = 256,
    QUEUE_ODDS = 4,
    WITHDRAW_ODDS = 40,
    SURRENDER_ODDS = 150,
};

static const char *const stages[] = {"rounds", "turns", "timeline"};
static const char *const players[GAME_SEATS_MAX] = {"ann", "bo", "cy"};
static const battle_gear ring[] = {{.slot = "hand", .item = "ring"}};
static const battle_amount tonics[] = {{"tonic", 2}};
static const battle_build builds[] = {
    {.unit = "hero", .gear = ring, .gear_count = 1, .name = "\"Ace\""},
    {.unit = "pet"},
    {.unit = "hero", .level = 3, .hp = 25},
};

battle_pack *game_compile(slice tables, buffer *report) {
    failure why;
    cJSON *object = json_parse(tables, JSON_DEPTH_MAX, &why);
    if (object == NULL) {
        buffer_append_text(report, why.message);
        return NULL;
    }

    table_set set = {0};
    table_problems problems = {0};
    tables_load_object(&set, object, "tables", &problems);
    battle_pack *pack = import_tables(&set, 1, (compiler_options){.is_generated = true}, &problems);
    if (pack == NULL) {
        table_problems_write_text(&problems, report);
    }

    table_problems_free(&problems);
    tables_free(&set);
    cJSON_Delete(object);
    return pack;
}

static void take_seats(game *made) {
    made->setup.seats = made->seats;
    made->setup.seat_count = 1 + dice_roll(&made->luck, GAME_SEATS_MAX);
    for (size_t i = 0; i < made->setup.seat_count; i++) {
        size_t first = dice_roll(&made->luck, 2);
        made->seats[i] = (battle_seat){
            .player = players[i],
            .side = i == GAME_SEATS_MAX - 1,
            .level = 1 + (int)i,
            .lineup = {builds + first, 2},
            .bag = {tonics, i != 1},
        };
    }
}

void game_vary(game *made) {
    made->mode = (made->mode + 1) % COUNT_OF(stages);
    made->setup.stage = stages[made->mode];
    made->setup.seed[BATTLE_SEED_BYTES - 1]++;
    made->luck = (dice){.key = made->setup.seed, .nonce = {UINT32_MAX}};
    take_seats(made);

    failure why;
    made->size = battle_size(made->pack, &made->setup, &why);
    assert(made->size > 0);
}

static void compile_or_abort(game *made) {
    buffer report = {0};
    made->pack = game_compile(buffer_slice(&made->tables), &report);
    if (made->pack == NULL) {
        (void)fprintf(stderr, "%s\nthis game is refused:\n%s", buffer_text(&made->tables),
                      buffer_text(&report));
        abort();
    }
    buffer_free(&report);
}

void game_make(game *made, uint32_t number) {
    *made = (game){.mode = number};
    for (size_t i = 0; i < sizeof number; i++) {
        made->setup.seed[i] = (uint8_t)(number >> (8 * i));
    }
    grammar_expand("game", &(dice){.key = made->setup.seed, .nonce = {UINT32_MAX}}, &made->tables);

    compile_or_abort(made);
    game_vary(made);
}

static void copy_member(cJSON *to, const char *key, const cJSON *value) {
    cJSON_DeleteItemFromObject(to, key);
    cJSON_AddItemToObject(to, key, cJSON_Duplicate(value, true));
}

static void lay_variables_over(buffer *text, dice *luck) {
    failure why;
    cJSON *tables = json_parse(buffer_slice(text), JSON_DEPTH_MAX, &why);
    text->length = 0;
    grammar_expand("lasting", luck, text);
    cJSON *added = json_parse(buffer_slice(text), JSON_DEPTH_MAX, &why);

    copy_member(tables, "variables", json_member(added, "variables"));
    copy_member(json_member(tables, "formulas")->child, "value", json_member(added, "might"));
    for (cJSON *stage = json_member(tables, "stages")->child; stage != NULL; stage = stage->next) {
        copy_member(stage, "starting_hp", json_member(added, "starting_hp"));
        copy_member(stage, "sets", json_member(added, "sets"));
    }

    char *printed = cJSON_PrintUnformatted(tables);
    text->length = 0;
    buffer_append_text(text, printed);
    free(printed);
    cJSON_Delete(added);
    cJSON_Delete(tables);
}

void game_add_variables(game *made) {
    static const battle_amount own[] = {{"mood", -7}, {"stars:turns", 3}, {"stars:*", 5}};
    static const battle_amount scars[] = {{"scars", 20}, {"scars", 500}};
    static const battle_build scarred[] = {
        {.id = "hero", .unit = "hero", .variables = {scars, 1}},
        {.id = "pet", .unit = "pet", .variables = {scars + 1, 1}},
    };
    lay_variables_over(&made->tables, &made->luck);
    compiler_pack_free(made->pack);
    compile_or_abort(made);

    made->seats[0].variables = (battle_amounts){own, COUNT_OF(own)};
    made->seats[0].lineup = (battle_builds){scarred, COUNT_OF(scarred)};
    failure why;
    made->size = battle_size(made->pack, &made->setup, &why);
    assert(made->size > 0);
}

void game_free(game *made) {
    compiler_pack_free(made->pack);
    buffer_free(&made->tables);
}

static battle_command choose_one(const battle *state, int unit, dice *luck,
                                 battle_workspace *work) {
    uint32_t whim = dice_roll(luck, 8);
    battle_command legal[LEGAL_MAX];
    size_t count = whim > 1 ? battle_legal_commands(state, unit, legal, LEGAL_MAX, work) : 0;
    if (count == 0) {
        return battle_choose(state, (battle_commands){0}, unit,
                             whim == 0 ? BATTLE_BY_TIMEOUT : BATTLE_BY_AI, work);
    }
    return legal[dice_roll(luck, (uint32_t)count)];
}

size_t game_choose(const battle *state, size_t seat_count, dice *luck, battle_workspace *work,
                   battle_command commands[GAME_COMMANDS_MAX]) {
    battle_decision decision;
    battle_get_decision(state, &decision);
    size_t count = 0;
    for (size_t i = 0; i < decision.count; i++) {
        commands[count++] = choose_one(state, decision.deciders[i].unit, luck, work);
    }

    failure why;
    if (decision.count > 0 && dice_roll(luck, QUEUE_ODDS) == 0) {
        commands[count] = choose_one(state, decision.deciders[0].unit, luck, work);
        commands[count].kind = BATTLE_COMMAND_QUEUED;
        count += battle_check(state, decision.deciders[0].seat, &commands[count], work, &why) ==
                 BATTLE_LEGAL;
    }

    int lead = battle_seat_lead(state, (int)dice_roll(luck, (uint32_t)seat_count));
    if (dice_roll(luck, WITHDRAW_ODDS) == 0) {
        commands[count++] = (battle_command){.kind = BATTLE_COMMAND_WITHDRAW, .unit = lead};
    }
    if (dice_roll(luck, SURRENDER_ODDS) == 0) {
        commands[count++] = (battle_command){.kind = BATTLE_COMMAND_SURRENDER, .unit = lead};
    }
    return count;
}

static uint64_t mix(uint64_t digest, uint64_t value) {
    digest = (digest ^ value) * UINT64_C(0x100000001b3);
    return digest ^ digest >> 29;
}

uint64_t game_digest_bytes(uint64_t digest, slice bytes) {
    for (size_t i = 0; i < bytes.length; i++) {
        digest = mix(digest, (unsigned char)bytes.data[i]);
    }
    return digest;
}

uint64_t game_digest(uint64_t digest, battle_record record) {
    for (size_t i = 0; i < record.count; i++) {
        const battle_member *member = &record.members[i];
        digest = mix(mix(digest, member->type), member->views);
        digest = game_digest_bytes(digest, slice_of(battle_member_name(member)));
        if (member->type == BATTLE_TYPE_NAME || member->type == BATTLE_TYPE_TEXT) {
            digest = game_digest_bytes(digest, slice_of(member->text));
        } else if (member->type < BATTLE_TYPE_NAME) {
            digest = mix(digest, (uint64_t)member->value);
        }
    }
    return digest;
}
