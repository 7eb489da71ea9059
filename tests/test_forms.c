/* Formspecs, and the answers to them. */
#include "support/testing.h"

#include "base/writer.h"
#include "luanti/form.h"

static yd_form parse(const char *formspec) {
    return yd_form_parse(yd_string_of(formspec), yd_string_of(""));
}

static void expect_answer(const yd_form *form, const yd_widget *used, const char *expected) {
    yd_bytes bytes = {};
    bool closes = yd_form_write_answer(form, used, &bytes);
    yd_reader fields = yd_reader_of(yd_string_of_bytes(&bytes));
    char text[256] = "";
    for (int left = yd_read_u16(&fields); left > 0; left--) {
        yd_string name = yd_read_string(&fields);
        yd_string value = yd_read_long_string(&fields);
        snprintf(text + strlen(text), sizeof text - strlen(text), "%.*s=%.*s ", YD_SHOWN(name),
                 YD_SHOWN(value));
    }
    assert_string_equal(text, expected);
    assert_int_equal(closes, strstr(expected, "quit=") != nullptr);
    free(bytes.items);
}

TEST(answers_are_as_luantis_own) {
    yd_form form =
        parse("size[8,8]field[1,1;3,1;f;Name;a\\;b]field_close_on_enter[f;false]"
              "checkbox[1,2;c;Tick;true]dropdown[1,3;3;d;x,y\\,z;2]dropdown[1,4;3,1;n;x,y;1;true]"
              "button_exit[1,5;2,1;b;Go]list[current_player;main;0,6;8,1;]");
    yd_widget *widgets = form.widgets.items;
    assert_true(form.widgets.count == 5 && form.partial);
    expect_answer(&form, &widgets[0], "f=a;b d=y,z n=1 key_enter=true key_enter_field=f ");
    expect_answer(&form, &widgets[1], "f=a;b d=y,z n=1 c=true ");
    yd_widget_choose_next(&widgets[2]);
    yd_widget_choose_next(&widgets[3]);
    expect_answer(&form, &widgets[4], "f=a;b d=x n=2 b=Go quit=true ");
    expect_answer(&form, nullptr, "quit=true ");
    yd_form_destroy(&form);
}

TEST(containers_move_and_scroll_what_is_in_them) {
    yd_form form =
        parse("formspec_version[4]size[8,8]container[1,1]scroll_container[0,2;5,3;s;vertical]"
              "hypertext[1,4;3,1;h;<b>Bold</b> 1 < 2]scroll_container_end[]label[0,0;Top]");
    const yd_widget *widgets = form.widgets.items;
    assert_string_equal(widgets[0].label, "Bold 1 < 2");
    assert_true(widgets[0].x == 2 && widgets[0].y == 7 && widgets[0].pane[0] == 3 &&
                widgets[0].pane[1] == 3);
    assert_true(widgets[1].y == 1 && widgets[1].pane[1] == 0);
    yd_form_destroy(&form);
}

TEST(pictures_have_textures_and_only_buttons_answer) {
    yd_form form = parse("size[8,8]image[0,0;2,3;a.png^[sheet:2x1:1\\,0]"
                         "image_button[0,4;1,1;b.png;key;]button[0,6;1,1;plain;Plain]");
    const yd_widget *widgets = form.widgets.items;
    assert_true(widgets[0].kind == YD_PICTURE && widgets[0].width == 2 && widgets[0].height == 3);
    assert_string_equal(widgets[0].texture, "a.png^[sheet:2x1:1,0");
    assert_string_equal(widgets[1].texture, "b.png");
    assert_close(widgets[1].width, widgets[1].height, 1e-5);
    assert_null(widgets[2].texture);
    expect_answer(&form, &widgets[1], "key= ");
    yd_form_destroy(&form);
}

TEST(any_jumble_gives_a_form_that_can_be_answered) {
    static const char *const pieces[] = {"field[", "dropdown[", "container[", "container_end[",
                                         "size[",  "textarea[", "label[",     "image[",
                                         "]",      "]",         ";",          ";",
                                         ";",      ",",         "\\",         "nan",
                                         "1e99",   "${a}",      "\xFF"};
    seed_chance(8);
    size_t widgets = 0;
    for (int round = 0; round < 3000; round++) {
        yd_bytes text = {};
        for (int left = chance(60); left > 0; left--) {
            yd_write_text(&text, yd_string_of(pieces[chance(YD_COUNT(pieces))]));
        }
        yd_form form = yd_form_parse(yd_string_of_bytes(&text), yd_string_of("\1"));
        assert_true(isfinite(form.width) && isfinite(form.height));
        for (size_t i = 0; i < form.widgets.count; i++, widgets++) {
            assert_true(isfinite(form.widgets.items[i].x) &&
                        isfinite(form.widgets.items[i].height));
            yd_form_write_answer(&form, &form.widgets.items[i], &text);
        }
        yd_form_destroy(&form);
        free(text.items);
    }
    assert_true(widgets > 3000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(answers_are_as_luantis_own),
        cmocka_unit_test(containers_move_and_scroll_what_is_in_them),
        cmocka_unit_test(pictures_have_textures_and_only_buttons_answer),
        cmocka_unit_test(any_jumble_gives_a_form_that_can_be_answered),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
