// Checks designers' tables and compiles them into a pack. Does no I/O, and is safe on any thread.
#pragma once

#include "base/buffer.h"
#include "base/file_set.h"
#include "battle/pack.h"

typedef struct compiler_options {
    bool keep_test_rows;
} compiler_options;

// Compiles table files. On any error returns NULL, with every problem appended to `report`, one a
// line.
battle_pack *compiler_compile_files(file_set files, compiler_options options, buffer *report);

// The pack's tables in a canonical text, from which every later release compiles the same pack.
slice compiler_pack_source(const battle_pack *pack);
battle_pack *compiler_compile_source(slice source, buffer *report);

void compiler_pack_free(battle_pack *pack);
