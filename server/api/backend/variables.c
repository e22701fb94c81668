// The backend's reading and setting of a player's lasting variables, hidden ones too.
#include <stdlib.h>

#include "base/text.h"
#include "battle/rows.h"
#include "protocol/json/setup.h"
#include "server/api/backend/backend.h"
#include "server/players/changes.h"
#include "server/players/requests/profiles.h"
#include "server/players/variables.h"

static const member_rule setting_rules[] = {SETUP_VARIABLES, {0}};

static void write_value(buffer *out, const keeping_changes *changes, const variable_row *row,
                        const char *key, const char *holder) {
    json_object(out, NULL);
    json_string(out, "key", key);
    variables_write_reading(out, changes, row, holder);
    json_object_end(out);
}

// In order: the player's own variables, and all others that have been written.
static text_list list_keys(const keeping_changes *changes) {
    row_list rows = changes->pack->tables[TABLE_VARIABLES];
    variable_values written = changes->player.variables;
    const char **keys = arena_new(changes->pool, rows.count + written.count + 1, sizeof *keys);
    size_t count = 0;
    for (size_t i = 0; i < rows.count; i++) {
        keys[count++] = rows.at[i]->id;
    }
    for (size_t i = 0; i < written.count; i++) {
        keys[count] = written.entries[i].key;
        count += strchr(keys[count], ':') != NULL;
    }
    qsort(keys, count, sizeof *keys, text_compare);
    return (text_list){keys, count};
}

static void on_read_for_list(struct call *call, const void *account) {
    const struct player *player = backend_find_player(call, account);
    if (player == NULL) {
        return;
    }

    keeping_changes changes = changes_look(call->core, player, &call->pool);
    text_list keys = list_keys(&changes);
    const char *after = json_string_or(call->query, "after", "");
    int64_t room = members_page_limit(call->query);
    const char *last = NULL;

    buffer *out = call_begin(call);
    json_array(out, "variables");
    for (size_t i = 0; i < keys.count && room >= 0; i++) {
        const char *holder = NULL;
        const variable_row *row = strcmp(keys.at[i], after) > 0
                                      ? keeping_find_variable(&changes, keys.at[i], &holder)
                                      : NULL;
        if (row != NULL && room-- > 0) {
            write_value(out, &changes, row, keys.at[i], holder);
            last = keys.at[i];
        }
    }
    json_array_end(out);
    json_optional(out, "next", room < 0 ? last : NULL);
    call_send(call, NET_HTTP_OK);
}

void backend_handle_variables(struct call *call) {
    storage_account_load(core_batch(call->core), call_parameter(call, "player"),
                         call_await(call, on_read_for_list));
}

static void on_read_for_setting(struct call *call, const void *account) {
    struct player *player = backend_find_player(call, account);
    if (player == NULL) {
        return;
    }

    keeping_changes changes = changes_look(call->core, player, &call->pool);
    if (!variables_read_changes(call->body, &changes, 0)) {
        call_refuse(call, CODE_BAD_REQUEST, &changes.why);
        return;
    }

    buffer *out = call_begin(call);
    json_array(out, "variables");
    JSON_EACH (entry, json_member(call->body, "variables")) {
        const char *holder = NULL;
        const variable_row *row = keeping_find_variable(&changes, entry->string, &holder);
        write_value(out, &changes, row, entry->string, holder);
    }
    json_array_end(out);

    changes_apply(call->core, player, NULL, "variables", &changes);
    profiles_push(call->core, player, "variables");
    call_log(call, (log_subject){.player = player->id}, "set %zu variables",
             changes.variables.count);
    call_send(call, NET_HTTP_OK);
}

void backend_handle_set_variables(struct call *call) {
    failure why;
    if (!members_check_strictly(setting_rules, call->body, &why) ||
        (json_member(call->body, "variables") == NULL &&
         !failure_set_field(&why, "variables", "Give the \"variables\" to set."))) {
        call_refuse(call, CODE_BAD_REQUEST, &why);
        return;
    }
    storage_account_load(core_batch(call->core), call_parameter(call, "player"),
                         call_await(call, on_read_for_setting));
}
