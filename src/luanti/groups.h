/* groups.h: Luanti's ratings by name, such as "cracky" 3: a u16 count, each a string and an s16. */
#ifndef YD_GROUPS_H
#define YD_GROUPS_H

#include "base/reader.h"

/* Moves the reader past the groups, and returns one that is at their start. */
static inline yd_reader yd_read_groups(yd_reader *reader) {
    yd_reader groups = *reader;
    for (int left = yd_read_u16(reader); left > 0 && !reader->failed; left--) {
        yd_read_string(reader);
        yd_read_s16(reader);
    }
    return groups;
}

/* 0 if it is not among them. */
static inline int yd_group_rating(yd_reader groups, yd_string name) {
    for (int left = yd_read_u16(&groups); left > 0 && !groups.failed; left--) {
        bool found = yd_strings_equal(yd_read_string(&groups), name);
        int rating = yd_read_s16(&groups);
        if (found) {
            return rating;
        }
    }
    return 0;
}

#endif
