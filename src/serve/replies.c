#include "serve/replies.h"

#include "base/writer.h"
#include "far/fields.h"
#include "serve/goanna_tile.h"
#include "serve/predicted_families.h"

enum { LARGEST_NUMBER = 99999 };

static const struct kind {
    const char *name;
    yd_replier *reply;
} kinds[] = {
    {"family", yd_predict_family},
    {"tile", yd_goanna_predict_tile},
};

bool yd_request_parse(yd_string name, yd_request *request) {
    yd_reader fields = yd_reader_of(name);
    yd_string kind = yd_read_until(&fields, '_');
    *request = (yd_request){};
    while (!yd_string_is(kind, kinds[request->kind].name)) {
        if (++request->kind == YD_COUNT(kinds)) {
            return false;
        }
    }
    for (int i = 0; i < YD_REQUEST_NUMBERS; i++) {
        yd_reader field = yd_reader_of(yd_read_until(&fields, '_'));
        request->numbers[i] = yd_read_integer(&field, -LARGEST_NUMBER, LARGEST_NUMBER);
    }
    /* A name is also a file's, so it must be written in just one way. */
    char *plain = yd_request_name(request);
    bool is_plain = yd_string_is(name, plain);
    free(plain);
    return is_plain;
}

char *yd_request_name(const yd_request *request) {
    const int *numbers = request->numbers;
    return yd_format("%s_%d_%d_%d_%d", kinds[request->kind].name, numbers[0], numbers[1],
                     numbers[2], numbers[3]);
}

void yd_reply_make(const yd_reply_kit *kit, const yd_request *request, yd_bytes *file) {
    yd_bytes reply = {};
    kinds[request->kind].reply(kit, request->numbers, &reply);
    file->count = 0;
    yd_write_format(file, "%zu\n", reply.count);
    yd_write_text(file, yd_string_of_bytes(&reply));
    free(reply.items);
}
