#include "server/core/catalog.h"

#include "protocol/catalog.h"
#include "server/core/packs.h"

void catalog_handle_get(struct request *request) {
    const battle_pack *pack = packs_current(request->core);
    const char *after = json_string_or(request->body, "after", NULL);
    catalog_cursor cursor = {0};
    failure why;
    if (after != NULL && !catalog_read_cursor(pack, after, &cursor, &why)) {
        reply_failure(request, CODE_BAD_REQUEST, &why);
        return;
    }

    int64_t limit = json_integer_or(request->body, "limit", CATALOG_PAGE_ROWS_MAX);
    catalog_write_page(reply_begin(request), pack, cursor, (size_t)limit);
    reply_send(request);
}
