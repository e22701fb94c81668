#include "tests/support/client.h"

#include <criterion/criterion.h>
#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

#include "base/json_write.h"
#include "base/text.h"

// Printed only on the way to failing a test, so never freed.
static const char *show(const cJSON *json) {
    const char *text = json != NULL ? cJSON_PrintUnformatted(json) : NULL;
    return text != NULL ? text : "nothing";
}

static bool is_type(const cJSON *message, const char *type) {
    return type == NULL || text_equal(json_string_or(message, "type", ""), type);
}

static cJSON *find_unread(const client *self, const char *type) {
    cJSON *message = self->unread->child;
    while (message != NULL && !is_type(message, type)) {
        message = message->next;
    }
    return message;
}

static const cJSON *take(client *self, cJSON *message) {
    cJSON_AddItemToArray(self->read, cJSON_DetachItemViaPointer(self->unread, message));
    return message;
}

void client_init(client *self) {
    self->unread = cJSON_CreateArray();
    self->read = cJSON_CreateArray();
}

static void transcribe_frame(client *self, slice frame) {
    failure why;
    self->frame_bytes += frame.length;
    cr_assert(compact_take_definitions(&self->decoder, &frame, &why), "%s", why.message);
    if (frame.length > 0) {
        arena pool = {0};
        const cJSON *message = compact_decode(&self->decoder, frame, &pool, &why);
        cr_assert_not_null(message, "the server sent a bad frame: %s", why.message);
        json_tree(&self->transcript, NULL, message);
        buffer_append_byte(&self->transcript, '\n');
        arena_free(&pool);
    }
}

static void transcribe(client *self, slice bytes) {
    if (self->encoding == NULL) {
        buffer_append(&self->transcript, bytes.data, bytes.length);
        return;
    }
    for (;;) {
        slice message;
        frame_progress progress = frame_read_mixed(&self->frames, &bytes, SIZE_MAX, &message);
        if (progress == FRAME_BINARY) {
            transcribe_frame(self, message);
        } else if (progress == FRAME_MESSAGE) {
            buffer_append(&self->transcript, message.data, message.length);
            buffer_append_byte(&self->transcript, '\n');
        } else {
            return;
        }
    }
}

void client_receive(client *self, slice bytes) {
    transcribe(self, bytes);
    for (;;) {
        const char *start = buffer_text(&self->transcript) + self->parsed_bytes;
        const char *end = strchr(start, '\n');
        if (end == NULL) {
            return;
        }

        failure why;
        cJSON *message = json_parse((slice){start, end - start}, JSON_DEPTH_MAX, &why);
        cr_assert_not_null(message, "the server sent bad JSON (%s): %s", why.message, start);
        cJSON_AddItemToArray(self->unread, message);
        self->parsed_bytes += end - start + 1;
    }
}

void client_release(client *self) {
    cJSON_Delete(self->unread);
    cJSON_Delete(self->read);
    buffer_free(&self->transcript);
    frame_reader_free(&self->frames);
    compact_decoder_free(&self->decoder);
}

static VPRINTF_LIKE(2) void append_json(buffer *out, const char *format, va_list arguments) {
    size_t start = out->length;
    buffer_vformat(out, format, arguments);
    for (size_t i = start; i < out->length; i++) {
        out->data[i] = (char)(out->data[i] == '\'' ? '"' : out->data[i]);
    }
}

void send_bytes(client *self, slice bytes) {
    self->write(self, bytes);
}

static void send_line(client *self, buffer *line) {
    buffer_append_byte(line, '\n');
    send_bytes(self, buffer_slice(line));
    buffer_free(line);
}

void say(client *self, const char *format, ...) {
    buffer line = {0};
    va_list arguments;
    va_start(arguments, format);
    append_json(&line, format, arguments);
    va_end(arguments);
    send_line(self, &line);
}

static cJSON *find_reply(const client *self, int64_t id) {
    cJSON *message = self->unread->child;
    while (message != NULL && !((is_type(message, "ok") || is_type(message, "error")) &&
                                json_integer_or(message, "id", 0) == id)) {
        message = message->next;
    }
    return message;
}

static VPRINTF_LIKE(3) const cJSON *request(client *self, const char *type, const char *fields,
                                            va_list arguments) {
    int64_t id = ++self->last_request;
    buffer line = {0};
    buffer_format(&line, "{\"type\":\"%s\",\"id\":%" PRId64, type, id);
    if (fields != NULL) {
        buffer_append_byte(&line, ',');
        append_json(&line, fields, arguments);
    }
    buffer_append_byte(&line, '}');
    send_line(self, &line);

    while (find_reply(self, id) == NULL) {
        cr_assert(self->wait(self), "no reply to %s; unread: %s", type, show(self->unread));
    }
    return take(self, find_reply(self, id));
}

const cJSON *ask(client *self, const char *type, const char *fields, ...) {
    va_list arguments;
    va_start(arguments, fields);
    const cJSON *reply = request(self, type, fields, arguments);
    va_end(arguments);
    return reply;
}

const cJSON *ask_ok(client *self, const char *type, const char *fields, ...) {
    va_list arguments;
    va_start(arguments, fields);
    const cJSON *reply = request(self, type, fields, arguments);
    va_end(arguments);

    if (!is_type(reply, "ok")) {
        cr_assert_fail("%s was refused: %s", type, show(reply));
    }
    return reply;
}

const cJSON *ask_refused(client *self, const char *code, const char *type, const char *fields,
                         ...) {
    va_list arguments;
    va_start(arguments, fields);
    const cJSON *reply = request(self, type, fields, arguments);
    va_end(arguments);

    if (!text_equal(json_string_or(reply, "code", ""), code)) {
        cr_assert_fail("expected %s for %s, but got %s", code, type, show(reply));
    }
    return reply;
}

const cJSON *expect(client *self, const char *type) {
    while (find_unread(self, type) == NULL) {
        if (!self->wait(self)) {
            cr_assert_fail("expected %s; unread: %s", type != NULL ? type : "a message",
                           show(self->unread));
        }
    }
    return take(self, find_unread(self, type));
}

// Unlike a ping's, this reply waits its turn behind all that is due, logged in or not.
static void catch_up(client *self) {
    if (!self->closed) {
        ask(self, "stage_list", NULL);
    }
}

const cJSON *expect_last(client *self, const char *type) {
    catch_up(self);
    const cJSON *last = expect(self, type);
    while (find_unread(self, type) != NULL) {
        last = expect(self, type);
    }
    return last;
}

size_t count_unread(client *self, const char *type) {
    catch_up(self);
    size_t count = 0;
    for (const cJSON *message = self->unread->child; message != NULL; message = message->next) {
        count += is_type(message, type) ? 1 : 0;
    }
    return count;
}

void expect_none(client *self, const char *type) {
    if (count_unread(self, type) > 0) {
        cr_assert_fail("did not expect %s", show(find_unread(self, type)));
    }
}

void skip_unread(client *self) {
    catch_up(self);
    while (self->unread->child != NULL) {
        take(self, self->unread->child);
    }
}

void expect_goodbye(client *self, const char *reason) {
    const char *given = text_at(expect(self, "goodbye"), "reason");
    cr_assert_str_eq(given, reason, "expected goodbye %s, but got %s", reason, given);
    while (!self->closed && self->wait(self)) {
    }
    cr_assert(self->closed, "the connection stayed open after goodbye");
}

void drop(client *self) {
    self->disconnect(self);
    self->closed = true;
}

const cJSON *at(const cJSON *message, const char *path) {
    while (message != NULL && *path != '\0') {
        char key[128] = {0};
        size_t length = strcspn(path, ".");
        cr_assert_lt(length, sizeof key);
        memcpy(key, path, length);
        path += length + (path[length] == '.' ? 1 : 0);

        message = cJSON_IsArray(message) && isdigit((unsigned char)key[0])
                      ? cJSON_GetArrayItem(message, (int)strtol(key, NULL, 10))
                      : json_member(message, key);
    }
    return message;
}

static const cJSON *typed_at(const cJSON *message, const char *path,
                             cJSON_bool (*is_right)(const cJSON *), const char *kind) {
    const cJSON *found = at(message, path);
    if (!is_right(found)) {
        cr_assert_fail("no %s at %s in %s", kind, path, show(message));
    }
    return found;
}

const char *text_at(const cJSON *message, const char *path) {
    return cJSON_GetStringValue(typed_at(message, path, cJSON_IsString, "string"));
}

int64_t integer_at(const cJSON *message, const char *path) {
    int64_t value = 0;
    if (!json_as_integer(at(message, path), &value)) {
        cr_assert_fail("no integer at %s in %s", path, show(message));
    }
    return value;
}

bool boolean_at(const cJSON *message, const char *path) {
    return cJSON_IsTrue(typed_at(message, path, cJSON_IsBool, "boolean"));
}

int size_at(const cJSON *message, const char *path) {
    return cJSON_GetArraySize(typed_at(message, path, cJSON_IsArray, "list"));
}

static const char *choose_encoding(client *self) {
    static unsigned logins;
    if (self->encoding == NULL) {
        self->encoding = logins++ % 2 == 0 ? "json" : "compact";
    }
    return self->encoding;
}

client *log_in_as_guest(client *self, const char *name) {
    const cJSON *reply = ask_ok(self, "login", "'protocol':1,'name':'%s','encoding':'%s'", name,
                                choose_encoding(self));
    text_copy(self->id, sizeof self->id, text_at(reply, "player.id"));
    text_copy(self->token, sizeof self->token, text_at(reply, "token"));
    return self;
}

client *log_in_again(client *self, const client *earlier) {
    const cJSON *reply = ask_ok(self, "login", "'protocol':1,'token':'%s','encoding':'%s'",
                                earlier->token, choose_encoding(self));
    text_copy(self->id, sizeof self->id, text_at(reply, "player.id"));
    text_copy(self->token, sizeof self->token, earlier->token);
    return self;
}

void recruit(client *leader, client *member) {
    ask_ok(leader, "party_invite_send", "'player':'%s'", member->id);
    expect(member, "party_invite_recv");
    ask_ok(member, "party_accept_send", "'player':'%s'", leader->id);
}

static void write_aim(buffer *out, const cJSON *skill) {
    const char *aim = json_string_or(skill, "aim", "");
    if (size_at(skill, "targets") > 0) {
        json_integer(out, "target", integer_at(skill, "targets.0"));
    } else if (text_equal(aim, "option")) {
        json_string(out, "option", text_at(skill, "options.0"));
    } else if (text_equal(aim, "direction")) {
        json_integer(out, "direction", 0);
    } else if (text_equal(aim, "position")) {
        buffer_format(out, ",\"position\":{\"x\":%.4f,\"y\":%.4f}",
                      cJSON_GetNumberValue(at(skill, "position.x")),
                      cJSON_GetNumberValue(at(skill, "position.y")));
    }
}

void answer(client *self, const cJSON *prompt) {
    if (size_at(prompt, "units") == 0) {
        return;
    }

    buffer line = {0};
    json_object(&line, NULL);
    json_string(&line, "type", "battle_action_send");
    json_string(&line, "battle", text_at(prompt, "battle"));
    json_integer(&line, "prompt", integer_at(prompt, "prompt"));
    json_array(&line, "actions");

    const cJSON *unit = NULL;
    cJSON_ArrayForEach (unit, at(prompt, "units")) {
        const cJSON *skill = at(unit, "skills.0");
        while (skill != NULL && at(skill, "disabled") != NULL) {
            skill = skill->next;
        }
        json_object(&line, NULL);
        json_integer(&line, "unit", integer_at(unit, "unit"));
        json_string(&line, "skill", text_at(skill, "skill"));
        write_aim(&line, skill);
        json_object_end(&line);
    }
    json_array_end(&line);
    json_object_end(&line);
    send_line(self, &line);
}

// Returns whether there was a prompt.
static bool answer_newest_prompt(client *self) {
    const cJSON *prompt = NULL;
    while (find_unread(self, "battle_prompt") != NULL) {
        prompt = expect(self, "battle_prompt");
    }
    if (prompt != NULL && find_unread(self, "battle_end_sync") == NULL) {
        answer(self, prompt);
    }
    return prompt != NULL;
}

// Everyone gets every prompt, so once one client has its next, the others' are on their way.
void fight(client *const *clients, size_t count) {
    for (size_t next = 0, ended = 0; ended < count; next = (next + 1) % count) {
        client *self = clients[next];
        while (!answer_newest_prompt(self) && find_unread(self, "battle_end_sync") == NULL) {
            if (!self->pause(self)) {
                cr_assert_fail("the battle stalled; unread: %s", show(self->unread));
            }
        }
        ended = find_unread(self, "battle_end_sync") != NULL ? ended + 1 : 0;
    }
}
