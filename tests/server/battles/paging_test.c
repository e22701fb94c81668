// Each paged reply, with entries so large that its bytes end a page before its `limit` does.
#include "protocol/members.h"
#include "protocol/paging.h"
#include "tests/server/core/fixture.h"

enum {
    ROWS = 80,
    TOLLS = 20,
};

static buffer tables;

// Moves the text to just after the first `opening` in the tables.
static void insert_after(const char *opening, buffer *text) {
    const char *all = buffer_text(&tables);
    const char *rest = strstr(all, opening) + strlen(opening);
    buffer changed = {0};
    buffer_format(&changed, "%.*s%s%s", (int)(rest - all), all, buffer_text(text), rest);
    buffer_free(&tables);
    tables = changed;
    text->length = 0;
}

// The plain game with long rows, and stages that cost many items with long ids.
static void begin(void) {
    buffer_append_text(&tables, plain_tables);
    buffer text = {0};
    for (int i = 0; i < ROWS; i++) {
        buffer_format(&text, "{'id':'t%0100d','description':'%04000d'},", i, i);
    }
    insert_after("'items':[", &text);

    for (int i = 0; i < TOLLS; i++) {
        buffer_format(&text, "'t%0100d':1000,", i);
    }
    insert_after("'starter_assets':{", &text);

    for (int i = 0; i < ROWS; i++) {
        buffer_format(&text, "{'id':'toll%d','waves':['slime'],'cost':{'gold':1", i);
        for (int toll = 0; toll < TOLLS; toll++) {
            buffer_format(&text, ",'t%0100d':1", toll);
        }
        buffer_append_text(&text, "}},");
    }
    insert_after("'stages':[", &text);
    buffer_free(&text);

    game.tables = buffer_text(&tables);
    world_start(&game);
}

static void end(void) {
    tear_down();
    buffer_free(&tables);
}

TestSuite(paging, .init = begin, .fini = end, .timeout = 120);

// Reads every page, and returns how many entries the list at `path` had, all with another `key`.
static int read_all(client *self, const char *type, const char *members, const char *path,
                    const char *key) {
    cJSON *seen = cJSON_CreateObject();
    const cJSON *page = NULL;
    int pages = 0;
    do {
        size_t before = self->transcript.length;
        page = page == NULL ? ask_ok(self, type, "%s'limit':100", members)
                            : ask_ok(self, type, "%s'limit':100,'after':'%s'", members,
                                     text_at(page, "next"));
        cr_assert_leq(self->transcript.length - before, PAGING_MESSAGE_BYTES_MAX);
        JSON_EACH (entry, at(page, path)) {
            cr_assert_null(json_member(seen, text_at(entry, key)));
            cJSON_AddTrueToObject(seen, text_at(entry, key));
        }
        pages++;
    } while (at(page, "next") != NULL);

    cr_expect_gt(pages, 1);
    int count = cJSON_GetArraySize(seen);
    cJSON_Delete(seen);
    return count;
}

Test(paging, the_catalog) {
    cr_expect_eq(read_all(login("Ann"), "catalog_get", "", "tables.items", "id"), ROWS + 3);
}

Test(paging, stages_are_paged_only_for_a_client_that_asks) {
    client *ann = login("Ann");
    const cJSON *whole = ask_ok(ann, "stage_list", NULL);
    cr_expect_null(at(whole, "next"));
    cr_expect_gt(size_at(whole, "stages"), ROWS);
    cr_expect_eq(read_all(ann, "stage_list", "", "stages", "id"), size_at(whole, "stages"));
    cr_expect_eq(size_at(ask_ok(ann, "stage_list", "'limit':2"), "stages"), 2);
    ask_refused(ann, "bad_request", "stage_list", "'after':'nowhere'");
}

Test(paging, a_history) {
    client *ann = login("Ann");
    for (int i = 0; i < ROWS / 2; i++) {
        start(ann, "toll0");
        ask_ok(ann, "battle_leave", NULL);
    }
    skip_unread(ann);
    cr_expect_eq(read_all(ann, "battle_history", "", "battles", "battle"), ROWS / 2);
}

Test(paging, a_replay) {
    client *ann = login("Ann");
    for (int i = 0; i < 3; i++) {
        recruit(ann, login("Bob"));
    }
    const char *battle = text_at(start(ann, "siege"), "battle");
    ask_ok(ann, "battle_auto", "'on':true");
    world_advance(&game, 4000 * SECOND);
    skip_unread(ann);

    size_t before = ann->transcript.length;
    const cJSON *page = ask_ok(ann, "replay_get", "'battle':'%s','limit':100", battle);
    cr_expect_leq(ann->transcript.length - before, PAGING_MESSAGE_BYTES_MAX);
    int steps = size_at(page, "steps");
    cr_expect(steps > 0 && steps < 100);
    page = ask_ok(ann, "replay_get", "'battle':'%s','after':'%s'", battle, text_at(page, "next"));
    cr_expect_eq(integer_at(page, "steps.0.step"), steps + 1);
}

Test(paging, lists_of_players) {
    buffer portrait = {0};
    for (int i = 0; i < PORTRAIT_LENGTH_MAX; i++) {
        buffer_append_text(&portrait, "\U0001F600");
    }

    client *ann = login("Ann");
    for (int i = 0; i < ROWS; i++) {
        client *other = login("Bob");
        ask_ok(other, "profile_set", "'portrait':'%s'", buffer_text(&portrait));
        ask_ok(other, "zone_enter", "'zone':'town'");
        ask_ok(ann, "player_block", "'player':'%s','on':true", other->id);
    }
    buffer_free(&portrait);
    ask_ok(ann, "zone_enter", "'zone':'town'");
    skip_unread(ann);
    cr_expect_eq(read_all(ann, "player_list", "'scope':'blocked',", "players", "id"), ROWS);
    cr_expect_eq(read_all(ann, "player_list", "'scope':'zone',", "players", "id"), ROWS + 1);
}
