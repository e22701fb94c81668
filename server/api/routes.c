#include "server/api/routes.h"

#include "server/api/backend/backend.h"
#include "server/api/operator/live.h"
#include "server/api/operator/moderation.h"
#include "server/api/operator/node.h"
#include "server/api/operator/privacy.h"
#include "server/api/operator/reports.h"
#include "server/api/operator/search.h"

#define PAGE_MEMBERS MEMBERS(MEMBER_AFTER, MEMBER_LIMIT)
#define SANCTION_MEMBERS                                                                           \
    MEMBERS({"duration_ms", MEMBER_INTEGER, .optional = true, 1, MODERATION_DURATION_MS_MAX},      \
            {"reason", MEMBER_LABEL, .optional = true, 0, MODERATION_REASON_LENGTH_MAX})

const admin_route admin_routes[] = {
    {"POST", "/v1/battles", backend_handle_create, .rights = RIGHTS_BACKEND,
     .gathers_players = true},
    {"POST", "/v1/battles/resolve", backend_handle_resolve, .rights = RIGHTS_BACKEND,
     .gathers_players = true},
    {"GET", "/v1/battles", backend_handle_battles, .rights = RIGHTS_BACKEND,
     .query =
         MEMBERS(MEMBER_AFTER, MEMBER_LIMIT,
                 {"status", MEMBER_CHOICE, .optional = true, .choices = backend_battle_statuses})},
    {"GET", "/v1/battles/{battle}", backend_handle_battle, .rights = RIGHTS_BACKEND},
    {"POST", "/v1/battles/{battle}/abort", backend_handle_abort, .rights = RIGHTS_BACKEND},
    {"GET", "/v1/results", backend_handle_results, .rights = RIGHTS_BACKEND,
     .query =
         MEMBERS(MEMBER_AFTER, MEMBER_LIMIT,
                 {"wait_ms", MEMBER_INTEGER, .optional = true, 0, BACKEND_RESULTS_WAIT_MS_MAX})},
    {"GET", "/v1/players/{player}/roster", backend_handle_roster, .rights = RIGHTS_BACKEND},
    {"PUT", "/v1/players/{player}/roster", backend_handle_set_roster, .rights = RIGHTS_BACKEND},
    {"GET", "/v1/players/{player}/variables", backend_handle_variables, .rights = RIGHTS_BACKEND,
     .query = PAGE_MEMBERS},
    {"PUT", "/v1/players/{player}/variables", backend_handle_set_variables,
     .rights = RIGHTS_BACKEND},
    {"POST", "/v1/players/{player}/grants", backend_handle_grant, .rights = RIGHTS_BACKEND},
    {"POST", "/v1/players/{player}/deductions", backend_handle_deduction, .rights = RIGHTS_BACKEND},
    {"GET", "/v1/players/{player}/ratings", backend_handle_ratings, .rights = RIGHTS_BACKEND},
    {"PUT", "/v1/players/{player}/ratings/{queue}", backend_handle_set_rating,
     .rights = RIGHTS_BACKEND},
    {"GET", "/v1/leaderboards/{queue}", backend_handle_leaderboard, .rights = RIGHTS_BACKEND,
     .query = MEMBERS(MEMBER_AFTER, MEMBER_LIMIT, {"season", MEMBER_STRING, .optional = true})},

    {"GET", "/v1/battles/{battle}/watch", live_handle_watch, .rights = RIGHTS_ADMIN,
     .query = MEMBERS({"step", MEMBER_INTEGER, .optional = true, 0, JSON_INTEGER_MAX})},

    {"GET", "/v1/players", live_handle_players, .rights = RIGHTS_ADMIN,
     .query = MEMBERS(MEMBER_AFTER, MEMBER_LIMIT, {"search", MEMBER_STRING, .optional = true})},
    {"GET", "/v1/accounts", search_handle_accounts, .rights = RIGHTS_ADMIN,
     .query = MEMBERS(MEMBER_AFTER, MEMBER_LIMIT,
                      {"name", MEMBER_LABEL, .minimum = 1, .maximum = PLAYER_NAME_LENGTH_MAX})},
    {"GET", "/v1/players/{player}", moderation_handle_player, .rights = RIGHTS_ADMIN},
    {"POST", "/v1/players/{player}/kick", moderation_handle_kick, .rights = RIGHTS_ADMIN},
    {"PUT", "/v1/players/{player}/name", moderation_handle_rename, .rights = RIGHTS_ADMIN,
     .body = MEMBERS({"name", MEMBER_LABEL, .minimum = 1, .maximum = PLAYER_NAME_LENGTH_MAX})},
    {"DELETE", "/v1/players/{player}/tokens", moderation_handle_revoke, .rights = RIGHTS_ADMIN},
    {"GET", "/v1/players/{player}/export", privacy_handle_export, .rights = RIGHTS_ADMIN},
    {"DELETE", "/v1/players/{player}", privacy_handle_delete, .rights = RIGHTS_BACKEND},
    {"POST", "/v1/accounts/prune", privacy_handle_prune, .rights = RIGHTS_ADMIN,
     .body = MEMBERS({"older_than_ms", MEMBER_INTEGER, .minimum = 0, .maximum = JSON_INTEGER_MAX},
                     MEMBER_AFTER)},

    {"GET", "/v1/mutes", moderation_handle_mutes, .rights = RIGHTS_ADMIN, .query = PAGE_MEMBERS},
    {"PUT", "/v1/mutes/{player}", moderation_handle_mute, .rights = RIGHTS_ADMIN,
     .body = SANCTION_MEMBERS},
    {"DELETE", "/v1/mutes/{player}", moderation_handle_unmute, .rights = RIGHTS_ADMIN},
    {"GET", "/v1/bans", moderation_handle_bans, .rights = RIGHTS_ADMIN, .query = PAGE_MEMBERS},
    {"PUT", "/v1/bans/{player}", moderation_handle_ban, .rights = RIGHTS_ADMIN,
     .body = SANCTION_MEMBERS},
    {"DELETE", "/v1/bans/{player}", moderation_handle_unban, .rights = RIGHTS_ADMIN},

    {"GET", "/v1/reports", reports_handle_list, .rights = RIGHTS_ADMIN,
     .query = MEMBERS(MEMBER_AFTER, MEMBER_LIMIT, {"player", MEMBER_PLAYER, .optional = true},
                      {"status", MEMBER_CHOICE, .optional = true, .choices = report_statuses})},
    {"POST", "/v1/reports/{report}/close", reports_handle_close, .rights = RIGHTS_ADMIN,
     .body = MEMBERS({"note", MEMBER_LABEL, .optional = true, 0, MODERATION_REASON_LENGTH_MAX})},

    {"GET", "/v1/status", node_handle_status, .rights = RIGHTS_ADMIN, .urgent = true},
    {"POST", "/v1/reload", node_handle_reload, .rights = RIGHTS_ADMIN},
    {"POST", "/v1/drain", node_handle_drain, .rights = RIGHTS_ADMIN, .urgent = true},
    {"DELETE", "/v1/drain", node_handle_undrain, .rights = RIGHTS_ADMIN, .urgent = true},

    {0},
};

static void add_parameter(cJSON *parameters, slice braced_name, slice segment) {
    buffer name = {0};
    buffer value = {0};

    buffer_append(&name, braced_name.data + 1, braced_name.length - 2);
    net_percent_decode(&value, segment);
    cJSON_AddStringToObject(parameters, buffer_text(&name), buffer_text(&value));
    buffer_free(&name);
    buffer_free(&value);
}

cJSON *admin_route_match(const admin_route *route, const char *path) {
    const char *pattern = route->pattern;
    cJSON *parameters = cJSON_CreateObject();

    while (*pattern != '\0' && *path != '\0') {
        if (*pattern == '{' && *path != '/') {
            slice name = {pattern, strcspn(pattern, "/")};
            slice segment = {path, strcspn(path, "/")};
            add_parameter(parameters, name, segment);
            pattern += name.length;
            path += segment.length;
        } else if (*pattern == *path) {
            pattern++;
            path++;
        } else {
            break;
        }
    }

    if (*pattern != '\0' || *path != '\0') {
        cJSON_Delete(parameters);
        return NULL;
    }
    return parameters;
}
