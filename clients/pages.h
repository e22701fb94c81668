// The pages that are built into the program. A page's files are named by their paths below its
// address, and the page itself is index.html.
#pragma once

#include "base/file_set.h"

extern const file_set clients_web_page;       // The game, for players.
extern const file_set clients_admin_page;     // The operator's.
extern const file_set clients_workbench_page; // The designers'.
