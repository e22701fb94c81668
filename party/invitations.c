// The two ways into a party: an invitation to one player, and a recruit notice to all.
#include <stdlib.h>
#include <utlist.h>

#include "base/memory.h"
#include "base/text.h"
#include "party/registry.h"

static party_invitation *find_invitation(const party_registry *registry, const char *inviter,
                                         const char *target) {
    const party_person *holder = party_person_find(registry, target);
    party_invitation *invitation = holder != NULL ? holder->held : NULL;
    while (invitation != NULL && !text_equal(invitation->inviter->id, inviter)) {
        invitation = invitation->next_held;
    }
    return invitation;
}

// An invitation is dead from its deadline on, however late party_expire is called.
static party_invitation *find_live(const party_registry *registry, const char *inviter,
                                   const char *target, int64_t now_ms) {
    party_invitation *invitation = find_invitation(registry, inviter, target);
    return invitation != NULL && now_ms < invitation->expires_ms ? invitation : NULL;
}

void party_invitation_remove(party_registry *registry, party_invitation *invitation) {
    party_person *inviter = invitation->inviter;
    party_person *target = invitation->target;

    LL_DELETE2(target->held, invitation, next_held);
    LL_DELETE2(inviter->sent, invitation, next_sent);
    DL_DELETE(registry->invitations, invitation);
    free(invitation->label);
    free(invitation);

    inviter->sent_count--;
    target->held_count--;
    party_person_tidy(registry, inviter);
    party_person_tidy(registry, target);
}

void party_invitation_close(party_registry *registry, party_invitation *invitation) {
    if (!invitation->closed) {
        invitation->closed = true;
        party_news_entry *entry =
            party_news_add(registry, PARTY_NEWS_INVITATION_CLOSED, NULL, invitation->inviter->id);
        text_copy(entry->news.target, sizeof entry->news.target, invitation->target->id);
    }
}

void party_notice_close(party_registry *registry, party_person *leader) {
    if (leader->recruiting) {
        leader->recruiting = false;
        party_news_add(registry, PARTY_NEWS_NOTICE_CLOSED, NULL, leader->id);
    }
}

void party_close_held(party_registry *registry, party_person *target) {
    for (party_invitation *next = target->held; next != NULL; next = next->next_held) {
        party_invitation_close(registry, next);
    }
}

void party_close_offers(party_registry *registry, party_person *leader) {
    party_notice_close(registry, leader);
    for (party_invitation *next = leader->sent; next != NULL; next = next->next_sent) {
        party_invitation_close(registry, next);
    }
}

static void drop_invitation(party_registry *registry, const char *inviter, const char *target) {
    party_invitation *invitation = find_invitation(registry, inviter, target);
    if (invitation != NULL) {
        party_invitation_remove(registry, invitation);
    }
}

// Returns `barred_count` if the player is not barred.
static size_t find_barred(const party_entry *entry, const char *player) {
    size_t index = 0;
    while (index < entry->barred_count && !text_equal(entry->barred[index], player)) {
        index++;
    }
    return index;
}

void party_unbar(party_entry *entry, const char *player) {
    size_t index = find_barred(entry, player);
    if (index < entry->barred_count) {
        free(entry->barred[index]);
        entry->barred_count--;
        memmove(entry->barred + index, entry->barred + index + 1,
                (entry->barred_count - index) * sizeof(char *));
    }
}

void party_bar(party_entry *entry, const char *player) {
    if (entry->barred_count == PARTY_BARRED_MAX) {
        party_unbar(entry, entry->barred[0]);
    }
    entry->barred = memory_resize(entry->barred, entry->barred_count + 1, sizeof(char *));
    entry->barred[entry->barred_count++] = memory_string(player);
}

static party_verdict check_limits(const party_registry *registry, const char *inviter,
                                  const char *target) {
    const party_person *sender = party_person_find(registry, inviter);
    if (sender != NULL && sender->sent_count >= PARTY_INVITATIONS_SENT_MAX) {
        return PARTY_TOO_MANY_SENT;
    }

    const party_person *holder = party_person_find(registry, target);
    if (holder != NULL && holder->held_count >= PARTY_INVITATIONS_HELD_MAX) {
        return PARTY_TOO_MANY_HELD;
    }
    return PARTY_OK;
}

// A new one lasts the longest, so only one that was sent in another registry has far to go.
static void add_invitation(party_registry *registry, const char *inviter, party_offer offer) {
    party_invitation *invitation = memory_new(1, sizeof *invitation);
    invitation->inviter = party_person_obtain(registry, inviter);
    invitation->target = party_person_obtain(registry, offer.target);
    invitation->label = memory_string(offer.label);
    invitation->expires_ms = offer.expires_ms;
    invitation->inviter->sent_count++;
    invitation->target->held_count++;
    LL_PREPEND2(invitation->target->held, invitation, next_held);
    LL_PREPEND2(invitation->inviter->sent, invitation, next_sent);

    party_invitation *earlier = registry->invitations != NULL ? registry->invitations->prev : NULL;
    while (earlier != NULL && earlier->expires_ms > offer.expires_ms) {
        earlier = earlier != registry->invitations ? earlier->prev : NULL;
    }
    DL_APPEND_ELEM(registry->invitations, earlier, invitation);
}

party_verdict party_invite(party_registry *registry, const char *inviter, const char *target,
                           const char *label, int64_t now_ms) {
    if (text_equal(inviter, target)) {
        return PARTY_ONESELF;
    }

    party_verdict verdict = party_check_inviter(registry, inviter);
    if (verdict != PARTY_OK) {
        return verdict;
    }
    if (party_has_company(registry, target)) {
        return PARTY_TARGET_IN_PARTY;
    }

    // A renewal makes room for itself, so nothing can refuse it past this point.
    drop_invitation(registry, inviter, target);
    verdict = check_limits(registry, inviter, target);
    if (verdict != PARTY_OK) {
        return verdict;
    }

    add_invitation(registry, inviter,
                   (party_offer){target, label, now_ms + registry->rules.invitation_ms});
    return PARTY_OK;
}

static party_verdict check_guest(const party_registry *registry, const char *player,
                                 const char *leader) {
    if (text_equal(player, leader)) {
        return PARTY_ONESELF;
    }
    return party_has_company(registry, player) ? PARTY_ALREADY_IN_PARTY : PARTY_OK;
}

static void leave_party_of_one(party_registry *registry, const char *player) {
    party_person *person = party_person_find(registry, player);
    if (person != NULL && person->party != NULL) {
        party_depart(registry, person, PARTY_LEFT);
    }
}

party_verdict party_check_accept(const party_registry *registry, const char *player,
                                 const char *inviter, bool inviter_online, int64_t now_ms) {
    party_verdict verdict = check_guest(registry, player, inviter);
    if (verdict != PARTY_OK) {
        return verdict;
    }

    party_invitation *invitation = find_live(registry, inviter, player, now_ms);
    if (invitation == NULL) {
        return PARTY_NO_INVITATION;
    }

    verdict = party_check_inviter(registry, inviter);
    if (verdict != PARTY_OK) {
        return verdict == PARTY_NOT_LEADER ? PARTY_INVITER_NOT_LEADER : verdict;
    }
    return invitation->inviter->party != NULL || inviter_online ? PARTY_OK : PARTY_TARGET_OFFLINE;
}

party_verdict party_accept(party_registry *registry, const char *player, const char *inviter,
                           bool inviter_online, int64_t now_ms) {
    party_verdict verdict = party_check_accept(registry, player, inviter, inviter_online, now_ms);
    if (verdict == PARTY_OK) {
        party_invitation *invitation = find_invitation(registry, inviter, player);
        leave_party_of_one(registry, player);
        party_admit(registry, invitation->inviter, invitation->target);
        party_invitation_remove(registry, invitation);
    }
    return verdict;
}

party_verdict party_decline(party_registry *registry, const char *player, const char *inviter,
                            int64_t now_ms) {
    if (text_equal(player, inviter)) {
        return PARTY_ONESELF;
    }

    if (find_live(registry, inviter, player, now_ms) == NULL) {
        return PARTY_NO_INVITATION;
    }

    party_withdraw(registry, inviter, player);
    return PARTY_OK;
}

void party_withdraw(party_registry *registry, const char *inviter, const char *target) {
    party_invitation *invitation = find_invitation(registry, inviter, target);
    if (invitation != NULL) {
        party_invitation_close(registry, invitation);
        party_invitation_remove(registry, invitation);
    }
}

void party_list_offers(const party_registry *registry, const char *player, party_offers *offers) {
    const party_person *person = party_person_find(registry, player);
    *offers = (party_offers){.recruiting = party_is_recruiting(registry, player)};

    const party_invitation *next = person != NULL ? person->sent : NULL;
    for (; next != NULL; next = next->next_sent) {
        offers->invitations[offers->count++] =
            (party_offer){next->target->id, next->label, next->expires_ms};
    }
}

void party_restore_offers(party_registry *registry, const char *player,
                          const party_offers *offers) {
    for (size_t i = 0; i < offers->count; i++) {
        drop_invitation(registry, player, offers->invitations[i].target);
        if (check_limits(registry, player, offers->invitations[i].target) == PARTY_OK) {
            add_invitation(registry, player, offers->invitations[i]);
        }
    }
    if (offers->recruiting && party_open_notice(registry, player) != PARTY_OK) {
        party_news_add(registry, PARTY_NEWS_NOTICE_CLOSED, NULL, player);
    }
}

void party_withdraw_all(party_registry *registry, const char *inviter) {
    for (party_person *person = party_person_find(registry, inviter);
         person != NULL && person->sent != NULL; person = party_person_find(registry, inviter)) {
        party_invitation_remove(registry, person->sent);
    }
}

party_verdict party_open_notice(party_registry *registry, const char *player) {
    party_verdict verdict = party_check_inviter(registry, player);
    if (verdict == PARTY_OK) {
        party_person_obtain(registry, player)->recruiting = true;
    }
    return verdict;
}

void party_close_notice(party_registry *registry, const char *player) {
    party_person *person = party_person_find(registry, player);
    if (person != NULL) {
        party_notice_close(registry, person);
        party_person_tidy(registry, person);
    }
}

bool party_is_recruiting(const party_registry *registry, const char *player) {
    const party_person *person = party_person_find(registry, player);
    return person != NULL && person->recruiting;
}

party_verdict party_check_join(const party_registry *registry, const char *player,
                               const char *leader) {
    party_verdict verdict = check_guest(registry, player, leader);
    if (verdict != PARTY_OK) {
        return verdict;
    }

    // A notice is open only while its poster leads and has a free seat.
    if (!party_is_recruiting(registry, leader)) {
        return PARTY_NO_NOTICE;
    }

    const party_entry *entry = party_person_find(registry, leader)->party;
    return entry != NULL && find_barred(entry, player) < entry->barred_count ? PARTY_BARRED
                                                                             : PARTY_OK;
}

party_verdict party_join(party_registry *registry, const char *player, const char *leader) {
    party_verdict verdict = party_check_join(registry, player, leader);
    if (verdict == PARTY_OK) {
        leave_party_of_one(registry, player);
        party_admit(registry, party_person_find(registry, leader),
                    party_person_obtain(registry, player));
        party_withdraw(registry, leader, player);
    }
    return verdict;
}

void party_erase(party_registry *registry, const char *player) {
    for (party_person *target = party_person_find(registry, player);
         target != NULL && target->held != NULL; target = party_person_find(registry, player)) {
        party_invitation_remove(registry, target->held);
    }
    for (party_entry *entry = registry->parties; entry != NULL; entry = entry->hh.next) {
        if (find_barred(entry, player) < entry->barred_count) {
            party_unbar(entry, player);
            party_touch(registry, entry->shown.leader);
        }
    }
}
