// The table of commands, from which dispatch, help and completion follow.

#include <strings.h>

#include "base/text.h"
#include "cli/options.h"
#include "cli/play/game.h"

enum {
    HELP_COLUMN = 27,
    TOPIC_COLUMN = 11,
    WORD_SIZE = 32,
};

typedef struct command {
    const char *topic;
    const char *name;
    const char *operands; // Those not in brackets are required.
    play_command_handler *run;
    const char *help;
} command;

static play_command_handler show_help, quit, wait_for;

static const command commands[] = {
    {"battle", "fight", "[STAGE]", play_fight, "Start a battle; by default the last stage again"},
    {"battle", "stages", "", play_stages, "List the stages, and why any is locked"},
    {"battle", "attack", "[TARGET]", play_attack, "Basic attacks with all your units"},
    {"battle", "back", "", play_back, "Choose again"},
    {"battle", "look", "", play_look, "Show the field and the menu"},
    {"battle", "auto", "[on|off]", play_auto, "Let the AI play your units, or take them back"},
    {"battle", "next", "UNIT SKILL [AIM]", play_next,
     "Hold a command for later, or cut in with it"},
    {"battle", "retreat", "", play_retreat, "Leave the battle, with no reward"},
    {"battle", "surrender", "", play_surrender, "Vote for your side to give up"},
    {"battle", "history", "[N]", play_history, "List your last battles"},
    {"battle", "replay", "[N]", play_replay, "Watch one of them again"},

    {"party", "party", "", play_party, "Show your party"},
    {"party", "invite", "PLAYER", play_invite, "Ask someone to join you"},
    {"party", "accept", "[PLAYER]", play_accept, "Accept an invitation or a challenge"},
    {"party", "decline", "[PLAYER]", play_decline, "Turn one down"},
    {"party", "addbot", "", play_add_bot, "Fill a seat with an AI companion"},
    {"party", "recruit", "[TEXT]", play_recruit, "Tell everyone that you have seats free"},
    {"party", "join", "[PLAYER]", play_join, "Answer a recruit notice"},
    {"party", "leave", "", play_leave, "Leave your party"},
    {"party", "kick", "PLAYER", play_kick, "Remove a member"},
    {"party", "promote", "PLAYER", play_promote, "Make another member the leader"},
    {"party", "disband", "", play_disband, "End the party"},

    {"people", "who", "[NAME]", play_who, "List or search who is in your zone"},
    {"people", "zone", "[NAME]", play_zone, "Go to another zone"},
    {"people", "friends", "", play_friends, "List friends, requests and whom you block"},
    {"people", "friend", "PLAYER", play_friend, "Ask to be friends, or agree to"},
    {"people", "unfriend", "PLAYER", play_unfriend, "End a friendship, or refuse one"},
    {"people", "block", "PLAYER", play_block, "Hear no more from someone"},
    {"people", "report", "PLAYER REASON", play_report,
     "Tell the operators what someone has said or done"},
    {"people", "unblock", "PLAYER", play_unblock, "Hear from them again"},

    {"chat", "say", "TEXT", play_chat, "Talk to your party, or without one to your zone"},
    {"chat", "local", "TEXT", play_chat_here, "Talk to your zone"},
    {"chat", "shout", "TEXT", play_chat_world, "Talk to everyone"},
    {"chat", "world", "on|off", play_listen, "Whether you hear what is shouted"},
    {"chat", "tell", "PLAYER TEXT", play_chat_private, "Talk to one player"},

    {"versus", "queues", "", play_queues, "List the queues, with your ratings"},
    {"versus", "queue", "[QUEUE]", play_queue, "Look for opponents"},
    {"versus", "unqueue", "", play_unqueue, "Stop looking"},
    {"versus", "ladder", "[QUEUE]", play_ladder, "Show the best players, and the season"},
    {"versus", "rank", "[QUEUE]", play_rank, "Show the ladder around you"},
    {"versus", "rivals", "[QUEUE]", play_rivals, "Show the ladder among your friends"},
    {"versus", "challenge", "PLAYER", play_challenge, "Challenge a player and their party"},
    {"versus", "watch", "PLAYER", play_watch, "Watch someone's battle"},
    {"versus", "unwatch", "", play_unwatch, "Stop watching"},
    {"versus", "spectators", "on|off", play_spectators, "Whether others may watch you"},

    {"heroes", "profile", "", play_profile, "Show your level, gold and bag"},
    {"heroes", "heroes", "[PAGE]", play_heroes, "List your heroes and pets, and those to unlock"},
    {"heroes", "unit", "HERO", play_unit, "Show one's stats and gear, and the offers for it"},
    {"heroes", "unlock", "HERO", play_unlock, "Buy a hero or a pet"},
    {"heroes", "lineup", "[HERO...]", play_lineup, "Show or choose who fights"},
    {"heroes", "skills", "[HERO]", play_skills, "Show skills, and what the next level costs"},
    {"heroes", "upgrade", "HERO SKILL", play_upgrade, "Raise a skill by a level"},
    {"heroes", "equip", "HERO ITEM", play_equip, "Put on gear from your bag"},
    {"heroes", "unequip", "HERO ITEM", play_unequip, "Take it off"},
    {"heroes", "nickname", "HERO [NAME]", play_nickname, "Name one, or take its nickname away"},
    {"heroes", "release", "HERO", play_release, "Give up a unit or a piece of gear"},
    {"heroes", "rename", "NAME", play_rename, "Change your name"},

    {"trade", "market", "[GROUP]", play_market, "List what is on offer, with prices and odds"},
    {"trade", "buy", "OFFER [TIMES]", play_buy, "Take one of those offers"},
    {"trade", "treat", "HERO OFFER [TIMES]", play_treat, "Take an offer for a hero or pet"},

    {"other", "help", "[TOPIC]", show_help, "Explain a topic or a command"},
    {"other", "wait", "TIME|TEXT", wait_for, "In a script: pause, or wait until TEXT is shown"},
    {"other", "quit", "", quit, "Stop playing; your player is kept"},
    {"other", "transfer", "", play_transfer, "Get a code that moves your player to another device"},
    {"other", "link", "FILE", play_link, "Join your player to the backend's ticket in this file"},
    {"other", "logout", "", play_logout, "Give up this login for good"},
    {"other", "delete", "", play_delete, "Delete your account from the server"},
};

static const char *const aliases[][2] = {
    {"?", "help"},    {"exit", "quit"}, {"start", "fight"}, {"bag", "profile"},  {"me", "profile"},
    {"undo", "back"}, {"a", "attack"},  {"l", "look"},      {"whisper", "tell"},
};

// The catalog's table that completes each operand.
static const char *const operand_tables[][2] = {
    {"STAGE", "stages"}, {"QUEUE", "queues"}, {"HERO", "units"},
    {"UNIT", "units"},   {"SKILL", "skills"}, {"ITEM", "items"},
};

static const command *find_command(const char *name) {
    for (size_t i = 0; i < COUNT_OF(aliases); i++) {
        name = strcasecmp(aliases[i][0], name) == 0 ? aliases[i][1] : name;
    }
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (strcasecmp(commands[i].name, name) == 0) {
            return &commands[i];
        }
    }
    return NULL;
}

static bool opens_topic(size_t index) {
    return index == 0 || !text_equal(commands[index - 1].topic, commands[index].topic);
}

static void explain(play_game *game, const command *known) {
    styled_write(game->out, STYLE_STRONG, "  %s", known->name);
    styled_write(game->out, STYLE_PLAIN, " %s", known->operands);
    styled_tab(game->out, HELP_COLUMN);
    play_say(game, "%s", known->help);
}

static void show_topics(play_game *game) {
    size_t columns = play_terminal_columns(game->terminal);

    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        bool full = game->out->column + strlen(commands[i].name) + 1 >= columns;
        if (i > 0 && (opens_topic(i) || full)) {
            styled_end_line(game->out);
        }
        if (opens_topic(i)) {
            styled_write(game->out, STYLE_STRONG, "  %s", commands[i].topic);
        }
        styled_tab(game->out, TOPIC_COLUMN);
        styled_write(game->out, STYLE_PLAIN, "%s", commands[i].name);
    }
    styled_end_line(game->out);
    play_hint(game, "`help battle` explains a topic. The start of a name will do; Tab completes.");
}

static void show_help(play_game *game, char *text) {
    bool is_topic = false;
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (strcasecmp(commands[i].topic, text) == 0) {
            explain(game, &commands[i]);
            is_topic = true;
        }
    }

    if (strcasecmp(text, "battle") == 0) {
        play_hint(
            game,
            "On your turn, type a skill's number or name and then its aim: `2 7` uses skill 2");
        play_hint(game, "on unit 7. Enter alone takes the first choice.");
    } else if (!is_topic && find_command(text) != NULL) {
        explain(game, find_command(text));
    } else if (!is_topic) {
        show_topics(game);
    }
}

static void quit(play_game *game, char *text) {
    (void)text;
    play_terminal_stop(game->terminal);
}

static void wait_for(play_game *game, char *text) {
    int64_t milliseconds = 0;
    if (cli_parse_duration(text, &milliseconds)) {
        play_terminal_pause(game->terminal, milliseconds);
        return;
    }
    while (!play_terminal_take_shown(game->terminal, text) &&
           play_terminal_pause(game->terminal, 20)) {
    }
}

static void refuse_unknown(play_game *game, const char *name) {
    text_suggestion suggestion = {.word = name};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        text_suggest(&suggestion, commands[i].name);
    }

    if (suggestion.best != NULL) {
        play_object(game, "There is no command \"%s\". Did you mean `%s`?", name, suggestion.best);
    } else {
        play_object(game, "There is no command \"%s\". Try `help`, or `say` to chat.", name);
    }
}

void play_run_line(play_game *game, char *line) {
    if (!text_is_utf8(slice_of(line))) {
        play_object(game, "That line is not UTF-8.");
        return;
    }
    line = text_trim(line);
    line += line[0] == '/' ? 1 : 0;
    if (play_menu_answer(game, line, false) || line[0] == '\0') {
        return;
    }

    char name[WORD_SIZE];
    size_t length = strcspn(line, " \t");
    text_copy(name, length < sizeof name ? length + 1 : sizeof name, line);

    const command *known = find_command(name);
    char *text = text_trim(line + length);
    if (known == NULL && !play_menu_answer(game, line, true)) {
        refuse_unknown(game, name);
    } else if (known != NULL && text[0] == '\0' && strchr("[", known->operands[0]) == NULL) {
        explain(game, known);
    } else if (known != NULL) {
        known->run(game, text);
    }
}

static void add_word(buffer *words, const char *word) {
    buffer_append(words, word, strlen(word) + 1);
}

static void add_members(buffer *words, const cJSON *list, const char *key) {
    JSON_EACH (entry, list) {
        if (!text_equal(json_string_or(entry, "kind", ""), "monster")) {
            add_word(words, json_string_or(entry, key, ""));
        }
    }
}

// The operand that the word after `before` stands for. The last one repeats.
static const char *operand_after(const command *known, const char *before) {
    const char *operand = known->operands;
    for (const char *gap = strchr(before, ' '); gap != NULL; gap = strchr(gap + 1, ' ')) {
        const char *following = strchr(operand, ' ');
        operand = following != NULL ? following + 1 : operand;
    }
    return operand + strspn(operand, "[");
}

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

void play_list_words(void *context, const char *before, buffer *words) {
    const play_game *game = context;
    char name[WORD_SIZE];
    size_t length = strcspn(before, " ");
    text_copy(name, length < sizeof name ? length + 1 : sizeof name, before);

    const command *known = find_command(name);
    const char *operand = known != NULL ? operand_after(known, before) : "";
    for (size_t i = 0; i < COUNT_OF(commands) && !game->asking_name; i++) {
        if (before[0] == '\0') {
            add_word(words, commands[i].name);
        } else if (starts_with(operand, "TOPIC") && opens_topic(i)) {
            add_word(words, commands[i].topic);
        }
    }

    if (starts_with(operand, "PLAYER")) {
        add_members(words, game->acquaintances, "name");
    }
    for (size_t i = 0; i < COUNT_OF(operand_tables); i++) {
        if (starts_with(operand, operand_tables[i][0])) {
            add_members(words, json_member(game->catalog, operand_tables[i][1]), "id");
        }
    }
}
