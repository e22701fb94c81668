#include "server/cluster/post.h"

#include <stdlib.h>
#include <uthash.h>

#include "base/log.h"
#include "base/text.h"
#include "server/cluster/homes.h"
#include "server/cluster/travel.h"
#include "server/cluster/visits.h"
#include "server/core/timers.h"
#include "server/players/accounts.h"
#include "server/social/approaches.h"
#include "server/social/chat.h"
#include "server/social/friends.h"

enum {
    // Polling needs no second connection, and unlike NOTIFY takes no lock that all nodes share.
    POLL_EVERY_MS = 25,
    LETTERS_PER_POLL = 512,
    ANSWER_WITHIN_MS = 15000,
};

typedef struct question {
    UT_hash_handle hh;
    int64_t number;
    int64_t node;
    cluster_waiter waiter;
    timer deadline;
} question;

struct post {
    buffer draft;
    timer poll;
    question *questions;
    int64_t asked;
    void (*handle_call)(void *context, const letter *received);
    void *call_context;
};

static void conclude(struct core *core, question *asked, const cJSON *answer) {
    cluster_waiter waiter = asked->waiter;
    HASH_DEL(core->post->questions, asked);
    timers_cancel(core, &asked->deadline);
    free(asked);
    waiter.done(core, &waiter, answer);
}

static void on_answer(struct core *core, const letter *received) {
    question *asked = NULL;
    HASH_FIND(hh, core->post->questions, &received->from.question, sizeof(int64_t), asked);
    if (asked != NULL) {
        conclude(core, asked, received->body);
    }
}

static void on_nodes(struct core *core, const letter *received) {
    (void)received;
    cluster_survey_soon(core);
}

static void on_call(struct core *core, const letter *received) {
    if (core->post->handle_call != NULL) {
        core->post->handle_call(core->post->call_context, received);
    }
}

static const struct {
    const char *name;
    letter_handler *handle;
} kinds[LETTER_KINDS] = {
    [LETTER_ANSWER] = {"answer", on_answer},
    [LETTER_NODES] = {"nodes", on_nodes},
    [LETTER_TABLES] = {"tables", on_nodes},
    [LETTER_PUSH] = {"push", homes_handle_push},
    [LETTER_CHAT] = {"chat", chat_handle_letter},
    [LETTER_BLOCK] = {"block", friends_handle_letter},
    [LETTER_DECLINED] = {"declined", approaches_handle_letter},
    [LETTER_IDENTITY] = {"identity", accounts_handle_identity},
    [LETTER_VISIT] = {"visit", visits_handle_letter},
    [LETTER_SUMMONS] = {"summons", travel_handle_summons},
    [LETTER_PARCEL] = {"parcel", travel_handle_parcel},
    [LETTER_CALL] = {"call", on_call},
};

buffer *post_begin(struct core *core, letter_kind kind) {
    buffer *draft = &core->post->draft;
    draft->length = 0;
    json_object(draft, NULL);
    json_string(draft, "kind", kinds[kind].name);
    return draft;
}

buffer *post_draft(struct core *core) {
    return &core->post->draft;
}

slice post_end(struct core *core) {
    core->counters.letters++;
    json_object_end(&core->post->draft);
    return buffer_slice(&core->post->draft);
}

void post_send_to_all(struct core *core) {
    storage_mail_send_to_all(core_batch(core), post_end(core));
}

void post_send_to_player(struct core *core, const char *player) {
    storage_mail_send_to_player(core_batch(core), player, post_end(core));
}

static void give_up(struct core *core, timer *fired) {
    conclude(core, CONTAINER_OF(fired, question, deadline), NULL);
}

void post_expect_answer(struct core *core, int64_t node, cluster_waiter waiter) {
    question *asked = memory_new(1, sizeof *asked);
    asked->number = ++core->post->asked;
    asked->node = node;
    asked->waiter = waiter;
    asked->deadline.fire = give_up;
    HASH_ADD(hh, core->post->questions, number, sizeof asked->number, asked);
    timers_set(core, &asked->deadline, timers_now(core) + ANSWER_WITHIN_MS);

    json_integer(&core->post->draft, "question", asked->number);
}

void post_ask(struct core *core, int64_t node, cluster_waiter waiter) {
    post_expect_answer(core, node, waiter);
    storage_mail_send(core_batch(core), node, post_end(core));
}

void post_answer(struct core *core, post_return to) {
    if (to.question != 0) {
        json_integer(&core->post->draft, "question", to.question);
        storage_mail_send(core_batch(core), to.node, post_end(core));
    }
}

// Not at once, since the node may have answered just before it stopped.
void post_review_questions(struct core *core) {
    for (question *asked = core->post->questions; asked != NULL; asked = asked->hh.next) {
        if (asked->node != 0 && cluster_has_left(core, asked->node)) {
            asked->node = 0;
            timers_set(core, &asked->deadline, timers_now(core) + 2 * (int64_t)POLL_EVERY_MS);
        }
    }
}

void post_take_calls(struct core *core, void (*handle)(void *context, const letter *received),
                     void *context) {
    core->post->handle_call = handle;
    core->post->call_context = context;
}

static void open_letter(struct core *core, const storage_letter *stored) {
    failure why;
    cJSON *body = json_parse(stored->body, JSON_DEPTH_MAX, &why);
    if (body == NULL) {
        log_error("a letter from another node is damaged: %s", why.message);
        return;
    }

    letter received = {{stored->sender, json_integer_or(body, "question", 0)}, body, stored->body};
    for (size_t kind = 0; kind < LETTER_KINDS; kind++) {
        if (text_equal(kinds[kind].name, json_string_or(body, "kind", ""))) {
            kinds[kind].handle(core, &received);
        }
    }
    cJSON_Delete(body);
}

static void on_mail(void *context, const void *result) {
    struct core *core = context;
    const storage_letters *mail = result;
    for (size_t i = 0; i < mail->count; i++) {
        storage_mail_delete(core_batch(core), mail->entries[i].id);
        open_letter(core, &mail->entries[i]);
    }

    int64_t wait_ms = mail->count < LETTERS_PER_POLL ? POLL_EVERY_MS : 1;
    timers_set(core, &core->post->poll, timers_now(core) + wait_ms);
}

static void poll_mail(struct core *core, timer *fired) {
    (void)fired;
    storage_mail_read(core_batch(core), LETTERS_PER_POLL, (storage_callback){on_mail, core});
}

static void open_post(struct core *core) {
    core->post = memory_new(1, sizeof *core->post);
    core->post->poll.fire = poll_mail;
}

static void start_post(struct core *core) {
    if (core->cluster != NULL) {
        timers_set(core, &core->post->poll, timers_now(core));
    }
}

static void close_post(struct core *core) {
    question *asked = core->post->questions;
    HASH_CLEAR(hh, core->post->questions);
    while (asked != NULL) {
        question *next = asked->hh.next;
        free(asked);
        asked = next;
    }
    buffer_free(&core->post->draft);
    free(core->post);
}

const core_part post_part = {.open = open_post, .start = start_post, .close = close_post};
