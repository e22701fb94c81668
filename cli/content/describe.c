#include <stdlib.h>

#include "base/json_write.h"
#include "base/text.h"
#include "cli/content/commands.h"
#include "cli/content/game.h"
#include "workbench/describe/outline.h"

#define EMPTY_STAGE "content.describe"

enum {
    LEVEL_MAX = 10000,
    UNIT_SKILLS_MAX = 256,
};

typedef struct describe_settings {
    game_source source;
    const char *unit;
    int64_t level;
    int64_t skill_level;
    bool mermaid;
    bool json;
} describe_settings;

static bool is_playable(const book_row *row) {
    const char *kind = book_text(row, "kind");
    return text_equal(row->table, "units") && kind != NULL &&
           (text_equal(kind, "hero") || text_equal(kind, "pet"));
}

static size_t list_skill_levels(const model *hero, battle_skill_level *levels) {
    size_t count = 0;
    for (const cJSON *id = book_first_id(hero->unit, "skills");
         id != NULL && count < UNIT_SKILLS_MAX; id = book_next_id(id)) {
        const book_row *skill = book_find(hero->tables, "skills", id->valuestring);
        levels[count++] = (battle_skill_level){skill->id, phrase_skill_level(hero, skill)};
    }
    return count;
}

static void write_hero(buffer *out, const describe_settings *settings, const model *hero,
                       size_t number) {
    if (settings->json) {
        outline_write_json(out, hero);
    } else if (settings->mermaid) {
        outline_write_graph(out, hero, number);
    } else {
        buffer_append_text(out, number > 0 ? "\n" : "");
        outline_write_text(out, hero);
    }
}

// The numbers come from the engine, in a battle of the unit against its twin that never begins.
static bool describe_unit(buffer *out, const describe_settings *settings, model hero,
                          size_t number) {
    battle_skill_level levels[UNIT_SKILLS_MAX];
    battle_build build = {.unit = hero.unit->id, .level = (int)settings->level, .skills = levels};
    build.skill_count = list_skill_levels(&hero, levels);

    battle_seat seat = {.player = "designer", .level = build.level, .lineup = {&build, 1}};
    battle_setup setup = {
        .stage = EMPTY_STAGE, .seats = &seat, .seat_count = 1, .enemies = {&build, 1}};
    failure why;
    size_t size = battle_size(hero.pack, &setup, &why);
    if (size == 0) {
        cli_fail("cannot describe %s: %s", build.unit, why.message);
        return false;
    }

    void *memory = memory_new(1, size);
    hero.work = memory_new(1, battle_workspace_size());
    hero.state = battle_start(memory, hero.pack, &setup, hero.work);
    write_hero(out, settings, &hero, number);

    free(hero.work);
    free(memory);
    return true;
}

static int refuse_unit(const book *tables, const char *id) {
    text_suggestion suggestion = {.word = id};
    for (size_t i = 0; i < tables->count; i++) {
        if (text_equal(tables->rows[i].table, "units")) {
            text_suggest(&suggestion, tables->rows[i].id);
        }
    }
    return suggestion.best != NULL
               ? cli_fail("there is no unit \"%s\" (did you mean \"%s\"?)", id, suggestion.best)
               : cli_fail("there is no unit \"%s\"", id);
}

static int describe(const describe_settings *settings, const battle_pack *pack, book *tables) {
    const book_row *wanted =
        settings->unit != NULL ? book_find(tables, "units", settings->unit) : NULL;
    if (settings->unit != NULL && wanted == NULL) {
        return refuse_unit(tables, settings->unit);
    }

    buffer out = {0};
    if (settings->json) {
        json_object(&out, NULL);
        json_array(&out, "units");
    } else if (settings->mermaid) {
        buffer_append_text(&out, "flowchart LR\n");
    }

    size_t count = 0;
    for (const book_row *row = tables->rows; row < tables->rows + tables->count; row++) {
        model hero = {pack, tables, row, .skill_level = (int)settings->skill_level};
        if ((wanted != NULL ? row == wanted : is_playable(row)) &&
            !describe_unit(&out, settings, hero, count++)) {
            buffer_free(&out);
            return CLI_FAILURE;
        }
    }

    if (settings->json) {
        buffer_append_text(&out, "]}\n");
    } else if (count == 0 && !settings->mermaid) {
        buffer_append_text(&out, "No unit is a hero or a pet. Name another with --unit.\n");
    }
    return game_print(&out);
}

static int run_describe(void *untyped, cli_operands operands) {
    describe_settings *settings = untyped;
    if (settings->json && settings->mermaid) {
        return cli_misuse("give --json or --mermaid, not both");
    }

    settings->source.path = operands.count > 0 ? operands.values[0] : NULL;
    battle_pack *pack =
        game_build_or_explain(settings->source, "{\"stages\": [{\"id\": \"" EMPTY_STAGE "\"}]}");
    if (pack == NULL) {
        return CLI_FAILURE;
    }

    book tables;
    book_open(&tables, pack);
    int exit_code = describe(settings, pack, &tables);
    book_close(&tables);
    compiler_pack_free(pack);
    return exit_code;
}

static const cli_option options[] = {
    {.name = "unit",
     .kind = CLI_TEXT,
     .offset = offsetof(describe_settings, unit),
     .argument = "ID",
     .help = "Only this unit, which may be a monster."},
    {.name = "level",
     .kind = CLI_INTEGER,
     .offset = offsetof(describe_settings, level),
     .fallback = "1",
     .minimum = 1,
     .maximum = LEVEL_MAX,
     .help = "The units' level."},
    {.name = "skill-level",
     .kind = CLI_INTEGER,
     .offset = offsetof(describe_settings, skill_level),
     .fallback = "1",
     .minimum = 1,
     .maximum = LEVEL_MAX,
     .help = "The skills' level, up to each one's max_level."},
    {.name = "mermaid",
     .kind = CLI_SWITCH,
     .offset = offsetof(describe_settings, mermaid),
     .help = "Print the graph of skills, effects and statuses as a Mermaid flowchart."},
    {.name = "json",
     .kind = CLI_SWITCH,
     .offset = offsetof(describe_settings, json),
     .help = "Report as JSON."},
    GAME_OPTIONS(describe_settings),
    {0},
};

const cli_command content_describe_command = {
    .name = "describe",
    .summary = "Say what each hero's and pet's skills do, with their real numbers.",
    .details = "Amounts are those that enter a pipeline: before defence, crits and the like.\n"
               "Without DIR, it describes the sample game.",
    .operands = "[DIR]",
    .operands_max = 1,
    .options = options,
    .settings_size = sizeof(describe_settings),
    .run = run_describe,
};
