#include "tests/battle/compiler/support.h"

#include "base/json_read.h"

enum {
    LAYERS_MAX = 4,
};

battle_pack *pack;
buffer report;
compiler_options options;
static arena pool;

void forget(void) {
    compiler_pack_free(pack);
    buffer_free(&report);
    arena_free(&pool);
}

static cJSON *parse(const char *text) {
    char *json = arena_string(&pool, text);
    for (char *mark = strpbrk(json, "'`"); mark != NULL; mark = strpbrk(mark + 1, "'`")) {
        *mark = *mark == '`' ? '\'' : '"';
    }
    failure why;
    cJSON *object = json_parse(slice_of(json), JSON_DEPTH_MAX, &why);
    cr_assert_not_null(object, "%s in %s", why.message, json);
    return object;
}

static void finish(table_set *sets, size_t count, table_problems *problems) {
    compiler_pack_free(pack);
    pack = import_tables(sets, count, options, problems);
    report.length = 0;
    table_problems_write_text(problems, &report);
    table_problems_free(problems);
    for (size_t i = 0; i < count; i++) {
        tables_free(&sets[i]);
    }

    if (pack != NULL) {
        battle_pack *again = import_stored(compiler_pack_source(pack), &report);
        cr_assert_not_null(again, "%s", buffer_text(&report));
        cr_assert_str_eq(again->hash, pack->hash);
        compiler_pack_free(again);
    }
}

void compile_layers(const char *const *layers, size_t count) {
    table_set sets[LAYERS_MAX] = {0};
    table_problems problems = {0};
    for (size_t i = 0; i < count; i++) {
        cJSON *object = parse(layers[i]);
        tables_load_object(&sets[i], object, "t", &problems);
        cJSON_Delete(object);
    }
    finish(sets, count, &problems);
}

void compile_csv(const char *name, const char *text) {
    table_set set = {0};
    table_problems problems = {0};
    tables_load(&set, (file_set){&(file_entry){name, text, strlen(text)}, 1}, (table_options){0},
                &problems);
    finish(&set, 1, &problems);
}

VPRINTF_LIKE(1) static void compile_with(const char *format, va_list arguments) {
    buffer text = {0};
    buffer_append_byte(&text, '{');
    buffer_vformat(&text, format, arguments);
    buffer_append_byte(&text, '}');
    compile_layers(&(const char *){buffer_text(&text)}, 1);
    buffer_free(&text);
}

void load(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    compile_with(format, arguments);
    va_end(arguments);
    cr_assert_not_null(pack, "%s", buffer_text(&report));
}

void expect_refusal(const char *words, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    compile_with(format, arguments);
    va_end(arguments);
    cr_expect_null(pack, "it loads, and should say: %s", words);
    expect_told(words);
}

void expect_told(const char *words) {
    cr_expect_not_null(strstr(buffer_text(&report), words), "no \"%s\" in:\n%.900s", words,
                       buffer_text(&report));
}

const char *repeat(const char *entry, int count) {
    buffer text = {0};
    for (int i = 0; i < count; i++) {
        buffer_append_text(&text, i > 0 ? ", " : "");
        for (const char *next = entry; *next != '\0'; next++) {
            if (*next == '#' || *next == '^') {
                buffer_append_integer(&text, *next == '#' ? i : i + 1);
            } else {
                buffer_append_byte(&text, *next);
            }
        }
    }
    const char *kept = arena_copy(&pool, text.data, text.length);
    buffer_free(&text);
    return kept;
}
