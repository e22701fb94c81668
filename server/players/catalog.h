// What clients know of the tables: the catalog, and which tables it is from.
#pragma once

#include "battle/rows.h"
#include "server/core/requests.h"

// Adds `content`, the hash of the present tables, to an open object.
void catalog_write_content(const struct core *core, buffer *out);

// Adds the `name` of a row that the present tables have, in the request's language.
void catalog_write_name(const struct request *request, buffer *out, pack_table which,
                        const char *id);

// Returns false, having refused the request, if its `content` names other tables than the present
// ones. Routes that are PRICED are checked before their handler, which must check again after a
// wait.
MUST_USE bool catalog_check_content(const struct request *request);

// Whether the stage is in both the present tables and `earlier`, at the same price.
bool catalog_stage_is_unchanged(const struct core *core, const battle_pack *earlier,
                                const char *stage);

request_handler catalog_handle_get;
