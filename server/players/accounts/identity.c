#include "server/players/accounts/identity.h"

#include "base/json_write.h"
#include "base/text.h"
#include "server/players/accounts/accounts.h"

static const member_rule identity_rules[] = {IDENTITY_MEMBERS, {0}};

static const char *const reserved_prefixes[] = {ACCOUNTS_GUEST_PREFIX, "bot:"};

bool identity_check(const cJSON *object, failure *why) {
    return members_check(identity_rules, object, NULL, why);
}

bool identity_check_new_id(const char *id, const char *key, failure *why) {
    for (size_t i = 0; i < COUNT_OF(reserved_prefixes); i++) {
        if (strncmp(id, reserved_prefixes[i], strlen(reserved_prefixes[i])) == 0) {
            return failure_set_field(why, key, "Only the server makes ids that begin \"%s\".",
                                     reserved_prefixes[i]);
        }
    }
    return true;
}

const char *identity_name(const cJSON *object, const char *id, arena *pool) {
    return json_string_or(object, "name",
                          arena_copy(pool, id, strnlen(id, PLAYER_NAME_LENGTH_MAX)));
}

struct player *identity_draft(struct core *core, const char *id, const cJSON *object) {
    arena pool = {0};
    struct player *player =
        players_draft(core, (storage_account){
                                .id = id,
                                .name = identity_name(object, id, &pool),
                                .portrait = json_string_or(object, "portrait", ""),
                                .level = (int)json_integer_or(object, "level", 0),
                            });
    arena_free(&pool);
    return player;
}

void identity_write(buffer *out, const cJSON *object) {
    for (const member_rule *next = identity_rules; next->name != NULL; next++) {
        const cJSON *value = json_member(object, next->name);
        if (cJSON_IsString(value)) {
            json_string(out, next->name, value->valuestring);
        } else if (value != NULL) {
            json_integer(out, next->name, json_integer_or(object, next->name, 0));
        }
    }
}

static bool differs(const struct player *player, const cJSON *object) {
    return !text_equal(json_string_or(object, "name", player->name), player->name) ||
           !text_equal(json_string_or(object, "portrait", player->portrait), player->portrait) ||
           json_integer_or(object, "level", player->fixed_level) != player->fixed_level;
}

bool identity_update(struct core *core, struct player *player, const cJSON *object) {
    if (!differs(player, object)) {
        return false;
    }

    players_set_identity(core, player, json_string_or(object, "name", NULL),
                         json_string_or(object, "portrait", NULL),
                         (int)json_integer_or(object, "level", player->fixed_level));
    return true;
}

static bool fixes_name(const struct player *player, const cJSON *claims) {
    return !player->name_fixed && json_member(claims, "name") != NULL;
}

bool identity_differs(const struct player *player, const cJSON *claims) {
    return fixes_name(player, claims) || differs(player, claims);
}

bool identity_take_ticket(struct core *core, struct player *player, const cJSON *claims) {
    if (fixes_name(player, claims)) {
        players_fix_name(core, player);
    }
    return identity_update(core, player, claims);
}
