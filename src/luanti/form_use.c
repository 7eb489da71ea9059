/* What a user does to a form once it is parsed, and what the server is then told. */
#include "luanti/form.h"
#include "luanti/markup.h"

#include <stdio.h>

void yd_widget_choose(yd_widget *widget, int number) {
    yd_reader items = yd_reader_of(yd_string_of(widget->choices));
    yd_string item = yd_read_escaped(&items, ',');
    for (widget->chosen = 0; widget->chosen < number && yd_reader_has_more(&items);
         widget->chosen++) {
        item = yd_read_escaped(&items, ',');
    }
    free(widget->value.items);
    free(widget->label);
    widget->value = yd_unescaped(item, YD_FIELD_MAX_BYTES);
    widget->label = yd_plain_text(yd_string_of_bytes(&widget->value));
    if (widget->answers_by_number) {
        char digits[16];
        widget->value.count = 0;
        yd_bytes_append(&widget->value, digits,
                        (size_t)snprintf(digits, sizeof digits, "%d", widget->chosen + 1));
    }
}

void yd_widget_choose_next(yd_widget *widget) {
    int before = widget->chosen;
    yd_widget_choose(widget, before + 1);
    if (widget->chosen == before) {
        yd_widget_choose(widget, 0);
    }
}

typedef struct answer {
    size_t count;
    yd_bytes fields;
} answer;

static void say(answer *said, const char *name, yd_string value) {
    if (name[0] != '\0') {
        said->count++;
        yd_write_string(&said->fields, yd_string_of(name));
        yd_write_long_string(&said->fields, value);
    }
}

bool yd_form_write_answer(const yd_form *form, const yd_widget *used, yd_bytes *out) {
    answer said = {};
    for (size_t i = 0; used && i < form->widgets.count; i++) {
        const yd_widget *widget = &form->widgets.items[i];
        if (yd_widget_is_field(widget) || widget->kind == YD_CHOICE ||
            (widget == used && widget->kind == YD_BUTTON)) {
            say(&said, widget->name, yd_string_of_bytes(&widget->value));
        }
    }
    if (used && used->kind == YD_TICK_BOX) {
        say(&said, used->name, yd_string_of(used->ticked ? "true" : "false"));
    } else if (used && yd_widget_is_field(used)) {
        say(&said, "key_enter", yd_string_of("true"));
        say(&said, "key_enter_field", yd_string_of(used->name));
    }
    bool closes = !used || used->closes;
    if (closes) {
        say(&said, "quit", yd_string_of("true"));
    }
    yd_write_u16(out, said.count);
    yd_write_text(out, yd_string_of_bytes(&said.fields));
    free(said.fields.items);
    return closes;
}
