// Checks what the server has stored against what the bot was told: its profile, and its replays.

#include <inttypes.h>

#include "cli/bots/record.h"

static void add_asset(cJSON *assets, const char *name, int64_t count) {
    double total = (double)json_integer_or(assets, name, 0) + (double)count;
    cJSON_DeleteItemFromObjectCaseSensitive(assets, name);
    cJSON_AddNumberToObject(assets, name, total);
}

// Profiles, rewards and costs all have `exp`, `gold` and `items`.
static void add_assets(cJSON *assets, const cJSON *amounts, int64_t sign) {
    add_asset(assets, "exp", sign * json_integer_or(amounts, "exp", 0));
    add_asset(assets, "gold", sign * json_integer_or(amounts, "gold", 0));

    JSON_EACH (item, json_member(amounts, "items")) {
        add_asset(assets, json_string_or(item, "item", ""),
                  sign * json_integer_or(item, "count", 0));
    }
}

void bots_audit_credit(bots_bot *bot, const cJSON *end) {
    if (bot->assets != NULL) {
        add_assets(bot->assets, json_member(end, "rewards"), 1);
        add_assets(bot->assets, json_member(end, "spent"), -1);
    }
}

static void compare_assets(const bots_bot *bot, const cJSON *profile, const cJSON *held) {
    cJSON *missing = cJSON_Duplicate(bot->assets, true);
    add_assets(missing, profile, -1);

    JSON_EACH (asset, missing) {
        if (asset->valuedouble != 0) {
            bots_error(bot, "profile", "it has %" PRId64 " %s, and was told of %" PRId64,
                       json_integer_or(held, asset->string, 0), asset->string,
                       json_integer_or(bot->assets, asset->string, 0));
        }
    }
    cJSON_Delete(missing);
    bots_count(bot, BOTS_PROFILES_CHECKED);
}

void bots_audit_profile(bots_bot *bot, const cJSON *reply) {
    // While a person leads, a bot that is away can miss any number of battles.
    if (!bot->ready && bot->group->activity == BOTS_COMPANY) {
        cJSON_Delete(bot->assets);
        bot->assets = NULL;
    }

    // A battle holds its cost and the bag until its end says what became of them.
    if (bot->seat.record != NULL && !bot->seat.watching) {
        return;
    }

    const cJSON *profile = json_member(reply, "profile");
    cJSON *held = cJSON_CreateObject();
    add_assets(held, profile, 1);
    if (bot->assets != NULL) {
        compare_assets(bot, profile, held);
    }
    cJSON_Delete(bot->assets);
    bot->assets = held;
}

static void on_profile(void *owner, const cJSON *reply, const char *note) {
    (void)note;
    bots_audit_profile(owner, reply);
    bots_bot_close_request(owner);
}

void bots_audit_cancel(bots_bot *bot) {
    if (bot->replay.record != NULL) {
        bots_record_release(bot->swarm, bot->replay.record);
    }
    bot->replay = (bots_replay){0};
}

static void on_replay_page(void *owner, const cJSON *reply, const char *note);

static void ask_replay_page(bots_bot *bot, const cJSON *after) {
    buffer *out = client_request(bot->session, "replay_get");
    json_string(out, "battle", bots_record_id(bot->replay.record));
    client_request_after(out, after);
    client_ask(bot->session, on_replay_page, NULL);
}

static void on_replay_page(void *owner, const cJSON *reply, const char *note) {
    (void)note;
    bots_bot *bot = owner;
    bots_replay *replay = &bot->replay;
    const char *battle = bots_record_id(replay->record);

    JSON_EACH (stored, json_member(reply, "steps")) {
        int64_t step = json_integer_or(stored, "step", 0);
        if (step != replay->step + 1 ||
            !bots_record_matches_replay(replay->record, replay->view, step,
                                        json_member(stored, "events"))) {
            bots_error(bot, "step_differs",
                       "step %" PRId64 " of battle %s is stored otherwise than it was told",
                       replay->step + 1, battle);
        }
        replay->step = step;
    }

    if (json_member(reply, "next") != NULL) {
        ask_replay_page(bot, json_member(reply, "next"));
        return;
    }
    if (replay->step < replay->step_seen) {
        bots_error(bot, "step_lost",
                   "it saw step %" PRId64 " of battle %s, whose replay has %" PRId64,
                   replay->step_seen, battle, replay->step);
    }
    bots_count(bot, BOTS_REPLAYS_CHECKED);
    bots_audit_cancel(bot);
    bots_bot_close_request(bot);
}

void bots_audit_battle(bots_bot *bot, bool stayed) {
    if (!bot->swarm->checks) {
        return;
    }

    // A bot that is just returning has asked for its profile already.
    if (bot->ready) {
        bot->open_requests++;
        bots_ask(bot, "profile_get", NULL, NULL, on_profile);
    }

    // A step that a crash undid could have been played again, differently, while the bot was away.
    if (stayed && bot->seat.interrupted && bot->replay.record == NULL) {
        bot->open_requests++;
        bot->replay = (bots_replay){
            .record = bots_record_hold(bot->swarm, bots_record_id(bot->seat.record)),
            .view = bot->seat.view,
            .step_seen = bot->seat.step,
        };
        ask_replay_page(bot, NULL);
    }
}
