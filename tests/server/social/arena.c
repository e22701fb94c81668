#include "tests/server/social/arena.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/text.h"

world realm;
server live;

static char content_folder[64];

static const char tables[] =
    ARENA_WITH_QUEUES("{'id':'duel','stage':'pit','ranked':true,'window':10,'widen_per_second':1},"
                      "{'id':'fives','stage':'pit','seats':5},{'id':'toll','stage':'toll_pit'},"
                      "{'id':'pairs','stage':'pit','seats':2,'ranked':true,"
                      "'fill_after_seconds':20}");

void arena_begin(void) {
    realm.tables = tables;
    world_start(&realm);
}

void arena_end(void) {
    world_end(&realm);
}

void arena_limit_rates(void) {
    realm.settings.rate_limit = 1000;
    world_restart(&realm);
}

static void write_tables(void) {
    char *text = memory_string(tables);
    for (char *quote = strchr(text, '\''); quote != NULL; quote = strchr(quote, '\'')) {
        *quote = '"';
    }

    failure why = {0};
    cJSON *all = json_parse(slice_of(text), JSON_DEPTH_MAX, &why);
    cr_assert_not_null(all, "%s", why.message);
    const cJSON *table = NULL;
    cJSON_ArrayForEach (table, all) {
        char *path = memory_format("%s/%s.json", content_folder, table->string);
        char *rows = cJSON_PrintUnformatted(table);
        cr_assert(file_write(path, slice_of(rows), 0600, &why), "%s", why.message);
        free(rows);
        free(path);
    }
    cJSON_Delete(all);
    free(text);
}

void live_begin(void) {
    folder_make(content_folder);
    write_tables();
    server_start(&live, ARGUMENTS("--content", content_folder));
}

void live_end(void) {
    server_end(&live);
    folder_remove(content_folder);
}

void live_crash(void) {
    server_stop(&live, SIGKILL);
    server_start(&live, ARGUMENTS("--content", content_folder));
}

client *login(const char *name) {
    return world_login(&realm, name);
}

void login_party(client **members, size_t count) {
    for (size_t i = 0; i < count; i++) {
        members[i] = login(i == 0 ? "Leader" : "Member");
        if (i > 0) {
            recruit(members[0], members[i]);
        }
    }
    for (size_t i = 0; i < count; i++) {
        skip_unread(members[i]);
    }
}

const cJSON *ask_about(client *self, const char *type, const client *other) {
    return ask_ok(self, type, "'player':'%s'", other->id);
}

void refused_about(client *self, const char *code, const char *type, const client *other) {
    ask_refused(self, code, type, "'player':'%s'", other->id);
}

const cJSON *expect_from(client *self, const char *type, const client *sender) {
    const cJSON *push = expect(self, type);
    cr_assert_str_eq(text_at(push, "from.id"), sender->id);
    return push;
}

void befriend(client *one, client *other) {
    ask_about(one, "friend_add", other);
    ask_about(other, "friend_add", one);
    expect_from(other, "friend_add_recv", one);
    expect_from(one, "friend_add_recv", other);
}

void block(client *self, const client *other, bool on) {
    ask_ok(self, "player_block", "'player':'%s','on':%s", other->id, on ? "true" : "false");
}

const char *start_duel(client *challenger, client *target) {
    ask_about(challenger, "challenge_send", target);
    expect_from(target, "challenge_recv", challenger);
    ask_about(target, "challenge_accept_send", challenger);

    cr_assert_eq(integer_at(expect(target, "battle_start_sync"), "side"), 1);
    return text_at(expect(challenger, "battle_start_sync"), "battle");
}

int64_t rating_in(client *self, const char *queue) {
    const cJSON *row = NULL;
    const cJSON *rows = at(ask_ok(self, "queue_list", NULL), "queues");
    cJSON_ArrayForEach (row, rows) {
        if (text_equal(text_at(row, "id"), queue)) {
            return integer_at(row, "rating");
        }
    }
    cr_assert_fail("there is no queue %s", queue);
    return 0;
}
