#include "party/registry.h"

#include <stdlib.h>
#include <utlist.h>

#include "base/memory.h"
#include "base/text.h"

party_registry *party_registry_new(const party_rules *rules) {
    party_registry *registry = memory_new(1, sizeof *registry);
    registry->rules = *rules;
    return registry;
}

void party_registry_free(party_registry *registry) {
    if (registry == NULL) {
        return;
    }

    while (registry->invitations != NULL) {
        party_invitation_remove(registry, registry->invitations);
    }
    while (registry->parties != NULL) {
        party_entry_free(registry, registry->parties);
    }

    party_person *person = registry->people;
    HASH_CLEAR(hh, registry->people);
    while (person != NULL) {
        party_person *next = person->hh.next;
        free(person);
        person = next;
    }

    while (party_next_news(registry) != NULL) {
    }
    free(registry);
}

party_person *party_person_find(const party_registry *registry, const char *id) {
    party_person *person = NULL;
    HASH_FIND_STR(registry->people, id, person);
    return person;
}

party_person *party_person_obtain(party_registry *registry, const char *id) {
    party_person *person = party_person_find(registry, id);
    if (person == NULL) {
        size_t size = strlen(id) + 1;
        person = memory_new(1, sizeof *person + size);
        memcpy(person->id, id, size);
        HASH_ADD_STR(registry->people, id, person);
    }
    return person;
}

void party_person_tidy(party_registry *registry, party_person *person) {
    if (person->party == NULL && person->held_count == 0 && person->sent_count == 0 &&
        !person->recruiting) {
        HASH_DEL(registry->people, person);
        free(person);
    }
}

void party_absence_begin(party_registry *registry, party_person *person, int64_t now_ms) {
    person->absent_until_ms = now_ms + registry->rules.reconnect_window_ms;
    DL_APPEND(registry->absent, person);
}

void party_absence_end(party_registry *registry, party_person *person) {
    if (person->prev != NULL) {
        DL_DELETE(registry->absent, person);
        person->prev = NULL;
    }
}

party_entry *party_entry_new(party_registry *registry, const char *id) {
    size_t size = strlen(id) + 1;
    party_entry *entry = memory_new(1, sizeof *entry + size);
    memcpy(entry->id, id, size);
    entry->shown.id = entry->id;
    HASH_ADD_STR(registry->parties, id, entry);
    return entry;
}

void party_entry_free(party_registry *registry, party_entry *entry) {
    while (entry->shown.size > 0) {
        party_unseat(entry, &entry->shown.members[entry->shown.size - 1]);
    }
    while (entry->barred_count > 0) {
        free(entry->barred[--entry->barred_count]);
    }
    HASH_DEL(registry->parties, entry);
    free(entry->barred);
    free(entry->shown.members);
    free(entry);
}

static party_member *seat(party *group, party_member member) {
    group->members = memory_resize(group->members, group->size + 1, sizeof member);
    group->members[group->size] = member;
    return &group->members[group->size++];
}

party_member *party_seat_person(party_entry *entry, party_person *person) {
    person->party = entry;
    return seat(&entry->shown, (party_member){.id = person->id, .online = true});
}

void party_seat_bot(party_entry *entry, const char *id, const char *companion) {
    party_member bot = {memory_string(id), memory_string(companion), .online = true};
    seat(&entry->shown, bot);
}

void party_unseat(party_entry *entry, party_member *member) {
    if (member->companion != NULL) {
        free((void *)member->id);
        free((void *)member->companion);
    }

    party *group = &entry->shown;
    group->size--;
    memmove(member, member + 1, (size_t)(group->members + group->size - member) * sizeof *member);
}

party_news_entry *party_news_add(party_registry *registry, party_news_kind kind,
                                 const char *party_id, const char *player) {
    party_news_entry *entry = memory_new(1, sizeof *entry);
    entry->news.kind = kind;
    text_copy(entry->news.party, PARTY_ID_SIZE, party_id != NULL ? party_id : "");
    text_copy(entry->news.player, PARTY_ID_SIZE, player != NULL ? player : "");
    DL_APPEND(registry->news, entry);
    return entry;
}

const party_news *party_next_news(party_registry *registry) {
    if (registry->collected != NULL) {
        free(registry->collected->label);
        free(registry->collected);
    }

    party_news_entry *entry = registry->news;
    registry->collected = entry;
    if (entry == NULL) {
        return NULL;
    }

    DL_DELETE(registry->news, entry);
    entry->news.label = entry->label;
    return &entry->news;
}

static int64_t invitation_deadline(const party_registry *registry) {
    return registry->invitations != NULL ? registry->invitations->expires_ms : PARTY_NO_DEADLINE;
}

int64_t party_next_deadline(const party_registry *registry) {
    int64_t deadline_ms = invitation_deadline(registry);
    if (registry->absent != NULL && registry->absent->absent_until_ms < deadline_ms) {
        return registry->absent->absent_until_ms;
    }
    return deadline_ms;
}

static void expire_invitation(party_registry *registry, party_invitation *invitation) {
    party_news_entry *entry =
        party_news_add(registry, PARTY_NEWS_INVITATION_EXPIRED, NULL, invitation->inviter->id);
    entry->label = memory_string(invitation->label);
    party_invitation_close(registry, invitation);
    party_invitation_remove(registry, invitation);
}

void party_expire(party_registry *registry, int64_t now_ms, size_t count_max) {
    for (size_t count = 0; count < count_max; count++) {
        int64_t deadline_ms = party_next_deadline(registry);
        if (deadline_ms > now_ms) {
            return;
        }

        if (registry->invitations != NULL && deadline_ms == invitation_deadline(registry)) {
            expire_invitation(registry, registry->invitations);
        } else if (registry->absent != NULL) {
            party_depart(registry, registry->absent, PARTY_TIMED_OUT);
        }
    }
}

const party *party_of(const party_registry *registry, const char *player) {
    const party_person *person = party_person_find(registry, player);
    return person != NULL && person->party != NULL ? &person->party->shown : NULL;
}

const party *party_find(const party_registry *registry, const char *id) {
    party_entry *entry = NULL;
    HASH_FIND_STR(registry->parties, id, entry);
    return entry != NULL ? &entry->shown : NULL;
}

bool party_has_company(const party_registry *registry, const char *player) {
    const party *group = party_of(registry, player);
    return group != NULL && group->size > 1;
}

size_t party_count(const party_registry *registry) {
    return HASH_COUNT(registry->parties);
}

size_t party_people_count(const party_registry *registry) {
    return HASH_COUNT(registry->people);
}
