// The swarm, its groups and its bots, as the files of this folder share them.
#pragma once

#include <uthash.h>

#include "cli/bots/swarm.h"

enum {
    BOTS_ID_SIZE = 65,
    BOTS_RETRY_MS = 2000, // After which what has led nowhere is tried again.
    BOTS_ROSTERS_KEPT = 4,
};

typedef struct bots_bot bots_bot;
typedef struct bots_record bots_record;

typedef enum bots_phase {
    BOTS_WARMING,
    BOTS_MEASURING,
    BOTS_SETTLING, // Leaving battles and parties, and making the last checks.
    BOTS_FINISHED,
} bots_phase;

typedef struct bots_swarm {
    const bots_plan *plan;
    bots_tally *tally;
    bool checks;
    uv_loop_t loop;
    client_pool *pool;
    unsigned short dice[3];

    bots_bot *bots;
    size_t bot_count;
    bots_bot *bots_by_id;
    struct bots_group *groups;
    size_t group_count;
    bots_record *records; // The battles that bots are in, by id.

    bool seeks_stage;    // No party forms until the server has listed its stages.
    uint64_t seek_at_ms; // When it may be asked again.
    char *stage;         // In place of the script's, or NULL.
    size_t seats;        // The most bots in a group.

    bots_phase phase;
    size_t satisfied; // Bots that have finished the plan's battles.
    size_t settled;
    size_t cut_off; // Bots that lost their connection and are not back.
    uint64_t outage_began_ms;
    bool reached;     // Whether any bot has logged in.
    failure setback;  // The latest failure to connect.
    failure *give_up; // Why the run was given up, if it was.
    bool given_up;

    uv_timer_t clock;
    uv_timer_t ticker;
    uv_signal_t interrupt;
    uv_signal_t terminate;
    uint64_t began_ms;
    bots_window window_start;
    uint64_t turns_shown;
    uint64_t shown_at_ms;
} bots_swarm;

// One version of a party, as the first member to hear of it was told.
typedef struct bots_roster {
    uint64_t party;
    int64_t revision;
    uint64_t digest;
} bots_roster;

// Bots that keep one party.
typedef struct bots_group {
    bots_swarm *swarm;
    const bots_role *role;
    bots_activity activity;
    bots_bot *members;
    size_t size;
    size_t ordinal;           // Among its role's groups.
    struct bots_group *rival; // Whom it challenges, or is challenged by.

    uv_timer_t timer;
    uint64_t free_at_ms; // Until then it rests, or awaits what it asked for.
    bool queued;
    unsigned attempts; // Requests that have led nowhere, in a row.
    size_t battles;
    uint64_t battle; // A digest of the latest one's id.
    char refusal[BOTS_LABEL_SIZE];
    bots_roster rosters[BOTS_ROSTERS_KEPT];
} bots_group;

// A bot's party, as the bot was last told.
typedef struct bots_party {
    uint64_t id; // A digest, or 0 for none.
    int64_t revision;
    bots_bot *leader; // NULL if that is no member of the group.
    size_t players;
    size_t companions;
    char *stranger; // A player in it who is no member of the group.
} bots_party;

// A bot's part in a battle.
typedef struct bots_seat {
    bots_record *record; // NULL outside battle.
    int view;
    bool watching;
    bool confirmed;   // Whether this connection has been told of the battle.
    bool interrupted; // Whether a connection was lost during it.
    bool leaving;
    int64_t step;
    int64_t prompt;         // The open one, or -1.
    int64_t thrifty_prompt; // The latest that got a second answer.
    bool answered;
    uint64_t due_ms; // When the next message is overdue.
} bots_seat;

// Another person in an honest bot's battle.
typedef struct bots_fighter {
    uint64_t id; // A digest.
    bool opposes;
    bool in_party;
    bool away;     // Idle or offline.
    bool absent;   // Gone; or away, and the AI has had to play for them.
    int deadlines; // That the bot has waited out for them, in a row.
} bots_fighter;

// What an honest bot has seen of the others in its latest battle.
typedef struct bots_fairness {
    uint64_t battle; // A digest of its id.
    bool stayed;     // The bot was there until the end.
    size_t count;
    bots_fighter fighters[BOTS_PARTY_SIZE_MAX];
} bots_fairness;

// A stored replay that is being compared with what the bot saw.
typedef struct bots_replay {
    bots_record *record; // NULL if there is none.
    int view;
    int64_t step;
    int64_t step_seen;
} bots_replay;

struct bots_bot {
    bots_swarm *swarm;
    bots_group *group;
    client *session;
    char id[BOTS_ID_SIZE];
    UT_hash_handle hh;

    bool ready;   // Logged in, and told all that the server had to repeat.
    bool cut_off; // Offline against its will.
    bool away;    // Offline by the script.
    bool settled;
    unsigned open_requests; // Open requests that the group's next battle must wait for.
    uint64_t left_at_ms;
    uint64_t asked_at_ms; // Its latest step toward the group's party.

    bots_party party;
    bool awaits_notice;
    bool leaves_party;
    uint64_t party_owed; // The party that it must find itself in on its return, or 0.

    bots_seat seat;
    uv_timer_t thinking;
    buffer actions;         // The answer to the open prompt.
    buffer thrifty_actions; // To send if that is refused for what allies spend; or empty.
    uint64_t actions_for;   // A digest of the choices that it was made from, if it can serve again.
    uint64_t skimmed;       // A digest that skimming took of the message at hand, or 0.
    unsigned late_allowed;  // Commands that may yet be refused for coming too late.
    size_t battles;
    uint64_t last_battle; // Digests of the last battle's id and of its end.
    uint64_t last_end;
    cJSON *assets; // What its profile must hold, by asset; NULL until that is first read.
    bots_replay replay;
    bots_fairness fairness;
    bool missing_battle; // It is offline by the script, and its party has begun without it.
};

// swarm.c

// Counts something wrong that the server said or did.
PRINTF_LIKE(3) void bots_error(const bots_bot *bot, const char *kind, const char *format, ...);

// Ends the run at once, with advice for whoever started it.
PRINTF_LIKE(2) void bots_give_up(bots_swarm *swarm, const char *format, ...);

// Divides the bots into groups, or into smaller ones while none has a party yet.
void bots_form_groups(bots_swarm *swarm);

void bots_count_battle(bots_bot *bot);
void bots_count_settled(bots_bot *bot);

static inline void bots_count(const bots_bot *bot, bots_counter counter) {
    bot->swarm->tally->counts[counter]++;
}

static inline bool bots_checks_fairness(const bots_bot *bot) {
    return bot->swarm->checks && bot->group->role->honest && !bot->seat.watching;
}

static inline uint64_t bots_now_ms(const bots_swarm *swarm) {
    return uv_now(&swarm->loop);
}

// dice.c

size_t bots_pick(bots_swarm *swarm, size_t count);
bool bots_roll(bots_swarm *swarm, double chance);
int64_t bots_draw_ms(bots_swarm *swarm, bots_span span);

// bot.c

extern const client_callbacks bots_client_callbacks;

void bots_bot_start(bots_bot *bot);
void bots_bot_close(bots_bot *bot);
bots_bot *bots_bot_find(const bots_swarm *swarm, const char *id);

// Drops the connection, as the script says: to return after a while, or to be replaced.
void bots_bot_drop(bots_bot *bot);

void bots_bot_reconnect(bots_bot *bot, int64_t delay_ms);
void bots_bot_close_request(bots_bot *bot);

// Takes the next step toward leaving in good order.
void bots_bot_settle(bots_bot *bot);

// Sends a request with one member that is text, or with none if `key` is NULL. The handler's note
// is the `value`.
void bots_ask(bots_bot *bot, const char *type, const char *key, const char *value,
              client_reply_handler *handler);

// refusal.c

void bots_take_refusal(void *owner, const char *request, const cJSON *error);

// Deals with a connection that the server refused or ended for a reason. Returns whether the bot
// plays on.
bool bots_take_dismissal(bots_bot *bot, const client_loss *loss);

// group.c

// Has the group look at what it should do next, once the messages at hand are read.
void bots_group_nudge(bots_group *group);

// Forgets what the group had asked for, which a lost connection may have undone.
void bots_group_upset(bots_group *group);

void bots_group_take_match(bots_bot *bot, const cJSON *message);

// stage.c

// Asks the server for its stages, unless an answer is due. Every group is nudged when it comes.
void bots_stage_seek(bots_bot *bot);

// party.c

// Takes a step toward one party of all the members. Returns its leader once there is one.
bots_bot *bots_party_gather(bots_group *group);

void bots_party_take_sync(bots_bot *bot, const cJSON *message);
void bots_party_take_disband(bots_bot *bot, const cJSON *message);
void bots_party_leave(bots_bot *bot, client_reply_handler *handler);
void bots_party_forget(bots_bot *bot);
void bots_party_check_return(bots_bot *bot);

// social.c

void bots_social_arrive(bots_bot *bot);
void bots_social_chat(bots_bot *bot);
void bots_social_keep_company(bots_bot *bot, const cJSON *party, bool joined);
void bots_social_take_invitation(bots_bot *bot, const cJSON *message);
void bots_social_take_challenge(bots_bot *bot, const cJSON *message);
void bots_social_take_friend(bots_bot *bot, const cJSON *message);
void bots_social_take_chat(bots_bot *bot, const cJSON *message);

// fight.c

void bots_fight_take_start(bots_bot *bot, const cJSON *message);
void bots_fight_take_prompt(bots_bot *bot, const cJSON *message);
void bots_fight_take_result(bots_bot *bot, const cJSON *message);
void bots_fight_take_end(bots_bot *bot, const cJSON *message);
void bots_fight_take_watch_end(bots_bot *bot, const cJSON *message);

// What taking a message comes to, for one that is skimmed. A prompt's answer is in `bot->actions`.
void bots_fight_check_resumption(const bots_bot *bot, int64_t step);
void bots_fight_confirm_seat(bots_bot *bot, int64_t step);
void bots_fight_open_prompt(bots_bot *bot, int64_t prompt, int64_t time_left_ms);
void bots_fight_finish_step(bots_bot *bot, int64_t step);

// Answers the open prompt again after an `illegal_skill`. Returns false if that refusal cannot have
// been for an item or a resource that another command was to spend.
bool bots_fight_spend_less(bots_bot *bot);

void bots_fight_disconnect(bots_bot *bot);
void bots_fight_check_return(bots_bot *bot);
void bots_fight_leave(bots_bot *bot);
void bots_fight_forget(bots_bot *bot);

// skim.c

// Returns whether it took the message, which then needs no parsing.
bool bots_skim(void *owner, const client_glimpse *glimpse);

// choose.c

// Sets `actions`, with a command for each of the prompt's units that has none, and
// `thrifty_actions`.
void bots_choose(bots_bot *bot, const cJSON *prompt);

// fairness.c. Only a bot whose role is honest is given starts, results and ends.

void bots_fairness_take_start(bots_bot *bot, const cJSON *message);
void bots_fairness_take_presence(bots_bot *bot, const cJSON *message);
void bots_fairness_take_result(bots_bot *bot, const cJSON *message, bool answered);
void bots_fairness_take_end(bots_bot *bot, const cJSON *message);
void bots_fairness_take_rating(bots_bot *bot, const cJSON *message);

// audit.c

// Adds what an ended battle gave and took to what the profile must hold.
void bots_audit_credit(bots_bot *bot, const cJSON *end);

// Compares the profile in a reply with what it must hold.
void bots_audit_profile(bots_bot *bot, const cJSON *reply);

// After a battle's end: checks the profile, and the replay of one that the bot `stayed` in through
// a lost connection.
void bots_audit_battle(bots_bot *bot, bool stayed);
void bots_audit_cancel(bots_bot *bot);
