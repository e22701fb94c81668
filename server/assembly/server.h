// Puts the server together: the kernel, with every part. This folder is above all the parts, and is
// the only one that knows them all.
#pragma once

#include "server/core/core.h"

// As core_new, with the parts that these settings call for.
struct core *server_new(const core_platform *platform, const core_settings *settings,
                        battle_pack *pack);
