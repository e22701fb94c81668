#include "tests/party/fixture.h"

#include <stdio.h>

#include "base/text.h"

party_registry *registry;

static buffer line;
static int ids_made;

static void make_id(void *context, char id[PARTY_ID_SIZE]) {
    int *count = context;
    (void)snprintf(id, PARTY_ID_SIZE, "p%d", ++*count);
}

party_registry *registry_of_size(size_t size) {
    return party_registry_new(&(party_rules){size, INVITATION_MS, WINDOW_MS, make_id, &ids_made});
}

void fixture_begin(void) {
    registry = registry_of_size(SIZE);
}

void fixture_end(void) {
    party_registry_free(registry);
    buffer_free(&line);
}

void invite(const char *inviter, const char *target, int64_t now_ms) {
    cr_assert_eq(party_invite(registry, inviter, target, target, now_ms), PARTY_OK);
}

void form(const char *letters) {
    char leader[] = {letters[0], '\0'};
    for (const char *letter = letters + 1; *letter != '\0'; letter++) {
        char guest[] = {*letter, '\0'};
        invite(leader, guest, 0);
        cr_assert_eq(party_accept(registry, guest, leader, true, 0), PARTY_OK);
    }
    news();
}

static void describe(const party_news *item) {
    static const char *const reasons[] = {"left", "kicked", "disbanded", "timed_out"};
    switch (item->kind) {
    case PARTY_NEWS_JOINED:
        buffer_format(&line, "+%s", item->player);
        break;
    case PARTY_NEWS_DEPARTED:
        buffer_format(&line, "-%s:%s", item->player, reasons[item->reason]);
        break;
    case PARTY_NEWS_CHANGED:
        buffer_append_text(&line, item->roster_changed ? "roster" : "looks");
        break;
    case PARTY_NEWS_ENDED:
        buffer_append_text(&line, "ended");
        break;
    case PARTY_NEWS_INVITATION_EXPIRED:
        buffer_format(&line, "expired:%s>%s", item->player, item->label);
        break;
    case PARTY_NEWS_INVITATION_CLOSED:
        buffer_format(&line, "closed:%s>%s", item->player, item->target);
        break;
    case PARTY_NEWS_NOTICE_CLOSED:
        buffer_format(&line, "closed:%s", item->player);
        break;
    }
}

const char *news(void) {
    line.length = 0;
    for (const party_news *item = party_next_news(registry); item != NULL;
         item = party_next_news(registry)) {
        buffer_append_text(&line, line.length > 0 ? " " : "");
        describe(item);
    }
    return buffer_text(&line);
}

const char *roster(const char *player) {
    const party *group = party_of(registry, player);
    if (group == NULL) {
        return "none";
    }

    line.length = 0;
    for (size_t i = 0; i < group->size; i++) {
        const party_member *member = &group->members[i];
        buffer_format(&line, "%s%s%s%s", i > 0 ? " " : "", member->id,
                      text_equal(member->id, group->leader) ? "*" : "", member->online ? "" : "?");
    }
    return buffer_text(&line);
}
