// Who is in a party, and who leads it.
#include "base/text.h"
#include "party/registry.h"

static party_member *find_member(const party_entry *entry, const char *id) {
    for (size_t i = 0; i < entry->shown.size; i++) {
        if (text_equal(entry->shown.members[i].id, id)) {
            return &entry->shown.members[i];
        }
    }
    return NULL;
}

static void revise(party_registry *registry, party_entry *entry, bool roster_changed) {
    entry->shown.revision++;
    party_news_add(registry, PARTY_NEWS_CHANGED, entry->id, NULL)->news.roster_changed =
        roster_changed;
}

static void enter(party_registry *registry, party_entry *entry, party_person *person) {
    party_seat_person(entry, person);
    party_news_add(registry, PARTY_NEWS_JOINED, entry->id, person->id);
}

static party_entry *party_led_by(party_registry *registry, party_person *inviter) {
    if (inviter->party != NULL) {
        return inviter->party;
    }

    char id[PARTY_ID_SIZE];
    registry->rules.make_id(registry->rules.context, id);
    party_entry *entry = party_entry_new(registry, id);
    entry->shown.leader = inviter->id;
    enter(registry, entry, inviter);
    return entry;
}

static void finish_growing(party_registry *registry, party_entry *entry, party_person *inviter) {
    party_close_held(registry, inviter);
    if (entry->shown.size >= registry->rules.size_max) {
        party_close_offers(registry, inviter);
    }
    revise(registry, entry, true);
}

void party_admit(party_registry *registry, party_person *inviter, party_person *guest) {
    party_entry *entry = party_led_by(registry, inviter);
    party_close_offers(registry, guest);
    party_close_held(registry, guest);
    party_unbar(entry, guest->id);
    enter(registry, entry, guest);
    finish_growing(registry, entry, inviter);
}

party_verdict party_check_inviter(const party_registry *registry, const char *player) {
    const party *group = party_of(registry, player);
    if (group != NULL && !text_equal(group->leader, player)) {
        return PARTY_NOT_LEADER;
    }

    size_t size = group != NULL ? group->size : 1;
    return size < registry->rules.size_max ? PARTY_OK : PARTY_FULL;
}

party_verdict party_add_bot(party_registry *registry, const char *player, const char *bot,
                            const char *companion) {
    party_verdict verdict = party_check_inviter(registry, player);
    if (verdict != PARTY_OK) {
        return verdict;
    }

    party_person *inviter = party_person_obtain(registry, player);
    party_entry *entry = party_led_by(registry, inviter);
    party_seat_bot(entry, bot, companion);
    finish_growing(registry, entry, inviter);
    return PARTY_OK;
}

// The longest-standing person who is online, else the longest-standing, else NULL.
static const char *successor(const party *group) {
    const char *eldest = NULL;
    for (size_t i = 0; i < group->size; i++) {
        const party_member *member = &group->members[i];
        if (member->companion != NULL) {
            continue;
        }
        if (member->online) {
            return member->id;
        }
        eldest = eldest != NULL ? eldest : member->id;
    }
    return eldest;
}

void party_depart(party_registry *registry, party_person *person, party_departure reason) {
    party_entry *entry = person->party;
    party_notice_close(registry, person);
    if (reason == PARTY_TIMED_OUT) {
        party_close_offers(registry, person);
    }
    party_news_add(registry, PARTY_NEWS_DEPARTED, entry->id, person->id)->news.reason = reason;
    party_unseat(entry, find_member(entry, person->id));
    if (entry->shown.leader == person->id) {
        entry->shown.leader = successor(&entry->shown);
    }

    party_absence_end(registry, person);
    person->party = NULL;
    party_person_tidy(registry, person);

    if (entry->shown.leader == NULL) {
        party_news_add(registry, PARTY_NEWS_ENDED, entry->id, NULL);
        party_entry_free(registry, entry);
    } else if (reason != PARTY_DISBANDED) {
        revise(registry, entry, true);
    }
}

void party_forget(party_registry *registry, const char *player) {
    party_withdraw_all(registry, player);
    party_person *person = party_person_find(registry, player);
    if (person == NULL) {
        return;
    }

    party_entry *entry = person->party;
    if (entry != NULL) {
        party_unseat(entry, find_member(entry, person->id));
        party_absence_end(registry, person);
        if (successor(&entry->shown) == NULL) {
            party_entry_free(registry, entry);
        }
    }
    person->party = NULL;
    person->recruiting = false;
    party_person_tidy(registry, person);
}

party_verdict party_leave(party_registry *registry, const char *player) {
    party_person *person = party_person_find(registry, player);
    if (person == NULL || person->party == NULL) {
        return PARTY_NOT_IN_PARTY;
    }

    party_depart(registry, person, PARTY_LEFT);
    return PARTY_OK;
}

static party_verdict find_led(const party_registry *registry, const char *leader,
                              party_entry **entry) {
    const party_person *person = party_person_find(registry, leader);
    if (person == NULL || person->party == NULL) {
        return PARTY_NOT_IN_PARTY;
    }

    *entry = person->party;
    return person->party->shown.leader == person->id ? PARTY_OK : PARTY_NOT_LEADER;
}

static party_verdict find_follower(const party_registry *registry, const char *leader,
                                   const char *target, party_entry **entry, party_member **member) {
    if (text_equal(leader, target)) {
        return PARTY_ONESELF;
    }

    party_verdict verdict = find_led(registry, leader, entry);
    if (verdict != PARTY_OK) {
        return verdict;
    }

    *member = find_member(*entry, target);
    return *member != NULL ? PARTY_OK : PARTY_NO_SUCH_MEMBER;
}

party_verdict party_kick(party_registry *registry, const char *leader, const char *target) {
    party_entry *entry = NULL;
    party_member *member = NULL;
    party_verdict verdict = find_follower(registry, leader, target, &entry, &member);
    if (verdict != PARTY_OK) {
        return verdict;
    }

    if (member->companion != NULL) {
        party_unseat(entry, member);
        revise(registry, entry, true);
    } else {
        party_bar(entry, target);
        party_depart(registry, party_person_find(registry, target), PARTY_KICKED);
    }
    return PARTY_OK;
}

party_verdict party_promote(party_registry *registry, const char *leader, const char *target) {
    party_entry *entry = NULL;
    party_member *member = NULL;
    party_verdict verdict = find_follower(registry, leader, target, &entry, &member);
    if (verdict != PARTY_OK) {
        return verdict;
    }
    if (member->companion != NULL) {
        return PARTY_BOT_CANNOT_LEAD;
    }

    party_close_offers(registry, party_person_find(registry, leader));
    entry->shown.leader = member->id;
    revise(registry, entry, true);
    return PARTY_OK;
}

party_verdict party_disband(party_registry *registry, const char *leader) {
    party_entry *entry = NULL;
    party_verdict verdict = find_led(registry, leader, &entry);
    if (verdict != PARTY_OK) {
        return verdict;
    }

    party_person *people[PARTY_SIZE_MAX];
    size_t count = 0;
    for (size_t i = 0; i < entry->shown.size; i++) {
        if (entry->shown.members[i].companion == NULL) {
            people[count++] = party_person_find(registry, entry->shown.members[i].id);
        }
    }

    for (size_t i = 0; i < count; i++) {
        party_depart(registry, people[i], PARTY_DISBANDED);
    }
    return PARTY_OK;
}

bool party_set_online(party_registry *registry, const char *player, bool online, int64_t now_ms) {
    party_person *person = party_person_find(registry, player);
    if (person == NULL || person->party == NULL) {
        if (person != NULL && !online) {
            party_close_offers(registry, person);
            party_person_tidy(registry, person);
        }
        return false;
    }

    party_member *member = find_member(person->party, player);
    if (member == NULL || member->online == online) {
        return false;
    }

    member->online = online;
    if (online) {
        party_absence_end(registry, person);
    } else {
        party_absence_begin(registry, person, now_ms);
    }
    revise(registry, person->party, false);
    return true;
}

void party_touch(party_registry *registry, const char *player) {
    party_person *person = party_person_find(registry, player);
    if (person != NULL && person->party != NULL) {
        revise(registry, person->party, false);
    }
}
