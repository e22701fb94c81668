#include "server/core/identity.h"

#include "base/text.h"
#include "server/core/accounts.h"

static const field identity_fields[] = {
    {"name", FIELD_LABEL, .optional = true, .minimum = 1, .maximum = PLAYER_NAME_LENGTH_MAX},
    {"level", FIELD_INTEGER, .optional = true, .minimum = 1, .maximum = IDENTITY_LEVEL_MAX},
    {"portrait", FIELD_LABEL, .optional = true, .maximum = PORTRAIT_LENGTH_MAX},
    {0},
};

static const char *const reserved_prefixes[] = {ACCOUNTS_GUEST_PREFIX, "bot:"};

bool identity_check(const cJSON *object, failure *why) {
    return fields_check(identity_fields, object, NULL, why);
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

bool identity_update(struct core *core, struct player *player, const cJSON *object) {
    const char *name = json_string_or(object, "name", player->name);
    const char *portrait = json_string_or(object, "portrait", player->portrait);
    int level = (int)json_integer_or(object, "level", player->fixed_level);
    if (text_equal(name, player->name) && text_equal(portrait, player->portrait) &&
        level == player->fixed_level) {
        return false;
    }

    players_set_identity(core, player, name, portrait, level);
    return true;
}
