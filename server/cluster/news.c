#include "server/cluster/news.h"

#include <stdlib.h>

#include "base/text.h"
#include "server/social/approaches/approaches.h"
#include "server/social/chat.h"
#include "server/social/deletion.h"
#include "server/social/friends.h"
#include "server/social/reports.h"

static void send_chat(struct core *core, const char *channel, broadcast_audience audience,
                      slice text) {
    buffer *out = mail_begin(core, LETTER_CHAT);
    json_slice(out, "message", text);
    json_string(out, "channel", channel);
    json_boolean(out, "may_shed", audience.may_shed);
    json_optional(out, "zone", audience.zone);
    json_array(out, "deaf");
    for (size_t i = 0; i < audience.deaf.count; i++) {
        json_string(out, NULL, audience.deaf.entries[i]);
    }
    json_array_end(out);
    mail_send_to_all(core);
}

void news_handle_chat(struct core *core, const letter *received) {
    const cJSON *body = received->body;
    const cJSON *listed = json_member(body, "deaf");
    const char **ids = memory_new((size_t)cJSON_GetArraySize(listed) + 1, sizeof *ids);
    broadcast_audience audience = {
        .zone = json_string_or(body, "zone", NULL),
        .deaf.entries = ids,
        .may_shed = json_boolean_or(body, "may_shed", true),
    };
    JSON_EACH (id, listed) {
        ids[audience.deaf.count++] = cJSON_GetStringValue(id);
    }

    chat_deliver(core, json_string_or(body, "channel", ""), audience,
                 slice_of(json_string_or(body, "message", "{}")));
    free(ids);
}

// An approach is held where its sender lives.
static void send_block(struct core *core, const char *blocker, const char *blocked) {
    if (!players_is_here(core, blocked)) {
        buffer *out = mail_begin(core, LETTER_BLOCK);
        json_string(out, "blocker", blocker);
        json_string(out, "blocked", blocked);
        mail_send_to_player(core, blocked);
    }
}

void news_handle_block(struct core *core, const letter *received) {
    friends_withdraw_approaches(core, json_string_or(received->body, "blocked", ""),
                                json_string_or(received->body, "blocker", ""));
}

// Every node hears of a no, since the sender may log in to any.
static void send_declined(struct core *core, approach made) {
    buffer *out = mail_begin(core, LETTER_DECLINED);
    json_string(out, "approach", approach_kind_names[made.kind]);
    json_string(out, "sender", made.sender);
    json_string(out, "target", made.target);
    mail_send_to_all(core);
}

void news_handle_declined(struct core *core, const letter *received) {
    const cJSON *body = received->body;
    for (approach_kind kind = 0; kind < APPROACH_KINDS; kind++) {
        if (text_equal(approach_kind_names[kind], json_string_or(body, "approach", ""))) {
            approaches_pause(core, (approach){kind, json_string_or(body, "sender", ""),
                                              json_string_or(body, "target", "")});
        }
    }
}

// A line stays on the node that sent it, wherever its hearer has gone since.
static void send_report(struct core *core, const storage_report *report) {
    buffer *out = mail_begin(core, LETTER_REPORT);
    json_string(out, "report", report->id);
    json_string(out, "reporter", report->reporter);
    json_string(out, "player", report->player);
    mail_send_to_all(core);
}

void news_handle_report(struct core *core, const letter *received) {
    reports_add_lines(core, &(storage_report){
                                .id = json_string_or(received->body, "report", ""),
                                .reporter = json_string_or(received->body, "reporter", ""),
                                .player = json_string_or(received->body, "player", ""),
                            });
}

// Any node may have a battle that they left, or an invitation for them.
static void send_deleted(struct core *core, const char *id) {
    json_string(mail_begin(core, LETTER_DELETED), "player", id);
    mail_send_to_all(core);
}

void news_handle_deleted(struct core *core, const letter *received) {
    deletion_forget(core, json_string_or(received->body, "player", ""));
}

const core_part news_part = {
    .hooks = HOOKS(ON(chat_broadcast, send_chat), ON(player_blocked, send_block),
                   ON(approach_declined, send_declined), ON(report_made, send_report),
                   ON(account_deleted, send_deleted)),
};
