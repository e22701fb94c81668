// Letters between nodes: JSON objects that pass through the database. One leaves with the commit of
// the input that sent it, and is acted on once. A node that stops loses those that it has not read.
#pragma once

#include "server/cluster/cluster.h"

// Their names are in mail.c. A node ignores a kind that only a later release knows.
typedef enum letter_kind {
    LETTER_ANSWER,
    LETTER_NODES,    // One has opened, closed or stopped.
    LETTER_TABLES,   // Other tables are being served.
    LETTER_PUSH,     // A message for a player.
    LETTER_CHAT,     // A message for the world or a zone.
    LETTER_BLOCK,    // One player now blocks another.
    LETTER_DECLINED, // One has said no to another.
    LETTER_REPORT,   // One has reported another.
    LETTER_DELETED,  // A player's account has been.
    LETTER_IDENTITY, // Asks that a ticket's name, level and portrait be stored.
    LETTER_REQUEST,  // Asks that a player's request be run.
    LETTER_FETCH,    // Asks for a player and their party.
    LETTER_TRANSFER, // They are on their way.
    LETTER_CALL,     // Asks that a request to the HTTP API be run.
    LETTER_KINDS,
} letter_kind;

// Where an answer goes. `question` is 0 if none is expected.
typedef struct return_address {
    int64_t node;
    int64_t question;
} return_address;

typedef struct letter {
    return_address from;
    const cJSON *body;
    slice text; // Of the body.
} letter;

typedef void letter_handler(struct core *core, const letter *received);

extern const core_part mail_part;

// Opens a letter. Add its members to the buffer, then call one of the rest. One at a time.
buffer *mail_begin(struct core *core, letter_kind kind);
buffer *mail_draft(struct core *core); // The same buffer.
void mail_send_to_all(struct core *core);

// To the node where the player is online, if any.
void mail_send_to_player(struct core *core, const char *player);

// The waiter's result is the answer's body; or NULL if the node leaves or takes too long, which
// says nothing of whether it acted.
void mail_ask(struct core *core, int64_t node, cluster_waiter waiter);

// The same in two steps, for a caller that sends the letter's text itself.
void mail_expect_answer(struct core *core, int64_t node, cluster_waiter waiter);
slice mail_end(struct core *core);

// Sends a LETTER_ANSWER, if one is expected.
void mail_answer(struct core *core, return_address to);

// Gives up on the questions put to nodes that have left.
void mail_review_questions(struct core *core);

// Sets who handles LETTER_CALL, which is not the core's business.
void mail_take_calls(struct core *core, void (*handle)(void *context, const letter *received),
                     void *context);
