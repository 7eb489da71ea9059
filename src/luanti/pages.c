/* The layouts, from https://sqlite.org/fileformat2.html. Pages are numbered from 1.
 *
 *     branch     u8 5, 2 bytes, u16 cells, 3 bytes, u32 last child, a u16 offset for each cell
 *     its cell   u32 child, varint
 *     leaf       u8 13, 2 bytes, u16 cells, 3 bytes, a u16 offset for each cell
 *     its cell   varint size, varint row number, the start of the record, [u32 overflow page]
 *     overflow   u32 next page, more of the record
 *     record     varint size of its header, a varint type for each field, the fields
 */
#include "luanti/pages.h"

#include "base/packing.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    BRANCH = 5,
    LEAF = 13,
    PAGE_SIZE_AT = 16,
    RESERVED_AT = 20,
    LEAST_USABLE_BYTES = 480,
    MOST_DEPTH = 20,
    RUN_BYTES =
        128 << 10, /* which stays in the processor's second cache while it is gone through */
};

static bool read_at(int file, void *bytes, size_t size, size_t offset) {
    return pread(file, bytes, size, (off_t)offset) == (ssize_t)size;
}

/* The first page is the schema's. */
static bool is_page(const yd_table_pages *pages, uint32_t number) {
    return number > 1 && number <= pages->page_count;
}

static bool read_page(const yd_table_pages *pages, uint32_t number, uint8_t *bytes) {
    return is_page(pages, number) &&
           read_at(pages->file, bytes, pages->usable_bytes, (number - 1) * pages->page_bytes);
}

static bool is_leaf(const yd_table_pages *pages, size_t number) {
    return number <= pages->page_count && pages->leaves[number / 8] >> number % 8 & 1;
}

/* Reads the part of a header that both kinds share, and returns the number of cells. */
static int read_header(yd_reader *page, uint8_t kind) {
    yd_expect_u8(page, kind);
    yd_read_bytes(page, 2);
    int cells = yd_read_u16(page);
    yd_read_bytes(page, 3);
    return cells;
}

static yd_reader next_cell(const yd_table_pages *pages, const uint8_t *page, yd_reader *offsets) {
    yd_reader cell = yd_reader_over(page, pages->usable_bytes);
    yd_read_bytes(&cell, yd_read_u16(offsets));
    cell.failed |= offsets->failed;
    return cell;
}

/* The tree */

/* A page that is met twice is a loop, which this ends. */
static bool note_leaf(yd_table_pages *pages, uint32_t number) {
    if (!is_page(pages, number) || is_leaf(pages, number)) {
        return false;
    }
    pages->leaves[number / 8] |= (uint8_t)(1 << number % 8);
    return true;
}

static bool find_leaves(yd_table_pages *pages, uint32_t number, int depth);

/* Leaves are all as deep as each other, so only one of a branch's need be read to know them. */
static bool find_leaves_below(yd_table_pages *pages, const uint8_t *branch, int depth) {
    yd_reader offsets = yd_reader_over(branch, pages->usable_bytes);
    int cells = read_header(&offsets, BRANCH);
    uint32_t last = yd_read_u32(&offsets);
    bool ok = !offsets.failed && find_leaves(pages, last, depth + 1);
    for (int i = 0; ok && i < cells; i++) {
        yd_reader cell = next_cell(pages, branch, &offsets);
        uint32_t child = yd_read_u32(&cell);
        ok = is_leaf(pages, last) ? note_leaf(pages, child) : find_leaves(pages, child, depth + 1);
    }
    return ok;
}

static bool find_leaves(yd_table_pages *pages, uint32_t number, int depth) {
    uint8_t *page = YD_NEW(uint8_t, pages->usable_bytes);
    bool ok = depth < MOST_DEPTH && read_page(pages, number, page) &&
              (page[0] == LEAF ? note_leaf(pages, number) : find_leaves_below(pages, page, depth));
    free(page);
    return ok;
}

bool yd_table_pages_open(yd_table_pages *pages, const char *path, uint32_t root) {
    *pages = (yd_table_pages){.file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK)};
    uint8_t header[RESERVED_AT + 1];
    struct stat status;
    if (pages->file < 0 || fstat(pages->file, &status) != 0 ||
        !read_at(pages->file, header, sizeof header, 0)) {
        return false;
    }
    /* A size of 65,536 is written as 1, so swapping the bytes gives each size in 256s. */
    pages->page_bytes = (size_t)(header[PAGE_SIZE_AT] | header[PAGE_SIZE_AT + 1] << 8) << 8;
    if (pages->page_bytes < (size_t)LEAST_USABLE_BYTES + header[RESERVED_AT] ||
        RUN_BYTES % pages->page_bytes != 0) {
        return false;
    }
    pages->usable_bytes = pages->page_bytes - header[RESERVED_AT];
    pages->page_count = (uint32_t)((size_t)status.st_size / pages->page_bytes);
    pages->leaves = YD_NEW(uint8_t, pages->page_count / 8 + 1);
    return find_leaves(pages, root, 0);
}

void yd_table_pages_close(yd_table_pages *pages) {
    if (pages->file >= 0) {
        close(pages->file);
    }
    free(pages->leaves);
}

/* Rows */

static inline uint64_t read_varint(yd_reader *reader) {
    uint64_t value = 0;
    for (int i = 0; i < 8; i++) {
        uint8_t byte = yd_read_u8(reader);
        value = value << 7 | (byte & 0x7F);
        if (byte < 0x80) {
            return value;
        }
    }
    return value << 8 | yd_read_u8(reader);
}

static inline struct yd_row_field read_field(uint64_t type, yd_reader *fields) {
    enum { REAL = 7, ONE = 9, FIRST_OF_BYTES = 12 }; /* 8 and 9 are 0 and 1, in no bytes */
    static const uint8_t widths[FIRST_OF_BYTES] = {0, 1, 2, 3, 4, 6, 8, 8};
    size_t size = type < FIRST_OF_BYTES ? widths[type] : (type - FIRST_OF_BYTES) / 2;
    struct yd_row_field field = {.bytes = yd_read_text(fields, size)};
    if (type >= FIRST_OF_BYTES) {
        field.type = YD_FIELD_BYTES;
    } else if (type == REAL) {
        field.type = YD_FIELD_REAL;
    } else if (type != 0 && type <= ONE) {
        const uint8_t *bytes = (const uint8_t *)field.bytes.text;
        uint64_t bits = field.bytes.length > 0 && bytes[0] >= 0x80 ? UINT64_MAX : type == ONE;
        for (size_t i = 0; i < field.bytes.length; i++) {
            bits = bits << 8 | bytes[i];
        }
        field.type = YD_FIELD_INTEGER;
        field.integer = (int64_t)bits;
    }
    return field;
}

static bool read_record(yd_reader record, yd_table_row *row) {
    yd_reader fields = record;
    yd_reader types = yd_reader_of(yd_read_text(&fields, read_varint(&record)));
    read_varint(&types);
    int count = 0;
    while (yd_reader_has_more(&types) && count < YD_ROW_MAX_FIELDS) {
        row->fields[count++] = read_field(read_varint(&types), &fields);
    }
    row->field_count = count;
    return !types.failed && !fields.failed;
}

/* How much of a record that is too long for its leaf is there. */
static size_t bytes_in_leaf(size_t usable_bytes, size_t size) {
    size_t least = (usable_bytes - 12) * 32 / 255 - 23;
    size_t left_over = least + (size - least) % (usable_bytes - 4);
    return left_over <= usable_bytes - 35 ? left_over : least;
}

static yd_reader gather_record(const yd_table_pages *pages, yd_reader cell, size_t size,
                               yd_bytes *record) {
    yd_string start = yd_read_text(&cell, bytes_in_leaf(pages->usable_bytes, size));
    uint32_t next = yd_read_u32(&cell);
    bool ok = !cell.failed && size <= YD_MAX_UNPACKED_BYTES;
    record->count = 0;
    yd_bytes_append(record, start.text, start.length);
    while (ok && record->count < size) {
        uint8_t *page = yd_bytes_extend(record, pages->usable_bytes);
        ok = read_page(pages, next, page);
        next = ok ? yd_read_u32(&(yd_reader){page, sizeof next, false}) : 0;
        memmove(page, page + sizeof next, pages->usable_bytes - sizeof next);
        record->count -= sizeof next;
    }
    return yd_reader_over(record->items, ok ? size : 0);
}

static bool read_leaf(const yd_table_pages *pages, const uint8_t *leaf, yd_bytes *long_row,
                      yd_row_visitor *visit, void *context) {
    yd_reader offsets = yd_reader_over(leaf, pages->usable_bytes);
    yd_table_row row;
    for (int left = read_header(&offsets, LEAF); left > 0; left--) {
        yd_reader cell = next_cell(pages, leaf, &offsets);
        size_t size = read_varint(&cell);
        row.number = (int64_t)read_varint(&cell);
        yd_reader record = size <= pages->usable_bytes - 35
                               ? yd_reader_of(yd_read_text(&cell, size))
                               : gather_record(pages, cell, size, long_row);
        if (!read_record(record, &row) || !visit(context, &row)) {
            return false;
        }
    }
    return !offsets.failed;
}

void yd_page_buffer_destroy(yd_page_buffer *buffer) {
    free(buffer->run.items);
    free(buffer->long_row.items);
}

size_t yd_table_pages_runs(const yd_table_pages *pages) {
    return (pages->page_count * pages->page_bytes + RUN_BYTES - 1) / RUN_BYTES;
}

bool yd_table_pages_read(const yd_table_pages *pages, size_t run, yd_page_buffer *buffer,
                         yd_row_visitor *visit, void *context) {
    size_t first = 1 + run * (RUN_BYTES / pages->page_bytes);
    size_t end = first + RUN_BYTES / pages->page_bytes;
    while (end > first && !is_leaf(pages, end - 1)) {
        end--;
    }
    YD_RESERVE(buffer->run, RUN_BYTES);
    bool ok =
        read_at(pages->file, buffer->run.items, (end - first) * pages->page_bytes, run * RUN_BYTES);
    for (size_t number = first; ok && number < end; number++) {
        const uint8_t *page = buffer->run.items + (number - first) * pages->page_bytes;
        ok = !is_leaf(pages, number) || read_leaf(pages, page, &buffer->long_row, visit, context);
    }
    return ok;
}
