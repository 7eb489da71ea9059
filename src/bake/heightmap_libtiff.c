/* libtiff brings seven libraries of codecs with it, which would slow every start. */
#include "bake/heightmap_libtiff.h"

#include "base/library.h"

#include <pthread.h>
#include <string.h>

static yd_libtiff libtiff;
static yd_error load_failure;

static void load_library() {
    const yd_library_call calls[] = {
#define LIST(name) {"TIFF" #name, (void *)&libtiff.name},
        YD_TIFF_CALLS(LIST)
#undef LIST
    };
    yd_error cause;
    if (!yd_library_load(YD_TIFF_SONAME, calls, YD_COUNT(calls), &cause)) {
        yd_error_set(&load_failure, "a TIFF needs libtiff 4.5 or later, so install it (%s)",
                     cause.message);
        return;
    }
    /* What has no file to speak of would go to the terminal. */
    libtiff.SetErrorHandler(nullptr);
    libtiff.SetWarningHandler(nullptr);
}

[[gnu::format(printf, 4, 0)]]
static int note_error(TIFF *, void *context, const char *, const char *format, va_list arguments) {
    yd_tiff *tiff = context;
    if (!tiff->complaint[0]) {
        vsnprintf(tiff->complaint, sizeof tiff->complaint, format, arguments);
    }
    return 1; /* handled */
}

/* Most warnings are of tags that it does not know. But it also only warns of one that lies past the
 * end of the file, and that may be the one that gives the scale. */
[[gnu::format(printf, 4, 0)]]
static int note_warning(TIFF *file, void *context, const char *module, const char *format,
                        va_list arguments) {
    return !strstr(format, "IO error") || note_error(file, context, module, format, arguments);
}

bool yd_tiff_open(yd_tiff *tiff, const char *path, yd_error *error) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_library);
    *tiff = (yd_tiff){.call = &libtiff, .path = path};
    if (load_failure.message[0]) {
        return yd_fail(error, "%s: %s", path, load_failure.message);
    }
    TIFFOpenOptions *options = yd_must(libtiff.OpenOptionsAlloc());
    libtiff.OpenOptionsSetErrorHandlerExtR(options, note_error, tiff);
    libtiff.OpenOptionsSetWarningHandlerExtR(options, note_warning, tiff);
    tiff->file = libtiff.OpenExt(path, "rm", options); /* not mapped, in case it shrinks */
    libtiff.OpenOptionsFree(options);
    return (tiff->file && !tiff->complaint[0]) || yd_tiff_fail(tiff, error);
}

void yd_tiff_close(yd_tiff *tiff) {
    if (tiff->file) {
        libtiff.Close(tiff->file);
    }
    tiff->file = nullptr;
}

bool yd_tiff_fail(const yd_tiff *tiff, yd_error *error) {
    return yd_fail(error, "%s: this TIFF is damaged or cut short (%s); copy or export it again",
                   tiff->path, tiff->complaint[0] ? tiff->complaint : "its pixels do not add up");
}

int yd_tiff_short(const yd_tiff *tiff, uint32_t tag, int usual) {
    uint16_t value;
    return libtiff.GetField(tiff->file, tag, &value) ? value : usual;
}

const void *yd_tiff_values(const yd_tiff *tiff, uint32_t tag, TIFFDataType type, size_t *count) {
    const TIFFField *field = libtiff.FindField(tiff->file, tag, TIFF_ANY);
    const void *values = nullptr;
    *count = 0;
    if (!field || libtiff.FieldDataType(field) != type) {
        return nullptr;
    }
    /* How a count comes back depends on whether this version of the library knows the tag. */
    int count_bytes = libtiff.FieldSetGetCountSize(field);
    uint16_t short_count;
    uint32_t long_count;
    if (count_bytes == 4 && libtiff.GetField(tiff->file, tag, &long_count, &values)) {
        *count = long_count;
    } else if (count_bytes == 2 && libtiff.GetField(tiff->file, tag, &short_count, &values)) {
        *count = short_count;
    } else if (count_bytes == 0 && type == TIFF_ASCII &&
               libtiff.GetField(tiff->file, tag, &values)) {
        *count = strlen(values);
    }
    *count = values ? *count : 0;
    return values;
}
