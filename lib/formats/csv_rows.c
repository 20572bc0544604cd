#include "formats/csv_rows.h"

#include "base/files.h"
#include "base/limits.h"
#include "base/utf8.h"

#include <inttypes.h>

enum { STRICT = CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL };

void csv_rows_close(csv_rows *rows) {
    csv_free(&rows->parser);
    pool_clear(&rows->memory);
}

void csv_rows_start(csv_rows *rows, catenc_bytes bytes, char delimiter, csv_position from) {
    csv_rows_close(rows);
    *rows = (csv_rows){.bytes = bytes, .next = from};
    csv_init(&rows->parser, STRICT);
    csv_set_delim(&rows->parser, (unsigned char)delimiter);
    csv_set_blk_size(&rows->parser, 16 << 10); /* it grows its buffer by this much at a time */
}

static const char *end_of_text(const csv_rows *rows) {
    return rows->bytes.text.data + rows->bytes.text.length;
}

/* A cell that libcsv has not unquoted or trimmed stands in the file as it is, and needs no copy. */
static const char *find_in_place(csv_rows *rows, size_t length) {
    const char *start = rows->next_cell;
    rows->next_cell = NULL;
    if (!start || length >= (size_t)(end_of_text(rows) - start) || *start == '"' ||
        (length > 0 && (*start == ' ' || *start == '\t')))
        return NULL;
    if (start[length] == (char)rows->parser.delim_char)
        rows->next_cell = start + length + 1;
    return start;
}

static void add_cell(void *bytes, size_t length, void *context) {
    csv_rows *rows = context;
    if (rows->count > LIMIT_INPUT_COLUMNS)
        return;
    const char *text = find_in_place(rows, length);
    char *copy = text ? NULL : arena_alloc(rows->scratch, length);
    if (copy)
        text = memcpy(copy, bytes, length);
    if (!text || !POOL_RESERVE(&rows->memory, rows->cells, rows->cells_capacity, rows->count + 1)) {
        rows->out_of_memory = true;
        return;
    }
    rows->cells[rows->count++] = (catenc_text){text, length};
    rows->filled += length > 0;
}

static void end_row(int terminator, void *context) {
    (void)terminator;
    ((csv_rows *)context)->row_ended = true;
}

/* The next line with its LF or CR, looking no further than a record may reach. */
static catenc_text next_line(csv_rows *rows) {
    const char *at = rows->next.at;
    const size_t left = (size_t)(end_of_text(rows) - at),
                 reach = left <= LIMIT_RECORD_BYTES ? left : LIMIT_RECORD_BYTES + 1;
    if (!rows->next_line_feed || rows->next_line_feed < at) {
        const char *found = memchr(at, '\n', left);
        rows->next_line_feed = found ? found : end_of_text(rows) - 1;
    }
    const size_t to_line_feed = (size_t)(rows->next_line_feed - at) + 1,
                 length = to_line_feed < reach ? to_line_feed : reach;
    const char *carriage_return = memchr(at, '\r', length);
    return (catenc_text){at, carriage_return ? (size_t)(carriage_return - at) + 1 : length};
}

static catenc_status feed(csv_rows *rows, catenc_text text, catenc_error *error) {
    for (size_t done = 0; (done += csv_parse(&rows->parser, text.data + done, text.length - done, add_cell, end_row,
                                             rows)) < text.length;) {
        TRY_MEMORY(csv_error(&rows->parser) == CSV_EPARSE, error);
        if (rows->parser.quoted)
            return CATENC_FAIL(error, CATENC_INVALID_CSV,
                               "A quote in the row that starts on line %" PRIu64 " is not closed, or text follows it: "
                               "write a quote inside quotes as \"\".",
                               rows->start.line);
        /* A quote inside an unquoted cell, as in 5" disk, can only be itself. */
        csv_set_opts(&rows->parser, CSV_REPALL_NL);
        done += csv_parse(&rows->parser, text.data + done, 1, add_cell, end_row, rows);
        csv_set_opts(&rows->parser, STRICT);
    }
    return CATENC_OK;
}

static catenc_status fail_unclosed(const csv_rows *rows, const char *bound, catenc_error *error) {
    return CATENC_FAIL(error, CATENC_INVALID_CSV, "A quote in the row that starts on line %" PRIu64 " is not closed%s.",
                       rows->start.line, bound);
}

static catenc_status read_line(csv_rows *rows, catenc_error *error) {
    const catenc_text line = next_line(rows);
    const size_t valid = catenc_text_valid_prefix(line);
    if (line.data + line.length - rows->start.at > LIMIT_RECORD_BYTES) {
        if (rows->parser.quoted)
            return fail_unclosed(rows, " within the limit of 4 MiB for a record", error);
        return CATENC_FAIL(error, CATENC_LIMIT_EXCEEDED,
                           "The row on line %" PRIu64 " is larger than the limit of 4 MiB for a record.",
                           rows->start.line);
    }
    CATENC_TRY(feed(rows, (catenc_text){line.data, valid}, error));
    if (valid < line.length)
        return CATENC_FAIL(error, CATENC_INVALID_TEXT, "On line %" PRIu64 " %s.", rows->next.line,
                           text_fault_advice(line.data[valid]));
    rows->next.at += line.length;
    /* Inside quotes the LF of a CRLF is dropped too, so that a value is the same whichever system saved the file. */
    const bool carriage_return = rows->next.at[-1] == '\r';
    if (carriage_return && !rows->row_ended)
        rows->parser.entry_buf[rows->parser.entry_pos - 1] = '\n';
    rows->next.at += carriage_return && rows->next.at < end_of_text(rows) && *rows->next.at == '\n';
    rows->next.line++;
    return CATENC_OK;
}

catenc_status csv_rows_next(csv_rows *rows, arena *scratch, catenc_error *error) {
    rows->scratch = scratch;
    rows->start = rows->next;
    rows->next_cell = rows->next.at;
    rows->count = rows->filled = 0;
    rows->row_ended = false;
    rows->at_end = rows->next.at == end_of_text(rows);
    bytes_release_behind(rows->bytes, &rows->released, rows->next.at);
    while (!rows->row_ended && rows->next.at < end_of_text(rows))
        CATENC_TRY(read_line(rows, error));
    if (!rows->row_ended && csv_fini(&rows->parser, add_cell, end_row, rows) != 0)
        return fail_unclosed(rows, "", error);
    TRY_MEMORY(!rows->out_of_memory, error);
    if (rows->count > LIMIT_INPUT_COLUMNS)
        return CATENC_FAIL(error, CATENC_LIMIT_EXCEEDED, "Line %" PRIu64 " has more columns than the limit of 100,000.",
                           rows->start.line);
    return CATENC_OK;
}
