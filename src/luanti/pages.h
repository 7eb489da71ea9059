/* pages.h: reads the rows of an SQLite table straight from the pages of its file. Going through
 * every row this way takes a fifth of the time that SQL does.
 *
 * It only reads, and believes nothing: whatever it does not understand makes it return false, and
 * the caller then asks SQLite. It knows nothing of locks, journals or logs.
 * Threads: any number may read runs of one table at once, each with a buffer of its own. */
#ifndef YD_PAGES_H
#define YD_PAGES_H

#include "base/memory.h"
#include "base/reader.h"

typedef struct yd_table_pages {
    int file;
    size_t page_bytes, usable_bytes;
    uint32_t page_count;
    uint8_t *leaves; /* a bit for each page that holds rows of the table */
} yd_table_pages;

/* Finds the pages of the table with that root. Close them even if this fails. */
[[nodiscard]] bool yd_table_pages_open(yd_table_pages *pages, const char *path, uint32_t root);
void yd_table_pages_close(yd_table_pages *pages);

enum { YD_ROW_MAX_FIELDS = 8 };

typedef enum yd_field_type {
    YD_FIELD_NULL,
    YD_FIELD_INTEGER,
    YD_FIELD_REAL,
    YD_FIELD_BYTES
} yd_field_type;

typedef struct yd_table_row {
    int64_t number;
    int field_count; /* any past the most are left out */
    struct yd_row_field {
        yd_field_type type;
        yd_string bytes;
        int64_t integer;
    } fields[YD_ROW_MAX_FIELDS];
} yd_table_row;

/* The row is good until this returns. False stops the reading. */
typedef bool yd_row_visitor(void *context, const yd_table_row *row);

/* All zeroes is ready for use. */
typedef struct yd_page_buffer {
    yd_bytes run, long_row;
} yd_page_buffer;

void yd_page_buffer_destroy(yd_page_buffer *buffer);

/* The file is read in runs of pages, which are numbered from 0 and hold each row once. */
size_t yd_table_pages_runs(const yd_table_pages *pages);
[[nodiscard]] bool yd_table_pages_read(const yd_table_pages *pages, size_t run,
                                       yd_page_buffer *buffer, yd_row_visitor *visit,
                                       void *context);

#endif
