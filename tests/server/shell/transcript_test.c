// Plays the transcript in docs/protocol.md against the real program.
#include <criterion/criterion.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/text.h"
#include "tests/support/server.h"

#define OPENING "```transcript\n"
#define ELLIPSIS "…"

enum {
    PAGE_BYTES_MAX = 1024 * 1024,
    PREFIX_LENGTH = 3, // "A> "
};

typedef struct speaker {
    client *connection;
    size_t heard; // Bytes of its transcript.
} speaker;

static server real;
static speaker speakers[2];
static char battle_id[64];

static bool matches(const char *pattern, const char *text) {
    for (; strncmp(pattern, ELLIPSIS, strlen(ELLIPSIS)) != 0; pattern++, text++) {
        if (*pattern != *text || *text == '\0') {
            return *pattern == *text;
        }
    }

    while (!matches(pattern + strlen(ELLIPSIS), text)) {
        if (*text++ == '\0') {
            return false;
        }
    }
    return true;
}

static void fill_in_ids(buffer *out, const char *line) {
    const char *const names[] = {"ANN", "BOB", "BATTLE"};
    const char *const ids[] = {speakers[0].connection->id, speakers[1].connection->id, battle_id};

    while (*line != '\0') {
        size_t i = 0;
        while (i < COUNT_OF(names) && strncmp(line, names[i], strlen(names[i])) != 0) {
            i++;
        }
        buffer_append(out, i < COUNT_OF(names) ? ids[i] : line,
                      i < COUNT_OF(names) ? strlen(ids[i]) : 1);
        line += i < COUNT_OF(names) ? strlen(names[i]) : 1;
    }
}

static char *hear(speaker *listener) {
    client *player = listener->connection;
    const cJSON *message = expect(player, NULL);
    if (at(message, "token") != NULL) {
        text_copy(player->id, sizeof player->id, text_at(message, "player.id"));
        text_copy(player->token, sizeof player->token, text_at(message, "token"));
    }
    if (battle_id[0] == '\0') {
        text_copy(battle_id, sizeof battle_id, json_string_or(message, "battle", ""));
    }

    const char *start = buffer_text(&player->transcript) + listener->heard;
    size_t length = strcspn(start, "\n");
    listener->heard += length + 1;
    return memory_copy(start, length);
}

static void play_line(const char *line) {
    speaker *whose = &speakers[line[0] == 'B' ? 1 : 0];
    char *heard = line[1] == '<' ? hear(whose) : NULL;
    buffer text = {0};
    fill_in_ids(&text, line + PREFIX_LENGTH);

    if (heard != NULL) {
        cr_assert(matches(buffer_text(&text), heard), "the page has %s\nbut got %s", line, heard);
    } else {
        buffer_append_byte(&text, '\n');
        send_bytes(whose->connection, buffer_slice(&text));
    }
    buffer_free(&text);
    free(heard);
}

Test(transcript, is_what_the_server_says, .timeout = 120) {
    buffer page = {0};
    failure why;
    cr_assert(file_read(TURNSTONE_SOURCE_FOLDER "/docs/protocol.md", PAGE_BYTES_MAX, &page, &why));
    char *lines = strstr(buffer_text(&page), OPENING) + strlen(OPENING);
    *strstr(lines, "```") = '\0';

    server_start(&real, NULL);
    speakers[0].connection = server_connect(&real);
    speakers[1].connection = server_connect(&real);
    for (char *line = strtok(lines, "\n"); line != NULL; line = strtok(NULL, "\n")) {
        play_line(line);
    }

    // A new connection is sent the open prompt again.
    client *again = server_return(&real, speakers[0].connection);
    fight(&again, 1);
    cr_expect_str_eq(text_at(expect(again, "battle_end_sync"), "outcome"), "victory");
    buffer_free(&page);
    server_end(&real);
}
