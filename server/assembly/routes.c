#include "server/assembly/routes.h"

#include "battle/exchanges.h"
#include "server/battles/history.h"
#include "server/players/accounts/accounts.h"
#include "server/players/accounts/credentials.h"
#include "server/players/catalog.h"
#include "server/players/requests/exchanges.h"
#include "server/players/requests/profiles.h"
#include "server/social/audiences/zones.h"
#include "server/social/chat.h"
#include "server/social/deletion.h"
#include "server/social/friends.h"
#include "server/social/ladders/leaderboard.h"
#include "server/social/parties/parties.h"
#include "server/social/player_list.h"
#include "server/social/reports.h"
#include "server/social/spectators.h"
#include "server/social/versus/challenges.h"
#include "server/social/versus/queues.h"
#include "server/social/versus/surrender.h"

// clang-format off
#define STRING(key) {.name = (key), .kind = MEMBER_STRING}
#define OPTIONAL_STRING(key) {.name = (key), .kind = MEMBER_STRING, .optional = true}
#define INTEGER(key) \
    {.name = (key), .kind = MEMBER_INTEGER, .minimum = -JSON_INTEGER_MAX, .maximum = JSON_INTEGER_MAX}
#define BOOLEAN(key) {.name = (key), .kind = MEMBER_BOOLEAN}
#define OPTIONAL_BOOLEAN(key) {.name = (key), .kind = MEMBER_BOOLEAN, .optional = true}
#define LIST(key, most) {.name = (key), .kind = MEMBER_LIST, .maximum = (most)}
#define IDS(key, most) \
    {.name = (key), .kind = MEMBER_LIST, .maximum = (most), MEMBER_EACH(MEMBER_STRING)}
#define CHOICE(key, names) {.name = (key), .kind = MEMBER_CHOICE, .choices = (names)}
#define OPTIONAL_CHOICE(key, names) \
    {.name = (key), .kind = MEMBER_CHOICE, .optional = true, .choices = (names)}
#define LABEL(key, most) {.name = (key), .kind = MEMBER_LABEL, .minimum = 1, .maximum = (most)}
#define OPTIONAL_LABEL(key, least, most) \
    {.name = (key), .kind = MEMBER_LABEL, .optional = true, .minimum = (least), .maximum = (most)}
#define OTHER_PLAYER {.name = "player", .kind = MEMBER_OTHER_PLAYER}
#define LANGUAGE {.name = "language", .kind = MEMBER_LANGUAGE, .optional = true}
#define KEY LABEL("key", EXCHANGE_KEY_LENGTH_MAX)
#define TIMES \
    {.name = "times", .kind = MEMBER_INTEGER, .optional = true, .minimum = 1, .maximum = EXCHANGE_TIMES_MAX}
#define CHAT_TEXT LABEL("text", CHAT_LENGTH_MAX)

// Marks a request that spends. Its sender may name the tables that the price was read from.
#define PRICED OPTIONAL_STRING("content")
// clang-format on

// The commonest come first, since the search is in order.
const route routes[] = {
    {"battle_action_send", ROUTE_PLAYER | ROUTE_TURN, battles_handle_action,
     MEMBERS(STRING("battle"), INTEGER("prompt"), LIST("actions", BATTLE_UNITS_MAX))},
    {"ping", ROUTE_ANYONE, battles_handle_ping, NULL},

    {"login", ROUTE_ANYONE, accounts_handle_login,
     MEMBERS(INTEGER("protocol"), OPTIONAL_STRING("name"), OPTIONAL_STRING("portrait"),
             OPTIONAL_STRING("token"), OPTIONAL_STRING("ticket"), OPTIONAL_STRING("encoding"),
             OPTIONAL_STRING("transfer_code"),
             OPTIONAL_LABEL("transfer_key", 1, TRANSFER_KEY_LENGTH_MAX))},
    {"logout", ROUTE_PLAYER, accounts_handle_logout, NULL},
    {"transfer_code_get", ROUTE_PLAYER, credentials_handle_code, NULL},
    {"account_link", ROUTE_PLAYER, credentials_handle_link, MEMBERS(STRING("ticket"))},
    {"account_delete", ROUTE_PLAYER | ROUTE_OF(DELETION), deletion_handle_request, NULL},

    {"profile_get", ROUTE_PLAYER, profiles_handle_get, NULL},
    {"profile_set", ROUTE_PLAYER | ROUTE_OF(RENAMING), profiles_handle_set,
     MEMBERS(OPTIONAL_LABEL("name", 1, PLAYER_NAME_LENGTH_MAX),
             OPTIONAL_LABEL("portrait", 0, PORTRAIT_LENGTH_MAX))},
    {"unit_unlock", ROUTE_PLAYER | ROUTE_OF(PURCHASES), profiles_handle_unlock,
     MEMBERS(STRING("unit"), PRICED)},
    {"lineup_set", ROUTE_PLAYER_AT_PEACE, profiles_handle_lineup,
     MEMBERS(IDS("units", BATTLE_UNITS_MAX))},
    {"skill_upgrade", ROUTE_PLAYER_AT_PEACE | ROUTE_OF(PURCHASES), profiles_handle_upgrade,
     MEMBERS(STRING("unit"), STRING("skill"), PRICED)},
    {"gear_equip", ROUTE_PLAYER_AT_PEACE, profiles_handle_equip,
     MEMBERS(STRING("unit"), OPTIONAL_STRING("item"), OPTIONAL_STRING("slot"))},
    {"collection_list", ROUTE_PLAYER, profiles_handle_list, MEMBERS(MEMBER_AFTER, MEMBER_LIMIT)},
    {"unit_get", ROUTE_PLAYER, profiles_handle_unit, MEMBERS(STRING("unit"))},
    {"unit_rename", ROUTE_PLAYER | ROUTE_OF(RENAMING), profiles_handle_rename,
     MEMBERS(STRING("unit"), OPTIONAL_LABEL("name", 0, PLAYER_NAME_LENGTH_MAX))},
    {"collection_release", ROUTE_PLAYER_AT_PEACE, profiles_handle_release,
     MEMBERS(IDS("ids", PAGE_LIMIT_MAX))},

    {"exchange_list", ROUTE_PLAYER, exchanges_handle_list,
     MEMBERS(OPTIONAL_STRING("group"), OPTIONAL_STRING("unit"), MEMBER_AFTER, MEMBER_LIMIT,
             LANGUAGE)},
    {"exchange_make", ROUTE_PLAYER_AT_PEACE | ROUTE_KEYED | ROUTE_OF(PURCHASES),
     exchanges_handle_make,
     MEMBERS(STRING("exchange"), KEY, OPTIONAL_STRING("unit"), TIMES, PRICED)},

    {"party_invite_send", ROUTE_LEADER_OR_ALONE, parties_handle_invite, MEMBERS(OTHER_PLAYER)},
    {"party_accept_send", ROUTE_PLAYER, parties_handle_accept, MEMBERS(OTHER_PLAYER)},
    {"party_decline_send", ROUTE_PLAYER, parties_handle_decline, MEMBERS(OTHER_PLAYER)},
    {"party_join_send", ROUTE_PLAYER, parties_handle_join, MEMBERS(OTHER_PLAYER)},
    {"party_add_bot", ROUTE_LEADER_OR_ALONE, parties_handle_add_bot,
     MEMBERS(OPTIONAL_STRING("companion"))},
    {"party_leave", ROUTE_MEMBER, parties_handle_leave, NULL},
    {"party_kick", ROUTE_LEADER, parties_handle_kick, MEMBERS(OTHER_PLAYER)},
    {"party_promote", ROUTE_LEADER, parties_handle_promote, MEMBERS(OTHER_PLAYER)},
    {"party_disband", ROUTE_LEADER, parties_handle_disband, NULL},
    {"party_chat", ROUTE_MEMBER | ROUTE_OF(CHAT), chat_handle_party, MEMBERS(CHAT_TEXT)},

    {"catalog_get", ROUTE_PLAYER, catalog_handle_get,
     MEMBERS(MEMBER_AFTER, MEMBER_LIMIT, LANGUAGE)},
    {"stage_list", ROUTE_PLAYER, battles_handle_stage_list,
     MEMBERS(MEMBER_AFTER, MEMBER_LIMIT, LANGUAGE)},
    {"battle_start_send",
     ROUTE_LEADER_OR_ALONE | ROUTE_START | ROUTE_ENTERS_BATTLE | ROUTE_OF(BATTLES),
     parties_handle_battle_start, MEMBERS(STRING("stage"), PRICED)},
    {"battle_queue_send", ROUTE_PLAYER | ROUTE_TURN, battles_handle_queue,
     MEMBERS(STRING("battle"), INTEGER("unit"), STRING("skill"))},
    {"battle_auto", ROUTE_FIGHTER | ROUTE_TURN, battles_handle_auto, MEMBERS(BOOLEAN("on"))},
    {"battle_leave", ROUTE_FIGHTER | ROUTE_TURN, battles_handle_leave, NULL},
    {"battle_get", ROUTE_FIGHTER, battles_handle_get, NULL},
    {"battle_ack", ROUTE_PLAYER, battles_handle_ack, MEMBERS(STRING("battle"))},
    {"battle_history", ROUTE_PLAYER, history_handle_list, MEMBERS(MEMBER_AFTER, MEMBER_LIMIT)},
    {"replay_get", ROUTE_PLAYER, history_handle_replay,
     MEMBERS(STRING("battle"), MEMBER_AFTER, MEMBER_LIMIT)},

    {"zone_enter", ROUTE_PLAYER, zones_handle_enter, MEMBERS(LABEL("zone", ZONE_NAME_LENGTH_MAX))},
    {"zone_leave", ROUTE_PLAYER, zones_handle_leave, NULL},
    {"player_list", ROUTE_PLAYER, player_list_handle,
     MEMBERS(CHOICE("scope", player_list_scopes),
             OPTIONAL_LABEL("search", 1, PLAYER_NAME_LENGTH_MAX), MEMBER_AFTER, MEMBER_LIMIT)},
    {"friend_add", ROUTE_PLAYER, friends_handle_add, MEMBERS(OTHER_PLAYER)},
    {"friend_remove", ROUTE_PLAYER, friends_handle_remove, MEMBERS(OTHER_PLAYER)},
    {"player_block", ROUTE_PLAYER, friends_handle_block, MEMBERS(OTHER_PLAYER, BOOLEAN("on"))},
    {"player_report", ROUTE_PLAYER, reports_handle_add,
     MEMBERS(OTHER_PLAYER, LABEL("reason", REPORT_REASON_LENGTH_MAX))},
    {"chat_send", ROUTE_PLAYER | ROUTE_OF(CHAT), chat_handle_send,
     MEMBERS(CHOICE("channel", chat_channels), CHAT_TEXT)},
    {"chat_listen", ROUTE_PLAYER, chat_handle_listen,
     MEMBERS(CHOICE("channel", chat_optional_channels), BOOLEAN("on"))},

    {"queue_list", ROUTE_PLAYER, queues_handle_list, MEMBERS(LANGUAGE)},
    {"match_join", ROUTE_LEADER_OR_ALONE | ROUTE_ENTERS_BATTLE | ROUTE_OF(MATCHMAKING),
     queues_handle_join, MEMBERS(STRING("queue"), PRICED)},
    {"match_leave", ROUTE_PLAYER, queues_handle_leave, NULL},
    {"leaderboard_get", ROUTE_PLAYER, leaderboard_handle_get,
     MEMBERS(STRING("queue"), OPTIONAL_CHOICE("scope", leaderboard_scopes), MEMBER_AFTER,
             MEMBER_LIMIT, LANGUAGE)},
    {"challenge_send", ROUTE_LEADER_OR_ALONE | ROUTE_ENTERS_BATTLE | ROUTE_OF(BATTLES),
     challenges_handle_send, MEMBERS(OTHER_PLAYER, OPTIONAL_STRING("stage"), PRICED)},
    {"challenge_accept_send", ROUTE_LEADER_OR_ALONE | ROUTE_ENTERS_BATTLE, challenges_handle_accept,
     MEMBERS(OTHER_PLAYER, PRICED)},
    {"challenge_decline_send", ROUTE_PLAYER, challenges_handle_decline, MEMBERS(OTHER_PLAYER)},
    {"battle_surrender", ROUTE_FIGHTER | ROUTE_TURN, surrender_handle,
     MEMBERS(OPTIONAL_BOOLEAN("on"))},
    {"battle_watch", ROUTE_PLAYER_AT_PEACE, spectators_handle_watch, MEMBERS(STRING("battle"))},
    {"battle_unwatch", ROUTE_PLAYER, spectators_handle_unwatch, NULL},
    {"spectators_allow", ROUTE_PLAYER, spectators_handle_allow, MEMBERS(OPTIONAL_BOOLEAN("on"))},

    {0},
};
