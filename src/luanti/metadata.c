#include "luanti/metadata.h"

enum { EMPTY_LIST = 0, LIST_VERSION = 2 };

yd_metadata_list yd_metadata_list_open(yd_reader reader) {
    yd_metadata_list list = {.reader = reader};
    int version = yd_read_u8(&list.reader);
    if (version != EMPTY_LIST) {
        list.left = yd_read_u16(&list.reader);
        list.reader.failed |= version != LIST_VERSION;
    }
    return list;
}

/* Reads all of the values, and returns the one of that name. */
static yd_string read_values(yd_reader *reader, yd_string wanted) {
    yd_string found = yd_string_of("");
    for (uint32_t left = yd_read_u32(reader); left > 0 && !reader->failed; left--) {
        yd_string name = yd_read_string(reader);
        yd_string value = yd_read_long_string(reader);
        yd_read_u8(reader);
        found = yd_strings_equal(name, wanted) ? value : found;
    }
    return found;
}

yd_string yd_metadata_list_take(yd_metadata_list *list) {
    yd_reader *reader = &list->reader;
    const uint8_t *start = reader->next;
    list->left--;
    read_values(reader, yd_string_of(""));
    while (yd_reader_has_more(reader)) {
        if (yd_string_is(yd_read_until(reader, '\n'), "EndInventory")) {
            return (yd_string){(const char *)start, (size_t)(reader->next - start)};
        }
    }
    reader->failed = true;
    return yd_string_of("");
}

void yd_metadata_list_write(yd_bytes *out, size_t count, yd_string entries) {
    yd_write_u8(out, count ? LIST_VERSION : EMPTY_LIST);
    if (count) {
        yd_write_u16(out, count);
        yd_write_text(out, entries);
    }
}

yd_string yd_metadata_value(yd_string record, yd_string name) {
    yd_reader reader = yd_reader_of(record);
    return read_values(&reader, name);
}
