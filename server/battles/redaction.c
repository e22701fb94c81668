#include "server/battles/redaction.h"

#include <stdio.h>

#include "base/text.h"
#include "server/battles/replay.h"
#include "server/players/accounts/accounts.h"

// No longer than any nickname, so that a live battle's can be overwritten where they lie.
#define REDACTED_NICKNAME "?"

// It differs from seat to seat and says nothing more, so that their battles cannot be connected.
#define ALIAS_FORMAT ACCOUNTS_GUEST_PREFIX "deleted-%d"

enum {
    ALIAS_SIZE = 32,
};

typedef struct subject {
    const char *id;
    char alias[ALIAS_SIZE]; // Empty while the id is kept.
    const cJSON *builds;    // Of their seat, as they were.
} subject;

static bool replace(cJSON *object, const char *key, const char *text) {
    if (text_equal(json_string_or(object, key, text), text)) {
        return false;
    }
    return cJSON_ReplaceItemInObjectCaseSensitive(object, key, cJSON_CreateString(text));
}

// A name that is also the tables' own for another of their units is not that unit's nickname.
static bool has_nickname(const subject *who, const cJSON *unit) {
    const char *name = json_string_or(unit, "name", "");
    bool may_be_plain = false;
    JSON_EACH (build, who->builds) {
        if (text_equal(json_string_or(build, "unit", ""), json_string_or(unit, "unit", ""))) {
            if (text_equal(json_string_or(build, "name", ""), name)) {
                return name[0] != '\0';
            }
            may_be_plain |= json_member(build, "name") == NULL;
        }
    }
    return name[0] != '\0' && !may_be_plain && json_find(who->builds, "name", name) != NULL;
}

static bool is_named_by(const subject *who, const cJSON *object, const char *key) {
    return text_equal(json_string_or(object, key, ""), who->id);
}

// A player's card has them as its `id`, a seat as its `player`, and a unit as its `owner`.
static bool redact_object(const subject *who, cJSON *object) {
    bool changed = false;
    if (is_named_by(who, object, "id")) {
        changed |= replace(object, "name", REDACTED_NAME);
        changed |= replace(object, "portrait", "");
    } else if (is_named_by(who, object, "owner") && has_nickname(who, object)) {
        changed |= replace(object, "name", REDACTED_NICKNAME);
    } else if (is_named_by(who, object, "player")) {
        JSON_EACH (build, json_member(object, "units")) {
            if (json_string_or(build, "name", "")[0] != '\0') {
                changed |= replace((cJSON *)build, "name", REDACTED_NICKNAME);
            }
        }
    }

    static const char *const keys[] = {"id", "player", "owner"};
    for (size_t i = 0; who->alias[0] != '\0' && i < COUNT_OF(keys); i++) {
        if (is_named_by(who, object, keys[i])) {
            changed |= replace(object, keys[i], who->alias);
        }
    }
    return changed;
}

static bool redact_tree(const subject *who, cJSON *item) {
    bool changed = json_is(item, cJSON_Object) && redact_object(who, item);
    for (cJSON *child = item->child; child != NULL; child = child->next) {
        changed |= redact_tree(who, child);
    }
    return changed;
}

// Appends the JSON without the subject and returns true, if they are in it.
static bool redact_json(const void *context, slice json, buffer *out) {
    const subject *who = context;
    buffer quoted = {0};
    json_append_quoted(&quoted, slice_of(who->id));
    bool may_change =
        json.data != NULL && memmem(json.data, json.length, quoted.data, quoted.length) != NULL;
    buffer_free(&quoted);

    failure why;
    cJSON *tree = may_change ? json_parse(json, JSON_DEPTH_MAX, &why) : NULL;
    bool changed = tree != NULL && redact_tree(who, tree);
    if (changed) {
        json_tree(out, NULL, tree);
    }
    cJSON_Delete(tree);
    return changed;
}

// Empties the buffer into the pool. Returns a zeroed slice if it has nothing.
static slice take(buffer *out, arena *pool) {
    slice taken = {out->length > 0 ? arena_copy(pool, out->data, out->length) : NULL, out->length};
    buffer_free(out);
    return taken;
}

static slice redact_text(const subject *who, slice json, arena *pool) {
    buffer out = {0};
    redact_json(who, json, &out);
    return take(&out, pool);
}

static void choose_alias(subject *who, const cJSON *seats, const char *key) {
    int index = 0;
    JSON_EACH (seat, seats) {
        if (is_named_by(who, seat, key)) {
            (void)snprintf(who->alias, sizeof who->alias, ALIAS_FORMAT, index);
        }
        index++;
    }
}

// What comes before the players stays byte for byte, since the backend's `metadata` is there.
static slice redact_result(subject who, slice result, arena *pool) {
    static const char opening[] = ",\"players\":[";
    size_t start = result.length >= sizeof opening ? result.length - sizeof opening : 0;
    while (start > 0 && memcmp(result.data + start, opening, strlen(opening)) != 0) {
        start--;
    }
    if (start == 0) {
        return (slice){0};
    }

    char *rest = arena_copy(pool, result.data + start, result.length - start);
    rest[0] = '{';
    failure why;
    const cJSON *tree = json_parse_in(pool, slice_of(rest), JSON_DEPTH_MAX, &why);
    choose_alias(&who, json_member(tree, "players"), "id");
    slice redacted = redact_text(&who, slice_of(rest), pool);

    buffer out = {0};
    if (redacted.data != NULL) {
        buffer_append(&out, result.data, start + 1);
        buffer_append(&out, redacted.data + 1, redacted.length - 1);
    }
    return take(&out, pool);
}

void redaction_of_stored(storage_redaction *stored, arena *pool) {
    failure why;
    const cJSON *setup = stored->setup.data != NULL
                             ? json_parse_in(pool, stored->setup, JSON_DEPTH_MAX, &why)
                             : NULL;
    const cJSON *seats = json_member(setup, "seats");
    subject who = {
        .id = stored->player,
        .builds = json_member(json_find(seats, "player", stored->player), "units"),
    };
    if (!stored->keeps_id) {
        choose_alias(&who, seats, "player");
    }

    replay_reader reader = {0};
    for (size_t i = 0; i < stored->step_count; i++) {
        buffer events = {0};
        replay_edit(&reader, &stored->steps[i], redact_json, &who, &events);
        stored->steps[i].events = take(&events, pool);
    }
    replay_reader_free(&reader);

    stored->setup = redact_text(&who, stored->setup, pool);
    stored->terms = redact_text(&who, stored->terms, pool);
    stored->result = redact_result(who, stored->result, pool);
}

// The engine's units point at the setup's names, which the host owns.
static void redact_seat(struct battle_host *host, size_t seat) {
    const battle_seat *setup = &host->setup.seats[seat];
    slice card =
        redact_text(&(subject){.id = setup->player}, slice_of(host->seats[seat].card), &host->pool);
    if (card.data != NULL) {
        host->seats[seat].card = card.data;
    }

    for (size_t i = 0; i < setup->lineup.count; i++) {
        char *nickname = (char *)setup->lineup.entries[i].name;
        if (nickname != NULL && nickname[0] != '\0') {
            memcpy(nickname, REDACTED_NICKNAME, sizeof REDACTED_NICKNAME);
        }
    }
}

bool redaction_of_live(struct core *core, const char *player) {
    bool found = false;
    for (struct battle_host *host = battles_next(core, NULL); host != NULL;
         host = battles_next(core, host)) {
        for (size_t i = 0; i < host->setup.seat_count; i++) {
            if (text_equal(host->setup.seats[i].player, player)) {
                redact_seat(host, i);
                found = true;
            }
        }
    }
    return found;
}
