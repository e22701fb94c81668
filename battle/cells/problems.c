#include <inttypes.h>
#include <stdlib.h>

#include "base/text.h"
#include "battle/tables.h"

enum {
    MESSAGE_SIZE = 1000,
    LETTERS = 26,
};

static int compare_texts(const char *left, const char *right) {
    return strcmp(left != NULL ? left : "", right != NULL ? right : "");
}

static int compare_numbers(uint32_t left, uint32_t right) {
    return (left > right) - (left < right);
}

static int compare_problems(const table_problem *left, const table_problem *right) {
    int order = compare_numbers(left->severity, right->severity);
    order = order != 0 ? order : compare_numbers(left->may_follow, right->may_follow);
    order = order != 0 ? order : compare_texts(left->origin.file, right->origin.file);
    order = order != 0 ? order : compare_texts(left->origin.sheet, right->origin.sheet);
    order = order != 0 ? order : compare_numbers(left->origin.row, right->origin.row);
    order = order != 0 ? order
                       : compare_numbers(left->origin.column_number, right->origin.column_number);
    order = order != 0 ? order : compare_texts(left->origin.column, right->origin.column);
    return order != 0 ? order : strcmp(left->message, right->message);
}

// Returns the index of the first entry that does not come before `problem`.
static size_t find_place(const table_problems *problems, const table_problem *problem) {
    size_t low = 0;
    size_t high = problems->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (compare_problems(&problems->entries[middle], problem) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

// File names need not be UTF-8, and a message may quote half of a character.
static const char *keep_text(arena *pool, const char *text) {
    if (text == NULL) {
        return NULL;
    }

    buffer safe = {0};
    text_append_safe(&safe, text);
    const char *kept = arena_copy(pool, safe.data, safe.length);
    buffer_free(&safe);
    return kept;
}

static void insert(table_problems *problems, size_t place, table_problem problem) {
    if (problems->entries == NULL) {
        problems->entries = memory_new(2 * TABLE_PROBLEMS_MAX, sizeof *problems->entries);
    }

    problem.origin.file = keep_text(&problems->pool, problem.origin.file);
    problem.origin.sheet = keep_text(&problems->pool, problem.origin.sheet);
    problem.origin.column = keep_text(&problems->pool, problem.origin.column);
    problem.message = keep_text(&problems->pool, problem.message);

    table_problem *entry = &problems->entries[place];
    memmove(entry + 1, entry, (problems->count - place) * sizeof *entry);
    *entry = problem;
    problems->count++;
}

void table_report(table_problems *problems, table_severity severity, table_origin origin,
                  const char *format, va_list arguments) {
    buffer whole = {0};
    char message[MESSAGE_SIZE];
    buffer_vformat(&whole, format, arguments);
    text_copy(message, sizeof message, buffer_text(&whole));
    buffer_free(&whole);

    problems->failures += severity == TABLE_ERROR ? 1 : 0;
    table_problem problem = {severity, origin, message,
                             severity == TABLE_ERROR && problems->rows_lost};
    size_t place = find_place(problems, &problem);
    if (place < problems->count && compare_problems(&problems->entries[place], &problem) == 0) {
        return;
    }

    size_t *total = severity == TABLE_ERROR ? &problems->errors : &problems->warnings;
    if (++*total <= TABLE_PROBLEMS_MAX) {
        insert(problems, place, problem);
    }
}

void table_error(table_problems *problems, table_origin origin, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    table_report(problems, TABLE_ERROR, origin, format, arguments);
    va_end(arguments);
}

void table_warning(table_problems *problems, table_origin origin, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    table_report(problems, TABLE_WARNING, origin, format, arguments);
    va_end(arguments);
}

table_origin table_origin_heading(table_origin origin) {
    if (origin.header_row != 0) {
        origin.row = origin.header_row;
    }
    return origin;
}

void table_origin_append(buffer *out, table_origin origin) {
    text_append_safe(out, origin.file != NULL ? origin.file : "tables");
    if (origin.sheet != NULL) {
        buffer_append_byte(out, '[');
        text_append_safe(out, origin.sheet);
        buffer_append_byte(out, ']');
    }
    if (origin.row != 0) {
        buffer_format(out, ":%" PRIu32, origin.row);
    }
}

void table_append_column_letters(buffer *out, uint32_t number) {
    if (number > LETTERS) {
        table_append_column_letters(out, (number - 1) / LETTERS);
    }
    buffer_append_byte(out, (char)('A' + (number - 1) % LETTERS));
}

static void write_line(const table_problem *problem, buffer *out) {
    table_origin_append(out, problem->origin);
    buffer_append_text(out, problem->severity == TABLE_WARNING ? ": warning: " : ": ");

    if (problem->origin.column != NULL) {
        buffer_format(out, "column \"%s\": ", problem->origin.column);
    } else if (problem->origin.column_number != 0) {
        buffer_append_text(out, "column ");
        table_append_column_letters(out, problem->origin.column_number);
        buffer_append_text(out, ": ");
    }
    buffer_format(out, "%s\n", problem->message);
}

void table_problems_write_text(const table_problems *problems, buffer *out) {
    for (size_t i = 0; i < problems->count; i++) {
        write_line(&problems->entries[i], out);
    }

    size_t untold = problems->errors + problems->warnings - problems->count;
    if (untold > 0) {
        buffer_format(out, "and %zu more problems\n", untold);
    }
}

void table_problems_free(table_problems *problems) {
    free(problems->entries);
    arena_free(&problems->pool);
    *problems = (table_problems){0};
}
