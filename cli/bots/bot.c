// One bot's connection: arriving, leaving, and handing each message to the part that takes it.

#include "cli/bots/bot.h"

#include <stdio.h>
#include <sys/param.h>

#include "base/text.h"

static const char *const names[] = {
    "Alder",  "Briar",   "Cedar", "Dahlia",  "Elm",  "Fern",   "Gorse",  "Hazel",
    "Iris",   "Juniper", "Kelp",  "Laurel",  "Moss", "Nettle", "Olive",  "Poppy",
    "Quince", "Rowan",   "Sage",  "Thistle", "Ulex", "Violet", "Willow", "Yarrow",
};

static const struct {
    const char *type;
    void (*take)(bots_bot *bot, const cJSON *message);
} pushes[] = {
    {"battle_prompt", bots_fight_take_prompt},
    {"battle_turn_result", bots_fight_take_result},
    {"battle_start_sync", bots_fight_take_start},
    {"battle_end_sync", bots_fight_take_end},
    {"battle_presence", bots_fairness_take_presence},
    {"rating_sync", bots_fairness_take_rating},
    {"battle_watch_end", bots_fight_take_watch_end},
    {"party_sync", bots_party_take_sync},
    {"party_disband", bots_party_take_disband},
    {"party_invite_recv", bots_social_take_invitation},
    {"party_chat", bots_social_take_chat},
    {"chat_recv", bots_social_take_chat},
    {"friend_add_recv", bots_social_take_friend},
    {"challenge_recv", bots_social_take_challenge},
    {"match_sync", bots_group_take_match},
};

bots_bot *bots_bot_find(const bots_swarm *swarm, const char *id) {
    bots_bot *found = NULL;
    HASH_FIND_STR(swarm->bots_by_id, id, found);
    return found;
}

static void set_id(bots_bot *bot, const char *id) {
    if (bot->id[0] != '\0') {
        HASH_DEL(bot->swarm->bots_by_id, bot);
    }
    text_copy(bot->id, sizeof bot->id, id);
    if (bot->id[0] != '\0') {
        HASH_ADD_STR(bot->swarm->bots_by_id, id, bot);
    }
}

static void forget_player(bots_bot *bot) {
    bots_fight_forget(bot);
    bots_audit_cancel(bot);
    bots_party_forget(bot);
    cJSON_Delete(bot->assets);
    bot->assets = NULL;
    bot->party_owed = 0;
    bot->missing_battle = false;
    set_id(bot, "");
}

static void become_newcomer(bots_bot *bot) {
    size_t index = (size_t)(bot - bot->swarm->bots);
    char name[BOTS_LABEL_SIZE];
    (void)snprintf(name, sizeof name, index < COUNT_OF(names) ? "%s" : "%s%zu",
                   names[index % COUNT_OF(names)], index / COUNT_OF(names) + 1);

    forget_player(bot);
    client_identify(bot->session, CLIENT_BY_NAME, name);
}

void bots_ask(bots_bot *bot, const char *type, const char *key, const char *value,
              client_reply_handler *handler) {
    buffer *out = client_request(bot->session, type);
    if (key != NULL) {
        json_string(out, key, value);
    }
    client_ask(bot->session, handler, value);
}

static void end_outage(bots_bot *bot) {
    bots_swarm *swarm = bot->swarm;
    if (bot->cut_off && --swarm->cut_off == 0) {
        uint64_t length_ms = bots_now_ms(swarm) - swarm->outage_began_ms;
        swarm->tally->longest_outage_ms = MAX(swarm->tally->longest_outage_ms, length_ms);
    }
    bot->cut_off = false;
}

static void become_ready(bots_bot *bot) {
    bot->ready = true;
    end_outage(bot);
    bots_social_arrive(bot);
    bots_group_nudge(bot->group);
}

static void on_caught_up(void *owner, const cJSON *reply, const char *note) {
    (void)note;
    bots_bot *bot = owner;

    bots_fight_check_return(bot);
    bots_party_check_return(bot);
    if (bot->swarm->checks) {
        bots_audit_profile(bot, reply);
    }
    become_ready(bot);
}

static void on_online(void *owner, const cJSON *reply) {
    bots_bot *bot = owner;
    const char *id = json_string_or(json_member(reply, "player"), "id", "");
    bool returning = bot->id[0] != '\0';

    bot->swarm->reached = true;
    bot->away = false;
    if (returning ? !text_equal(id, bot->id)
                  : id[0] == '\0' || bots_bot_find(bot->swarm, id) != NULL) {
        bots_error(bot, "identity", "it was logged in as \"%s\"", id);
    } else if (!returning) {
        set_id(bot, id);
    }

    // The reply to any request that passes through the outbox marks the end of what is repeated.
    if (returning || bot->swarm->checks) {
        bots_ask(bot, bot->swarm->checks ? "profile_get" : "stage_list", NULL, NULL, on_caught_up);
    } else {
        become_ready(bot);
    }
}

static void note_absence(bots_bot *bot) {
    if (bot->ready) {
        bot->left_at_ms = bots_now_ms(bot->swarm);
    }
    bot->ready = false;
    bot->open_requests = 0;

    bots_audit_cancel(bot);
    bots_party_forget(bot);
    bots_fight_disconnect(bot);
    bots_group_upset(bot->group);
}

static void note_loss(bots_bot *bot, const client_loss *loss) {
    bots_swarm *swarm = bot->swarm;
    if (text_equal(loss->code, "moved")) {
        bots_count(bot, BOTS_MOVES);
    } else {
        bots_count(bot, BOTS_CONNECTIONS_LOST);
        bot->seat.interrupted = true;
        memset(bot->group->rosters, 0, sizeof bot->group->rosters);
    }

    if (!bot->cut_off && swarm->cut_off++ == 0) {
        swarm->outage_began_ms = bots_now_ms(swarm);
    }
    bot->cut_off = true;
    note_absence(bot);
}

static void on_offline(void *owner, const client_loss *loss) {
    bots_bot *bot = owner;
    failure_set(&bot->swarm->setback, "%s", loss->message);
    if (loss->was_online) {
        note_loss(bot, loss);
    }

    if (bots_take_dismissal(bot, loss) && loss->final) {
        become_newcomer(bot);
        bots_bot_reconnect(bot, BOTS_RETRY_MS);
        bots_group_nudge(bot->group);
    }
}

static void on_push(void *owner, const char *type, const cJSON *message) {
    for (size_t i = 0; i < COUNT_OF(pushes); i++) {
        if (text_equal(pushes[i].type, type)) {
            pushes[i].take(owner, message);
            return;
        }
    }
}

static void on_garbled(void *owner, const char *problem) {
    bots_error(owner, "protocol", "%s", problem);
}

const client_callbacks bots_client_callbacks = {
    .online = on_online,
    .offline = on_offline,
    .push = on_push,
    .refused = bots_take_refusal,
    .garbled = on_garbled,
    .skim = bots_skim,
};

void bots_bot_start(bots_bot *bot) {
    uv_timer_init(&bot->swarm->loop, &bot->thinking);
    bot->thinking.data = bot;
    bot->session = client_new(bot->swarm->pool, bot);
    become_newcomer(bot);
    client_connect(bot->session, 0);
}

void bots_bot_close(bots_bot *bot) {
    forget_player(bot);
    buffer_free(&bot->actions);
    buffer_free(&bot->thrifty_actions);
    client_free(bot->session);
    uv_close((uv_handle_t *)&bot->thinking, NULL);
}

void bots_bot_reconnect(bots_bot *bot, int64_t delay_ms) {
    bot->away = true;
    note_absence(bot);
    client_connect(bot->session, delay_ms);
}

void bots_bot_drop(bots_bot *bot) {
    const bots_role *role = bot->group->role;
    bots_count(bot, BOTS_DROPS);
    bots_bot_reconnect(bot, bots_draw_ms(bot->swarm, role->away));

    if (!bots_roll(bot->swarm, role->return_chance)) {
        bots_count(bot, BOTS_REPLACEMENTS);
        become_newcomer(bot);
    }
}

void bots_bot_close_request(bots_bot *bot) {
    if (bot->open_requests > 0) {
        bot->open_requests--;
    }
    bots_group_nudge(bot->group);
}

static void on_last_reply(void *owner, const cJSON *reply, const char *note) {
    (void)reply;
    (void)note;
    bots_bot_close_request(owner);
}

void bots_bot_settle(bots_bot *bot) {
    if (bot->settled) {
        return;
    }
    if (bot->id[0] == '\0' || bot->seat.watching) {
        bots_count_settled(bot);
        return;
    }
    if (bot->away) {
        bot->away = false;
        client_connect(bot->session, 0);
    }
    if (!bot->ready || bot->open_requests > 0) {
        return;
    }

    if (bot->seat.record != NULL) {
        bots_fight_leave(bot);
    } else if (bot->party.id != 0) {
        bot->open_requests++;
        bots_party_leave(bot, on_last_reply);
    } else {
        bots_count_settled(bot);
    }
}
