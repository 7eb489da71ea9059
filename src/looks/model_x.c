/* model_x.c: in an x file that is text, Assimp takes the list "1,5" for the number 1.5. */
#include "looks/model_parts.h"

bool yd_rewrite_x(yd_string content, yd_bytes *bare, yd_error *error) {
    content = yd_without_bom(content);
    yd_reader header = yd_reader_of(content);
    if (!yd_string_is(yd_read_text(&header, 4), "xof ")) {
        return yd_fail(error, "it is not a DirectX model");
    }
    yd_read_u32(&header); /* the version */
    bool is_text = yd_string_is(yd_read_text(&header, 4), "txt ");
    for (size_t i = 0; i < content.length; i++) {
        YD_PUSH(*bare, (uint8_t)content.text[i]);
        if (is_text && content.text[i] == ',') {
            YD_PUSH(*bare, ' ');
        }
    }
    return true;
}
