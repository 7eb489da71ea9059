/* members.h: the files of an archive, one at a time, whether it is a tar or has been unpacked.
 * Nothing is written, and no link is followed. */
#ifndef YD_MEMBERS_H
#define YD_MEMBERS_H

#include "base/memory.h"

enum { YD_MAX_MEMBERS = 2'000'000 };

typedef struct yd_member {
    const char *name; /* as the archive has it, so never to be used as a path */
    uint64_t size;
    /* Fills `size` bytes. It may be called once. */
    bool (*read)(const struct yd_member *member, uint8_t *bytes, yd_error *error);
    void *context;
} yd_member;

typedef bool yd_member_visitor(void *context, const yd_member *member, yd_error *error);

/* Each visits the plain files, until a visit fails. A tar may be packed with gzip. Errors do not
 * name `path`. */
[[nodiscard]] bool yd_visit_tar(const char *path, yd_member_visitor *visit, void *context,
                                yd_error *error);
[[nodiscard]] bool yd_visit_folder(const char *path, yd_member_visitor *visit, void *context,
                                   yd_error *error);

/* Replaces `bytes` with the member's, whose size the caller has checked. */
[[nodiscard]] static inline bool yd_member_read(const yd_member *member, yd_bytes *bytes,
                                                yd_error *error) {
    bytes->count = 0;
    return member->read(member, yd_bytes_extend(bytes, member->size), error);
}

#endif
