// Reads separated text through libcsv.
#include <csv.h>
#include <strings.h>

#include "battle/import/sheet.h"

enum {
    PROBE_BYTES = 65536,
    FIELD_BLOCK_BYTES = 65536,
    // Empty rows must be reported too, or row numbers would drift.
    STRICT_OPTIONS = CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL,
};

static const char separators[] = ",;\t|";

typedef struct csv_reading {
    loader *load;
    sheet *grid;
    uint32_t row;
    uint32_t column;
} csv_reading;

static table_origin current_origin(const csv_reading *read) {
    table_origin origin = read->grid->origin;
    origin.row = read->row;
    origin.column_number = read->column;
    return origin;
}

static void on_field(void *bytes, size_t length, void *context) {
    csv_reading *read = context;
    const char *text = loader_text(read->load, current_origin(read), (slice){bytes, length});
    if (text != NULL) {
        sheet_add(read->grid, read->row, (sheet_cell){.text = text, .column = read->column});
    }
    read->column++;
}

static void on_row_end(int terminator, void *context) {
    (void)terminator;
    csv_reading *read = context;
    sheet *grid = read->grid;
    if (grid->row_count > 0 && grid->rows[grid->row_count - 1].number == read->row) {
        grid->rows[grid->row_count - 1].width = read->column - 1;
    }
    read->row++;
    read->column = 1;
}

// By default libcsv would also trim tabs, which may be the separator.
static int is_padding(unsigned char character) {
    return character == ' ';
}

// Strict parsing catches a quote that is never closed, which would swallow the rows after it. It
// also stops at one inside an unquoted cell, as in 5" blade, which is harmless and let through.
static bool feed(struct csv_parser *parser, slice text, csv_reading *read) {
    size_t done = 0;
    while (true) {
        done += csv_parse(parser, text.data + done, text.length - done, on_field, on_row_end, read);
        if (done == text.length) {
            return csv_fini(parser, on_field, on_row_end, read) == 0;
        }
        if (parser->quoted) {
            return false;
        }

        csv_set_opts(parser, CSV_REPALL_NL);
        size_t taken = csv_parse(parser, text.data + done, 1, on_field, on_row_end, read);
        csv_set_opts(parser, STRICT_OPTIONS);
        if (taken == 0) {
            return false;
        }
        done++;
    }
}

static bool parse(loader *load, slice text, char separator, sheet *grid) {
    struct csv_parser parser;
    csv_init(&parser, STRICT_OPTIONS);
    csv_set_delim(&parser, (unsigned char)separator);
    csv_set_space_func(&parser, is_padding);
    csv_set_blk_size(&parser, FIELD_BLOCK_BYTES);

    csv_reading read = {.load = load, .grid = grid, .row = 1, .column = 1};
    bool valid = feed(&parser, text, &read);
    if (!valid) {
        table_error(load->problems, current_origin(&read),
                    "the cell starts with a quote but does not end with one; inside quotes, write "
                    "a quote twice");
    }
    csv_free(&parser);
    return valid && !load->full;
}

// Scores a separator by the headings that it finds, and then by whether the quotes make sense.
static size_t score_separator(slice text, char separator) {
    table_set set = {0};
    table_problems problems = {0};
    loader trial = {.set = &set, .problems = &problems};
    sheet grid = {0};

    text.length = text.length < PROBE_BYTES ? text.length : PROBE_BYTES;
    bool parsed = parse(&trial, text, separator, &grid);
    const sheet_row *header = sheet_header(&grid);
    size_t score = 2 * (header != NULL ? header->count : 0) + (parsed ? 1 : 0);

    sheet_free(&grid);
    table_problems_free(&problems);
    tables_free(&set);
    return score;
}

// Takes Excel's `sep=;` line off the text, if it has one.
static char choose_separator(slice *text) {
    size_t line = strlen("sep=;\n");
    if (text->length >= line && strncasecmp(text->data, "sep=", strlen("sep=")) == 0 &&
        text->data[line - 1] == '\n' && strchr(separators, text->data[line - 2]) != NULL) {
        text->data += line;
        text->length -= line;
        return text->data[-2];
    }

    char best = separators[0];
    size_t best_score = 0;
    for (const char *candidate = separators; *candidate != '\0'; candidate++) {
        size_t score = score_separator(*text, *candidate);
        if (score > best_score) {
            best = *candidate;
            best_score = score;
        }
    }
    return best;
}

void loader_read_csv(loader *load, const char *table_name, table_origin origin, slice bytes) {
    static const char zip_signature[] = "PK\3\4";
    if (strncmp(bytes.data, zip_signature, strlen(zip_signature)) == 0) {
        table_error(load->problems, origin, "this is a workbook, not text; rename it to .xlsx");
        return;
    }

    buffer decoded = {0};
    sheet grid = {.origin = origin};
    if (loader_decode(load, origin, bytes, true, &decoded)) {
        slice text = buffer_slice(&decoded);
        grid.separator = choose_separator(&text);
        if (parse(load, text, grid.separator, &grid)) {
            sheet_read(load, &grid, table_name);
        }
    }
    sheet_free(&grid);
    buffer_free(&decoded);
}
