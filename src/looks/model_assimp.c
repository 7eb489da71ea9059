/* model_assimp.c: Assimp is 10 MB of C++ that many runs never need, so it is loaded on first use.
 */
#include "looks/model_parts.h"

#include "base/library.h"

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <pthread.h>

static struct {
    typeof(&aiImportFileEx) import;
    typeof(&aiGetErrorString) last_error;
    bool is_loaded;
    yd_error failure;
} assimp;

static void load_library() {
    const yd_library_call calls[] = {
        {"aiImportFileEx", (void *)&assimp.import},
        {"aiGetErrorString", (void *)&assimp.last_error},
    };
    assimp.is_loaded = yd_library_load(YD_ASSIMP_SONAME, calls, YD_COUNT(calls), &assimp.failure);
}

bool yd_assimp_load(yd_error *error) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_library);
    return assimp.is_loaded || yd_fail(error, "models need the Assimp library, so install it (%s)",
                                       assimp.failure.message);
}

/* A file system of one file. Assimp's own way to read from memory falls back on the disk. */

typedef struct only_file {
    struct aiFileIO system;
    const char *name;
    yd_string content;
} only_file;

typedef struct stream {
    struct aiFile file;
    yd_string content;
    size_t position;
} stream;

static size_t read_stream(struct aiFile *file, char *into, size_t size, size_t count) {
    stream *from = (stream *)file;
    size_t available = size ? (from->content.length - from->position) / size : 0;
    count = count < available ? count : available;
    memcpy(into, from->content.text + from->position, size * count);
    from->position += size * count;
    return count;
}

static size_t position_of(struct aiFile *file) { return ((stream *)file)->position; }
static size_t size_of(struct aiFile *file) { return ((stream *)file)->content.length; }

static enum aiReturn seek_stream(struct aiFile *file, size_t offset, enum aiOrigin origin) {
    if (origin != aiOrigin_SET) {
        offset += origin == aiOrigin_CUR ? position_of(file) : size_of(file);
    }
    if (offset > size_of(file)) {
        return aiReturn_FAILURE;
    }
    ((stream *)file)->position = offset;
    return aiReturn_SUCCESS;
}

static struct aiFile *open_stream(struct aiFileIO *system, const char *name, const char *) {
    const only_file *only = (const only_file *)system;
    if (strcmp(name, only->name) != 0) {
        return nullptr;
    }
    stream *opened = YD_NEW(stream, 1);
    opened->content = only->content;
    opened->file = (struct aiFile){.ReadProc = read_stream,
                                   .TellProc = position_of,
                                   .FileSizeProc = size_of,
                                   .SeekProc = seek_stream};
    return &opened->file;
}

static void close_stream(struct aiFileIO *, struct aiFile *file) { free(file); }

const struct aiScene *yd_assimp_import(const char *name, yd_string content, yd_error *error) {
    only_file only = {{.OpenProc = open_stream, .CloseProc = close_stream}, name, content};
    const struct aiScene *scene = assimp.import(name, 0, &only.system);
    if (!scene) {
        yd_error_set(error, "%s", assimp.last_error());
    }
    return scene;
}
