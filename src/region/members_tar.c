/* zlib unpacks, and libarchive reads only the tar: its own gzip filter checks no checksum, and
 * would not tell us how far the archive has grown. It is loaded on first use, as it brings ICU. */
#include "base/files.h"
#include "base/library.h"
#include "region/members.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <zlib.h>

/* Builds are XML, which packs some 30 to 1. Level terrain packs far better, and has the spare. */
enum { MOST_GROWTH = 100, SPARE_MIB = 1024 };

#define CALLS(X)                                                                                   \
    X(entry_filetype)                                                                              \
    X(entry_hardlink)                                                                              \
    X(entry_pathname)                                                                              \
    X(entry_size)                                                                                  \
    X(read_data)                                                                                   \
    X(read_free)                                                                                   \
    X(read_new)                                                                                    \
    X(read_next_header)                                                                            \
    X(read_open)                                                                                   \
    X(read_support_format_tar)

static struct {
#define DECLARE(name) typeof(&archive_##name) name;
    CALLS(DECLARE)
#undef DECLARE
} libarchive;
static const yd_library_call calls[] = {
#define LIST(name) {"archive_" #name, (void *)&libarchive.name},
    CALLS(LIST)
#undef LIST
};

static yd_library library = {.soname = YD_ARCHIVE_SONAME, .calls = calls, .count = YD_COUNT(calls)};

typedef struct tar {
    gzFile file;
    struct archive *archive;
    uint64_t unpacked_bytes, most_bytes;
    size_t members;
    uint8_t buffer[1 << 16];
} tar;

static bool is_damaged(const tar *source) {
    int status = Z_OK;
    gzerror(source->file, &status);
    return status != Z_OK;
}

static la_ssize_t unpack_more(struct archive *, void *context, const void **bytes) {
    tar *source = context;
    int count = gzread(source->file, source->buffer, sizeof source->buffer);
    source->unpacked_bytes += count > 0 ? (uint64_t)count : 0;
    *bytes = source->buffer;
    bool has_failed = count <= 0 && is_damaged(source);
    return has_failed || source->unpacked_bytes > source->most_bytes ? ARCHIVE_FATAL : count;
}

static bool refuse_growth(yd_error *error) {
    return yd_fail(error,
                   "it unpacks to more than %d times its size and %d MiB, which no region does",
                   MOST_GROWTH, SPARE_MIB);
}

static bool explain(const tar *source, yd_error *error) {
    if (source->unpacked_bytes > source->most_bytes) {
        return refuse_growth(error);
    }
    if (source->members == 0 && !is_damaged(source)) {
        return yd_fail(error, "this is no region archive, or is cut short: an OAR is a tar, "
                              "packed with gzip or not at all");
    }
    return yd_fail(error, "the archive is damaged or cut short; copy or save it again");
}

static bool read_member(const yd_member *member, uint8_t *bytes, yd_error *error) {
    const tar *source = member->context;
    la_ssize_t count = libarchive.read_data(source->archive, bytes, member->size);
    return count == (la_ssize_t)member->size || explain(source, error);
}

static bool visit_entry(tar *source, struct archive_entry *entry, yd_member_visitor *visit,
                        void *context, yd_error *error) {
    yd_member member = {libarchive.entry_pathname(entry), (uint64_t)libarchive.entry_size(entry),
                        read_member, source};
    if (++source->members > YD_MAX_MEMBERS) {
        return yd_fail(error, "it holds more than %d files", YD_MAX_MEMBERS);
    }
    if (member.size > source->most_bytes) {
        return refuse_growth(error);
    }
    bool is_plain =
        libarchive.entry_filetype(entry) == AE_IFREG && !libarchive.entry_hardlink(entry);
    return !is_plain || !member.name || visit(context, &member, error);
}

/* The checksum is at the very end. */
static bool read_to_end(tar *source, yd_error *error) {
    const void *ignored = nullptr;
    la_ssize_t count = 1;
    while (count > 0) {
        count = unpack_more(source->archive, source, &ignored);
    }
    return count == 0 || explain(source, error);
}

static bool visit_entries(tar *source, yd_member_visitor *visit, void *context, yd_error *error) {
    libarchive.read_support_format_tar(source->archive);
    if (libarchive.read_open(source->archive, source, nullptr, unpack_more, nullptr) !=
        ARCHIVE_OK) {
        return explain(source, error);
    }
    for (;;) {
        struct archive_entry *entry = nullptr;
        int status = libarchive.read_next_header(source->archive, &entry);
        if (status == ARCHIVE_EOF) {
            return read_to_end(source, error);
        }
        /* It warns of a name that is not in the locale's encoding, and then gives its bytes. */
        if (status != ARCHIVE_OK && status != ARCHIVE_WARN) {
            return explain(source, error);
        }
        if (!visit_entry(source, entry, visit, context, error)) {
            return false;
        }
    }
}

bool yd_visit_tar(const char *path, yd_member_visitor *visit, void *context, yd_error *error) {
    yd_error failure;
    if (!yd_library_load_once(&library, &failure)) {
        return yd_fail(error, "a packed archive needs libarchive, so install it (%s)",
                       failure.message);
    }
    gzFile file = gzopen(path, "rbe");
    if (!file) {
        return yd_fail(error, "cannot open: %s", strerror(errno));
    }
    tar *source = YD_NEW(tar, 1);
    source->file = file;
    source->archive = yd_must(libarchive.read_new());
    source->most_bytes = MOST_GROWTH * yd_file_size(path) + SPARE_MIB * YD_MIB;
    bool ok = visit_entries(source, visit, context, error);
    libarchive.read_free(source->archive);
    gzclose(file);
    free(source);
    return ok;
}
