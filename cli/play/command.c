#include <inttypes.h>
#include <stdlib.h>

#include "base/language.h"
#include "base/text.h"
#include "cli/client_options.h"
#include "cli/commands.h"
#include "cli/play/game.h"
#include "cli/play/login.h"

enum {
    RETRY_MS_MAX = 3000,
    NAME_CHARACTERS_MAX = 24,

    // A script's lines keep within a server's usual rate limit, at up to four requests each.
    SCRIPT_LINE_MS = 200,
    SCRIPT_BURST_MS = 8 * SCRIPT_LINE_MS,
};

typedef struct play_settings {
    client_settings connection;
    const char *name;
    const char *zone;
    const char *language;
    const char *token_file;
    const char *ticket_file;
    const char *transfer_code;
} play_settings;

#define SETTING(member) offsetof(play_settings, member)

static const cli_option options[] = {
    CLIENT_OPTIONS(play_settings, connection),
    {"name", CLI_TEXT, SETTING(name), "NAME",
     .help = "Who to play as. Each name is a player of its own, remembered for next time."},
    {"zone", CLI_TEXT, SETTING(zone), "NAME", "town", .help = "Where to meet other players."},
    {"language", CLI_TEXT, SETTING(language), "TAG",
     .help = "The language of the game's names and descriptions, such as zh, if it has them."},
    {"token-file", CLI_TEXT, SETTING(token_file), "FILE",
     .help = "Where to remember the player, in place of ~/.local/state/turnstone."},
    {"ticket-file", CLI_TEXT, SETTING(ticket_file), "FILE",
     .help = "Log in with the backend's ticket in this file, not as a guest."},
    {"transfer-code", CLI_TEXT, SETTING(transfer_code), "CODE",
     .help = "Move here the player whose `transfer` gave this code."},
    {0},
};

static const char *suggested_name(void) {
    const char *user = getenv("USER");
    bool fits = user != NULL && text_is_utf8(slice_of(user)) && text_is_visible(user) &&
                text_length(user) <= NAME_CHARACTERS_MAX;
    return fits ? user : "Traveller";
}

static void write_battle_prompt(const play_game *game, styled_text *out) {
    const play_battle *fight = &game->battle;
    const cJSON *choice = play_menu_choice(game);
    uint64_t now_ms = uv_now(&game->loop);

    if (fight->watching || fight->automatic || fight->prompt == NULL) {
        styled_write(out, STYLE_PLAIN, fight->automatic ? "auto" : "watching");
        return;
    }

    uint64_t left_ms = fight->deadline_ms > now_ms ? fight->deadline_ms - now_ms : 0;
    styled_write(out, STYLE_PLAIN, "[%2" PRIu64 "s] ",
                 (left_ms + MS_PER_SECOND - 1) / MS_PER_SECOND);
    if (choice != NULL) {
        styled_write(out, STYLE_PLAIN, "%s%s",
                     play_name_of(combat_log_unit(&fight->log, json_integer_or(choice, "unit", 0))),
                     fight->aiming != 0 ? ", aim" : "");
    } else if (fight->ready_count > 0) {
        styled_write(out, STYLE_PLAIN, "waiting, %d ready", fight->ready_count);
    } else {
        styled_write(out, STYLE_PLAIN, "waiting");
    }
}

static void write_prompt(void *context, styled_text *out) {
    const play_game *game = context;

    if (game->asking_name) {
        styled_write(out, STYLE_PLAIN, "Your name [%s]: ", suggested_name());
        return;
    }
    if (!game->ready) {
        styled_write(out, STYLE_PLAIN, "connecting");
    } else if (game->battle.log.state != NULL) {
        write_battle_prompt(game, out);
    } else {
        styled_write(out, STYLE_PLAIN, "%s%s", game->self.name,
                     game->queue[0] != '\0' ? ", queued" : "");
    }
    styled_write(out, STYLE_PLAIN, "> ");
}

// NULL if the player gives up instead.
static char *ask_name(play_game *game) {
    game->asking_name = true;
    char *line = play_terminal_read_line(game->terminal);
    while (line != NULL && text_length(text_trim(line)) > NAME_CHARACTERS_MAX) {
        play_object(game, "A name has at most %d characters.", NAME_CHARACTERS_MAX);
        line = play_terminal_read_line(game->terminal);
    }
    game->asking_name = false;

    if (line == NULL) {
        return NULL;
    }
    return memory_string(text_trim(line)[0] != '\0' ? text_trim(line) : suggested_name());
}

static char *choose_name(play_game *game, const play_settings *settings) {
    char *name = settings->name != NULL ? memory_string(settings->name)
                                        : play_login_usual_name(game->address);
    if (name != NULL) {
        return name;
    }
    bool asks = play_terminal_is_interactive(game->terminal) && settings->token_file == NULL;
    return asks ? ask_name(game) : memory_string(suggested_name());
}

// Returns whether there is anyone to log in as.
static bool identify(play_game *game, const play_settings *settings) {
    game->by_ticket = settings->ticket_file != NULL;
    if (game->by_ticket) {
        char *ticket = play_login_read(settings->ticket_file, &game->ending);
        bool found = ticket != NULL;
        client_identify(game->session, CLIENT_BY_TICKET, found ? ticket : "");
        free(ticket);
        return found;
    }

    game->login_name = choose_name(game, settings);
    if (game->login_name == NULL) {
        return false;
    }
    game->remembers_name = settings->token_file == NULL;
    game->token_path = game->remembers_name ? play_login_path(game->address, game->login_name)
                                            : memory_string(settings->token_file);

    if (settings->transfer_code != NULL) {
        client_identify(game->session, CLIENT_BY_TRANSFER_CODE, settings->transfer_code);
        return game->token_path == NULL || !play_login_exists(game->token_path) ||
               failure_set(&game->ending, "%s holds a player already. Choose another --name.",
                           game->token_path);
    }

    // A file that is there but cannot be read must not be replaced by a new player's.
    char *token = NULL;
    if (game->token_path != NULL && play_login_exists(game->token_path)) {
        token = play_login_read(game->token_path, &game->ending);
        if (token == NULL) {
            return false;
        }
    }
    client_identify(game->session, token != NULL ? CLIENT_BY_TOKEN : CLIENT_BY_NAME,
                    token != NULL ? token : game->login_name);
    free(token);
    return true;
}

static bool awaits_player(const play_game *game) {
    return game->ready && (game->battle.log.state == NULL || play_menu_choice(game) != NULL);
}

// A script cannot see the screen, so each line waits until a person would type it. The round trip
// lets the pushes that the line before caused arrive.
static void await_script_turn(play_game *game, uint64_t *free_at_ms) {
    if (game->ready && game->battle.log.state == NULL) {
        play_call_with(game, "stage_list", NULL, NULL);
    }

    uint64_t now_ms = uv_now(&game->loop);
    *free_at_ms = (*free_at_ms > now_ms ? *free_at_ms : now_ms) + SCRIPT_LINE_MS;
    play_terminal_pause(game->terminal, (int64_t)(*free_at_ms - now_ms) - SCRIPT_BURST_MS);

    while (!awaits_player(game) && !play_terminal_is_stopped(game->terminal)) {
        play_terminal_wait(game->terminal);
    }
}

static void converse(play_game *game) {
    bool scripted = !play_terminal_is_interactive(game->terminal);
    uint64_t free_at_ms = 0;

    client_connect(game->session, 0);
    while (!game->greeted && !play_terminal_is_stopped(game->terminal)) {
        play_terminal_wait(game->terminal);
    }

    while (!play_terminal_is_stopped(game->terminal)) {
        if (scripted) {
            await_script_turn(game, &free_at_ms);
        }
        char *line = play_terminal_read_line(game->terminal);
        if (line == NULL) {
            break;
        }
        play_run_line(game, line);
    }

    if (game->ending.message[0] == '\0' && game->battle.log.state != NULL &&
        !game->battle.watching) {
        play_hint(game, "Your units fight on. Come back soon to take them over again.");
    }
}

static void play(play_game *game, client_pool *pool, const play_settings *settings) {
    game->terminal =
        play_terminal_open(&game->loop, (play_terminal_hooks){game, write_prompt, play_list_words});
    game->out = play_terminal_output(game->terminal);
    game->session = client_new(pool, game);
    game->address = settings->connection.addresses;
    game->language = settings->language;
    game->zone = memory_string(settings->zone);
    game->catalog = cJSON_CreateObject();
    game->offers = cJSON_CreateArray();
    game->acquaintances = cJSON_CreateArray();

    if (identify(game, settings)) {
        converse(game);
    }

    client_free(game->session);
    play_terminal_close(game->terminal);
    uv_run(&game->loop, UV_RUN_DEFAULT);

    play_battle_forget(game);
    cJSON_Delete(game->reply);
    cJSON_Delete(game->party);
    cJSON_Delete(game->catalog);
    cJSON_Delete(game->profile);
    cJSON_Delete(game->offers);
    cJSON_Delete(game->acquaintances);
    free(game->zone);
    free(game->login_name);
    free(game->token_path);
}

static int run(void *context, cli_operands operands) {
    (void)operands;
    const play_settings *settings = context;
    failure misspelt;
    if (settings->language != NULL &&
        !language_read(settings->language, &(language_tag){0}, &misspelt)) {
        return cli_misuse("--language: %s", misspelt.message);
    }

    if (!text_is_utf8(slice_of(settings->zone)) ||
        (settings->name != NULL && !text_is_utf8(slice_of(settings->name)))) {
        return cli_misuse("--name and --zone must be UTF-8.");
    }

    client_settings connection = settings->connection;
    connection.retry_ms_max = RETRY_MS_MAX;
    connection.callbacks = &play_client_callbacks;
    play_game game = {0};
    client_pool *pool = client_pool_new(&game.loop, &connection, &game.ending);
    if (pool == NULL) {
        return cli_fail("%s", game.ending.message);
    }

    int error = uv_loop_init(&game.loop);
    if (error == 0) {
        play(&game, pool, settings);
        uv_loop_close(&game.loop);
    } else {
        failure_set(&game.ending, "Cannot start: %s.", uv_strerror(error));
    }
    client_pool_free(pool);
    return game.ending.message[0] != '\0' ? cli_fail("%s", game.ending.message) : CLI_SUCCESS;
}

const cli_command play_command = {
    .name = "play",
    .summary = "Play in the terminal.",
    .details = "With no flags it finds the local server and says what to type. It remembers your\n"
               "player, and reconnects by itself. Commands can also be piped in:\n\n"
               "  printf 'fight forest\\nauto\\nprofile\\n' | turnstone play --name Ann",
    .options = options,
    .settings_size = sizeof(play_settings),
    .run = run,
};
