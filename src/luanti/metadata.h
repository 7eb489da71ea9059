/* metadata.h: what a node holds besides its shape, such as a sign's text or a chest's form.
 *
 *     list     u8 0, or else u8 2, u16 count, each a place and a record
 *     place    in a mapblock, a u16 node number; in a message, three s16
 *     record   u32 count, each string name, long string value, u8 private; then an inventory */
#ifndef YD_METADATA_H
#define YD_METADATA_H

#include "base/writer.h"

typedef struct yd_metadata_list {
    yd_reader reader; /* failed if the list is malformed */
    int left;
} yd_metadata_list;

yd_metadata_list yd_metadata_list_open(yd_reader reader);

static inline bool yd_metadata_list_has_more(const yd_metadata_list *list) {
    return list->left > 0 && !list->reader.failed;
}

/* The next record, once the caller has read its place from the list's reader. */
yd_string yd_metadata_list_take(yd_metadata_list *list);

/* Appends a list of `count` places and records. */
void yd_metadata_list_write(yd_bytes *out, size_t count, yd_string entries);

/* Empty if the record has no such value. */
yd_string yd_metadata_value(yd_string record, yd_string name);

#endif
