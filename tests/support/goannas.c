#include "support/goannas.h"

#include "base/files.h"
#include "base/packing.h"

test_replies create_replies(const char *name) {
    yd_error error;
    test_replies replies = {scratch_path(name), create_test_names(),
                            yd_cache_open(nullptr, &error)};
    assert_ok(replies.layer, error);
    return replies;
}

void destroy_replies(test_replies *replies) {
    yd_cache_close(replies->layer);
    yd_names_destroy(replies->names);
}

void put_reply_section(test_replies *replies, yd_key key, const yd_section *section) {
    yd_error error;
    yd_layer_access access = yd_layer_access_create(replies->names);
    yd_layer_stage(&access, key, section);
    assert_ok(yd_cache_put(replies->layer, &access.batch, &error), error);
    yd_layer_access_destroy(&access);
    yd_section_release(section);
}

void prepare_replies(test_replies *replies, yd_key area, yd_goanna_changes *changes) {
    yd_error error;
    yd_goanna_preparer *preparer =
        yd_goanna_preparer_create(replies->folder, replies->layer, replies->names);
    assert_ok(yd_goanna_prepare(preparer, area, changes, &error), error);
    yd_goanna_preparer_destroy(preparer);
}

char *path_of_replies(const test_replies *replies, yd_key area) {
    const int *at = area.at;
    return yd_format("%s/%d_%d/%d_%d_%d", replies->folder, at[YD_X] >> 4, at[YD_Z] >> 4, at[YD_X],
                     at[YD_Y], at[YD_Z]);
}

yd_string prepared_body(const test_replies *replies, yd_key area, int record) {
    static yd_bytes body;
    static yd_packer packer;
    char *path = path_of_replies(replies, area);
    yd_bytes file = yd_path_exists(path) ? load_file(path) : (yd_bytes){};
    yd_reader index = yd_reader_of(yd_string_of_bytes(&file));
    yd_reader bodies = index;
    yd_read_bytes(&index, 6 * (size_t)record);
    yd_read_bytes(&bodies, yd_read_u32(&index));
    yd_string packed = yd_read_text(&bodies, yd_read_u16(&index));
    body.count = 0;
    assert_true(packed.length == 0 ||
                yd_unpack_zlib_within(&packer, packed, YD_GOANNA_MAX_MESSAGE_BYTES, &body));
    free(file.items);
    free(path);
    return yd_string_of_bytes(&body);
}
