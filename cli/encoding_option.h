// The flag of every designer's command that reads a folder of tables.
#pragma once

#include "cli/options.h"

#define ENCODING_OPTION(settings_type, member)                                                     \
    {                                                                                              \
        .name = "encoding", .kind = CLI_TEXT, .offset = offsetof(settings_type, member),           \
        .argument = "NAME",                                                                        \
        .help = "Of CSV tables that are not UTF-8: gbk, cp932, cp949, cp950, cp1252 and so on."    \
    }
