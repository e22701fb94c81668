#include "server/cluster/mail.h"

#include <stdlib.h>
#include <uthash.h>

#include "base/log.h"
#include "base/text.h"
#include "server/cluster/forwarding.h"
#include "server/cluster/logins.h"
#include "server/cluster/news.h"
#include "server/cluster/transfers.h"
#include "server/core/timers.h"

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

struct mail {
    buffer draft;
    timer poll;
    question *questions;
    int64_t asked;
    void (*handle_call)(void *context, const letter *received);
    void *call_context;
};

PART_STATE(mail)

static void conclude(struct core *core, question *asked, const cJSON *answer) {
    cluster_waiter waiter = asked->waiter;
    HASH_DEL(mail_state(core)->questions, asked);
    timers_cancel(core, &asked->deadline);
    free(asked);
    waiter.done(core, &waiter, answer);
}

static void on_answer(struct core *core, const letter *received) {
    question *asked = NULL;
    HASH_FIND(hh, mail_state(core)->questions, &received->from.question, sizeof(int64_t), asked);
    if (asked != NULL) {
        conclude(core, asked, received->body);
    }
}

static void on_nodes(struct core *core, const letter *received) {
    (void)received;
    cluster_survey_soon(core);
}

static void on_call(struct core *core, const letter *received) {
    if (mail_state(core)->handle_call != NULL) {
        mail_state(core)->handle_call(mail_state(core)->call_context, received);
    }
}

// Nodes of every release exchange these names, so they never change.
static const struct {
    const char *name;
    letter_handler *handle;
} kinds[LETTER_KINDS] = {
    [LETTER_ANSWER] = {"answer", on_answer},
    [LETTER_NODES] = {"nodes", on_nodes},
    [LETTER_TABLES] = {"tables", on_nodes},
    [LETTER_PUSH] = {"push", directory_handle_push},
    [LETTER_CHAT] = {"chat", news_handle_chat},
    [LETTER_BLOCK] = {"block", news_handle_block},
    [LETTER_DECLINED] = {"declined", news_handle_declined},
    [LETTER_REPORT] = {"report", news_handle_report},
    [LETTER_DELETED] = {"deleted", news_handle_deleted},
    [LETTER_IDENTITY] = {"identity", logins_handle_identity},
    [LETTER_REQUEST] = {"visit", forwarding_handle_letter},
    [LETTER_FETCH] = {"summons", transfers_handle_fetch},
    [LETTER_TRANSFER] = {"parcel", transfers_handle_letter},
    [LETTER_CALL] = {"call", on_call},
};

buffer *mail_begin(struct core *core, letter_kind kind) {
    buffer *draft = &mail_state(core)->draft;
    draft->length = 0;
    json_object(draft, NULL);
    json_string(draft, "kind", kinds[kind].name);
    return draft;
}

buffer *mail_draft(struct core *core) {
    return &mail_state(core)->draft;
}

slice mail_end(struct core *core) {
    cluster_counted(core)->letters++;
    json_object_end(&mail_state(core)->draft);
    return buffer_slice(&mail_state(core)->draft);
}

void mail_send_to_all(struct core *core) {
    storage_mail_send_to_all(core_batch(core), mail_end(core));
}

void mail_send_to_player(struct core *core, const char *player) {
    storage_mail_send_to_player(core_batch(core), player, mail_end(core));
}

static void give_up(struct core *core, timer *fired) {
    conclude(core, CONTAINER_OF(fired, question, deadline), NULL);
}

void mail_expect_answer(struct core *core, int64_t node, cluster_waiter waiter) {
    question *asked = memory_new(1, sizeof *asked);
    asked->number = ++mail_state(core)->asked;
    asked->node = node;
    asked->waiter = waiter;
    asked->deadline.fire = give_up;
    HASH_ADD(hh, mail_state(core)->questions, number, sizeof asked->number, asked);
    timers_set(core, &asked->deadline, timers_now(core) + ANSWER_WITHIN_MS);

    json_integer(&mail_state(core)->draft, "question", asked->number);
}

void mail_ask(struct core *core, int64_t node, cluster_waiter waiter) {
    mail_expect_answer(core, node, waiter);
    storage_mail_send(core_batch(core), node, mail_end(core));
}

void mail_answer(struct core *core, return_address to) {
    if (to.question != 0) {
        json_integer(&mail_state(core)->draft, "question", to.question);
        storage_mail_send(core_batch(core), to.node, mail_end(core));
    }
}

// Not at once, since the node may have answered just before it stopped.
void mail_review_questions(struct core *core) {
    for (question *asked = mail_state(core)->questions; asked != NULL; asked = asked->hh.next) {
        if (asked->node != 0 && cluster_has_left(core, asked->node)) {
            asked->node = 0;
            timers_set(core, &asked->deadline, timers_now(core) + 2 * (int64_t)POLL_EVERY_MS);
        }
    }
}

void mail_take_calls(struct core *core, void (*handle)(void *context, const letter *received),
                     void *context) {
    mail_state(core)->handle_call = handle;
    mail_state(core)->call_context = context;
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
    timers_set(core, &mail_state(core)->poll, timers_now(core) + wait_ms);
}

static void poll_mail(struct core *core, timer *fired) {
    (void)fired;
    storage_mail_read(core_batch(core), LETTERS_PER_POLL, (storage_callback){on_mail, core});
}

static void start_mail(struct core *core) {
    mail_state(core)->poll.fire = poll_mail;
    timers_set(core, &mail_state(core)->poll, timers_now(core));
}

static void close_mail(struct core *core) {
    question *asked = mail_state(core)->questions;
    HASH_CLEAR(hh, mail_state(core)->questions);
    while (asked != NULL) {
        question *next = asked->hh.next;
        free(asked);
        asked = next;
    }
    buffer_free(&mail_state(core)->draft);
}

const core_part mail_part = {
    .state_size = sizeof(struct mail),
    .close = close_mail,
    .hooks = HOOKS(ON(started, start_mail)),
};
