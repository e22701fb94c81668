// One person's game, as the files of this folder share it.
//
// Commands run outside the event loop, so they can wait for a reply with play_call. Pushes are
// taken during any wait, and may replace every tree that the game holds: copy what must last.
#pragma once

#include "cli/play/terminal.h"
#include "clients/c/client.h"
#include "workbench/narration/combat_log.h"

enum {
    PLAY_ID_SIZE = 132,
    PLAY_NAME_SIZE = 100,
    MS_PER_SECOND = 1000,
};

typedef struct play_person {
    char id[PLAY_ID_SIZE];
    char name[PLAY_NAME_SIZE];
    char battle[PLAY_ID_SIZE]; // The one that they are in, if that is known.
} play_person;

typedef struct play_battle {
    combat_log log; // Without a state outside battle.
    bool watching;
    bool automatic;
    int64_t round_drawn;

    cJSON *prompt; // The open one. A unit is marked `chosen` as its command is accepted.
    uint64_t deadline_ms;
    int ready_count;
    int aiming; // The place in the menu of the skill whose aim is being asked for, or 0.
} play_battle;

typedef struct play_game {
    uv_loop_t loop;
    play_terminal *terminal;
    styled_text *out;
    client *session;
    failure ending; // Why the game could not go on, or empty.

    const char *address;
    const char *language; // Or NULL.
    char *login_name;
    char *token_path; // NULL if the token is not kept.
    bool by_ticket;
    bool remembers_name;
    bool asking_name;
    bool ready;  // Logged in, and told all that the server had to repeat.
    bool moving; // To another node.
    bool refused;
    bool greeted;
    bool knows_menu;
    uint64_t offline_since_ms;
    unsigned failed_attempts;
    cJSON *reply;

    play_person self;
    int64_t level;
    char *zone;
    bool left_world; // Has turned world chat off.
    char content[PLAY_ID_SIZE];
    cJSON *catalog; // Tables by name.
    cJSON *profile; // As play_fetch_profile last read it.
    cJSON *party;
    bool had_party;
    cJSON *offers;        // PLAYER + {offer}: invitations, challenges and notices, oldest first.
    cJSON *acquaintances; // PLAYER: those lately heard of, oldest first.
    char queue[PLAY_ID_SIZE];
    char last_stage[PLAY_ID_SIZE];
    play_battle battle;
} play_game;

// `text` is the rest of the line, trimmed, and may be changed.
typedef void play_command_handler(play_game *game, char *text);
typedef void play_push_handler(play_game *game, const cJSON *message);

#define play_say(game, ...) styled_line((game)->out, STYLE_PLAIN, __VA_ARGS__)
#define play_hint(game, ...) styled_line((game)->out, STYLE_FAINT, __VA_ARGS__)
#define play_announce(game, ...) styled_line((game)->out, STYLE_NOTICE, __VA_ARGS__)
#define play_object(game, ...) styled_line((game)->out, STYLE_BAD, __VA_ARGS__)

// session.c

extern const client_callbacks play_client_callbacks;

// Sends the open request and waits. Returns its `ok`, which lasts until the next call; or NULL,
// having told the player why.
const cJSON *play_call(play_game *game);

// The same, for a request with no member, or with one that is text.
const cJSON *play_call_with(play_game *game, const char *type, const char *key, const char *value);

// Reads every page of a list in the player's language, and returns its entries as play_call would.
const cJSON *play_call_all(play_game *game, const char *type, const char *list, const char *key,
                           const char *value);

// Opens a request that spends, naming the tables whose prices the player has been shown.
buffer *play_request_priced(play_game *game, const char *type);

// Puts the names in a message, a state or a prompt into the player's language. `tree` may be NULL.
void play_translate(const play_game *game, cJSON *tree);

// Fetches the catalog, unless that of this pack is at hand.
void play_require_catalog(play_game *game, const char *content);

// account.c

play_command_handler play_transfer;
play_command_handler play_link;
play_command_handler play_logout;
play_command_handler play_delete;

// words.c

// Cuts the first word, or the first "quoted words", off `*text`.
char *play_next_word(char **text);

// Counts the entries that `word` means best: by `key`, by name, or by the start of either or of a
// word of the name. `*first` is the first of them, or NULL.
size_t play_match(const cJSON *list, const char *key, const char *word, const cJSON **first);

// The one entry that `word` means; or NULL, having told the player. `what` is such as "stage".
const cJSON *play_pick(play_game *game, const cJSON *list, const char *key, const char *word,
                       const char *what);

// Reads "on" or "off"; without a word it gives `fallback`. Tells the player of anything else.
MUST_USE bool play_read_switch(play_game *game, const char *word, bool fallback, bool *on);

// Reads a whole number from 1 to `most`. Tells the player of anything else.
MUST_USE bool play_read_count(play_game *game, const char *word, int64_t most, int64_t *count);

const cJSON *play_row(const play_game *game, const char *table, const char *id);
const char *play_row_name(const play_game *game, const char *table, const char *id);
const char *play_skill_text(const play_game *game, const char *id, int64_t level);
const char *play_name_of(const cJSON *entry);
const char *play_id_of(const cJSON *entry);

// Writes {exp, gold, items} as "30 exp, 12 gold, 2 Potion". Returns false if it is all nothing.
bool play_write_amounts(play_game *game, const cJSON *amounts, styled_style style);

// Ends the line with as much of the text as fits the terminal.
void play_end_with(play_game *game, const char *text);

// commands.c

void play_run_line(play_game *game, char *line);
void play_list_words(void *context, const char *before, buffer *words);

// people.c

void play_note_person(play_game *game, const cJSON *player);

// Finds whom the player means, asking the server who is around. Tells the player if it cannot.
MUST_USE bool play_find_person(play_game *game, const char *word, play_person *found);

// Finds a person and sends a request about them. Returns as play_call does.
const cJSON *play_call_about(play_game *game, const char *type, const char *word,
                             play_person *found);

play_command_handler play_who, play_zone, play_friends, play_friend, play_unfriend, play_block,
    play_unblock, play_report;
play_push_handler play_take_friend_request, play_take_friend_removal, play_take_presence;

// chat.c

play_command_handler play_chat, play_chat_here, play_chat_world, play_chat_private, play_recruit,
    play_listen;
play_push_handler play_take_chat;

// party.c

// Remembers that `from` offers a "party", a "challenge" or a "seat".
void play_note_offer(play_game *game, const cJSON *message, const char *offer);

play_command_handler play_party, play_invite, play_accept, play_decline, play_join, play_add_bot,
    play_leave, play_kick, play_promote, play_disband;
play_push_handler play_take_party, play_take_disband, play_take_invitation, play_take_decline;
play_push_handler play_take_approach_end;

// match.c

play_command_handler play_stages, play_fight, play_queues, play_ladder, play_rank, play_rivals,
    play_queue, play_unqueue, play_challenge, play_watch, play_unwatch, play_spectators;
play_push_handler play_take_match, play_take_rating, play_take_season_end, play_take_challenge,
    play_take_challenge_decline;

// collection.c

play_command_handler play_heroes, play_unit, play_nickname, play_release;

// exchanges.c

play_command_handler play_market, play_buy, play_treat;

// roster.c

play_command_handler play_profile, play_rename, play_unlock, play_lineup, play_skills, play_upgrade,
    play_equip, play_unequip;
play_push_handler play_take_profile;

// Takes the level from a message's `profile`, and says so if it has risen.
void play_note_level(play_game *game, const cJSON *message);

// battle.c

void play_battle_forget(play_game *game);

// Whether the player is in a battle of their own. Tells them if not.
MUST_USE bool play_require_battle(play_game *game);

play_command_handler play_look, play_auto, play_retreat, play_surrender;
play_push_handler play_take_start, play_take_prompt, play_take_ready, play_take_battle_presence,
    play_take_result, play_take_end, play_take_watch_end, play_take_surrender;

// menu.c

// The first of the prompt's units that has no command, or NULL.
cJSON *play_menu_choice(const play_game *game);
void play_menu_show(play_game *game);

// Takes a line as an answer to the menu, if it is a number, empty, or (`by_name`) names a skill.
bool play_menu_answer(play_game *game, char *line, bool by_name);

play_command_handler play_attack, play_back, play_next;

// history.c

play_command_handler play_history, play_replay;
