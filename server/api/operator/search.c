#include "server/api/operator/search.h"

#include <stdlib.h>

#include "base/text.h"
#include "protocol/members.h"
#include "server/social/approaches/contact.h"
#include "storage/operations/players/names.h"

// A cursor is a folded name, this, and an id. Neither can hold it.
#define CURSOR_SEPARATOR '\n'

static void write_account(const struct core *core, buffer *out, const storage_namesake *found) {
    const storage_card *card = &found->card;
    int64_t now_unix_ms = core_unix_ms(core);

    json_object(out, NULL);
    json_string(out, "id", card->id);
    json_string(out, "name", card->name);
    json_integer(out, "level", contact_level(core, card));
    json_string(out, "portrait", card->portrait);
    json_boolean(out, "online", card->online || players_find_online(core, card->id) != NULL);
    json_boolean(out, "muted", found->sanction_ends_unix_ms[SANCTION_MUTE] > now_unix_ms);
    json_boolean(out, "banned", found->sanction_ends_unix_ms[SANCTION_BAN] > now_unix_ms);
    json_object_end(out);
}

static void on_found(struct call *call, const void *result) {
    const storage_namesakes *page = result;
    buffer *out = call_begin(call);

    json_array(out, "players");
    for (size_t i = 0; i < page->count; i++) {
        write_account(call->core, out, &page->entries[i]);
    }
    json_array_end(out);

    if (page->more) {
        const storage_namesake *last = &page->entries[page->count - 1];
        char *next = memory_format("%s%c%s", last->folded_name, CURSOR_SEPARATOR, last->card.id);
        json_string(out, "next", next);
        free(next);
    }
    call_send(call, NET_HTTP_OK);
}

// Fails unless the cursor could have come from this search.
static bool read_cursor(struct call *call, const char *cursor, storage_name_search *search) {
    const char *separator = strchr(cursor, CURSOR_SEPARATOR);
    if (separator == NULL || strncmp(cursor, search->start, strlen(search->start)) != 0) {
        return false;
    }

    search->after_name = arena_copy(&call->pool, cursor, (size_t)(separator - cursor));
    search->after_id = separator + 1;
    return true;
}

void search_handle_accounts(struct call *call) {
    char *start = text_fold(json_string_or(call->query, "name", ""));
    storage_name_search search = {start, start, "", members_page_limit(call->query)};
    const char *cursor = json_string_or(call->query, "after", NULL);

    if (cursor == NULL || read_cursor(call, cursor, &search)) {
        storage_names_search(core_batch(call->core), &search, call_await(call, on_found));
    } else {
        failure why;
        failure_set_field(&why, "after", "\"after\" must be the \"next\" of the same search.");
        call_refuse(call, CODE_BAD_REQUEST, &why);
    }
    free(start);
}
