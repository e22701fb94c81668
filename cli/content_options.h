// The flags of the designers' commands that read a folder of tables.
#pragma once

#include "cli/options.h"

#define ENCODING_OPTION(settings_type, member)                                                     \
    {                                                                                              \
        .name = "encoding", .kind = CLI_TEXT, .offset = offsetof(settings_type, member),           \
        .argument = "NAME",                                                                        \
        .help = "Of CSV tables that are not UTF-8: gbk, cp932, cp949, cp950, cp1252 and so on."    \
    }

// Both flags, for a command whose settings hold a content_source called `source`.
#define GAME_OPTIONS(settings_type)                                                                \
    ENCODING_OPTION(settings_type, source.encoding), {                                             \
        .name = "test-rows", .kind = CLI_SWITCH,                                                   \
        .offset = offsetof(settings_type, source.test_rows),                                       \
        .help = "Keep the rows that are marked test_only."                                         \
    }
