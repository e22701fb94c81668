// What clients know of the tables: the catalog, and which tables it is from.
#pragma once

#include "server/core/requests.h"

// Adds `content`, the hash of the present tables, to an open object.
void catalog_write_content(const struct core *core, buffer *out);

// Returns false, having refused the request, if its `content` names other tables than the present
// ones. Routes that are PRICED are checked before their handler, which must check again after a
// wait.
MUST_USE bool catalog_check_content(const struct request *request);

// Whether the stage is in both the present tables and `earlier`, at the same price.
bool catalog_stage_is_unchanged(const struct core *core, const battle_pack *earlier,
                                const char *stage);

request_handler catalog_handle_get;
