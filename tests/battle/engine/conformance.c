#include "tests/battle/engine/conformance.h"

#include <assert.h>
#include <criterion/criterion.h>
#include <string.h>

enum {
    EVERY_VIEW = (1 << BATTLE_VIEWS) - 1,
};

// An object that is being checked.
typedef struct subject {
    const char *told; // The event or record that it is in.
    battle_kind kind;
    unsigned views;      // Those that see it.
    battle_kind patched; // For an event, what its `set` is part of.
    bool is_patch;       // Then no member is required.
} subject;

// Criterion's assertions are too slow to run for every member.
static void require(bool holds, const subject *self, battle_key key, const char *otherwise) {
    if (!holds) {
        cr_assert_fail("in %s, `%s` %s; see battle/kinds.h", self->told, battle_key_names[key],
                       otherwise);
    }
}

static const battle_declared *find_declared(battle_kind kind, battle_key key) {
    for (const battle_declared *rule = battle_kinds[kind].members; rule->key != BATTLE_NO_KEY;
         rule++) {
        if (rule->key == key) {
            return rule;
        }
    }
    return kind < BATTLE_EVENT_KINDS ? find_declared(BATTLE_PART_EVENT, key) : NULL;
}

static void check_object(const subject *self, battle_record record);

static void check_value(const subject *self, const battle_declared *rule,
                        const battle_member *member, unsigned views) {
    if (rule->may_be_false && member->type == BATTLE_TYPE_FLAG && member->value == 0) {
        return;
    }
    require(member->type == rule->type, self, rule->key, "has another type than is declared");

    if (rule->is_by_row) {
        for (int64_t i = 1; i < member->value; i++) {
            require(member[i].key == BATTLE_ROW_KEY && member[i].type == BATTLE_TYPE_NUMBER, self,
                    rule->key, "holds more than numbers by row");
        }
    } else if (rule->type == BATTLE_TYPE_OBJECT) {
        subject inner = {.told = self->told,
                         .kind = rule->is_patch ? self->patched : rule->part,
                         .views = views & member->views,
                         .is_patch = rule->is_patch};
        check_object(&inner, battle_record_inside(member));
    }
}

static void check_object(const subject *self, battle_record record) {
    uint8_t told[BATTLE_KEYS] = {0}; // The views that have had each key.
    for (const battle_member *member = record.members; member < record.members + record.count;
         member = battle_member_next(member)) {
        const battle_declared *rule = find_declared(self->kind, member->key);
        unsigned views = self->views & member->views;
        require(rule != NULL, self, member->key, "is not declared");
        assert(rule != NULL);
        require((told[member->key] & views) == 0, self, member->key, "is told twice");
        told[member->key] |= (uint8_t)views;

        if (!rule->is_list) {
            check_value(self, rule, member, views);
            continue;
        }
        require(member->type == BATTLE_TYPE_LIST, self, member->key, "is no list");
        for (const battle_member *entry = member + 1; entry < member + member->value;
             entry = battle_member_next(entry)) {
            require(entry->key == BATTLE_NO_KEY, self, member->key, "has an entry with a key");
            check_value(self, rule, entry, views);
        }
    }

    for (const battle_declared *rule = battle_kinds[self->kind].members;
         rule->key != BATTLE_NO_KEY && !self->is_patch; rule++) {
        require(rule->is_optional || told[rule->key] == self->views, self, rule->key,
                "is missing in some view");
    }
}

static void check_event(const battle_member *event) {
    subject self = {battle_event_names[event->kind], event->kind, event->views, BATTLE_PART_STATE,
                    false};
    require(event[1].key == BATTLE_KEY_KIND && strcmp(event[1].text, self.told) == 0, &self,
            BATTLE_KEY_KIND, "does not come first");
    battle_record rest = {event + 2, (size_t)event->value - 2};

    const battle_member *list = battle_record_find(rest, BATTLE_KEY_LIST, BATTLE_VIEW_FULL);
    battle_change changes = battle_record_find(rest, BATTLE_KEY_SET, BATTLE_VIEW_FULL) != NULL
                                ? BATTLE_CHANGES_STATE
                                : BATTLE_CHANGES_NOTHING;
    if (list != NULL) {
        const battle_declared *entries = battle_declared_find(BATTLE_PART_STATE, list->text);
        require(entries != NULL, &self, BATTLE_KEY_LIST, "is none of the state's");
        assert(entries != NULL);
        changes = (battle_change)entries->key;
        self.patched = entries->part;
    }

    battle_change declared = battle_kinds[event->kind].changes;
    require(changes == declared || declared == BATTLE_CHANGES_HOLDER, &self, BATTLE_KEY_SET,
            "does not change what is declared");
    check_object(&self, rest);
}

void conformance_check_events(battle_record events) {
    for (const battle_member *event = events.members; event < events.members + events.count;
         event = battle_member_next(event)) {
        check_event(event);
    }
}

void conformance_check(battle_kind part, battle_record record) {
    check_object(&(subject){.told = "a state, prompt or totals", .kind = part, .views = EVERY_VIEW},
                 record);
}
